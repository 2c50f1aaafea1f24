//! `cargo muro check`

use serde_json::{Value, json};

use crate::support::Sandbox;

const GOOD: &str = "def one : run Nat := 1\ndef one-ok : evidence {one ≡ 1 : Nat} := refl\n";
const BAD: &str = "def one : run Nat := tt\n\ndef wrong : evidence {1 ≡ 2 : Nat} := refl\n";

/// The name and location of each error in the JSON report.
fn errors(sandbox: &Sandbox, books: &[&str]) -> Value {
    let ran = sandbox.run(&[&["check", "--json"], books].concat());
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    let errors = report["errors"].as_array().unwrap();
    assert_eq!((ran.code, &*ran.stderr), (if errors.is_empty() { 0 } else { 2 }, ""));
    assert!(
        errors.iter().all(|error| error["message"].as_str().is_some_and(|text| !text.is_empty()))
    );
    errors.iter().map(|error| json!([error["name"], error["location"]])).collect()
}

#[test]
fn each_book_gets_a_line_and_each_error_shows_its_source() {
    let sandbox = Sandbox::with(&[("good.muro", GOOD), ("bad.muro", BAD)]);
    assert_eq!(sandbox.run(&["check", "good.muro"]).exits(0).stdout, "good.muro: ok, 2 entries\n");
    let ran = sandbox.run(&["check", "bad.muro", "good.muro"]).exits(2);
    assert_eq!(ran.stdout, "bad.muro: 2 errors\ngood.muro: ok, 2 entries\n");
    let marked = format!("1 | def one : run Nat := tt\n  | {}^^", " ".repeat(21));
    for part in ["bad.muro:1:22", &marked, "expected: Nat", "found: Unit", "bad.muro:3:41"] {
        assert!(ran.stderr.contains(part), "no {part:?} in\n{}", ran.stderr);
    }
}

#[test]
fn json_names_the_entry_unless_the_book_does_not_load() {
    let sandbox = Sandbox::with(&[
        ("good.muro", GOOD),
        ("bad.muro", BAD),
        ("cut.muro", "def one : run Nat := )"),
    ]);
    assert_eq!(errors(&sandbox, &["good.muro"]), json!([]));
    assert_eq!(
        errors(&sandbox, &["bad.muro"]),
        json!([["one", "bad.muro:1:22"], ["wrong", "bad.muro:3:41"]])
    );
    assert_eq!(
        errors(&sandbox, &["cut.muro", "gone.muro"]),
        json!([[null, "cut.muro:1:22"], [null, null]])
    );
}

#[test]
fn by_default_it_checks_the_books_that_no_other_imports() {
    let sandbox = Sandbox::with(&[
        ("specs/top.muro", "import \"part.muro\""),
        ("specs/part.muro", GOOD),
        ("target/stale.muro", BAD),
    ]);
    assert_eq!(sandbox.run(&["check"]).exits(0).stdout, "specs/top.muro: ok, 2 entries\n");
}

#[test]
fn an_error_in_a_shared_import_is_told_once() {
    let import = "import \"bad.muro\"";
    let sandbox = Sandbox::with(&[("a.muro", import), ("b.muro", import), ("bad.muro", BAD)]);
    assert_eq!(errors(&sandbox, &[]), errors(&sandbox, &["bad.muro"]));
}

#[test]
fn checking_nothing_is_never_silent() {
    let sandbox = Sandbox::with(&[]);
    assert!(sandbox.run(&["check"]).exits(2).stderr.contains(".muro"));
    assert_eq!(errors(&sandbox, &[]), json!([[null, null]]));
    sandbox.write("empty.muro", "-- To do.\n");
    assert_eq!(
        sandbox.run(&["check"]).exits(0).stdout,
        "empty.muro: ok, but it has nothing to check\n"
    );
}

#[test]
fn protocol_entries_get_one_notice() {
    let book = format!("{GOOD}session Ping := end\nsession Pong := end\n");
    let sandbox = Sandbox::with(&[("book.muro", &book)]);
    for command in ["check", "mutate"] {
        let ran = sandbox.run(&[command, "book.muro", "--json"]).exits(0);
        assert_eq!(ran.stderr.matches("not checked").count(), 1, "{}", ran.stderr);
    }
}

#[test]
fn fuel_bounds_the_check() {
    let sandbox =
        Sandbox::with(&[("sum.muro", "def sum : evidence {plus 5000 1 ≡ 5001 : Nat} := refl")]);
    sandbox.run(&["check"]).exits(0);
    assert!(sandbox.run(&["check", "--fuel", "1"]).exits(2).stderr.contains("out of fuel"));
}

#[test]
fn draws_the_first_hundred_errors_and_lists_all_in_json() {
    let book: String = (0..130).map(|n| format!("def f{n} : run Nat := tt\n")).collect();
    let sandbox = Sandbox::with(&[("book.muro", &book)]);
    for command in ["check", "mutate", "report"] {
        let stderr = sandbox.run(&[command, "book.muro"]).exits(2).stderr;
        assert_eq!(stderr.matches("mismatched types").count(), 100);
        assert!(stderr.contains("30 further errors not shown"), "{stderr}");
    }
    let json = sandbox.run(&["check", "--json"]).exits(2).stdout;
    assert_eq!(json.matches("mismatched types").count(), 130);
}

#[test]
fn a_hole_for_a_proof_points_to_the_prover() {
    let project = Sandbox::with(&[("a.muro", "def law : evidence {1 ≡ 1 : Nat} :=\n  ?\n")]);
    for command in ["check", "report", "suggest"] {
        let told = project.run(&[command, "a.muro"]).stderr;
        assert!(told.contains("cargo muro prove a.muro --write"), "{told}");
    }
    project.run(&["prove", "a.muro", "--write"]).exits(0);
    project.run(&["check", "a.muro"]).exits(0);
}
