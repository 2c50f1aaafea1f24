//! The `quint` back end.

use std::fs;

use crate::oracle::{bank, edit, gaps, report};
use crate::oracle_faults::{failure, says};
use crate::support::Sandbox;

/// The bank, with these keys in the place of its pinned traces.
fn with_quint(keys: &str) -> Sandbox {
    let sandbox = bank();
    let table = format!("backend = \"quint\"\nmodel = \"bank.qnt\"\n{keys}");
    edit(&sandbox, "muro-mutants.toml", "backend = \"itf\"\nfolder = \"bank.traces\"", &table);
    sandbox
}

#[test]
fn a_missing_quint_says_how_to_install_it_and_stops_no_other_command() {
    // A shell would run two commands here.
    let sandbox = with_quint("command = 'no-quint-here; touch started'");
    says(&failure(&sandbox), "npm install --global @informalsystems/quint");
    assert!(!sandbox.path().join("started").exists());
    assert_eq!(sandbox.run(&["matrix", "bank.muro", "--json"]).stderr, "");
}

#[test]
#[ignore = "needs Quint"]
fn real_quint_gives_the_verdicts_of_the_traces_that_it_pinned() {
    let sandbox =
        with_quint("traces = 20\nmax-steps = 15\nseed = 7\nargs = ['--invariant=neverOverdrawn']");
    fs::remove_dir_all(sandbox.path().join("bank.traces")).unwrap();
    let kills = |records: &[_]| {
        Vec::from_iter(
            gaps(records)
                .iter()
                .map(|gap| (gap["id"].clone(), gap["oracles"]["bank"]["step"].clone())),
        )
    };
    let records = report(&sandbox);
    assert_eq!(kills(&records), kills(&report(&bank())));
    let trace = gaps(&records)[0]["oracles"]["bank"]["trace"].as_str().unwrap();
    assert_eq!(sandbox.records(trace)[0]["states"].as_array().unwrap().len(), 16);
}

#[test]
#[ignore = "needs Quint"]
fn real_quint_runs_again_only_when_the_model_or_an_import_changes() {
    let sandbox = with_quint("");
    sandbox.write("lib/start.qnt", "module start { pure val OPENING = 0 }");
    edit(
        &sandbox,
        "bank.qnt",
        "module bank {",
        "module bank {\n  import start.* from \"./lib/start\"",
    );
    edit(&sandbox, "bank.qnt", "balance' = 0", "balance' = OPENING");
    let records = report(&sandbox);
    let trace = gaps(&records)[0]["oracles"]["bank"]["trace"].as_str().unwrap();
    let folder = sandbox.path().join(trace).parent().unwrap().to_owned();
    assert!(folder.join("trace99.itf.json").exists() && !folder.join("trace100.itf.json").exists());
    // Quint stamps each trace with the time.
    let made = sandbox.read(trace);
    assert_eq!(report(&sandbox), records);
    assert_eq!(sandbox.read(trace), made);

    edit(&sandbox, "lib/start.qnt", "= 0", "= 5");
    says(&failure(&sandbox), "the model has `account 5 0 false`");
    edit(&sandbox, "lib/start.qnt", "OPENING", "CLOSING");
    says(&failure(&sandbox), "OPENING");
}

#[test]
#[ignore = "needs Quint"]
fn real_quint_writes_each_kind_of_value_as_it_is_read() {
    let model = r#"module kinds {
        type Option[a] = Some(a) | None
        type Job = Idle | InProgress({ id: int, urgent: bool }) | Done((int, str))
        var jobs: List[Job]
        var rest: (Set[int], str -> Option[int], int, { name: str })
        action init = all {
            jobs' = [Idle, InProgress({ id: 10^30, urgent: true }), Done((1, "é"))],
            rest' = (Set(10, 9), Map("b" -> None, "a" -> Some(2)), -1, { name: "n" }),
        }
        action pop = all { jobs' = if (jobs == []) [] else jobs.tail(), rest' = rest }
        action step = any { pop }
    }"#;
    let book = r#"import "std:list.muro"
data Job : Type where
  idle : Job
  in-progress : Π (urgent : Bool) → Π (id : Nat) → Job
  done : U8 → String → Job
data Owner : Type where
  owner : Π (name : String) → Owner
def Rest : spec Type := List Nat × List (String × Maybe Nat) × I64 × Owner
def start : run List Job × Rest :=
  (idle :: in-progress true 1000000000000000000000000000000 :: done (toU8 1) "é" :: [],
   (((9 :: 10 :: [], ("a", just 2) :: ("b", nothing) :: []), toI64 18446744073709551615), owner "n"))
def pop : run List Job → List Job := λ (jobs : List Job) →
  match jobs motive (λ _ → List Job) | nil => [] | cons job later => later
"#;
    let config = "[[oracle]]\nname = 'kinds'\nbackend = 'quint'\nmodel = 'my kinds.qnt'\ntraces = 2\n\
        args = ['--main', 'kinds']\nbooks = ['kinds']\ninit = 'start'\nstate = '(jobs, rest)'\n\
        actions.pop = '(pop (fst state), snd state)'";
    let sandbox = Sandbox::with(&[
        ("my kinds.qnt", model),
        ("kinds.muro", book),
        ("muro-mutants.toml", config),
    ]);
    let ran =
        sandbox.run(&["report", "--oracles-count", "--operators=all", "--min-score=0"]).exits(0);
    says(&ran.stdout, "killed by an oracle");
}
