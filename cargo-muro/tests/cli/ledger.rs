//! Which mutant an entry of the ledger names after edits, and when it is stale.

use serde_json::Value;

use crate::support::Sandbox;

pub const LEDGER: &str = "muro-accepted.toml";

/// Judges the project, and gives the records that `is_wanted` picks.
fn judged(project: &Sandbox, flags: &[&str], is_wanted: fn(&Value) -> bool) -> Vec<Value> {
    let ran = project.run(&[&["report", "--out", "out"], flags].concat());
    assert!(ran.code < 2, "{}", ran.stderr);
    project.records("out/results.jsonl").into_iter().filter(is_wanted).collect()
}

fn ids(records: Vec<Value>) -> Vec<String> {
    records.iter().map(|record| record["id"].as_str().unwrap().to_owned()).collect()
}

pub fn survivors(project: &Sandbox, flags: &[&str]) -> Vec<String> {
    ids(judged(project, flags, |record| !record["survival_reason"].is_null()))
}

pub fn accepted(project: &Sandbox, flags: &[&str]) -> Vec<String> {
    ids(judged(project, flags, |record| !record["accepted"].is_null()))
}

/// The causes of the stale entries that a report names.
fn stale(project: &Sandbox, flags: &[&str]) -> Vec<String> {
    let ran = project.run(&[&["report"], flags].concat());
    let causes = ran.stdout.lines().filter_map(|line| line.split_once("stale ledger entry: "));
    let causes: Vec<_> = causes.map(|(_, cause)| cause.to_owned()).collect();
    assert!(ran.code == 1 || (ran.code == 0 && causes.is_empty()), "{}", ran.stderr);
    causes
}

/// A book in which `g` has this body, less the `»` that marks a place; and that place.
fn book(body: &str) -> (String, Option<usize>) {
    let text = format!(
        "def f : run Π (a : Nat) → Π (b : Nat) → Nat := λ (a : Nat) → λ (b : Nat) → plus a b
def g : run Π (+x : Nat) → Π (+y : Nat) → Nat := λ (+x : Nat) → λ (+y : Nat) → {body}\n"
    );
    let text = text.replace("MOTIVE", "motive (λ _ → Nat)");
    (text.replace('»', ""), text.find('»'))
}

/// Accepts `x` becoming `0` at the mark of one body. In the other, only that at the mark must be
/// accepted; with no mark, the entry must be stale.
#[track_caller]
fn follows(before: &str, after: &str) {
    let (project, only) = (Sandbox::with(&[]), ["--only", "g"]);
    let marked = |body| {
        let (text, mark) = book(body);
        project.write("book.muro", text);
        let mut records =
            judged(&project, &only, |it| it["original"] == "x" && it["mutated"] == "0");
        records.retain(|record| mark.is_some_and(|mark| record["span"]["start"] == mark));
        assert_eq!(records.len(), usize::from(mark.is_some()));
        ids(records)
    };
    project.run(&["accept", &marked(before)[0], "--gap", "later"]).exits(0);
    let expected = marked(after);
    assert_eq!(accepted(&project, &only), expected);
    assert_eq!(stale(&project, &only).len(), 1 - expected.len());
}

#[test]
fn an_entry_outlasts_layout_and_edits_elsewhere_in_the_body() {
    follows("f »x y", "(f -- a comment\r\n\t(»x)\n  y)");
    follows("plus y (f »x 1)", "plus (f y y) (f »x 2)");
    follows("f »x y", "let (p, q) = (y, y) in f »x q");
    follows(
        "match y MOTIVE | 0 => y | suc p => f »x p",
        "match y MOTIVE | 0 => f x x | suc q => f »x q",
    );
}

#[test]
fn an_entry_does_not_pass_to_a_like_change_in_another_place() {
    follows("plus (pred »x) y", "plus y (pred x)");
    follows("match y MOTIVE | 0 => »x | suc p => x", "match y MOTIVE | 0 => y | suc p => x");
    follows("match y MOTIVE | 0 => »x | suc p => p", "match pred y MOTIVE | 0 => x | suc p => p");
}

