//! `--in-diff`, on what the real `git diff` prints.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use crate::support::{Ran, Sandbox};

pub const LIBRARY: &str = "\
def inc : run Nat → Nat := λ (n : Nat) → suc(n)

def twice : run Nat → Nat := λ (n : Nat) → suc(inc n)

def zero : run Nat := 0
";
pub const EVIDENCE: &str = "\
import \"lib.muro\"
def Nought : spec Nat → Type := λ (n : Nat) → {n ≡ 0 : Nat}
def twice-1 : evidence {twice 1 ≡ 3 : Nat} := refl
def zero-0 : evidence Nought zero := refl
";

/// A repository whose project is a member, in a folder that Git must quote.
pub struct Repository(pub Sandbox);

pub const MEMBER: &str = "crates/é b";

impl Repository {
    pub fn new() -> Self {
        let repository = Self(Sandbox::with(&[("lib.muro", LIBRARY), ("logo.png", "\0\x01")]));
        repository.write("muro.toml", "");
        repository.write("lib.muro", LIBRARY);
        repository.write("book.muro", EVIDENCE);
        repository.git(&["init", "../.."]);
        repository.commit();
        repository
    }

    pub fn write(&self, name: &str, text: &str) {
        self.0.write(&format!("{MEMBER}/{name}"), text);
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        git.args(["-c", "user.name=test", "-c", "user.email=test"]).args(arguments);
        Ran::of(git.current_dir(self.0.path().join(MEMBER))).exits(0).stdout
    }

    pub fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--message=change"]);
    }

    pub fn report(&self, diff: &str) -> Ran {
        self.0.write("change.diff", diff);
        let mut report =
            self.0.command(&["report", "--in-diff=../../change.diff", "--out=../../out"]);
        let ran = Ran::of(report.current_dir(self.0.path().join(MEMBER)));
        fs::remove_file(self.0.path().join("change.diff")).unwrap();
        ran
    }

    pub fn kept_by(&self, diff: &str) -> Vec<String> {
        let ran = self.report(diff);
        assert!(ran.code < 2, "{}\n{diff}", ran.stderr);
        let records = self.0.records("out/results.jsonl");
        fs::remove_dir_all(self.0.path().join("out")).unwrap();
        let names = records.iter().map(|record| record["def"].as_str().unwrap().to_owned());
        names.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Asserts what the uncommitted changes keep, in each form that Git can give them.
    #[track_caller]
    fn keeps(&self, definitions: &[&str]) {
        self.git(&["add", "--all"]);
        for form in ["-U3", "-U0", "--no-prefix", "--relative", "--no-renames", "--binary"] {
            let diff = self.git(&["diff", "--cached", form]);
            assert_eq!(self.kept_by(&diff), definitions, "git diff {form}\n{diff}");
        }
    }
}

#[test]
fn keeps_an_edited_definition_and_a_new_one() {
    let repository = Repository::new();
    let edited = LIBRARY.replace("suc(inc n)", "suc (inc n)");
    repository.write("lib.muro", &format!("def two : run Nat := suc(1)\n{edited}"));
    repository.0.write("logo.png", "\0\x02");
    repository.keeps(&["inc", "twice", "two"]);
}

#[test]
fn keeps_what_an_edited_caller_used_and_what_it_uses() {
    let repository = Repository::new();
    repository.write("lib.muro", &LIBRARY.replace("suc(inc n)", "plus (suc(suc(zero))) n"));
    repository.keeps(&["inc", "twice", "zero"]);
}

#[test]
fn keeps_all_that_deleted_evidence_was_about() {
    let repository = Repository::new();
    let kept: Vec<_> =
        EVIDENCE.split_inclusive('\n').filter(|line| !line.contains("twice-1")).collect();
    repository.write("book.muro", &kept.concat());
    repository.keeps(&["inc", "twice"]);
}

#[test]
fn keeps_what_a_deleted_book_was_about() {
    let repository = Repository::new();
    repository.git(&["rm", "book.muro"]);
    repository.keeps(&["inc", "twice", "zero"]);
}

