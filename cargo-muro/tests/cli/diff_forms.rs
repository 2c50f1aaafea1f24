//! Each form of diff that Git and `diff` write is understood or refused.

use std::fs;
use std::process::Command;

use crate::in_diff::{EVIDENCE, LIBRARY, MEMBER, Repository};
use crate::support::Ran;

const TWICE: [&str; 2] = ["inc", "twice"];
const ALL: [&str; 3] = ["inc", "twice", "zero"];

impl Repository {
    /// Deletes the evidence about `twice`.
    fn weaken(&self) {
        let line = EVIDENCE.split_inclusive('\n').find(|line| line.contains("twice-1")).unwrap();
        self.write("book.muro", &EVIDENCE.replace(line, ""));
    }

    /// What a shell command prints in the project's folder.
    fn shell(&self, line: &str) -> String {
        let mut shell = Command::new("sh");
        Ran::of(shell.args(["-c", line]).env("LC_ALL", "C").current_dir(self.0.path().join(MEMBER)))
            .stdout
    }

    #[track_caller]
    fn refuses(&self, diff: &str, cause: &str) {
        let told = self.report(diff).exits(2).stderr;
        assert!(told.contains(cause), "{told}\n{diff}");
    }
}

#[test]
fn commits_are_read_with_their_messages() {
    let repository = Repository::new();
    repository.weaken();
    repository.commit();
    repository.0.write("notes.txt", "--- a\n+++ b\n");
    repository.git(&["add", "--all"]);
    repository.git(&["commit", "--message=notes\n\n- one\n+ two"]);
    for words in [
        &["log", "-p", "-2"][..],
        &["log", "-p", "-2", "--oneline", "--stat", "--reverse"],
        &["format-patch", "-2", "--stdout"],
        &["diff", "HEAD~2", "--src-prefix=x/y/", "--dst-prefix=z/w/", "--patch-with-raw"],
    ] {
        assert_eq!(repository.kept_by(&repository.git(words)), TWICE, "{words:?}");
    }
}

#[test]
fn a_merge_is_refused_unless_it_is_compared_with_one_parent() {
    let repository = Repository::new();
    repository.git(&["checkout", "-b", "side"]);
    repository.write("book.muro", &format!("{EVIDENCE}-- Theirs.\n"));
    repository.commit();
    repository.git(&["checkout", "-"]);
    repository.0.write("notes.txt", "Ours.\n");
    repository.commit();
    repository.git(&["merge", "--no-commit", "side"]);
    repository.weaken();
    repository.commit();
    for words in [&["show"][..], &["show", "-c"], &["log", "-p", "-3"]] {
        repository.refuses(&repository.git(words), "a merge");
    }
    assert_eq!(repository.kept_by(&repository.git(&["show", "--first-parent"])), TWICE);
}

#[test]
fn plain_diffs_are_read_only_if_unified_and_whole() {
    let repository = Repository::new();
    repository.shell("cp -r . ../../old");
    repository.weaken();
    for line in ["diff -u ../../old/book.muro book.muro", "diff -ru ../../old \"$PWD\""] {
        assert_eq!(repository.kept_by(&repository.shell(line)), TWICE, "{line}");
    }
    let expanded = repository.shell("diff -u ../../old/book.muro book.muro | expand");
    assert_eq!(repository.kept_by(&expanded), TWICE);
    repository.refuses(&repository.git(&["diff"]).replace('\n', " \n"), "does not fit");
    repository.0.write("notes.txt", "New.\n");
    repository.git(&["add", "../../notes.txt"]);
    let unified = repository.git(&["diff", "--cached"]);
    for flag in ["-c", "--normal", "-e", "-n", "-q", "-y"] {
        let diff = repository.shell(&format!("diff {flag} ../../old/book.muro book.muro"));
        repository.refuses(&diff, "cannot read");
        repository.refuses(&format!("{unified}{diff}"), "cannot read");
    }
    repository.refuses(&repository.shell("diff -u book.muro ../../old/book.muro"), "does not fit");

    fs::remove_file(repository.0.path().join(MEMBER).join("book.muro")).unwrap();
    repository.refuses(&repository.shell("diff -ru ../../old ."), "-ruN");
    assert_eq!(repository.kept_by(&repository.shell("diff -ruN ../../old .")), ALL);
}

#[test]
fn a_diff_that_is_cut_within_a_file_never_passes() {
    let repository = Repository::new();
    let padding = "--\n".repeat(8);
    repository.write("book.muro", &format!("-- Old.\n{padding}{EVIDENCE}"));
    repository.commit();
    repository.weaken();
    let weak = repository.0.read(&format!("{MEMBER}/book.muro"));
    repository.write("book.muro", &format!("-- New.\n{padding}{weak}"));
    let diff = repository.git(&["diff", "-U1"]);
    let line_ends = diff.match_indices('\n').flat_map(|(at, _)| [at - 1, at + 1]);
    for end in line_ends.filter(|&end| diff.is_char_boundary(end)) {
        assert_ne!(repository.report(&diff[..end]).code, 0, "{}", &diff[..end]);
    }
}

#[test]
fn a_book_that_is_gone_in_any_way_keeps_what_it_was_about() {
    let repository = Repository::new();
    repository.git(&["mv", "book.muro", "book.muro.off"]);
    assert_eq!(repository.kept_by(&repository.git(&["diff", "HEAD"])), ALL);
    repository.git(&["rm", "--force", "book.muro.off"]);
    repository.refuses(&repository.git(&["diff", "HEAD", "-D"]), "lines are missing");
    let elsewhere = repository.git(&["diff", "HEAD", "--src-prefix=a/b/c/"]);
    assert_eq!(repository.kept_by(&elsewhere), ALL);
}

#[test]
fn paths_from_another_folder_are_found_or_refused() {
    let repository = Repository::new();
    repository.write("deep/er/one.muro", "def one : run Nat := suc(0)\n");
    repository.git(&["add", "--all"]);
    let diff = repository.git(&["-C", "deep", "diff", "--cached", "--relative"]);
    assert_eq!(repository.kept_by(&diff), ["one"]);
    repository.refuses(&diff.replace("one.muro", "two.muro"), "is not here");
}

#[test]
fn a_submodule_that_moves_keeps_every_mutant() {
    let repository = Repository::new();
    repository.write("sub/notes.txt", "One.\n");
    repository.git(&["init", "sub"]);
    repository.git(&["-C", "sub", "add", "--all"]);
    repository.git(&["-C", "sub", "commit", "--message=one"]);
    repository.commit();
    repository.write("sub/notes.txt", "Two.\n");
    let keeps_all = || {
        for form in ["--submodule=short", "--submodule=log", "--submodule=diff"] {
            assert_eq!(repository.kept_by(&repository.git(&["diff", form])), ALL, "{form}");
        }
    };
    keeps_all();
    repository.git(&["-C", "sub", "commit", "--all", "--message=two"]);
    keeps_all();
}

#[test]
fn empty_files_and_changes_of_mode_have_no_lines() {
    let repository = Repository::new();
    repository.0.write("empty", "");
    repository.shell("chmod +x book.muro");
    repository.write("lib.muro", &format!("-- A comment.\n{LIBRARY}"));
    repository.git(&["add", "--all"]);
    repository.report(&repository.git(&["diff", "--cached"])).exits(0);
}
