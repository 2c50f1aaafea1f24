//! Calls with plain values.

use muro_core::Arena;
use muro_core::call::{BigInt, CallError, Caller, Evaluator, Names, Value};
use muro_core::mutate::Operators;

use crate::support::{accept, mutants};

const BOOK: &str = r#"import "std:list.muro"
data Job : Type where
  idle : Job
  in-progress : Π (+id : Nat) → Π (+urgent : Bool) → Job
data Point : Type where
  point : Π (x-at : I64) → Π (y : I64) → Point
data Tree (A : Type) : Type where
  leaf : A → Tree A
  fork : Tree A → Tree A → Tree A
data Even : Type where
  even : Π (half : Nat) → Π (-same : {half ≡ half : Nat}) → Even
data Cell : Type where
  cell : Π (tag : String) → Π (value : Nat) → Cell
data Label : Type where
  label : Π (tag : String) → Label
def colour : run Atom := :dark-red
def start : run Π (job : Job) → Π (+id : Nat) → Job := λ (job : Job) → λ (+id : Nat) →
  match job motive (λ _ → Job)
  | idle => in-progress id false
  | in-progress old urgent => in-progress (plus old id) urgent
def spine : run Nat → Tree Nat := λ (n : Nat) →
  match n motive (λ _ → Tree Nat) | 0 => leaf 0 | suc k => fork (leaf 0) (spine k)
"#;

fn with_caller<T>(test: impl FnOnce(&Caller) -> T) -> T {
    test(&Caller::new(&accept(&Arena::new(), BOOK)))
}

/// What the book gives back for a value of this type.
fn echo(caller: &Caller, ty: &str, value: &Value) -> Result<Value, CallError> {
    Evaluator::original(caller).call(&caller.function(&format!("λ (x : {ty}) → x"))?, &[value])
}

fn record(fields: &[(&str, Value)]) -> Value {
    Value::Record(fields.iter().map(|(name, field)| ((*name).into(), field.clone())).collect())
}

#[test]
fn a_rust_value_comes_back_as_it_went_in() {
    let leaf = |n: u8| Value::constructor("leaf", (Some(n),));
    let values = [
        ("Nat", BigInt::from(10).pow(30).into()),
        ("I64", i64::MIN.into()),
        ("U64", u64::MAX.into()),
        ("Bool × WBool × Unit", (true, false, ()).into()),
        ("Nat × Nat × Nat", ((1, 2), 3).into()),
        ("Nat × (Nat × Nat)", (1, (2, 3)).into()),
        ("String × Atom", ("é\n\"", "dark-red").into()),
        ("Bytes × Slice", (b"\xff\0", b"").into()),
        ("Opt U8 × Maybe (Maybe Nat)", (Some(255), Some(None::<u8>)).into()),
        ("List (List Nat)", vec![vec![], Vec::from_iter(0..20_000)].into()),
        ("Job", Value::constructor("in-progress", (3, true))),
        ("Tree (Opt U8)", Value::constructor("fork", (leaf(1), leaf(2)))),
        ("Even", Value::constructor("even", (4,))),
    ];
    with_caller(|caller| {
        for (ty, value) in values {
            assert_eq!(echo(caller, ty, &value), Ok(value), "{ty}");
        }
    });
}

#[test]
fn a_models_value_is_read_by_the_type_that_is_expected() {
    let by_name = record(&[("id", 3.into()), ("urgent", true.into())]);
    let values = [
        ("Job", Value::constructor("InProgress", (by_name,)), "in-progress 3 true"),
        ("Job", Value::constructor("InProgress", ((3, true),)), "in-progress 3 true"),
        ("Job", "IDLE".into(), "idle"),
        ("Point", record(&[("y", (-2).into()), ("xAt", 1.into())]), "point 1 -2"),
        ("Job", "idle_OF_JOB".into(), "idle"),
        ("Unit × Unit", ("U_OF_UNIT", Value::constructor("UNIT", ())).into(), "((), ())"),
        ("Tree Unit", Value::constructor("Leaf", ()), "leaf ()"),
        ("Cell", Value::constructor("x", (1,)), "cell \"x\" 1"),
        ("Cell", Value::constructor("cell", (1,)), "cell \"cell\" 1"),
        ("Cell", Some(1).into(), "cell \"Some\" 1"),
        ("Cell", Value::constructor("Cell", (Value::constructor("x", (1,)),)), "cell \"x\" 1"),
        ("Label", Value::constructor("x", ()), "label \"x\""),
        ("List Nat", Value::Tuple(vec![1.into()]), "[1]"),
        ("Nat × Nat × Nat", Value::Tuple(vec![(1, 2).into(), 3.into()]), "(1, 2, 3)"),
        ("Atom", "darkRed".into(), "\"dark-red\""),
        ("Bytes", vec![104, 105].into(), "b\"hi\""),
        ("List (String × Nat)", Value::Map(vec![("a".into(), 1.into())]), "[(\"a\", 1)]"),
    ];
    with_caller(|caller| {
        for (ty, value, expected) in values {
            assert_eq!(echo(caller, ty, &value).unwrap().to_string(), expected);
        }
    });
}