#[test]
fn an_edited_specification_changes_the_evidence_that_uses_it() {
    let repository = Repository::new();
    repository.write("book.muro", &EVIDENCE.replace("{n ≡ 0", "{n ≡ n"));
    repository.keeps(&["zero"]);
}

#[test]
fn a_renamed_file_keeps_only_what_changed_in_it() {
    let repository = Repository::new();
    repository.git(&["mv", "lib.muro", "new name.muro"]);
    repository.write("book.muro", &EVIDENCE.replace("lib.muro", "new name.muro"));
    repository.keeps(&[]);
    repository.write("new name.muro", &LIBRARY.replace(":= 0", ":= (0)"));
    repository.keeps(&["zero"]);
}

#[test]
fn comments_other_projects_and_an_empty_diff_keep_nothing_and_pass() {
    let repository = Repository::new();
    let ran = repository.report("").exits(0);
    assert!(ran.stderr.contains("the diff"), "{}", ran.stderr);
    repository.write("lib.muro", &format!("-- A comment.\n{LIBRARY}"));
    repository.0.write("lib.muro", LIBRARY.replace(":= 0", ":= (0)"));
    assert!(repository.kept_by(&repository.git(&["diff"])).is_empty());
}

#[test]
fn a_book_that_git_takes_for_binary_is_kept_whole() {
    let repository = Repository::new();
    repository.write("lib.muro", &format!("-- \0\n{LIBRARY}"));
    repository.keeps(&["inc", "twice", "zero"]);
}

#[test]
fn line_ends_may_differ_between_the_diff_and_the_checkout() {
    let repository = Repository::new();
    let edited = LIBRARY.replace(":= 0", ":= (0)");
    repository.write("lib.muro", &edited);
    let diff = repository.git(&["diff"]);
    assert_eq!(repository.kept_by(&format!("\u{feff}{}", diff.replace('\n', "\r\n"))), ["zero"]);
    assert_eq!(repository.kept_by(diff.trim_end()), ["zero"]);
    repository.report(&diff.replace('\n', "\r")).exits(2);
    repository.write("lib.muro", &edited.replace('\n', "\r\n"));
    assert_eq!(repository.kept_by(&diff), ["zero"]);
}

#[test]
fn refuses_what_is_no_diff_or_is_of_another_version() {
    let repository = Repository::new();
    repository.write("lib.muro", &LIBRARY.replace(":= 0", ":= (0)"));
    for form in ["--stat", "--color=always"] {
        let ran = repository.report(&repository.git(&["diff", form])).exits(2);
        assert!(ran.stderr.contains("no unified diff"), "{}", ran.stderr);
    }
    let ran = repository.report(&repository.git(&["diff", "-R"])).exits(2);
    assert!(ran.stderr.contains("does not fit lib.muro"), "{}", ran.stderr);
}

#[cfg(unix)]
#[test]
fn a_book_behind_a_symbolic_link_is_not_passed_over() {
    let repository = Repository::new();
    repository.0.write("common/lib.muro", LIBRARY);
    repository.commit();
    let link = repository.0.path().join(MEMBER).join("lib.muro");
    fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink("../../common/lib.muro", link).unwrap();
    assert_eq!(repository.kept_by(&repository.git(&["diff"])), [""; 0]);

    repository.commit();
    repository.0.write("common/lib.muro", LIBRARY.replace(":= 0", ":= (0)"));
    assert_eq!(repository.kept_by(&repository.git(&["diff"])), ["zero"]);
}

#[test]
fn paths_may_start_at_a_working_directory_inside_the_project() {
    let repository = Repository::new();
    repository.write("specs/one.muro", "def one : run Nat := suc(0)\n");
    repository.git(&["add", "--all"]);
    repository
        .0
        .write("change.diff", repository.git(&["-C", "specs", "diff", "--cached", "--relative"]));
    let mut report = repository.0.command(&["report", "--in-diff=../../../change.diff"]);
    let ran = Ran::of(report.current_dir(repository.0.path().join(MEMBER).join("specs"))).exits(1);
    assert!(ran.stdout.contains("one#1"), "{}", ran.stdout);
}
