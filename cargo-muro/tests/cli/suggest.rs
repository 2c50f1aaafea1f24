//! `suggest`

use std::process::Stdio;

use crate::ledger::survivors;
use crate::support::Sandbox;

/// Every mutant of it has a witness.
const BOOK: &str = "def two : run Π (+n : Nat) → Nat := λ (+n : Nat) → plus n n
def low : run Π (n : Nat) → Nat := λ (n : Nat) → pred n";

#[test]
fn what_is_printed_can_be_appended_and_kills_the_mutants_that_it_names() {
    let project = Sandbox::with(&[("book.muro", BOOK)]);
    let before = survivors(&project, &[]);
    let ran = project.run(&["suggest", "book.muro"]).exits(0);
    assert!(ran.stderr.contains("what the code does today"));
    assert_eq!(project.read("book.muro"), BOOK);
    assert!(before.iter().all(|id| ran.stdout.split_whitespace().any(|word| word == id)));
    assert!(ran.stdout.matches("\ndef ").count() < before.len());

    project.write("book.muro", format!("{BOOK}{}", ran.stdout));
    project.run(&["report", "--require-counterexample"]).exits(0);
}

#[test]
fn write_keeps_the_text_and_its_line_ends_and_has_nothing_to_add_twice() {
    let book = format!("\u{feff}{} -- no line end", BOOK.replace('\n', "\r\n"));
    let project = Sandbox::with(&[("book.muro", &book)]);
    assert_eq!(project.run(&["suggest", "book.muro", "--write"]).exits(0).stdout, "");
    let written = project.read("book.muro");
    assert!(written.starts_with(&book) && !written.contains('#'));
    assert_eq!(written.matches('\n').count(), written.matches("\r\n").count());
    project.run(&["report"]).exits(0);
    project.run(&["suggest", "book.muro", "--write"]).exits(0);
    assert_eq!(project.read("book.muro"), written);
}

#[test]
fn only_the_selected_definition_gets_evidence_and_only_in_the_book_named() {
    let project = Sandbox::with(&[("lib.muro", BOOK), ("laws.muro", "import \"lib.muro\"\n")]);
    project.run(&["suggest", "laws.muro", "--only", "low", "--write"]).exits(0);
    assert_eq!(project.read("lib.muro"), BOOK);
    let left = survivors(&project, &[]);
    assert!(!left.is_empty() && left.iter().all(|id| id.starts_with("two#")));
}

#[test]
fn a_survivor_without_a_witness_is_still_a_finding() {
    // A `rewrite` never reduces, so no call has a value.
    let book = "def trivial : evidence {0 ≡ 0 : Nat} := refl
        def same : run Nat → Nat := λ (n : Nat) → rewrite trivial motive (λ _ → Nat) in n";
    let project = Sandbox::with(&[("book.muro", book)]);
    let ran = project.run(&["suggest", "book.muro"]).exits(1);
    let line = ran.stderr.lines().find(|line| line.contains("no evidence was found for"));
    assert!(line.is_some_and(|line| line.contains("`same#1`")), "{}", ran.stderr);
    project.run(&["accept", "same", "--gap", "it computes nothing"]).exits(0);
    project.run(&["suggest", "book.muro"]).exits(0);
}

#[test]
fn runs_at_once_append_the_evidence_once() {
    let project = Sandbox::with(&[("book.muro", BOOK)]);
    project.run(&["suggest", "book.muro", "--write"]).exits(0);
    let once = project.read("book.muro");
    project.write("book.muro", BOOK);
    let start =
        |_| project.command(&["suggest", "book.muro", "--write"]).stderr(Stdio::null()).spawn();
    for child in (0..4).map(start).collect::<Vec<_>>() {
        assert!(child.unwrap().wait().unwrap().success());
    }
    assert_eq!(project.read("book.muro"), once);
}