#[test]
fn a_value_of_another_type_is_refused() {
    let values = [
        ("Nat", (-1).into(), "`x`: expected `Nat`, found `-1`"),
        ("U8", 256.into(), "expected `U8`"),
        ("Atom", "green".into(), "expected `Atom`"),
        ("List Nat", vec![true].into(), "expected `Nat`, found `true`"),
        ("Job", Value::constructor("done", ()), "expected `Job` (idle, in-progress)"),
        ("Job", Value::constructor("in-progress", (3,)), "with the fields (id, urgent)"),
        ("Point", record(&[("y", 1.into()), ("xAt", 1.into()), ("z", 1.into())]), "(x-at, y)"),
        ("List (Nat → Nat)", vec![1].into(), "no plain values"),
    ];
    with_caller(|caller| {
        for (ty, value, cause) in values {
            let error = echo(caller, ty, &value).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    });
}

#[test]
fn a_call_that_gives_no_value_says_why() {
    with_caller(|caller| {
        let call = |text, arguments: &[&Value]| {
            Evaluator::original(caller).call(&caller.function(text)?, arguments)
        };
        assert_eq!(call("length Nat", &[&vec![5, 6].into()]), Ok(2.into()));
        assert_eq!(
            call("plus", &[&1.into()]).unwrap_err().to_string(),
            "it takes 2 arguments, not 1"
        );
        assert_eq!(call("plus", &[&u64::MAX.into(), &1.into()]), Err(CallError::OutOfFuel));
        assert!(call("spine", &[&990.into()]).is_ok());
        assert_eq!(call("spine", &[&100_000.into()]), Err(CallError::TooDeep));
        assert_eq!(
            call("(pred, 0)", &[]).map_err(|error| matches!(error, CallError::NotPlain(_))),
            Err(true)
        );
    });
}

#[test]
fn a_variable_has_the_type_that_its_place_demands() {
    let names = Names { is_variable: &|name| name == "n", declared: &|_| None };
    with_caller(|caller| {
        let text = "(start (in-progress n urgent) (toNat (bytesLen data-in)), suc n :: rest)";
        let formula = caller.formula(text, names, Some("Job × List Nat")).unwrap();
        assert_eq!(Vec::from_iter(formula.inputs()), ["n", "urgent", "data-in", "rest"]);
        let inputs: [Value; 4] = [1.into(), true.into(), b"ab".into(), vec![9].into()];
        let result = Evaluator::original(caller).call(&formula, &inputs.each_ref()).unwrap();
        assert_eq!(result.to_string(), "(in-progress 3 true, [2, 9])");

        let error = |text| caller.formula(text, names, None).unwrap_err();
        assert_eq!(error("addi n n").untyped.as_deref(), Some("n"));
        assert_eq!(
            (error("strat idle n").message, error("strat idle n").span),
            ("unknown name `strat`".into(), 0..5)
        );
        assert_eq!(
            (error("start n n").message, error("start n n").span),
            ("mismatched types".into(), 8..9)
        );
    });
}

#[test]
fn only_a_mutant_that_a_call_reaches_changes_it_and_then_there_is_a_claim() {
    let arena = Arena::new();
    let checked = accept(&arena, BOOK);
    let (caller, mutants) = (Caller::new(&checked), mutants(&arena, &checked, Operators::ALL));
    let start = caller.function("start").unwrap();
    let (mut unreached, mut changed) = (0, 0);
    for job in [Value::constructor("idle", ()), Value::constructor("in-progress", (2, true))] {
        let (mut book, inputs) = (Evaluator::original(&caller), [&job, &5.into()]);
        let (original, reach) = (book.call(&start, &inputs), book.take_reach());
        for mutant in &mutants {
            let Some(mut armed) = Evaluator::armed(&caller, mutant, &arena) else { continue };
            let differs = armed.call(&start, &inputs) != original;
            assert!(reach.contains(&mutant.site.id) || !differs, "{}", mutant.id);
            assert_eq!(armed.killing_claim(&start, &inputs).is_some(), differs, "{}", mutant.id);
            unreached += usize::from(!reach.contains(&mutant.site.id));
            changed += usize::from(differs);
        }
    }
    assert!(unreached > 5 && changed > 5, "{unreached} {changed}");
}
