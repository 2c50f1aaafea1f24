//! `export` and `run`.

use serde_json::{Value, json};

use crate::support::{CLASSIC, Ran, Sandbox};

/// `up#1` exchanges the operands, which `UP_1` does not notice. `up#2` puts `0` for `n`.
const UP: &str = "\
def more : run Π (+a : Nat) → Nat → Nat := λ (+a : Nat) → λ (b : Nat) → plus a (plus a b)
def up : run Π (+n : Nat) → Nat := λ (+n : Nat) → more n 7\n";
const UP_1: &str = "def up-7 : evidence {up 7 ≡ 21 : Nat} := refl\n";
const AGAINST: [&str; 3] = ["run", "--against", "out/survivors.jsonl"];

fn exported(book: &str) -> Sandbox {
    let project = Sandbox::with(&[("up.muro", book), CLASSIC]);
    if book.contains(UP) {
        project.write(CLASSIC.0, format!("{}only = [\"up\"]\n", CLASSIC.1));
    }
    project.run(&["report", "--out", "out"]);
    project.run(&["export", "--out", "out"]).exits(0);
    project
}

fn traces(ran: &Ran) -> Vec<Value> {
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn export_copies_just_the_survivors() {
    let project = exported(&format!("{UP}{UP_1}"));
    assert_eq!(project.records("out/results.jsonl").len(), 2);
    assert_eq!(project.records("out/survivors.jsonl"), project.records("out/results.jsonl")[..1]);

    project.run(&["report", "--out", "out", "--operators", "replace_var"]).exits(0);
    project.run(&["export", "--out", "out"]).exits(0);
    assert_eq!(project.read("out/survivors.jsonl"), "");
    assert!(project.run(&["export"]).exits(2).stderr.contains("holds no results"));
}

#[test]
fn run_needs_no_results_and_succeeds_only_if_all_are_killed() {
    let project = Sandbox::with(&[("up.muro", &format!("{UP}{UP_1}"))]);
    let killed = project.run(&["run", "up#2", "up::up#x1"]).exits(0).stdout;
    let reason = "killreason=assertion_failed";
    assert_eq!(killed, format!("KILLED\tup#2\t{reason}\nKILLED\tup::up#x1\t{reason}\n"));
    let mixed =
        project.run_with_input(&["run", "-"], "\u{feff}up#1\r\n\r\n up#2 \r\nup#1").exits(1);
    let statuses: Vec<_> = mixed.stdout.lines().map(|line| line.split('\t').next()).collect();
    assert_eq!(statuses, [Some("SURVIVED"), Some("KILLED")]);
    assert!(!project.path().join("target").exists());
}

#[test]
fn run_judges_nothing_if_an_id_is_wrong_or_there_is_none() {
    let project = Sandbox::with(&[("up.muro", UP), ("two.muro", UP)]);
    for (id, cause) in [("up#2", "in several books"), ("up::up#9", "no mutant"), ("-", "no ids")] {
        let ran = project.run(&["run", id]).exits(2);
        assert!(ran.stderr.contains(cause) && ran.stdout.is_empty(), "{}", ran.stderr);
    }
    project.run(&["run", "up#2", "--book", "two.muro"]).exits(1);
}

#[test]
fn against_compares_each_verdict_and_leaves_the_results() {
    let project = exported(UP);
    let results = project.read("out/results.jsonl");
    project.write("up.muro", format!("{}{UP_1}", UP.replace("n 7", "(n) -- seven\n 7")));
    let words = [&AGAINST[..], &["-", "--out", "out", "--trace-json"]].concat();
    let ran = project.run_with_input(&words, "up#2\nup#1\nup#x1\n").exits(1);
    let reinjects: Vec<_> = traces(&ran).iter().map(|it| it["reinject"].clone()).collect();
    let was_unreached = |transition| json!({"status": "NO_COVERAGE", "survival_reason": "no_coverage", "transition": transition});
    assert_eq!(reinjects[0], was_unreached("no_coverage->assertion_failed"));
    assert_eq!(reinjects[1], was_unreached("no_coverage->survived"));
    assert_eq!(reinjects[2]["transition"], "unknown->assertion_failed");
    assert!(ran.stderr.starts_with("judged=3 caught=2 moved=0 "), "{}", ran.stderr);
    assert_eq!(project.read("out/results.jsonl"), results);
}

#[test]
fn a_broken_proof_is_not_caught() {
    let project = exported(UP);
    let proofs = "
def step : evidence Π (+n : Nat) → {more n 7 ≡ more n 7 : Nat} := λ (+n : Nat) → refl
def vacuous : evidence Π (+n : Nat) → {up n ≡ up n : Nat} := λ (+n : Nat) → step n\n";
    project.write("up.muro", format!("{UP}{proofs}"));
    let ran = project.run(&AGAINST).exits(1);
    assert!(ran.stdout.contains("killreason=test_errored\tno_coverage->killed_by_error"));
    assert!(ran.stderr.contains("judged=2 caught=0 "));
}

#[test]
fn a_mutant_that_is_shown_to_be_the_same_function_needs_no_kill() {
    let project = Sandbox::with(&[("up.muro", &UP.replace("more n 7", "plus n 7"))]);
    assert!(project.run(&["run", "up#1"]).exits(0).stdout.starts_with("EQUIVALENT"));
}

#[test]
fn the_book_of_a_single_book_report_is_found_again() {
    let project = exported(UP);
    project.write("two.muro", format!("{UP}{UP_1}"));
    let survivors = project.read("out/survivors.jsonl");
    let ran = project.run_with_input(&["run", "-", "--out", "out"], &survivors).exits(1);
    assert_eq!(ran.stdout.matches("NO_COVERAGE").count(), 2);
    assert_eq!(project.run(&AGAINST).exits(1).stdout.matches("->no_coverage").count(), 2);
}

#[test]
fn an_id_that_now_names_another_change_is_not_judged() {
    let book = "def f : run Π (+n : Nat) → Nat := λ (+n : Nat) → match 1 motive (λ _ → Nat) | 0 => 5 | suc p => pred n\n";
    let project = exported(book);
    let records = project.records("out/survivors.jsonl");
    let moved = records.iter().find(|it| it["original"] == "n" && it["mutated"] == "0").unwrap();
    let words = [&AGAINST[..], &[moved["id"].as_str().unwrap()]].concat();

    project.write("up.muro", book.replace("=> 5", "=> plus n 1"));
    let ran = project.run(&words).exits(2);
    assert!(
        ran.stdout.is_empty() && ran.stderr.contains("that change is now `f#"),
        "{}",
        ran.stderr
    );
    let followed = project.run(&[&words[..], &["--follow", "--trace-json"]].concat()).exits(1);
    let [trace] = &traces(&followed)[..] else { panic!("{}", followed.stdout) };
    assert_ne!(trace["id"], moved["id"]);
    assert!(trace["diff"].as_str().unwrap().contains("| 0 => plus n 1 | suc p => pred 0"));
}

#[test]
fn an_id_that_passes_to_an_identical_change_is_not_judged() {
    let book = "def f : run Π (+n : Nat) → Nat := λ (+n : Nat) → plus (pred n) 1\n";
    let project = exported(book);
    let before = project.records("out/survivors.jsonl").pop().unwrap();
    project.write("up.muro", book.replace("(pred n) 1", "1 (pred n)"));
    let id = before["id"].as_str().unwrap();
    let now = traces(&project.run(&["run", id, "--trace-json"])).remove(0);
    assert_eq!((&now["original"], &now["mutated"]), (&before["original"], &before["mutated"]));
    let ran = project.run(&[&AGAINST[..], &[id]].concat()).exits(2);
    assert!(ran.stderr.contains("no longer names the change") && ran.stderr.contains("moved=1"));
}
