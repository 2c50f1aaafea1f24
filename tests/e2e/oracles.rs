//! Oracles in a test binary.

use std::fs;

use muro_engine::oracle::figures;
use muro_engine::results::Results;

use crate::support::{Crate, Ran, repository};

/// `examples/mailbox` with its table and its traces, and these Rust oracles.
fn mailbox(name: &str, oracles: &str) -> Crate {
    let user = Crate::new(name, "[]");
    let traces = (0..4).map(|n| format!("traces/trace{n}.itf.json"));
    for file in traces.chain(["muro-mutants.toml", "specs/mailbox.muro"].map(String::from)) {
        user.write(&file, fs::read(repository().join("examples/mailbox").join(&file)).unwrap());
    }
    let run = format!(r#"run_with_oracles([muro_book!("specs/mailbox.muro")], [{oracles}])"#);
    let uses = "#[allow(unused_imports)]\nuse muro_harness::{oracle::*, *};";
    user.write(
        "tests/mutants.rs",
        format!("{uses}\nfn main() -> std::process::ExitCode {{ {run} }}\n"),
    );
    user
}

/// What the table does, in Rust.
const REPLAY: &str = r#"Oracle::over_traces("replay", "traces", |book, trace| {
    let mut state = Vec::<u32>::new();
    for step in &trace.steps[1..] {
        state = match step.action() {
            Some("send") => book.call("send", (state, step.pick::<u32>("message")?))?,
            _ => book.call::<(Value, _)>("receive", (state,))?.1,
        };
        assert_eq!(state, step.get::<Vec<u32>>("messages")?, "the messages differ");
    }
    Ok(())
})"#;

#[test]
fn a_closure_and_a_table_agree_and_panics_make_no_noise() {
    let user = mailbox("oracle-replay", REPLAY);
    let ran = user.test_with(&[("RUST_BACKTRACE", "1")], &["--out", "out"]).fails();
    assert!(!ran.stderr.contains("panicked"));
    assert!(
        ran.with("ok").contains(&"model::baseline") && ran.with("ok").contains(&"replay::baseline")
    );
    // Neither looks at the message that is received.
    assert_eq!(
        ran.with("FAILED"),
        ["receive#3", "receive#x1", "receive#x2", "receive#x3", "receive#x4"]
    );

    let results = Results::load(&user.root.join("out")).unwrap();
    for record in results.records.iter().filter(|record| record.status.is_viable()) {
        let [table, rust] = ["model", "replay"].map(|name| &record.oracles[name]);
        assert_eq!((table.killed, &table.trace), (rust.killed, &rust.trace), "{}", record.id);
        assert_eq!(table.suggestion.is_some(), rust.suggestion.is_some(), "{}", record.id);
    }
    let [table, _] = &figures(&results)[..] else { panic!("there are two oracles") };
    let uncounted = user.test(&["--oracles-count=false"]).fails();
    assert_eq!(table.gaps.len(), uncounted.with("FAILED").len() - ran.with("FAILED").len());
    assert_eq!(table.figures[2], ("spec escapes", "5 of 44 (11%)".into()));
    uncounted
        .says("the oracle `model` kills it in traces/trace")
        .says("it panicked at tests/mutants.rs:")
        .says("the messages differ")
        .says("this evidence states the oracle's failing step");
}

#[test]
fn a_closure_that_fails_on_the_book_fails_its_baseline_and_kills_nothing() {
    let oracles = r#"
        Oracle::new("wrong", |book| Ok(assert_eq!(book.call::<Vec<u8>>("send", (vec![1], 2))?, [2, 1]))),
        Oracle::new("errs", |_| Err("no luck".into())),
        Oracle::new("idle", |_| Ok(())),
        Oracle::new("typo", |book| Ok(book.call("sned", ())?)),
        Oracle::new("ill-typed", |book| Ok(book.call("send", (vec![1], "two"))?)),
        Oracle::new("hushed", |book| Ok(drop(book.call::<u64>("plus", (u64::MAX, 1))))),
        Oracle::over_traces("traceless", "specs", |_, _| Ok(()))"#;
    let user = mailbox("oracle-baselines", oracles);
    user.write("muro-mutants.toml", "[mutate]\noracles-count = true\nfuel = 50");
    assert!(user.test(&["--list"]).passes().listed().contains(&"wrong::baseline"));
    let ran = user.test(&["baseline"]).fails();
    assert_eq!((ran.with("FAILED").len(), ran.with("ok").len()), (7, 0));
    ran.says("its last call, number 1, was `send` with ([1], 2)")
        .says("no luck")
        .says("never calls the book")
        .says("unknown name `sned`")
        .says("calling `send`: `message`: expected `Nat`")
        .says("ran out of fuel")
        .says("there are no traces");
    assert!(!user.test(&["#"]).fails().stdout.contains("killed by an oracle"));
}

#[test]
fn a_closure_that_runs_out_of_fuel_on_a_mutant_does_not_kill_it() {
    let user = Crate::new("oracle-fuel", "[]");
    let main = r#"use muro_harness::{oracle::*, *};
        fn main() -> std::process::ExitCode {
            let source = muro_book!(name = "keep", source = "def keep : run Π (+more : Nat) → Π (+n : Nat) → Nat := λ (+more : Nat) → λ (+n : Nat) → plus more n", fuel = 20);
            let big = |book: &Armed| Ok(assert_eq!(book.call::<u64>("keep", (0, u64::MAX)).unwrap(), u64::MAX));
            run_with_oracles([source], [Oracle::new("big", big).books(["keep"])])
        }"#;
    user.write("tests/mutants.rs", main);
    let ran = user
        .test(&["--oracles-count"])
        .fails()
        .says("killed by an oracle")
        .says("the oracle `big` gave no verdict");
    assert!(ran.with("ok").contains(&"big::baseline"));
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest_gives_the_same_oracle_verdicts() {
    let user = mailbox("oracle-nextest", REPLAY);
    user.test(&["--out", "whole"]);
    Ran::of(user.cargo().env("MURO_OUT", "parts").args(["nextest", "run", "--no-fail-fast"]))
        .fails()
        .says("model::baseline");
    let load = |folder: &str| Results::load(&user.root.join(folder)).unwrap();
    assert_eq!(load("parts"), load("whole"));
}
