//! What fails a run under the default settings, and what the commands then agree on.

use serde_json::{Value, json};

use crate::support::{Ran, Sandbox};

const FEE: &str = "def fee : run Nat → Nat := λ (n : Nat) → suc(n)\n";
/// It holds of every `fee`, but its proof checks only for this one.
const VACUOUS: &str = "
def step : evidence Π (+n : Nat) → {suc(n) ≡ suc(n) : Nat} := λ (+n : Nat) → refl
def vacuous : evidence Π (+n : Nat) → {fee n ≡ fee n : Nat} := λ (+n : Nat) → step n\n";
const FEE_1: &str = "def fee-1 : evidence {fee 1 ≡ 2 : Nat} := refl\n";
const TRIP: &str = "
def up : run Π (x : U8) → U8 := λ (x : U8) → addi x (toU8 1)
def down : run Π (x : U8) → U8 := λ (x : U8) → subi x (toU8 1)
axiom trip : evidence Π (+x : U8) → {down (up x) ≡ x : U8}\n";

fn report(project: &Sandbox, flags: &[&str]) -> (Ran, Vec<Value>) {
    let ran = project.run(&[&["report", "--out", "out"], flags].concat());
    (ran, project.records("out/results.jsonl"))
}

fn last_line(ran: &Ran) -> &str {
    ran.stdout.lines().last().unwrap()
}

#[test]
fn a_broken_proof_with_a_witness_is_a_finding_and_no_kill() {
    let project = Sandbox::with(&[("fee.muro", &format!("{FEE}{VACUOUS}"))]);
    let (ran, records) = report(&project, &[]);
    assert!(last_line(&ran.exits(1)).ends_with("score 0%"));
    for record in &records {
        assert_eq!(record["outcome"], "killed");
        assert_eq!(
            (&record["standing"], &record["finding"]),
            (&json!("broken_proof"), &json!(true))
        );
    }
    assert!(!project.run(&["matrix", "--json"]).stdout.contains("\"kills\":[\""));
    project.run(&["run", "fee#1"]).exits(1);

    let lenient = "--require-counterexample=false";
    assert!(last_line(&report(&project, &["--stored", lenient]).0.exits(0)).ends_with("100%"));
    assert!(last_line(&report(&project, &[lenient]).0.exits(0)).ends_with("100%"));
}

#[test]
fn a_broken_proof_is_a_finding_if_no_input_gave_values_to_compare() {
    let same = "def same : evidence Π (-a : Nat) → {a ≡ a : Nat} := λ (-a : Nat) → refl";
    let no_input = "def fee : run F32 → Nat → Nat := λ (x : F32) → λ (n : Nat) → suc(n)
def vacuous : evidence Π (x : F32) → Π (+n : Nat) → {fee x n ≡ fee x n : Nat} :=
  λ (x : F32) → λ (+n : Nat) → same (suc(n))";
    let no_value = "def e : evidence {0 ≡ 0 : Nat} := refl
def fee : run Nat → Nat := λ (n : Nat) → rewrite e motive (λ _ → Nat) in suc(n)
def vacuous : evidence Π (+n : Nat) → {fee n ≡ fee n : Nat} :=
  λ (+n : Nat) → same (rewrite e motive (λ _ → Nat) in suc(n))";
    for book in [no_input, no_value] {
        let project = Sandbox::with(&[("fee.muro", &format!("{same}\n{book}\n"))]);
        for flags in [&[][..], &["--stored"]] {
            let ran = report(&project, flags).0.exits(1);
            assert!(last_line(&ran).ends_with("score 0%"), "{}", ran.stdout);
            assert!(ran.stdout.contains("it fails because nothing was compared"), "{}", ran.stdout);
        }
        report(&project, &["--require-counterexample=false"]).0.exits(0);
        project.run(&["accept", "fee", "--gap", "later"]).exits(0);
        report(&project, &[]).0.exits(0);
    }
}