#[test]
fn twins_are_told_apart_by_the_term_around_them() {
    follows("plus (f »x 1) (f x 2)", "plus (f »x 1) (f x 3)");
    follows("plus (f »x 1) (f x 2)", "plus (f »x 1) y");
    follows("plus (f x 1) (f »x 1)", "plus (f x 1)\n (f »x 1)");
    follows("plus (f »x 1) y", "plus (f »x 1) (f x 2)");
}

#[test]
fn a_twin_that_takes_the_place_of_the_accepted_one_is_not_excused() {
    follows("plus (f »x 1) (f x 2)", "plus (f x 2) (f x 1)");
    follows("f »x (f x y)", "f x y");
    follows("f »x y", "f x (f x y)");
    follows("plus (f »x 1) y", "plus (f x 2) (f x 1)");
    follows("plus (f »x 1) y", "plus (f x 1) (f x 1)");
}

#[test]
fn every_survivor_of_a_body_full_of_twins_has_an_entry_of_its_own() {
    let twice = "match y MOTIVE | 0 => f x x | suc p => 1";
    let text = book(&format!("plus ({twice}) ({twice})")).0;
    let project = Sandbox::with(&[("book.muro", &text)]);
    let all = ["--only", "g", "--operators", "swap_arms,replace_var,change_literal"];
    let ids = survivors(&project, &all);
    let chosen: Vec<_> = ids.iter().step_by(3).map(String::as_str).collect();
    project.run(&[&["accept", "--gap", "later"], &chosen[..]].concat()).exits(0);
    project.write("book.muro", text.replace(" (", "\n  ("));
    assert_eq!(accepted(&project, &all), chosen);
}

#[test]
fn an_exchange_of_two_arms_outlasts_an_edit_to_a_third() {
    let text = "data C : Type where\n  r : C\n  g : C\n  b : C
def n : run C → Nat := λ (c : C) → match c motive (λ _ → Nat) | r => 1 | g => 2 | b => 3\n";
    let project = Sandbox::with(&[("book.muro", text)]);
    project.run(&["accept", "n#1", "--gap", "later"]).exits(0);
    project.write("book.muro", text.replace("=> 3", "=> 4"));
    assert_eq!(accepted(&project, &[]), ["n#1"]);
    project.write("book.muro", text.replace("=> 2", "=> 4"));
    assert_eq!(stale(&project, &[]), ["`n` no longer has this mutant"]);
}

const UP: &str = "def up : run Π (n : Nat) → Nat := λ (n : Nat) → plus n 7\n";
const UP_1: &str = "def up-1 : evidence {up 1 ≡ 8 : Nat} := refl\n";

#[test]
fn a_stale_entry_gives_its_cause_and_the_command_that_removes_it() {
    for (file, text, cause) in [
        ("up.muro", format!("{UP}{UP_1}"), "`up#2` is now killed"),
        ("up.muro", UP.replace("up", "down"), "up.muro has no run definition `up`"),
        ("moved.muro", UP.to_owned(), "there is no file up.muro"),
    ] {
        let project = Sandbox::with(&[("up.muro", UP)]);
        project.run(&["accept", "up#2", "--gap", "later"]).exits(0);
        std::fs::remove_file(project.path().join("up.muro")).unwrap();
        project.write(file, text);
        assert_eq!(stale(&project, &[]), [cause]);
        assert_eq!(stale(&project, &["--stored", "--max-survivors", "99"]), [cause]);

        let told = project.run(&["report"]).stdout;
        let command = told.split_once("to remove it: cargo muro ").unwrap().1.lines().next();
        project.run(&command.unwrap().split(' ').collect::<Vec<_>>()).exits(0);
        project.run(&["report", "--max-survivors", "99"]).exits(0);
    }
}

