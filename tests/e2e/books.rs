//! Imports, several books, and books written in place.

use std::fs;
use std::process::Command;

use crate::support::{BOXES, Crate, ONE_ITEM, Ran, STACK, SURVIVOR};

#[test]
fn an_edit_to_an_import_is_seen_and_the_binary_needs_no_book() {
    let user = Crate::new("imports", r#"[muro_book!("specs/all.muro")]"#);
    user.write("specs/all.muro", "import \"std:bool.muro\"\nimport \"../lib/boxes.muro\"\n");
    user.write("lib/boxes.muro", BOXES);
    let ran = user.test(&[]).fails().says("--> lib/boxes.muro:9:18");
    assert!(ran.names().iter().all(|name| name.starts_with("boxes#") || *name == "all::checks"));

    user.write("lib/boxes.muro", format!("{BOXES}{ONE_ITEM}"));
    let ran = user.test(&[]).passes();
    let binary =
        ran.stderr.split_once("Running tests/mutants.rs (").unwrap().1.split_once(")\n").unwrap().0;
    for folder in ["specs", "lib"] {
        fs::remove_dir_all(user.root.join(folder)).unwrap();
    }
    let alone = Ran::of(Command::new(binary).env_clear().current_dir(&user.root)).passes();
    assert_eq!(alone.verdicts(), ran.verdicts());
}

#[test]
fn books_with_one_stem_are_told_apart_by_their_folders() {
    let user = Crate::new(
        "stems",
        r#"[muro_book!("a/spec.muro"), muro_book!("b/spec.muro"), muro_book!("stack.muro")]"#,
    );
    user.write("a/spec.muro", BOXES);
    user.write("b/spec.muro", format!("{BOXES}{ONE_ITEM}"));
    user.write("stack.muro", STACK);
    let ran = user.test(&["--json", "report.json"]).fails();
    assert_eq!(ran.with("FAILED"), [format!("a/spec::{SURVIVOR}")]);
    for name in ["a/spec::checks", &format!("b/spec::{SURVIVOR}"), "stack::checks", "stack::top#1"]
    {
        assert_eq!(user.test(&["--exact", name]).passes().names(), [name]);
    }
    let books: Vec<_> =
        user.json_lines("report.json").iter().map(|line| line["book"].clone()).collect();
    assert_eq!(books, ["a/spec.muro", "b/spec.muro", "stack.muro"]);
}

#[test]
fn another_book_may_kill_a_mutant_of_a_shared_file() {
    let user = Crate::new("shared-file", r#"[muro_book!("even.muro"), muro_book!("odd.muro")]"#);
    user.write("boxes.muro", BOXES);
    user.write("even.muro", "import \"boxes.muro\"\n");
    // The earlier definition gives the imported one more mutants, and so other numbers.
    user.write("odd.muro", format!("import \"boxes.muro\"\ndef up : run internal Π (n : Nat) → Nat := λ (n : Nat) → suc(n)\n{ONE_ITEM}"));
    let name = format!("even::{SURVIVOR}");
    user.test(&["even::"]).passes().says(&format!("odd.muro kills the same change as `{name}`"));
    assert_eq!(user.test(&["--exact", &name]).passes().with("ok"), [&name]);

    user.write("odd.muro", "import \"boxes.muro\"\n");
    assert_eq!(user.test(&["even::"]).fails().with("FAILED"), [&name]);
}

#[test]
fn a_book_written_in_place_can_import_files() {
    let source =
        format!("import \"boxes.muro\"{ONE_ITEM}def up : run Nat → Nat := λ (n : Nat) → suc(n)");
    let user =
        Crate::new("in-place", &format!("[muro_book!(name = \"more\", source = r#\"{source}\"#)]"));
    user.write("boxes.muro", BOXES);
    let ran = user.test(&[]).fails().says("no evidence depends on `up`");
    assert!(ran.with("FAILED").iter().all(|name| name.starts_with("up#")));
    assert!(ran.with("ok").contains(&"more::checks") && ran.with("ok").contains(&SURVIVOR));
    assert!(!ran.stdout.contains("cargo muro"), "the command cannot see this book");
}

#[test]
fn a_syntax_error_in_an_import_is_a_compile_error() {
    let user = Crate::new("syntax-error", r#"[muro_book!("all.muro")]"#);
    user.write("all.muro", "import \"lib/broken.muro\"\n");
    user.write("lib/broken.muro", "-- λ\ndef n : run Nat := (0 ]\n");
    user.test(&[]).fails().says("lib/broken.muro:2:23: ").says("could not compile");
}