#[cfg(unix)]
#[test]
fn write_goes_through_a_link_keeps_permissions_and_respects_read_only() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Sandbox::with(&[("real/book.muro", BOOK)]);
    let [real, link] = ["real/book.muro", "link.muro"].map(|name| project.path().join(name));
    symlink(&real, &link).unwrap();
    fs::set_permissions(&real, Permissions::from_mode(0o444)).unwrap();
    // The superuser may write to any file.
    if fs::File::options().append(true).open(&real).is_err() {
        let refused = project.run(&["suggest", "link.muro", "--write"]);
        assert!(refused.exits(2).stderr.contains("read-only"));
        assert_eq!(project.read("link.muro"), BOOK);
    }

    fs::set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
    project.run(&["suggest", "link.muro", "--write"]).exits(0);
    assert!(link.is_symlink() && project.read("real/book.muro").contains("evidence"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(real.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn the_only_book_needs_no_name() {
    let project = Sandbox::with(&[("book.muro", BOOK)]);
    project.run(&["suggest", "--write"]).exits(0);
    project.run(&["report"]).exits(0);

    project.write("other.muro", BOOK);
    let told = project.run(&["suggest", "--write"]).exits(2).stderr;
    assert!(told.contains("name one of `book.muro`, `other.muro`"), "{told}");
    assert_eq!(project.read("other.muro"), BOOK);
}

#[test]
fn an_id_gets_exactly_the_line_that_its_record_holds() {
    let project = Sandbox::with(&[("book.muro", BOOK), ("other.muro", "def one : run Nat := 1")]);
    project.run(&["report", "--out", "out"]).exits(1);
    let records = project.records("out/results.jsonl");
    for record in records.iter().filter(|it| it["def"] == "low" && it["suggestion"].is_string()) {
        let [id, line] = ["id", "suggestion"].map(|field| record[field].as_str().unwrap());
        for words in [&[id][..], &[id.trim_start_matches("book::"), "--book", "book.muro"]] {
            project.write("book.muro", BOOK);
            project.run(&[&["suggest", "--write"], words].concat()).exits(0);
            assert_eq!(project.read("book.muro"), format!("{BOOK}\n\n{line}\n"));
        }
        assert!(project.run(&["suggest", id, "--write"]).exits(0).stderr.contains("was killed"));
    }
    assert_ne!(project.read("book.muro"), BOOK);
    project.run(&["suggest", "low#99", "--book", "book.muro"]).exits(2);
    project.run(&["suggest", "low", "--book", "book.muro"]).exits(2);
}

#[test]
fn write_avoids_the_names_of_importers_and_of_their_other_imports() {
    let project = Sandbox::with(&[
        ("lib.muro", BOOK),
        ("laws.muro", "import \"lib.muro\"\n"),
        ("app.muro", "import \"lib.muro\"\nimport \"laws.muro\"\n"),
    ]);
    project.run(&["suggest", "laws.muro", "--write"]).exits(0);
    let told = project.run(&["suggest", "lib.muro", "--write"]).exits(0).stderr;
    assert!(told.contains("is taken, so this one is"), "{told}");
    project.run(&["check", "app.muro", "laws.muro"]).exits(0);
    project.run(&["report", "lib.muro"]).exits(0);
}

#[test]
fn a_line_that_only_we_can_check_is_shown_with_a_warning_and_never_written() {
    let widen = "def widen : run Nat → U32 → U32 := λ (n : Nat) → λ (x : U32) → shli x (plus 7 n)";
    let project = Sandbox::with(&[("book.muro", &format!("{widen}\n{BOOK}"))]);
    let failures = project.run(&["report", "--only", "widen"]).exits(1).stdout;
    assert!(failures.contains("may check only here") && !failures.contains("--write"));
    let told = project.run(&["suggest", "--write"]).exits(1).stderr;
    assert!(told.contains("may check only here") && told.contains("evidence {widen"), "{told}");
    let written = project.read("book.muro");
    assert!(written.contains("evidence {low") && !written.contains("evidence {widen"));
    assert_eq!(project.run(&["check"]).exits(0).stderr, "");

    let shown = project.run(&["suggest"]).exits(1).stdout;
    assert!(shown.contains("-- Warning: "));
    project.write("book.muro", written + &shown);
    let told = project.run(&["check"]).exits(0).stderr;
    assert!(told.contains("book.muro:") && told.contains("may check only here"), "{told}");
}

#[cfg(unix)]
#[test]
fn the_draft_that_a_killed_run_leaves_is_as_private_as_the_book() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    let project = Sandbox::with(&[("book.muro", &format!("{BOOK}\n-- {}", "secret ".repeat(999)))]);
    fs::set_permissions(project.path().join("book.muro"), Permissions::from_mode(0o600)).unwrap();
    // The limit on a file's size ends the run in the middle of its write.
    let script = "umask 022; ulimit -c 0; ulimit -f 1; exec \"$0\" suggest --write";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_cargo-muro")]).current_dir(project.path());
    assert!(!shell.output().unwrap().status.success());
    let files = fs::read_dir(project.path()).unwrap().map(|file| file.unwrap().metadata().unwrap());
    assert_eq!(files.map(|it| it.permissions().mode() & 0o777).collect::<Vec<_>>(), [0o600; 2]);
}

#[test]
fn a_false_axiom_is_told_and_fails_the_command() {
    let book = "def one : run Nat := 1
def pin : evidence {one ≡ 1 : Nat} := refl
axiom wrong : evidence {one ≡ 2 : Nat}\n";
    let project = Sandbox::with(&[("a.muro", book)]);
    for words in [&["suggest"][..], &["suggest", "--laws"]] {
        assert!(project.run(words).exits(1).stderr.contains("the axiom `wrong` is false"));
    }
}