#[test]
fn a_claim_of_sameness_falls_once_there_is_a_witness() {
    let text = "def op : run Nat → Nat → Nat := λ (a : Nat) → λ (b : Nat) → plus a b
def go : run Nat → Nat → Nat := λ (a : Nat) → λ (b : Nat) → op a b\n";
    let project = Sandbox::with(&[("book.muro", text)]);
    let swap = ids(judged(&project, &[], |record| record["mutated"] == "op b a")).remove(0);
    project.run(&["accept", &swap, "--same", "it commutes"]).exits(0);
    project.write("book.muro", text.replace("plus a b", "plus a (pred b)"));
    assert_eq!(stale(&project, &[]), [format!("`{swap}` is not the same function")]);
    assert!(accepted(&project, &[]).is_empty());
    project.run(&["accept", "--prune"]).exits(0);
    assert!(stale(&project, &[]).is_empty());
}

#[test]
fn no_selection_makes_an_entry_stale() {
    let other = UP.replace("up", "other");
    let project = Sandbox::with(&[("up.muro", &format!("{UP}{other}")), ("two.muro", &other)]);
    project.run(&["accept", "up#2", "up#x1", "--gap", "later"]).exits(0);
    for flags in [
        &[][..],
        &["--only", "other"],
        &["--skip-def", "up"],
        &["--max-mutants-per-def", "1"],
        &["--operators", "swap_args"],
        &["two.muro"],
    ] {
        assert!(stale(&project, flags).is_empty(), "{flags:?}");
    }
}

#[test]
fn an_entry_for_a_shared_file_serves_each_importer() {
    let import = "import \"up.muro\"\n";
    let project = Sandbox::with(&[("up.muro", UP), ("a.muro", import), ("b.muro", import)]);
    project.run(&["accept", "a::up#2", "--gap", "later"]).exits(0);
    assert_eq!(accepted(&project, &[]), ["a::up#2", "b::up#2"]);

    // `a.muro` alone still needs the entry, so a run of `b.muro` alone must leave it.
    project.write("b.muro", format!("{import}{UP_1}"));
    assert!(stale(&project, &["b.muro"]).is_empty());
    assert_eq!(stale(&project, &[]), ["`a::up#2` is now killed"]);
    std::fs::remove_file(project.path().join("a.muro")).unwrap();
    assert_eq!(stale(&project, &[]), ["`up#2` is now killed"]);
}

#[test]
fn a_change_to_an_importers_name_is_accepted_for_that_importer_only() {
    let library = format!("{UP}{}", UP.replace("up", "go").replace("plus n 7", "up n"));
    let importer = |body| {
        format!("import \"lib.muro\"\n{}", UP.replace("up", "own").replace("plus n 7", body))
    };
    let project = Sandbox::with(&[
        ("lib.muro", &library),
        ("a.muro", &importer("n")),
        ("b.muro", &importer("0")),
    ]);
    let calls = ids(judged(&project, &["--only", "go"], |record| record["mutated"] == "own n"));
    assert_eq!(calls.len(), 2);
    project.run(&["accept", &calls[0], "--gap", "later"]).exits(0);
    assert_eq!(accepted(&project, &[]), calls[..1]);
    assert!(stale(&project, &["b.muro"]).is_empty());
}

#[test]
fn an_entry_whose_mutant_is_shown_the_same_is_only_noted() {
    let text = "data B : Type where\n  no : B\n  yes : B
def op : run B → B → B := λ (a : B) → λ (b : B) → match a motive (λ _ → B) | no => yes | yes => b
def go : run B → B → B := λ (a : B) → λ (b : B) → op a b\n";
    let project = Sandbox::with(&[("book.muro", text)]);
    project.run(&["accept", "go", "--gap", "later"]).exits(0);
    let entries = || project.read(LEDGER).matches("[[mutant]]").count();
    let before = entries();
    project.write("book.muro", text.replace("no => yes", "no => no"));
    let ran = project.run(&["report", "--only", "go"]).exits(0);
    assert!((ran.stdout + &ran.stderr).contains("accept --prune"));
    let removed = project.run(&["accept", "--prune"]).exits(0).stdout;
    assert!(removed.contains("`op a b` becomes `op b a`") && (1..before).contains(&entries()));
    project.run(&["report", "--only", "go"]).exits(0);
}
