//! Workspaces, as cargo has them.

use std::collections::BTreeSet;

use crate::support::{Ran, Sandbox};

const UP: &str = "def up : run Nat → Nat := λ (n : Nat) → suc(n)\n";
const EVIDENCE: &str = "def up-1 : evidence {up 1 ≡ 2 : Nat} := refl\n";
const BOOK: &str = "specs/up.muro";
const SETTINGS: &str = "muro-mutants.toml";
const LEDGER: &str = "muro-accepted.toml";

fn package(name: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n")
}

/// A workspace whose members `a` and `b` have a specified book, and whose `bare` has none.
fn workspace(more: &str) -> Sandbox {
    let root = format!("[workspace]\nmembers = [\"a\", \"b\", \"bare\"]\nresolver = \"2\"\n{more}");
    let sandbox = Sandbox::with(&[("Cargo.toml", &root), ("src/lib.rs", "")]);
    ["a", "b", "bare"].iter().for_each(|name| sandbox.add_crate(name, name));
    ["a", "b"].iter().for_each(|name| sandbox.add_book(name));
    sandbox
}

impl Sandbox {
    fn add_crate(&self, folder: &str, name: &str) {
        self.write(&format!("{folder}/Cargo.toml"), package(name));
        self.write(&format!("{folder}/src/lib.rs"), "");
    }

    fn add_book(&self, folder: &str) {
        self.write(&format!("{folder}/{BOOK}"), [UP, EVIDENCE].concat());
    }

    fn run_in(&self, folder: &str, words: &[&str]) -> Ran {
        Ran::of(self.command(words).current_dir(self.path().join(folder)))
    }

    /// The folders whose books a report with these flags judges, with a space between them.
    fn judged(&self, folder: &str, flags: &[&str]) -> String {
        let out = self.path().join("out");
        let words = [&["report", "--out", out.to_str().unwrap()], flags].concat();
        self.run_in(folder, &words).exits(0);
        let books = self.records("out/books.jsonl");
        let folders = books.iter().map(|book| book["path"].as_str().unwrap().replace(BOOK, ""));
        let folders = folders.map(|it| if it.is_empty() { "./".into() } else { it });
        Vec::from_iter(BTreeSet::from_iter(folders)).join(" ")
    }
}

#[test]
fn members_are_selected_as_cargo_selects_them() {
    let sandbox = workspace("");
    for (folder, flags, judged) in [
        ("", &[][..], "a/ b/"),
        ("", &["-p", "b"], "b/"),
        ("", &["-p", "b@0.1", "--package=a"], "a/ b/"),
        ("", &["-p", "b*"], "b/"),
        ("", &["--workspace", "--exclude", "a"], "b/"),
        ("a", &[], "./"),
        ("a", &["-p", "b"], "../b/"),
        ("a/src", &["--workspace"], "../ ../../b/"),
    ] {
        assert_eq!(sandbox.judged(folder, flags), judged, "{folder} {flags:?}");
    }
    assert!(sandbox.run(&["report", "-p", "bar"]).exits(2).stderr.contains("mean `bare`?"));
    assert!(sandbox.run(&["report", "-p", "bare"]).exits(2).stderr.contains("no `.muro` file"));
    sandbox.run(&["report", "--exclude", "a"]).exits(2);
}

#[test]
fn a_root_takes_its_default_members_and_tells_of_the_others() {
    let sandbox = workspace("default-members = [\"a\"]\n");
    assert_eq!(sandbox.judged("", &[]), "a/");
    assert!(sandbox.run(&["check"]).exits(0).stderr.contains("takes the books of `b`"));
    sandbox.add_book(".");
    assert_eq!(sandbox.judged("", &[]), "./ a/");

    let sandbox = workspace(&package("top"));
    assert!(sandbox.run(&["report"]).exits(2).stderr.contains("--workspace"));
    sandbox.add_book(".");
    assert_eq!(sandbox.judged("", &[]), "./");
    assert_eq!(sandbox.judged("", &["--workspace"]), "./ a/ b/");
}

#[test]
fn other_crates_build_output_and_ignored_files_hold_no_books() {
    let sandbox = workspace("exclude = [\"old\"]\n");
    sandbox.add_crate("old", "old");
    sandbox.add_crate("a/fixture", "fixture");
    sandbox.write("vendor/x/.cargo-checksum.json", "{}");
    sandbox.write("a/built/CACHEDIR.TAG", "");
    sandbox.write("b/.gitignore", "scratch\n");
    for folder in
        ["old", "a/fixture", "vendor/x", "a/built", "b/scratch", "b/target", "b/muro_deps"]
    {
        sandbox.add_book(folder);
    }
    assert_eq!(sandbox.judged("", &["--workspace"]), "a/ b/");
    assert_eq!(sandbox.judged("old", &[]), "./");

    // A member within a member, as a path dependency is.
    let nesting = package("a") + "[dependencies]\nfixture = { path = \"fixture\" }\n";
    sandbox.write("a/Cargo.toml", nesting);
    assert_eq!(sandbox.judged("", &[]), "a/ a/fixture/ b/");
    assert_eq!(sandbox.judged("", &["-p", "a"]), "a/");
}