#[test]
fn a_broken_proof_passes_if_values_were_compared_and_none_differed() {
    // It is always false, which is beyond the solver at this width.
    let body = "lti (muli (addi x y) x) (addi (muli x x) (muli y x))";
    let (pi, lambda) = ("Π (+x : U64) → Π (+y : U64) →", "λ (+x : U64) → λ (+y : U64) →");
    let book = format!(
        "def same : evidence Π (-a : WBool) → {{a ≡ a : WBool}} := λ (-a : WBool) → refl
def less : run {pi} WBool := {lambda} {body}
def vacuous : evidence {pi} {{less x y ≡ less x y : WBool}} := {lambda} same ({body})\n"
    );
    let project = Sandbox::with(&[("less.muro", &book)]);
    for flag in ["--operators=replace_body", "--stored"] {
        let (_, records) = report(&project, &[flag]);
        let record = records.iter().find(|it| it["mutated"] == "wfalse").unwrap();
        assert_eq!(
            (&record["standing"], &record["finding"]),
            (&json!("killed_by_error"), &json!(false))
        );
        assert!(record["search"]["compared"].as_u64() > Some(0));
    }
}

#[test]
fn stored_results_keep_the_rules_that_they_were_made_under() {
    let project = Sandbox::with(&[("fee.muro", FEE)]);
    project.run(&["accept", "fee", "--gap", "later"]).exits(0);
    report(&project, &["--strict"]).0.exits(1);
    report(&project, &["--stored"]).0.exits(1);
    report(&project, &["--stored", "--strict=false"]).0.exits(0);
}

#[test]
fn records_without_a_ruling_get_the_one_of_their_release() {
    let spare = "def spare : run Nat := 1\n";
    let project = Sandbox::with(&[("fee.muro", &format!("{FEE}{VACUOUS}{spare}"))]);
    let (ran, records) = report(&project, &["--require-counterexample=false"]);
    for (file, fields) in [("results", &["finding", "standing"][..]), ("books", &["rules"])] {
        let file = format!("out/{file}.jsonl");
        let old = project.records(&file).into_iter().map(|mut line| {
            line.as_object_mut().unwrap().retain(|key, _| !fields.contains(&&**key));
            format!("{line}\n")
        });
        project.write(&file, old.collect::<String>());
    }
    assert_eq!(report(&project, &["--stored"]).0.exits(1).stdout, ran.stdout);
    project.run(&["export", "--out", "out"]).exits(0);
    let findings = records.into_iter().filter(|record| record["finding"] == true);
    assert_eq!(project.records("out/survivors.jsonl"), Vec::from_iter(findings));
}

#[test]
fn more_fuel_is_not_advised_for_a_comparison_that_cannot_end() {
    let project = Sandbox::with(&[("endless.muro", include_str!("../books/endless.muro"))]);
    let mut endless = report(&project, &["--only", "double"]).1.remove(0);
    assert_eq!((&endless["outcome"], &endless["endless"]), (&json!("out_of_fuel"), &json!(true)));
    // This one is proved to be the same function. Take it as one that is not.
    (endless["status"], endless["same"]) = (json!("OUT_OF_FUEL"), Value::Null);
    project.write("out/results.jsonl", endless.to_string());
    let ran = report(&project, &["--stored"]).0.exits(1);
    assert!(ran.stdout.contains("would never end"), "{}", ran.stdout);
    assert!(!(ran.stdout + &ran.stderr).contains("--fuel"));
}

#[test]
fn a_definition_with_too_many_mutants_is_sampled_to_its_end_and_the_score_says_so() {
    let each = |line: fn(usize) -> String| (0..70).map(line).collect::<String>();
    let book = format!(
        "data D : Type where\n{}def f : run D → Nat := λ (d : D) → match d motive (λ _ → Nat)\n{}",
        each(|n| format!("  c{n} : D\n")),
        each(|n| format!("  | c{n} => {}\n", n + 5)),
    );
    let (ran, records) = report(&Sandbox::with(&[("wide.muro", &book)]), &[]);
    assert!((1900..=2000).contains(&records.len()));
    assert!((73..143).all(|line| records.iter().any(|record| record["line"] == line)));
    assert!(last_line(&ran).contains("only a sample was judged of `f`"), "{}", last_line(&ran));
}

#[test]
fn an_axiom_kills_the_mutants_of_which_it_is_false() {
    let project = Sandbox::with(&[("trip.muro", TRIP)]);
    let (ran, records) = report(&project, &[]);
    ran.exits(0);
    let killed: Vec<_> = records.iter().filter(|record| record["status"] == "KILLED").collect();
    assert!(killed.len() > 10);
    for record in killed {
        assert_eq!(record["outcome"], "surviving");
        assert_eq!(record["counterexample"]["evidence"], "trip");
    }
}

