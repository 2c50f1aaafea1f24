//! `muro_build::embed`.

use crate::support::{BOXES, Crate, STACK, SURVIVOR};

#[test]
fn a_glob_finds_new_books_and_fails_while_it_is_empty() {
    let user = Crate::new("glob", "include_books!()");
    user.write("build.rs", r#"fn main() { muro_build::embed("specs/**/*.muro"); }"#);
    user.write("specs/notes.txt", "");
    user.test(&[]).fails().says("no file matches `specs/**/*.muro`");

    user.write("specs/stack.muro", STACK);
    assert!(user.test(&[]).passes().with("ok").contains(&"top#3"));
    assert!(!user.test(&[]).stderr.contains("Compiling"));

    user.write("specs/new folder/boxes.muro", BOXES);
    assert_eq!(user.test(&[]).fails().with("FAILED"), [format!("boxes::{SURVIVOR}")]);

    std::fs::remove_file(user.root.join("specs/new folder/boxes.muro")).unwrap();
    user.test(&[]).passes();

    user.write("build.rs", r#"fn main() { muro_build::embed("specs/[a"); }"#);
    user.test(&[]).fails().says("cannot embed \"specs/[a\"");
}

#[test]
fn a_glob_in_the_crates_own_folder_is_watched_beside_another() {
    let user = Crate::new("globs", "include_books!()");
    let calls = r#"muro_build::embed("*.muro"); muro_build::embed("specs/*.muro");"#;
    user.write("build.rs", format!("fn main() {{ {calls} }}"));
    user.write("first.muro", STACK);
    user.write("specs/second.muro", STACK);
    user.test(&[]).passes();

    user.write("boxes.muro", BOXES);
    assert_eq!(user.test(&[]).fails().with("FAILED"), [format!("boxes::{SURVIVOR}")]);
}

#[test]
fn a_glob_from_the_crates_folder_sees_new_books_whatever_else_the_script_watches() {
    let user = Crate::new("top-glob", "include_books!()");
    let calls = r#"println!("cargo::rerun-if-env-changed=CC"); muro_build::embed("**/*.muro");"#;
    user.write("build.rs", format!("fn main() {{ {calls} }}"));
    user.test(&[]).fails().says("no file matches `**/*.muro`");

    user.write("first.muro", STACK);
    for mark in ["vendor/other/.cargo-checksum.json", "built/CACHEDIR.TAG"] {
        user.write(mark, "");
        user.write(&format!("{}/wrong.muro", mark.rsplit_once('/').unwrap().0), "not a book");
    }
    user.test(&[]).passes();
    user.write("new/boxes.muro", BOXES);
    let ran = user.test(&[]).fails();
    assert_eq!(ran.with("FAILED"), [format!("boxes::{SURVIVOR}")]);
    assert!(!ran.stderr.contains("Compiling"));
}
