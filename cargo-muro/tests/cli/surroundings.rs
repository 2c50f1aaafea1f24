//! Untidy surroundings: symbolic links, nested projects, and folders that cannot be written.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::support::{Ran, Sandbox};

/// Its one mutant, `next#1`, survives.
const NEXT: &str = "def next : run Nat → Nat := λ (n : Nat) → suc(n)\n";
const ONLY: &str = "--operators=replace_ctor";
const LEDGER: &str = "muro-accepted.toml";

fn link(sandbox: &Sandbox, name: &str, target: &str) {
    symlink(target, sandbox.path().join(name)).unwrap();
}

#[test]
fn the_diff_of_a_linked_book_is_of_the_file_itself() {
    let sandbox = Sandbox::with(&[("spé cs/next.muro", NEXT)]);
    link(&sandbox, "link.muro", "spé cs/next.muro");
    sandbox.run(&["report", "link.muro", ONLY, "--out=out"]).exits(1);
    sandbox.write("mutant.diff", sandbox.records("out/results.jsonl")[0]["diff"].as_str().unwrap());
    Ran::of(Command::new("git").args(["apply", "mutant.diff"]).current_dir(sandbox.path()))
        .exits(0);
    assert_eq!(sandbox.read("link.muro"), NEXT.replace("suc(n)", "0"));
}

#[test]
fn a_path_that_enters_the_project_by_a_link_meets_the_same_ledger_entries() {
    let sandbox = Sandbox::with(&[("project/specs/next.muro", NEXT)]);
    link(&sandbox, "way", "project");
    let run =
        |words: &[&str]| Ran::of(sandbox.command(words).current_dir(sandbox.path().join("way")));
    let book = sandbox.path().join("way/specs/next.muro");
    run(&["accept", "next#1", "--gap=later", "--book", book.to_str().unwrap()]).exits(0);
    assert!(sandbox.read(&format!("project/{LEDGER}")).contains("file = \"specs/next.muro\""));
    run(&["report", ONLY, book.to_str().unwrap()]).exits(0);
}

#[test]
fn a_link_to_a_ledger_that_is_yet_to_be_written_stays_a_link() {
    let sandbox = Sandbox::with(&[("next.muro", NEXT)]);
    link(&sandbox, LEDGER, "reviews/ledger.toml");
    sandbox.run(&["accept", "next#1", "--gap=later"]).exits(0);
    assert!(sandbox.path().join(LEDGER).is_symlink());
    assert!(sandbox.read("reviews/ledger.toml").contains("later"));
}

#[test]
fn a_run_says_that_the_ledger_of_a_project_within_its_own_is_not_read() {
    let sandbox = Sandbox::with(&[("member/next.muro", NEXT), ("muro.toml", "")]);
    assert!(!sandbox.run(&["report", ONLY]).exits(1).stderr.contains("another project"));

    let ledger = format!("--ledger=member/{LEDGER}");
    sandbox.run(&["accept", "next#1", "--gap=later", &ledger]).exits(0);
    let ran = sandbox.run(&["report", ONLY]).exits(1);
    assert!(ran.stderr.contains(&format!("member/{LEDGER} is not read")), "{}", ran.stderr);
    assert!(!sandbox.run(&["report", ONLY, &ledger]).exits(0).stderr.contains("another project"));
}

#[test]
fn findings_are_shown_even_where_results_cannot_be_stored() {
    let sandbox = Sandbox::with(&[("next.muro", NEXT), ("target", "a file is in the way")]);
    let ran = sandbox.run(&["report"]).exits(2);
    assert!(ran.stdout.contains("next#1 no coverage"), "{}", ran.stdout);
    assert!(ran.stderr.contains("--out DIR"), "{}", ran.stderr);
}

/// Runs the binary where no file may grow past one block, as on a full disk.
fn run_without_room(sandbox: &Sandbox, words: &[&str]) -> Ran {
    let mut shell = Command::new("sh");
    shell.args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$@\"", "sh"]);
    Ran::of(shell.arg(env!("CARGO_BIN_EXE_cargo-muro")).args(words).current_dir(sandbox.path()))
}

#[test]
fn a_full_disk_leaves_every_file_as_it_was() {
    let long = "padding ".repeat(200);
    let sandbox =
        Sandbox::with(&[("next.muro", NEXT), ("long.muro", &format!("-- {long}\n{NEXT}"))]);
    sandbox.write("other.muro", format!("{NEXT}{}", NEXT.replace("next", "other")));
    sandbox.run(&["report", "next.muro", "--out=."]).exits(1);
    sandbox.run(&["accept", "next::next#1", "--gap=later"]).exits(0);
    let files = || {
        let paths = fs::read_dir(sandbox.path()).unwrap().map(|entry| entry.unwrap().path());
        let mut files: Vec<_> =
            paths.map(|path| (fs::read_to_string(&path).unwrap(), path)).collect();
        files.sort();
        files
    };
    let before = files();
    for words in [
        // There is room for its `books.jsonl`, but not for its records.
        &["report", "other.muro", "--out=."][..],
        &["suggest", "long.muro", "--write"],
        &["accept", "next::next#1", "--gap", &long],
    ] {
        let ran = run_without_room(&sandbox, words).exits(2);
        assert!(ran.stderr.contains("cannot write"), "{}", ran.stderr);
        assert_eq!(files(), before, "{words:?}");
    }
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let sandbox = Sandbox::with(&[("next.muro", NEXT)]);
    // It is all one hole, so it takes no room.
    fs::File::create(sandbox.path().join("huge")).unwrap().set_len((1 << 30) + 1).unwrap();
    for words in [["report", "--in-diff=huge"], ["report", "--ledger=huge"], ["audit", "huge"]] {
        assert!(sandbox.run(&words).exits(2).stderr.contains("over the limit of 1024 MiB"));
    }
}

#[test]
fn results_never_take_the_place_of_a_pipe() {
    let sandbox = Sandbox::with(&[("next.muro", NEXT)]);
    Ran::of(Command::new("mkfifo").arg("results.jsonl").current_dir(sandbox.path())).exits(0);
    assert!(sandbox.run(&["report", "--out=."]).exits(2).stderr.contains("not a regular file"));
    assert!(!sandbox.path().join("results.jsonl").is_file());
}

#[test]
fn a_book_on_one_long_line_is_refused_before_its_diffs_fill_the_memory() {
    let definitions = (0..3000).map(|n| NEXT.replace("next", &format!("next{n}")));
    let line = definitions.collect::<String>().replace('\n', " ");
    let sandbox = Sandbox::with(&[("line.muro", &line)]);
    let ran = sandbox.run(&["report", ONLY, "--out=out"]).exits(2);
    assert!(ran.stderr.contains("line.muro:1:") && ran.stderr.contains("limit of 128 MiB"));
}
