//! `accept`, and what it does to the text of the ledger.

use std::process::Stdio;

use crate::ledger::{LEDGER, accepted, survivors};
use crate::support::{CLASSIC, Sandbox};

/// `add#1` exchanges the operands, and is the same function. `add#3` and `add#5` are not.
const ADD: &str = "def add : run Π (a : Nat) → Π (b : Nat) → Nat :=
  λ (a : Nat) → λ (b : Nat) → plus a b\n";

fn project() -> Sandbox {
    Sandbox::with(&[("add.muro", ADD), CLASSIC])
}

#[test]
fn accepted_survivors_are_no_findings_unless_a_gap_meets_strict_mode() {
    let project = project();
    project.run(&["accept", "add#1", "--same", "addition commutes"]).exits(0);
    project.run(&["report"]).exits(1);
    project.run(&["accept", "add::add#3", "add#5", "--gap", "later"]).exits(0);
    project.run(&["report", "--out", "out"]).exits(0);
    let records = project.records("out/results.jsonl");
    assert_eq!(records[0]["accepted"], "same");
    assert_eq!(records[0]["status"], "EQUIVALENT");
    assert_eq!(records[2]["accepted"], "gap");
    assert_eq!(records[2]["accepted_reason"], "later");
    assert!(project.run(&["report", "--strict"]).exits(1).stderr.contains("2 mutants survived"));
}

#[test]
fn a_refusal_names_its_cause_and_writes_nothing() {
    let project = project();
    for (words, code, cause) in [
        (&["add#1", "add#3", "--same", "alike"][..], 1, "in the mutant"),
        (&["add#2", "--gap", "later"], 1, "only a finding"),
        (&["add#99", "--gap", "later"], 2, "no mutant `add#99`"),
        (&["add#3", "--gap", " "], 2, "say why"),
        (&["add#3"], 2, "--gap"),
        (&["add#3", "--gap", "a", "--same", "b"], 2, "cannot be used with"),
        (&["add#3", "--remove"], 2, "no entry for `add#3`"),
    ] {
        let ran = project.run(&[&["accept"], words].concat()).exits(code);
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
        assert!(!project.path().join(LEDGER).exists());
    }
}

#[test]
fn a_second_decision_replaces_the_first() {
    let project = project();
    project.run(&["accept", "add#1", "add#1", "add#3", "--gap", "unsure"]).exits(0);
    project.run(&["accept", "add#1", "--same", "it commutes"]).exits(0);
    project.run(&["accept", "add#3", "--same", "no, it differs"]).exits(1);
    let ledger = project.read(LEDGER);
    assert_eq!(ledger.matches("[[mutant]]").count(), 2);
    assert_eq!(ledger.matches("unsure").count(), 1);
    assert!(ledger.contains("same = \"it commutes\""));
}

#[test]
fn comments_and_line_ends_outlast_every_edit() {
    let project = project();
    project.write(LEDGER, "# heading\n");
    project.run(&["accept", "add#1", "add#3", "--gap", "later"]).exits(0);
    assert!(project.read(LEDGER).starts_with("# heading\nschema = 1\n"));
    let commented = project.read(LEDGER).replace("[[mutant]]", "# above\n[[mutant]]").replacen(
        "gap = \"later\"",
        "# inside\ngap = \"later\" # beside",
        1,
    ) + "# the end\n";
    project.write(LEDGER, format!("\u{feff}{}", commented.replace('\n', "\r\n")));

    project.run(&["accept", "add#5", "--gap", "new"]).exits(0);
    project.run(&["accept", "add#1", "--same", "commutes"]).exits(0);
    project.run(&["accept", "add#3", "add#5", "--remove"]).exits(0);
    let ledger = project.read(LEDGER);
    let comments = |text: &str| text.matches('#').count();
    assert_eq!(comments(&ledger), comments(&commented), "{ledger}");
    assert!(ledger.contains("# inside\r\nsame = \"commutes\" # beside\r\n"), "{ledger}");
    assert_eq!(ledger.matches('\n').count(), ledger.matches("\r\n").count());
    assert_eq!(accepted(&project, &[]), ["add#1"]);
}

#[test]
fn a_reason_stays_text() {
    let (project, reason) = (project(), "a \"b\" 'c' \\\n[[mutant]]\n\u{1b}é");
    project.run(&["accept", "add#1", "--gap", reason]).exits(0);
    project.run(&["report", "--out", "out"]).exits(1);
    assert_eq!(project.records("out/results.jsonl")[0]["accepted_reason"], reason);
}