#[test]
fn each_member_has_its_own_settings_limits_and_ledger() {
    let sandbox = workspace("");
    ["a", "b"].iter().for_each(|name| sandbox.write(&format!("{name}/{BOOK}"), UP));
    sandbox.write(&format!("a/{SETTINGS}"), "[mutate]\nmax-survivors = 99\n");
    sandbox.write(&format!("b/{SETTINGS}"), "[mutate]\noperators = [\"replace_ctor\"]\n");
    let ran = sandbox.run(&["report"]).exits(1);
    assert!(ran.stderr.contains("b: 1 mutant survived") && !ran.stderr.contains("a: "));

    assert!(ran.stdout.contains("-p b"));
    sandbox.run(&["accept", "b/specs/up::up#1", "--gap=later"]).exits(0);
    sandbox.run_in("b", &["report"]).exits(0);
    sandbox.run(&["report", &format!("b/{BOOK}")]).exits(0);
    sandbox.run(&["report"]).exits(0);
    sandbox.run(&["report", "--stored"]).exits(0);

    sandbox.add_book("b");
    assert!(sandbox.run(&["report"]).exits(1).stdout.contains("-p b"));
    sandbox.run(&["accept", "--prune"]).exits(0);
    assert!(!sandbox.read(&format!("b/{LEDGER}")).contains("[[mutant]]"));
    assert!(!sandbox.path().join(LEDGER).exists());
}

#[test]
fn the_loop_works_from_the_root() {
    let sandbox = workspace("");
    ["a", "b"].iter().for_each(|name| sandbox.write(&format!("{name}/{BOOK}"), UP));
    sandbox.run(&["report"]).exits(1);
    sandbox.run(&["export"]).exits(0);
    assert!(sandbox.run(&["run", "up#1"]).exits(2).stderr.contains("several members"));
    let again = ["run", "--against", "target/muro/survivors.jsonl"];
    sandbox.run(&["suggest", "-p", "a", "--write"]).exits(0);
    sandbox.run(&again).exits(1);
    sandbox.run(&["suggest", &format!("b/{BOOK}"), "--write"]).exits(0);
    sandbox.run(&again).exits(0);
    sandbox.run(&["matrix"]).exits(0);
}

#[test]
fn the_command_that_a_members_test_prints_works_at_the_root() {
    let sandbox = workspace("");
    sandbox.write("b/specs/own.muro", UP);
    sandbox.run(&["accept", "up", "--book", "specs/own.muro", "--gap=later"]).exits(0);
    sandbox.run(&["report"]).exits(0);
    assert!(sandbox.run(&["check", BOOK]).exits(2).stderr.contains("several members"));
    sandbox.run(&["check", BOOK, "-p", "a"]).exits(0);
}

#[test]
fn a_name_or_a_mutant_need_only_be_in_one_member() {
    let sandbox = workspace("");
    sandbox.write("bare/types.muro", "def Count : spec Type := Nat\n");
    sandbox.write("b/one.muro", "def one : run Nat := 1\n");
    sandbox.run(&["report", "--only", "up"]).exits(0);
    sandbox.run(&["report", "--only", "one"]).exits(1);
    sandbox.run(&["report", "--only", "two"]).exits(2);
}

#[test]
fn members_keep_their_results_apart_in_cargos_target_folder() {
    let sandbox = workspace("");
    sandbox.write(".cargo/config.toml", "[build]\ntarget-dir = \"built\"\n");
    sandbox.write(&format!("a/{BOOK}"), UP);
    sandbox.run_in("a", &["report"]).exits(1);
    sandbox.run(&["report", "-p", "b"]).exits(0);
    sandbox.run_in("a", &["report", "--stored"]).exits(1);
    sandbox.run(&["report", "--stored", "-p", "b"]).exits(0);
    assert!(sandbox.path().join("built/muro/a/results.jsonl").exists());
}

#[test]
fn init_at_the_root_moves_every_members_settings_and_sets_up_those_with_books() {
    let sandbox = workspace("");
    ["a", "b"].iter().for_each(|name| sandbox.write(&format!("{name}/muro.toml"), "[mutate]\n"));
    assert!(sandbox.run(&["report"]).exits(2).stderr.contains("cargo muro init"));
    sandbox.run(&["init"]).exits(0);
    sandbox.run(&["report"]).exits(0);
    sandbox.run(&["init", "--workspace", "--git", "file:///muro"]).exits(0);
    let has_test = |name: &str| sandbox.path().join(name).join("tests/mutants.rs").exists();
    assert_eq!(["a", "b", "bare"].map(has_test), [true, true, false]);
}
