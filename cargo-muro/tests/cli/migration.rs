//! `muro.toml` is the language's manifest: what we read of it, and how our settings leave it.

use std::fs;

use crate::support::Sandbox;

const OLD: &str = "muro.toml";
const NEW: &str = "muro-mutants.toml";
const BOOK: &str = "def loose : run Nat := 1\n";

/// The two files after `init`, in a project with no crate.
fn migrated(old: &str) -> (String, Option<String>) {
    let project = Sandbox::with(&[(OLD, old)]);
    project.run(&["init"]).exits(0);
    (project.read(NEW), fs::read_to_string(project.path().join(OLD)).ok())
}

#[test]
fn old_settings_stop_every_command_and_name_the_step() {
    for old in ["[mutate]\n", "[[oracle]]\nname = \"m\"\n", "mutate.strict = true\n"] {
        let project = Sandbox::with(&[(OLD, old), (NEW, ""), ("b.muro", BOOK)]);
        for words in [
            &["check"][..],
            &["report"],
            &["matrix"],
            &["suggest"],
            &["audit"],
            &["export"],
            &["run", "loose#1"],
            &["accept", "--prune"],
        ] {
            assert!(project.run(words).exits(2).stderr.contains("cargo muro init"), "{words:?}");
        }
    }
}

#[test]
fn a_file_of_our_tables_alone_moves_as_it_is() {
    let old = &format!("# Our settings.\n\n{}", include_str!("../stored/schema-1/muro.toml"));
    assert_eq!(migrated(old), (old.to_owned(), None));
}

#[test]
fn each_table_takes_its_own_comments_along() {
    let head = "# Pinned.\nmuro = \"0.22.52\"\n\n# [[modules]]\n# book = \"muro/a.muro\"\n\n";
    let mutate = "# Ours.\n[mutate] # yes\n# Why.\nskip = [\n  \"a\", # one\n]\n# fuel = 9\n\n";
    let package = "# Theirs.\n[muro_deps.x]\ngit = \"[mutate]\"\n";
    let oracle = "[[oracle]]\ninit = '''\n[x]\n'''\n[oracle.actions]\ngo.a = \"b\"\n# The end.\n";
    for line_end in ["\n", "\r\n"] {
        let text = |parts: &[&str]| parts.concat().replace('\n', line_end);
        let (new, old) = migrated(&text(&[head, mutate, package, oracle]));
        assert_eq!((new, old), (text(&[mutate, oracle]), Some(text(&[head, package]))));
    }
}

#[test]
fn dotted_and_inline_tables_move_too() {
    let (new, old) = migrated("mutate.strict = true\nfuel = 9\noracle = []\nmutate.fuel = 8");
    assert_eq!(new, "mutate.strict = true\noracle = []\nmutate.fuel = 8\n");
    assert_eq!(old.unwrap(), "fuel = 9\n");
}

#[test]
fn settings_that_are_in_the_new_file_are_never_overwritten() {
    let project = Sandbox::with(&[(OLD, "[mutate]\nfuel = 8\n"), (NEW, "[mutate]\nfuel = 9\n")]);
    assert!(project.run(&["init"]).exits(2).stderr.contains("by hand"));
    assert!(project.read(OLD).contains('8') && project.read(NEW).contains('9'));

    project.write(OLD, "[[oracle]]\n");
    project.run(&["init"]).exits(0);
    assert_eq!(project.read(NEW), "[[oracle]]\n\n[mutate]\nfuel = 9\n");
    // As after an interruption between the two steps.
    project.write(OLD, project.read(NEW));
    project.run(&["init"]).exits(0);
    assert_eq!(project.read(NEW), "[[oracle]]\n\n[mutate]\nfuel = 9\n");
}

#[test]
fn the_new_file_takes_nothing_unknown() {
    for (text, hint) in [
        ("operators = \"all\"", "under `[mutate]`"),
        ("[Mutate]", "did you mean `mutate`?"),
        ("[[oracles]]", "did you mean `oracle`?"),
    ] {
        let told = Sandbox::with(&[(NEW, text), ("b.muro", BOOK)]).run(&["check"]).exits(2).stderr;
        assert!(told.contains(hint) && told.contains("muro-mutants.toml:1:"), "{told}");
    }
}

#[test]
fn the_manifests_fuel_is_the_lowest_ranking_default() {
    // The sum is deeper than the default fuel allows.
    let book = "def down : run Nat → Nat := λ (n : Nat) →
        match n motive (λ _ → Nat) | 0 => 0 | suc m => pred (suc(down m))
        def deep : evidence {down 150000 ≡ 0 : Nat} := refl";
    let package = "[package]\nname = \"a\"\n[package.metadata.muro]\n";
    for (file, start) in [(OLD, "muro = \"0.22.52\"\n"), ("Cargo.toml", package)] {
        let project = Sandbox::with(&[("muro/b.muro", book), (file, start), ("src/lib.rs", "")]);
        assert!(project.run(&["check"]).exits(2).stderr.contains("fuel"));
        project.write(file, format!("{start}fuel = 5_000_000_000\n"));
        assert_eq!(project.run(&["check"]).exits(0).stderr, "");
        project.write(NEW, "[mutate]\nfuel = 2000\n");
        project.run(&["check"]).exits(2);
        project.write(file, format!("{start}fuel = \"much\"\n"));
        assert!(project.run(&["check"]).exits(2).stderr.contains(&format!("{file}:")));
    }
}

#[test]
fn a_name_in_skip_must_be_in_some_book_of_the_project() {
    let other = "def other : run Nat := 1\n";
    let project = Sandbox::with(&[("a.muro", BOOK), ("b.muro", other)]);
    project.write(NEW, "[mutate]\nskip = [\"other\"]\n");
    project.run(&["report", "a.muro"]).exits(1);
    project.write(NEW, "[mutate]\nskip = [\"lose\"]\n");
    assert!(project.run(&["report"]).exits(2).stderr.contains("did you mean `loose`?"));
}

#[test]
fn packages_are_still_found_once_the_old_file_is_gone() {
    let package = ("muro_deps/p/one.muro", BOOK);
    let project =
        Sandbox::with(&[(OLD, "[mutate]\n"), package, ("b.muro", "import \"pkg:p/one.muro\"\n")]);
    project.run(&["init"]).exits(0);
    project.run(&["check"]).exits(0);
}
