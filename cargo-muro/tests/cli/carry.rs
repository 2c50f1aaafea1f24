//! The ledger across renamed variables, renamed definitions and moved files.

use std::fs;

use crate::ledger::{LEDGER, accepted};
use crate::support::Sandbox;

const BOOK: &str = "\
def twice : run Π (num : Nat) → Nat := λ (num : Nat) →
  match num motive (λ _ → Nat) | 0 => 0 | suc less => plus 2 (twice less)
def fee : run Π (+kilos : Nat) → Π (+miles : Nat) → Nat := λ (+kilos : Nat) → λ (+miles : Nat) →
  match kilos motive (λ _ → Nat) | 0 => 0 | suc rest => plus (twice rest) (suc miles)
";

/// A project whose findings are all accepted, each with its id as the reason.
fn reviewed() -> (Sandbox, Vec<String>) {
    let project = Sandbox::with(&[("book.muro", BOOK)]);
    project.run(&["accept", "twice", "fee", "--gap", "ID"]).exits(0);
    let ids = accepted(&project, &[]);
    let (fee, twice): (Vec<_>, Vec<_>) = ids.iter().partition(|id| id.starts_with("fee"));
    let name = |text: String, id: &&String| text.replacen("\"ID\"", &format!("\"{id}\" # why"), 1);
    project.write(LEDGER, fee.iter().chain(&twice).fold(project.read(LEDGER), name));
    assert!(fee.len() > 4 && twice.len() > 2);
    (project, ids)
}

/// Asserts that the run is green, and that each mutant has the reason that it was given.
#[track_caller]
fn holds(project: &Sandbox, ids: &[String]) {
    project.run(&["report", "--out", "out"]).exits(0);
    let records = project.records("out/results.jsonl");
    let reasons: Vec<_> = records.iter().filter_map(|it| it["accepted_reason"].as_str()).collect();
    assert_eq!(reasons, ids);
    assert_eq!(project.read(LEDGER).matches("# why").count(), ids.len());
}

fn without_fingerprints(project: &Sandbox) {
    let text = project.read(LEDGER);
    let lines = text.split_inclusive('\n').filter(|line| !line.starts_with("fingerprint"));
    project.write(LEDGER, lines.collect::<String>());
}

#[test]
fn entries_outlast_renamed_variables_even_if_they_trade_names() {
    let (project, ids) = reviewed();
    let renamed = BOOK.replace("kilos", "k").replace("rest", "r").replace("less", "l");
    let traded = BOOK.replace("kilos", "@").replace("miles", "kilos").replace('@', "miles");
    for book in [renamed, traded] {
        project.write("book.muro", book);
        holds(&project, &ids);
    }
    project.run(&["accept", "--carry"]).exits(0);
    holds(&project, &ids);
    assert!(project.run(&["accept", "--carry"]).exits(0).stdout.is_empty());
}

#[test]
fn one_command_follows_renamed_definitions_their_callers_and_moved_files() {
    for is_of_first_release in [false, true] {
        let (project, ids) = reviewed();
        if is_of_first_release {
            without_fingerprints(&project);
        }
        fs::remove_file(project.path().join("book.muro")).unwrap();
        project.write("specs/new.muro", BOOK.replace("twice", "double").replace("fee", "fare"));
        assert!(project.run(&["report"]).exits(1).stdout.contains("cargo muro accept --carry"));
        project.run(&["accept", "--carry"]).exits(0);
        holds(&project, &ids);
    }
}

#[test]
fn entries_without_fingerprints_are_carried_over_renamed_variables() {
    let (project, ids) = reviewed();
    without_fingerprints(&project);
    project.write("book.muro", BOOK.replace("kilos", "k").replace("rest", "r"));
    project.run(&["accept", "--carry"]).exits(0);
    project.write("book.muro", BOOK);
    holds(&project, &ids);
}

#[test]
fn a_definition_that_only_resembles_the_lost_one_must_be_named() {
    let up = "def up : run Π (n : Nat) → Nat := λ (n : Nat) → plus n 7\n";
    let project = Sandbox::with(&[("book.muro", up)]);
    project.run(&["accept", "up#2", "--gap", "later"]).exits(0);
    let ledger = project.read(LEDGER);
    let twins = format!("{}{}", up.replace("up", "one"), up.replace("up", "more"));
    for book in [twins, up.replace("up", "more").replace('7', "8")] {
        project.write("book.muro", book);
        assert!(project.run(&["accept", "--carry"]).exits(1).stderr.contains("--carry up=NEW"));
        assert_eq!(project.read(LEDGER), ledger);
    }
    project.run(&["accept", "--carry", "up"]).exits(2);
    project.run(&["accept", "--carry", "up=more"]).exits(0);
    assert_eq!(accepted(&project, &[]), ["more#2"]);
}

#[test]
fn an_entry_whose_texts_are_edited_by_hand_goes_by_them() {
    let book = "def first : run Nat → Nat → Nat := λ (a : Nat) → λ (b : Nat) → a\n";
    let project = Sandbox::with(&[("book.muro", book)]);
    project.run(&["accept", "first#1", "--gap", "later"]).exits(0);
    project.write(LEDGER, project.read(LEDGER).replace("mutated = \"b\"", "mutated = \"0\""));
    assert_eq!(accepted(&project, &[]), ["first#2"]);
}

#[test]
fn a_definition_and_its_callee_are_renamed_at_once() {
    let book = "def inc : run Nat → Nat := λ (n : Nat) → suc n
def two : run Nat → Nat := λ (n : Nat) → inc (inc n)
def pin : evidence {inc 1 ≡ 2 : Nat} := refl\n";
    let project = Sandbox::with(&[("b.muro", book)]);
    project.run(&["accept", "two", "--gap", "later"]).exits(0);
    let count = accepted(&project, &[]).len();
    project.write("b.muro", book.replace("inc", "up").replace("two", "twice"));

    let told = project.run(&["report", "--out=out", "--format=junit"]).exits(1).stdout;
    let headline = format!("{count} stale ledger entries: b.muro has no run definition `two`\n");
    assert!(told.contains(&headline) && told.matches("stale ledger").count() == 1, "{told}");
    assert_eq!(project.read("out/junit.xml").matches("\"ledger::two@").count(), count);

    project.run(&["accept", "--carry"]).exits(0);
    assert_eq!(accepted(&project, &[]).len(), count);
    project.run(&["report"]).exits(0);
}
