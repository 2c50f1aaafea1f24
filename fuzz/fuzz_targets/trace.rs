//! Any text is a trace or an error, and any value in a trace fits a type or is refused.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use muro_core::book::Embedded;
use muro_core::call::{Caller, Evaluator, Formula};
use muro_core::kernel::Fuel;
use muro_engine::oracle::Trace;

const BOOK: &[u8] = r#"import "std:list.muro"
data Job : Type where
  idle : Job
  busy : Π (id : I64) → Π (next : Job) → Π (done : Bool) → Job
"#
.as_bytes();

const TYPES: [&str; 6] =
    ["Nat", "Bytes", "Job", "List Nat", "List (String × Job)", "Maybe (Opt U8)"];

static CALLER: LazyLock<Caller> = LazyLock::new(|| {
    let (arena, sources) = (Box::leak(Box::default()), Embedded::new(&[("book.muro", BOOK)]));
    let checked = muro_core::open(arena, &sources, "book.muro", Fuel::default());
    Caller::new(Box::leak(Box::new(checked.expect("the book checks"))))
});

static IDENTITIES: LazyLock<[Formula; 6]> = LazyLock::new(|| {
    TYPES.map(|ty| CALLER.function(&format!("λ (x : {ty}) → x")).expect("the function checks"))
});

fuzz_target!(|text: &str| {
    let Ok(trace) = Trace::parse("trace", text) else { return };
    assert!(!trace.steps.is_empty());
    let mut book = Evaluator::original(&CALLER);
    for (_, value) in trace.steps.iter().flat_map(|step| step.variables()) {
        for identity in &*IDENTITIES {
            if let Ok(result) = book.call(identity, &[value]) {
                assert_eq!(book.call(identity, &[&result]), Ok(result.clone()), "{value}");
            }
        }
    }
});
