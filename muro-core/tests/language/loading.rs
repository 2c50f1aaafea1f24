//! The flat book, and the sources that it is read from.

use std::collections::HashSet;
use std::fs;

use muro_core::Arena;
use muro_core::book::{Book, Disk, Embedded, Embedding, Origin, Overlay, load};
use muro_core::syntax::NodeId;

use crate::support::{folder, load_text};

fn names<'a>(book: &Book<'a>) -> Vec<&'a str> {
    book.ids().map(|id| book.entry(id).name).collect()
}

fn files(book: &Book) -> Vec<(String, Origin)> {
    book.files().iter().map(|file| (file.shown.clone(), file.origin)).collect()
}

const DIAMOND: Embedded = Embedded::new(&[
    (
        "top.muro",
        br#"import "a/left.muro" def top : run Nat := plus left right
        import "a/../right.muro" def pred : run Nat := 0"#,
    ),
    ("a/left.muro", br#"import "../base.muro" def left : run Nat := (plus base) 1"#),
    ("right.muro", br#"import "./base.muro" param top : run Nat def right : run Nat := base"#),
    (
        "base.muro",
        b"nu Ticks (n : Nat * Nat) : Type where uncons : Ticks n -> Unit * Ticks n
        def base : run Nat := fst (1, tt)",
    ),
]);

#[test]
fn entries_are_depth_first_and_once_each_with_the_prelude_last() {
    let arena = Arena::new();
    let book = load(&arena, &DIAMOND, "./top.muro").unwrap();
    assert_eq!(names(&book).join(" "), "top pred left Ticks base right plus plus_suc sym cong");
}

#[test]
fn node_ids_are_unique_across_files() {
    let arena = Arena::new();
    let book = load(&arena, &DIAMOND, "top.muro").unwrap();
    let mut seen = HashSet::from([NodeId::BUILT]);
    for definition in book.ids().filter_map(|id| book.definition(id)) {
        for node in definition.ty.descendants().chain(definition.body.descendants()) {
            assert!(seen.insert(node.id) && (node.id.0 as usize) < book.node_count(), "{node}");
        }
    }
}

#[test]
fn an_overlay_replaces_one_file() {
    let arena = Arena::new();
    let overlay = Overlay::new(&DIAMOND, "base.muro", b"def other : run Nat := 0");
    let book = load(&arena, &overlay, "top.muro").unwrap();
    assert_eq!(names(&book)[2..5], ["left", "other", "right"]);
}

#[test]
fn protocol_entries_are_listed_and_count_as_evidence() {
    let text = "session s := end conform c : s := done move stay here : there
        repr Nat := zero => \"def\" def f : (x : s) -o s := lam1 (x : s) -> x
        axiom a : evidence Unit def n : run Nat := 0";
    let arena = Arena::new();
    let book = load_text(&arena, text).unwrap();
    let passed: Vec<_> = book.passed_over().map(|id| book.entry(id).name).collect();
    assert_eq!(passed, ["s", "c", "", "", "f"]);
    assert_eq!(book.evidence_count(), 3 + 1 + 4);
}

#[test]
fn an_embedded_book_is_the_one_on_disk_and_does_not_know_its_folder() {
    let project = tempfile::tempdir().unwrap();
    let outside = project.path().join("common é/outside.muro");
    let root =
        format!("import \"pkg:p/p.muro\" import \"std:le.muro\" import \"{}\"", outside.display());
    for (path, text) in [
        ("Cargo.toml", "[package.metadata.muro]"),
        ("crate/specs/root.muro", &root),
        ("muro_deps/p/p.muro", "def packaged : run Nat := 1"),
        ("common é/outside.muro", "import \"../crate/specs/back.muro\" def outside : run Nat := 2"),
        ("crate/specs/back.muro", "def back : run Nat := 3"),
    ] {
        let path = project.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let (arena, crate_folder) = (Arena::new(), project.path().join("crate"));
    let on_disk = load(&arena, &Disk::new(&crate_folder), "specs/root.muro").unwrap();
    let embedding = Embedding::new(&on_disk, &crate_folder);
    let read = |path| &*arena.alloc_slice_copy(&fs::read(path).unwrap());
    let embedded: Vec<_> =
        embedding.files.iter().map(|(name, path)| (&**name, read(path))).collect();
    let links: Vec<_> =
        embedding.links.iter().map(|link| link.each_ref().map(String::as_str)).collect();
    project.close().unwrap();

    let book = load(&arena, &Embedded { files: &embedded, links: &links }, embedded[0].0).unwrap();
    assert_eq!(names(&book), names(&on_disk));
    let expected = [
        ("specs/root.muro", Origin::User),
        ("muro_deps/p/p.muro", Origin::Package),
        ("std:le.muro", Origin::Std),
        ("../common é/outside.muro", Origin::User),
        ("specs/back.muro", Origin::User),
        ("prelude", Origin::Prelude),
    ];
    assert_eq!(files(&book), expected.map(|(shown, origin)| (shown.to_owned(), origin)));
    assert_eq!(on_disk.files()[3].shown, outside.display().to_string());
}

#[test]
fn a_package_is_the_users_when_the_root_file_is_in_it() {
    let arena = Arena::new();
    let book =
        load(&arena, &Disk::new(folder("imports")), "muro_deps/shapes/triangle.muro").unwrap();
    let origins: Vec<_> = book.files().iter().map(|file| file.origin).collect();
    assert_eq!(origins, [Origin::User, Origin::User, Origin::Package, Origin::Prelude]);
}

#[test]
fn a_package_needs_a_project() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Cargo.toml"), "[package.metadata.murolike]").unwrap();
    fs::write(folder.path().join("book.muro"), "import \"pkg:p/p.muro\"").unwrap();
    let error = load(&Arena::new(), &Disk::new(&folder), "book.muro").unwrap_err();
    assert!(error.message.contains("no folder above the book holds `muro.toml`"), "{error}");
}

#[test]
fn a_missing_root_file_has_no_place() {
    let error = load(&Arena::new(), &Disk::new(folder("imports")), "absent.muro").unwrap_err();
    assert_eq!(error.to_string(), "missing file absent.muro");
}

#[cfg(unix)]
#[test]
fn two_links_to_a_file_are_two_files() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("one.muro"), "def one : run Nat := 1").unwrap();
    fs::write(folder.path().join("book.muro"), "import \"one.muro\" import \"link.muro\"").unwrap();
    std::os::unix::fs::symlink("one.muro", folder.path().join("link.muro")).unwrap();
    let error = load(&Arena::new(), &Disk::new(&folder), "book.muro").unwrap_err();
    assert_eq!(
        error.to_string(),
        "link.muro:1:5: duplicate name `one`\n  note: it is also declared at one.muro:1:5"
    );
}