#[test]
fn a_false_axiom_fails_the_report_with_its_smallest_instance() {
    let small = "axiom small : evidence Π (+x : U8) → {lti (up x) (toU8 100) ≡ wtrue : WBool}\n";
    let idle = "axiom idle : evidence Π (+n : Nat) → {suc(n) ≡ 0 : Nat} → {n ≡ 5 : Nat}\n";
    let project = Sandbox::with(&[("trip.muro", &format!("{TRIP}{small}{idle}"))]);
    let told = report(&project, &["--only", "down"]).0.exits(1).stdout;
    assert!(told.contains("`small (toU8 99)`"), "{told}");
    assert!(told.contains("`idle` is not tested: no input met its hypotheses"), "{told}");
}

fn importers(first: &str, second: &str) -> Sandbox {
    let [first, second] = [first, second].map(|own| format!("import \"lib.muro\"\n{own}"));
    Sandbox::with(&[("lib.muro", FEE), ("a.muro", &first), ("b.muro", &second)])
}

#[test]
fn a_change_to_a_shared_file_counts_once_and_one_command_kills_it_for_all() {
    let project = importers("", "");
    let (alone, own) = report(&project, &["a.muro"]);
    let (both, records) = report(&project, &[]);
    assert_eq!((last_line(&both), records.len()), (last_line(&alone), 2 * own.len()));
    let second = &records[own.len()];
    assert_eq!((&second["id"], &second["duplicate_of"]), (&json!("b::fee#1"), &json!("a::fee#1")));
    assert_eq!(second["decided_in"], json!({"book": "a.muro", "id": "fee#1"}));

    let by_itself = project.run(&["run", "b::fee#1", "--trace-json"]).exits(1).stdout;
    let by_itself: Value = serde_json::from_str(&by_itself).unwrap();
    assert_eq!(by_itself["suggestion"], second["suggestion"]);
    project.run(&["suggest", "fee#1", "--book", "a.muro", "--write"]).exits(0);
    project.run(&["run", "b::fee#1"]).exits(0);
}

#[test]
fn a_false_statement_in_any_importer_outranks_a_broken_proof() {
    report(&importers(VACUOUS, ""), &[]).0.exits(1);
    for project in [importers(VACUOUS, FEE_1), importers(FEE_1, VACUOUS)] {
        let (ran, records) = report(&project, &[]);
        ran.exits(0);
        assert!(records.iter().all(|record| record["status"] == "KILLED"));
        project.run(&["run", "a::fee#1"]).exits(0);
    }
}

#[test]
fn each_importer_has_the_outcomes_that_it_has_alone() {
    let project = Sandbox::with(&[
        ("lib.muro", include_str!("../books/fees.muro")),
        ("a.muro", "import \"lib.muro\"\n"),
        ("one.muro", "def one : run Nat := 1\n"),
        ("b.muro", "import \"one.muro\"\nimport \"lib.muro\"\n"),
        ("c.muro", "import \"lib.muro\"\ndef own : evidence {twice 2 ≡ 4 : Nat} := refl\n"),
    ]);
    let own = |record: &Value| ["mutated", "outcome", "killed_by"].map(|it| record[it].clone());
    let (_, together) = report(&project, &[]);
    for book in ["a.muro", "b.muro", "c.muro"] {
        let among_all = together.iter().filter(|record| record["book"] == book).map(own);
        assert!(among_all.eq(report(&project, &[book]).1.iter().map(own)), "{book}");
    }
}

#[test]
fn a_file_with_a_param_is_decided_for_each_supplier() {
    let lib = "param op : run Nat → Nat → Nat
def go : run Nat → Nat → Nat := λ (a : Nat) → λ (b : Nat) → op a b\n";
    let supply = |body| {
        format!(
            "import \"lib.muro\"\ndef op : run Nat → Nat → Nat := λ (a : Nat) → λ (b : Nat) → {body}\n"
        )
    };
    let project = Sandbox::with(&[
        ("lib.muro", lib),
        ("a.muro", &supply("plus a b")),
        ("b.muro", &supply("a")),
    ]);
    let (_, records) = report(&project, &["--only", "go", "--operators", "swap_args"]);
    assert_eq!(Vec::from_iter(records.iter().map(|it| &it["finding"])), [false, true]);
    let (_, records) = report(&project, &["b.muro", "--only", "go", "--operators", "swap_args"]);
    assert!(records[0]["witness"].is_object());
}
