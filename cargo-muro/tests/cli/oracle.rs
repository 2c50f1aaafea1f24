//! Replaying traces from `muro-mutants.toml`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::Sandbox;

/// `examples/bank`, in a folder of its own.
pub fn bank() -> Sandbox {
    let (sandbox, example) =
        (Sandbox::with(&[]), Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/bank"));
    let traces = (0..20).map(|n| format!("bank.traces/trace{n}.itf.json"));
    for name in traces.chain(["bank.muro", "bank.qnt", "muro-mutants.toml"].map(String::from)) {
        sandbox.write(&name, fs::read(example.join(&name)).unwrap());
    }
    sandbox
}

#[track_caller]
pub fn edit(sandbox: &Sandbox, name: &str, old: &str, new: &str) {
    let text = sandbox.read(name);
    assert!(text.contains(old), "{name} has no {old:?}");
    sandbox.write(name, text.replacen(old, new, 1));
}

/// The records of a report that has findings.
pub fn report(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.run(&["report", "--out", "out"]).exits(1);
    sandbox.records("out/results.jsonl")
}

/// The survivors that the one oracle kills.
pub fn gaps(records: &[Value]) -> Vec<&Value> {
    let is_gap =
        |record: &&Value| record["outcome"] == "surviving" && verdict(record)["killed"] == true;
    records.iter().filter(is_gap).collect()
}

fn verdict(record: &Value) -> &Value {
    record["oracles"].as_object().unwrap().values().next().unwrap_or(&Value::Null)
}

fn find<'r>(records: &'r [Value], def: &str, original: &str, mutated: &str) -> &'r Value {
    let is_it = |record: &&Value| {
        record["def"] == def && record["original"] == original && record["mutated"] == mutated
    };
    records.iter().find(is_it).unwrap()
}

/// A project with one book and one oracle, whose traces have these states.
fn project(book: &str, mapping: &str, traces: &[Value]) -> Sandbox {
    let table = "mutate.operators = 'all'\n\
        [[oracle]]\nname = 'o'\nbackend = 'itf'\nfolder = 't'\nbooks = ['*.muro']\n";
    let sandbox =
        Sandbox::with(&[("book.muro", book), ("muro-mutants.toml", &format!("{table}{mapping}"))]);
    for (at, states) in traces.iter().enumerate() {
        sandbox
            .write(&format!("t/{at}.itf.json"), json!({"vars": [], "states": states}).to_string());
    }
    sandbox
}

#[test]
fn each_viable_mutant_gets_a_verdict_and_a_kill_names_its_earliest_step() {
    let sandbox = bank();
    let records = report(&sandbox);
    for record in &records {
        let is_viable = record["status"] != "EQUIVALENT" && record["status"] != "DISCARDED";
        assert_eq!(verdict(record).is_object(), is_viable);
        assert_eq!(verdict(record)["trace"].is_string(), verdict(record)["killed"] == true);
        assert_eq!(verdict(record)["reached"] == false, verdict(record)["cost"] == 0);
    }
    assert_eq!(gaps(&records).len(), 88);
    assert_eq!(find(&records, "pay", "plus amount fee", "plus fee amount")["status"], "EQUIVALENT");
    // The model never settles a frozen account.
    assert_eq!(verdict(find(&records, "settle", "balance", "0"))["reached"], false);

    let states =
        |n| sandbox.records(&format!("bank.traces/trace{n}.itf.json"))[0]["states"].clone();
    let first_pay = |n| {
        states(n).as_array().unwrap().iter().position(|state| state["mbt::actionTaken"] == "pay")
    };
    let (step, n) = (0..20).filter_map(|n| Some((first_pay(n)?, n))).min().unwrap();
    let pays_in = verdict(find(
        &records,
        "pay",
        "withdraw state (plus amount fee)",
        "deposit state (plus amount fee)",
    ));
    assert_eq!(pays_in["trace"], format!("bank.traces/trace{n}.itf.json"));
    assert_eq!(pays_in["step"], step);
}

#[test]
fn the_failing_steps_as_evidence_check_and_close_the_gap() {
    let sandbox = bank();
    let records = report(&sandbox);
    let mut evidence: Vec<_> =
        gaps(&records).iter().map(|gap| verdict(gap)["suggestion"].as_str().unwrap()).collect();
    evidence.sort_unstable();
    evidence.dedup();
    sandbox.write("bank.muro", format!("{}{}\n", sandbox.read("bank.muro"), evidence.join("\n")));
    assert_eq!(gaps(&report(&sandbox)), Vec::<&Value>::new());
}

#[test]
fn a_mutant_that_only_an_oracle_kills_fails_unless_oracles_count() {
    let sandbox = bank();
    let ran = sandbox.run(&["report", "--only", "less"]).exits(1);
    assert!(
        ran.stdout.contains("the oracle `bank` kills it in bank.traces/trace"),
        "{}",
        ran.stdout
    );
    let ran = sandbox.run(&["report", "--only", "less", "--oracles-count"]).exits(0);
    assert!(ran.stdout.contains(" killed by an oracle"), "{}", ran.stdout);
    sandbox.run(&["report", "--only", "settle", "--oracles-count"]).exits(1);

    let records = report(&sandbox);
    let id = gaps(&records)[0]["id"].as_str().unwrap();
    sandbox.run(&["run", id]).exits(1);
    let settings = sandbox.read("muro-mutants.toml").replace("[mutate]\n", "");
    sandbox.write("muro-mutants.toml", format!("[mutate]\noracles-count = true\n{settings}"));
    sandbox.run(&["run", id]).exits(0);
}