#[test]
fn runs_at_once_lose_no_entry() {
    let book: String = (0..6).map(|n| ADD.replace("add", &format!("add{n}"))).collect();
    let project = Sandbox::with(&[("add.muro", &book)]);
    let ids = survivors(&project, &[]);
    let start = |id: &String| {
        let mut command = project.command(&["accept", id, "--gap", "later"]);
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    for mut child in ids.iter().take(12).map(start).collect::<Vec<_>>() {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(accepted(&project, &[]), ids[..12]);
}

#[test]
fn the_ledger_is_the_projects_from_any_folder_or_the_one_named() {
    let project = Sandbox::with(&[("muro.toml", ""), ("my specs/é.muro", ADD)]);
    let mut command = project.command(&["accept", "add#1", "--book", "é.muro", "--gap", "later"]);
    assert!(
        command.current_dir(project.path().join("my specs")).output().unwrap().status.success()
    );
    assert!(project.read(LEDGER).contains("file = \"my specs/é.muro\""));

    project.run(&["accept", "add#3", "--gap", "later", "--ledger", "new folder/l.toml"]).exits(0);
    assert_eq!(accepted(&project, &[]), ["add#1"]);
    assert_eq!(accepted(&project, &["--ledger", "new folder/l.toml"]), ["add#3"]);
    project.write("my specs/é.muro", ADD.replace("plus a b", "a"));
    let stale = project.run(&["report", "--ledger", "new folder/l.toml"]).exits(1).stdout;
    assert!(stale.contains("--ledger 'new folder/l.toml'"), "{stale}");
}

#[test]
fn a_broken_ledger_names_the_place_and_is_left_alone() {
    let project = project();
    project.run(&["accept", "add#1", "--gap", "later"]).exits(0);
    let good = project.read(LEDGER);
    for (old, new, cause) in [
        ("gap = ", "gaps = ", "did you mean `gap`?"),
        ("gap = ", "same = \"too\"\ngap = ", "exactly one of `same` and `gap`"),
        ("\"later\"", "\"\"", "reason of this entry is empty"),
        ("def = \"add\"\n", "", "missing field `def`"),
        ("[[mutant]]", "<<<<<<< HEAD\n[[mutant]]", "muro-accepted.toml:5:"),
    ] {
        let broken = good.replace(old, new);
        project.write(LEDGER, &broken);
        for words in [&["report"][..], &["accept", "add#3", "--gap", "later"]] {
            let told = project.run(words).exits(2).stderr;
            assert!(told.contains(cause) && told.contains("muro-accepted.toml:"), "{told}");
        }
        assert_eq!(project.read(LEDGER), broken);
    }
}

#[test]
fn a_definition_stands_for_its_present_findings_in_every_importer() {
    let import = "import \"add.muro\"\n";
    let project = Sandbox::with(&[("add.muro", ADD), ("a.muro", import), ("b.muro", import)]);
    project.run(&["accept", "a::add#3", "--gap", "first"]).exits(0);
    project.run(&["accept", "add", "--same", "alike"]).exits(1);
    project.run(&["accept", "add", "--gap", "later"]).exits(0);
    project.run(&["report"]).exits(0);
    let ledger = project.read(LEDGER);
    assert_eq!(ledger.matches("\"first\"").count(), 1);
    assert_eq!(ledger.matches("[[mutant]]").count() * 2, accepted(&project, &[]).len());
    assert!(project.run(&["accept", "add", "--gap", "x"]).exits(0).stderr.contains("no finding"));
    assert!(project.run(&["accept", "ad", "--gap", "x"]).exits(2).stderr.contains("mean `add`"));
}

#[test]
fn broken_proofs_and_mutants_that_run_out_of_fuel_can_be_accepted_or_killed() {
    let vacuous = "def fee : run Π (n : Nat) → Nat := λ (n : Nat) → suc n
def unused : evidence {1 ≡ 1 : Nat} → {1 ≡ 1 : Nat} := λ (p : {fee 0 ≡ 1 : Nat}) → p\n";
    let costly = "def slow : run Π (n : Nat) → Nat := λ (n : Nat) →
  match n motive (λ _ → Nat) | 0 => 0 | suc p => slow p
def fee : run Nat → Nat → Nat := λ (a : Nat) → λ (b : Nat) → a
def fee-big : evidence {slow (fee 0 90000000000) ≡ 0 : Nat} := refl\n";
    for (book, status) in [(vacuous, "KILLED_BY_ERROR"), (costly, "OUT_OF_FUEL")] {
        let project = Sandbox::with(&[("book.muro", book)]);
        let report = || project.run(&["report", "--only", "fee", "--out", "out"]);
        report().exits(1);
        let records = project.records("out/results.jsonl");
        let finding = records.iter().find(|it| it["status"] == status && it["finding"] == true);
        let id = finding.unwrap()["id"].as_str().unwrap();
        project.run(&["accept", id, "--same", "alike"]).exits(1);
        project.run(&["accept", "fee", "--gap", "later"]).exits(0);
        report().exits(0);
        project.run(&["suggest", "--only", "fee", "--write"]).exits(0);
        project.run(&["accept", "--prune"]).exits(0);
        assert!(accepted(&project, &["--only", "fee"]).is_empty());
        report().exits(0);
    }
}

#[test]
fn a_claim_of_sameness_is_refused_for_a_large_constant_and_for_one_row_of_a_table() {
    let room = "import \"std:le.muro\"
def room : run Π (used : Nat) → Nat := λ (used : Nat) → minus 65536 used
def room-0 : evidence {room 0 ≡ 65536 : Nat} := refl\n";
    let rows = (1..=64).rev().fold("toU32 0".to_owned(), |rest, row| {
        let test = format!("eqi key (toU32 {})", row * 1009);
        format!("match {test} motive (λ _ → U32) | wtrue => toU32 {row} | wfalse => {rest}")
    });
    let table = format!("def row : run Π (+key : U32) → U32 := λ (+key : U32) → {rows}\n");
    for (book, id, witness) in [
        (room, "room#1", "`room "),
        (&table, "row#x453", "`toU32 57` in your book, but `toU32 58`"),
    ] {
        let project = Sandbox::with(&[("book.muro", book)]);
        let told = project.run(&["accept", id, "--same", "alike"]).exits(1).stderr;
        assert!(told.contains("is not the same function") && told.contains(witness), "{told}");
    }
}
