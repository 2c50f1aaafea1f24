//! Oracles that fail on the unchanged book, or are set up wrongly.

use std::fs::{self, File};

use expect_test::expect;

use crate::oracle::{bank, edit};
use crate::support::Sandbox;

/// The errors of a run that would pass but for its oracle, which must have killed nothing.
#[track_caller]
pub fn failure(sandbox: &Sandbox) -> String {
    let ran =
        sandbox.run(&["report", "--only", "less", "--min-score", "0", "--out", "out"]).exits(1);
    let records = sandbox.records("out/results.jsonl");
    assert!(records.iter().all(|record| record["oracles"] == serde_json::json!({})));
    sandbox.run(&["report", "--stored", "--min-score", "0", "--out", "out"]).exits(1);
    ran.stderr
}

#[track_caller]
pub fn says(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in\n{text}");
}

#[test]
fn a_book_that_departs_from_the_model_is_shown_with_the_trace_the_step_and_both_states() {
    let sandbox = bank();
    edit(&sandbox, "bank.muro", "withdraw state (plus amount fee)", "withdraw state amount");
    expect![[r#"
        error: the model and bank.muro disagree, in the oracle `bank`
        error: bank.traces/trace1.itf.json, step 9 (`pay` with amount = 2, fee = 1): they differ in the state
         |
         = note: before the step, the state was `account 10 0 false`
         = note: the model has `account 7 0 false`
         = note: the book has  `account 8 0 false`
        note: wrote out/results.jsonl
        error: the model and bank.muro disagree, in the oracle `bank`
    "#]].assert_eq(&failure(&sandbox));
    let stored = &sandbox.records("out/books.jsonl")[0]["disagreements"][0];
    assert_eq!(
        (&stored["trace"], &stored["step"]),
        (&"bank.traces/trace1.itf.json".into(), &9.into())
    );
    let failing = serde_json::json!({
        "call": "pay with amount = 2, fee = 1", "book": "account 8 0 false", "other": "account 7 0 false",
    });
    assert_eq!(
        (&stored["steps"][8]["book"], &stored["steps"][9]),
        (&"account 10 0 false".into(), &failing)
    );
}

#[test]
fn an_ill_typed_call_is_shown_in_muro_toml() {
    let sandbox = bank();
    edit(&sandbox, "muro-mutants.toml", "pay state amount fee", "pay state amount true");
    expect![[r#"
        error: the oracle `bank` cannot judge bank.muro
        error: mismatched types
          --> muro-mutants.toml:18:25
           |
        17 | withdraw = "withdraw state amount"
        18 | pay = "pay state amount true"
           |                         ^^^^
           |
           = note: expected: Nat
           = note: found: `true`, a constructor of `Bool`

        note: wrote out/results.jsonl
        error: the oracle `bank` cannot judge bank.muro
    "#]]
    .assert_eq(&failure(&sandbox));
}

#[test]
fn a_wrong_table_names_the_cause() {
    for (old, new, cause) in [
        ("settle = \"settle state\"", "", "step 3 (`settle`): the action `settle` is not mapped"),
        ("deposit state amount", "deposit state amuont", "no pick `amuont`; it has `amount`"),
        ("deposit state amount", "depsit state amount", "unknown name `depsit`"),
        ("deposit state amount", "deposit (state", "expected `)`"),
        ("deposit state amount", "deposit state (toNat amount)", "types.amount = "),
        ("account balance pending", "account balnce pending", "no variable `balnce`"),
        ("balance pending frozen\"", "frozen pending false\"", "expected `Nat`, found `false`"),
        ("state = \"account balance pending frozen\"", "", "compares nothing"),
        (
            "init = \"init\"",
            "init = \"init\"\nviews.balance = \"pred pending\"",
            "a view sees only `state`",
        ),
        ("init = \"init\"", "init = \"init\"\ntypes.fee = \"Nta\"", "unknown name `Nta`"),
        ("init = \"init\"", "init = \"(pred, 0)\"", "mismatched types"),
        ("folder = \"bank.traces\"", "folder = \"gone\"", "cannot read the traces in gone"),
        ("folder = \"bank.traces\"", "folder = \".\"", "there are no traces"),
        ("folder = \"bank.traces\"", "", "needs the `folder`"),
        (
            "init = \"init\"",
            "init = \"init\"\nseed = 3",
            "`seed` is a key of the back end \"quint\"",
        ),
    ] {
        let sandbox = bank();
        edit(&sandbox, "muro-mutants.toml", old, new);
        says(&failure(&sandbox), cause);
    }
}

#[test]
fn a_table_that_cannot_be_placed_stops_the_run() {
    for (old, new, cause) in [
        ("folder =", "foldr =", "did you mean `folder`?"),
        ("\"itf\"", "\"tlc\"", "expected `itf` or `quint`"),
        ("[\"bank.muro\"]", "[\"bnak.muro\"]", "no file matches `bnak.muro`"),
        ("[\"bank.muro\"]", "[]", "`books` is empty"),
        ("name = \"bank\"", "name = \"../bank\"", "cannot be named"),
    ] {
        let sandbox = bank();
        edit(&sandbox, "muro-mutants.toml", old, new);
        says(&sandbox.run(&["report"]).exits(2).stderr, cause);
    }
    let sandbox = bank();
    sandbox.write("muro-mutants.toml", sandbox.read("muro-mutants.toml").repeat(2));
    says(&sandbox.run(&["report"]).exits(2).stderr, "two oracles are named `bank`");
}

#[test]
fn a_book_outside_the_scope_gets_no_verdicts() {
    let sandbox = bank();
    sandbox.write("other.muro", "def same : run Nat → Nat := λ (n : Nat) → n\n");
    fs::remove_dir_all(sandbox.path().join("bank.traces")).unwrap();
    sandbox.run(&["report", "other.muro", "--min-score", "0"]).exits(0);
}

#[test]
fn a_wrong_trace_names_the_file_and_the_cause() {
    const NAME: &str = "bank.traces/trace7.itf.json";
    let sandbox = bank();
    let clean = sandbox.read(NAME);
    let utf16 = [0xff, 0xfe].into_iter().chain(clean.bytes().flat_map(|byte| [byte, 0])).collect();
    let without = |key: &str| clean.replace(&format!("\"{key}\":"), "\"other\":").into_bytes();
    for (contents, cause) in [
        (clean.as_bytes()[..900].to_vec(), ":1:900: not an ITF trace: EOF"),
        (Vec::new(), ":1:0: not an ITF trace: EOF"),
        (utf16, ": line 1 is not UTF-8"),
        (br#"{"vars": [], "states": []}"#.to_vec(), ": the trace has no states"),
        (without("pending"), ", step 0: `pending` has no value"),
        (clean.replace("mbt::actionTaken", "a").into_bytes(), ", step 1 (no action"),
    ] {
        sandbox.write(NAME, contents);
        says(&failure(&sandbox), &format!("{NAME}{cause}"));
    }

    let resize = |n, bytes| {
        let file = File::create(sandbox.path().join(format!("bank.traces/trace{n}.itf.json")));
        file.unwrap().set_len(bytes).unwrap();
    };
    resize(0, (32 << 20) + 1);
    says(&failure(&sandbox), "a trace may have 32 MiB at most");
    (0..4).for_each(|n| resize(n, 32 << 20));
    says(&failure(&sandbox), "traces may have 128 MiB at most");
}
