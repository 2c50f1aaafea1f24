//! Findings, grouped by the edit that closes them.

use std::collections::BTreeSet;

use crate::support::Sandbox;

const CLOCK: &str = include_str!("../books/clock.muro");
const FEES: &str = include_str!("../books/fees.muro");
const UNTESTED: &str = "def next : run Π (+n : Nat) → Nat := λ (+n : Nat) → suc(suc(n))\n";

fn findings(sandbox: &Sandbox) -> BTreeSet<String> {
    let records = sandbox.records("out/results.jsonl").into_iter();
    let findings = records.filter(|record| record["finding"] == true);
    findings.map(|record| record["id"].as_str().unwrap().to_owned()).collect()
}

/// Each line to add in a summary, with the mutants that it is said to kill.
fn lines_to_add(summary: &str) -> Vec<(String, Vec<String>)> {
    let items = summary.split(". add this evidence to ").skip(1);
    let item = |text: &str| {
        let line = text.lines().nth(1).unwrap().trim().to_owned();
        let listed = text.split("\n\n").nth(1).unwrap().lines();
        let ids = listed.filter_map(|it| it.strip_prefix("    book.muro:")?.split(' ').nth(1));
        (line, ids.map(str::to_owned).collect())
    };
    items.map(item).collect()
}

#[test]
fn each_line_kills_the_mutants_under_it_and_the_best_comes_first() {
    for book in [CLOCK, FEES] {
        let sandbox = Sandbox::with(&[("book.muro", book)]);
        let report = || sandbox.run(&["report", "--out=out", "--details=99"]).stdout;
        let lines = lines_to_add(&report());
        let before = findings(&sandbox);
        assert!(lines[0].1.len() > 1, "{lines:?}");
        assert!(lines.is_sorted_by(|a, b| a.1.len() >= b.1.len()), "{lines:?}");
        for (line, ids) in &lines {
            sandbox.write("book.muro", format!("{book}{line}\n"));
            report();
            let left = findings(&sandbox);
            assert!(ids.iter().all(|id| before.contains(id) && !left.contains(id)), "{line}");
        }
    }
}

#[test]
fn every_format_has_one_item_for_each_line() {
    let sandbox = Sandbox::with(&[("book.muro", UNTESTED)]);
    let printed = sandbox.run(&["report", "--out=out", "--format=github,markdown"]).exits(1).stdout;
    let lines = lines_to_add(&printed);
    assert!(lines.len() < findings(&sandbox).len(), "{printed}");
    let annotations: Vec<_> = printed.lines().filter(|it| it.starts_with("::warning ")).collect();
    let markdown = sandbox.read("out/report.md");
    let sections: Vec<_> = markdown.split(". Add this evidence to ").skip(1).collect();
    assert_eq!([annotations.len(), sections.len()], [lines.len(); 2]);
    for (at, (line, ids)) in lines.iter().enumerate() {
        for item in [annotations[at], sections[at]] {
            assert!(item.contains(line) && ids.iter().all(|id| item.contains(id)), "{item}");
        }
    }
}

#[test]
fn findings_without_a_line_share_a_command_that_closes_them() {
    let sandbox = Sandbox::with(&[("book.muro", UNTESTED)]);
    sandbox.run(&["report", "--out=out"]).exits(1);
    let records = sandbox.records("out/results.jsonl").into_iter().map(|mut record| {
        record["suggestion"].take();
        format!("{record}\n")
    });
    sandbox.write("out/results.jsonl", records.collect::<String>());
    let summary = sandbox.run(&["report", "--out=out", "--stored"]).exits(1).stdout;
    assert!(summary.starts_with(" 1. write evidence for `next`"), "{summary}");
    assert!(!summary.contains("--same"), "{summary}");
    let (_, command) = summary.split_once("to leave the gap: cargo muro ").unwrap();
    let words = command.lines().next().unwrap().split(' ').map(|it| it.trim_matches(['\'', '"']));
    sandbox.run(&words.collect::<Vec<_>>()).exits(0);
    sandbox.run(&["report", "--out=out"]).exits(0);
}

#[test]
fn a_file_that_two_books_import_is_listed_and_scored_once() {
    let importer = "import \"shared.muro\"\n";
    let sandbox =
        Sandbox::with(&[("shared.muro", UNTESTED), ("a.muro", importer), ("b.muro", importer)]);
    let summary = sandbox.run(&["report", "a.muro", "b.muro", "--out=out"]).exits(1).stdout;
    assert!(summary.contains("a::next#1") && !summary.contains("b::next"), "{summary}");
    assert_eq!(summary.lines().filter(|line| line.starts_with("  next ")).count(), 1);
}

#[test]
fn broken_proofs_have_their_own_column() {
    let sandbox = Sandbox::with(&[("book.muro", FEES)]);
    let summary = sandbox.run(&["report", "--out=out", "--only=rebate"]).exits(1).stdout;
    let (_, table) = summary.split_once("Definition  Killed  Survived  Broken proof").unwrap();
    let cells: Vec<_> = table.lines().nth(1).unwrap().split_whitespace().collect();
    assert_eq!(cells[..4], ["rebate", "0", "0", &findings(&sandbox).len().to_string()]);
}