#[test]
fn the_results_do_not_depend_on_threads_the_working_directory_or_how_files_are_saved() {
    let sandbox = bank();
    let verdicts = |records: Vec<Value>| Vec::from_iter(records.iter().map(verdict).cloned());
    let clean = verdicts(report(&sandbox));
    let pretty = format!("{:#}", sandbox.records("bank.traces/trace0.itf.json")[0]);
    for (name, text) in [
        ("bank.traces/trace0.itf.json", pretty),
        ("muro-mutants.toml", sandbox.read("muro-mutants.toml")),
    ] {
        sandbox.write(name, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    sandbox.write("bank.traces/._trace0.itf.json", [0, 5, 22, 7]);
    let mut command = sandbox.command(&["report", "--out", "again"]);
    command.current_dir(sandbox.path().join("bank.traces")).env("RAYON_NUM_THREADS", "1");
    crate::support::Ran::of(&mut command).exits(1);
    assert_eq!(verdicts(sandbox.records("bank.traces/again/results.jsonl")), clean);
}

#[test]
fn a_mutant_keeps_its_own_state_until_a_view_shows_it() {
    let book = "\
def stage : run Nat × Nat → Nat → Nat × Nat := λ (s : Nat × Nat) → λ (n : Nat) → (fst s, n)
def commit : run Nat × Nat → Nat × Nat := λ (s : Nat × Nat) → (snd s, 0)
";
    let mapping = "init = '(0, 0)'\naction-variable = 'last'\nviews.shown = 'fst state'\n\
        actions = { Stage = 'stage state n', Wait = 'state', Commit = 'commit state' }";
    let trace = json!([
        {"last": "Init", "shown": 0},
        {"last": {"tag": "Stage", "value": {"n": 4}}, "shown": 0},
        {"last": "Wait", "shown": 0},
        {"last": "Commit", "shown": 4},
    ]);
    let records = report(&project(book, mapping, &[trace]));
    let lost = verdict(find(&records, "stage", "n", "0"));
    assert_eq!(lost["step"], 3);
    assert_eq!(
        lost["failure"],
        "after `Commit`, `shown` is `4` in the model, but `0` in the mutant"
    );
    assert!(lost["suggestion"].as_str().unwrap().contains("{stage (0, 0) 4 ≡ (0, 4) : Nat × Nat}"));
    // What `commit` leaves staged differs in this mutant, and no step shows it.
    assert_eq!(verdict(find(&records, "commit", "0", "1"))["killed"], false);
}

#[test]
fn a_set_is_compared_in_any_order() {
    let book = "import \"std:list.muro\"\n\
        def add : run List U8 → U8 → List U8 := λ (xs : List U8) → λ (x : U8) → x :: xs\n";
    let mapping = "init = '[]'\ntypes = { state = 'List U8', x = 'U8' }\nviews.seen = 'state'\n\
        actions.add = 'add state (addi x x)'";
    let step = |x, seen| json!({"mbt::actionTaken": "add", "mbt::nondetPicks": {"x": x}, "seen": {"#set": seen}});
    let trace = json!([step(0, vec![]), step(1, vec![2]), step(2, vec![2, 4])]);
    let records = report(&project(book, mapping, &[trace]));
    assert_eq!(verdict(find(&records, "add", "x :: xs", "xs"))["step"], 1);
}

#[test]
fn running_out_of_fuel_is_no_kill() {
    let book = "def second : run Nat → Nat → Nat := λ (m : Nat) → λ (n : Nat) →
          match m motive (λ _ → Nat) | 0 => n | suc p => second p n
        def keep : run Π (+n : Nat) → Nat := λ (+n : Nat) → second 0 n\n";
    let big = json!({"mbt::actionTaken": "keep", "n": 1_000_000_000});
    let sandbox = project(
        book,
        "init = 'n'\ntypes.state = 'Nat'\nstate = 'n'\nactions.keep = 'keep state'",
        &[json!([big, big])],
    );
    sandbox.run(&["report", "--out", "out", "--fuel", "20"]).exits(1);
    let records = sandbox.records("out/results.jsonl");
    let slow = verdict(find(&records, "keep", "second 0 n", "second n 0"));
    assert_eq!((&slow["killed"], &slow["undecided"]), (&json!(false), &json!(true)));
    assert_eq!(verdict(find(&records, "keep", "n", "0"))["killed"], true);
}

#[test]
fn a_kill_by_an_oracle_refutes_the_claim_of_the_same_function() {
    // A key holds a proof that no search for a witness can build. A trace needs none.
    let book = "data Key : Type where\n\
        key : Π (-proof : Π (n : U32) → {xori n n ≡ toU32 0 : U32}) → Key\n\
        def gate : run Key → Nat := λ (x : Key) → 0\n";
    let state = json!({"mbt::actionTaken": "gate", "mbt::nondetPicks": {"x": "key"}, "n": 0});
    let mapping = "init = '0'\nstate = 'n'\nactions.gate = 'gate x'";
    let sandbox = project(book, mapping, &[json!([state, state])]);
    let records = report(&sandbox);
    let unwitnessed = gaps(&records).into_iter().find(|gap| gap["witness"].is_null());
    let id = unwitnessed.unwrap()["id"].as_str().unwrap();
    let ran = sandbox.run(&["accept", id, "--same", "looks alike"]).exits(1);
    assert!(ran.stderr.contains("the oracle `o` kills it"), "{}", ran.stderr);

    let config = sandbox.read("muro-mutants.toml");
    sandbox.write("muro-mutants.toml", "");
    sandbox.run(&["accept", id, "--same", "looks alike"]).exits(0);
    sandbox.write("muro-mutants.toml", config);
    assert!(report(&sandbox).iter().all(|record| record["accepted"].is_null()));
}
