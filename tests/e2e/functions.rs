//! Rust functions and state machines that are held to a book.

use std::fs;

use muro_engine::oracle::figures;
use muro_engine::results::Results;

use crate::support::{Crate, Ran, repository};

const BOOK: &str = r#"import "std:list.muro"
def same : run U32 → U32 := λ (x : U32) → x
def twice : run Π (+n : Nat) → Nat := λ (+n : Nat) → plus n n
def sum : run U8 → U8 → U8 → U8 → U8 → U8 → U8 → U8 → U8 :=
  λ (a : U8) → λ (b : U8) → λ (c : U8) → λ (d : U8) → λ (e : U8) → λ (f : U8) → λ (g : U8) → λ (h : U8) →
    addi (addi (addi a b) (addi c d)) (addi (addi e f) (addi g h))
def limit : run internal U32 → WBool := λ (x : U32) → lti x (toU32 1000000)
def fits : run U32 → WBool := λ (x : U32) → limit (xori x (toU32 21845))
def rare : evidence {same (addi (toU32 3000000000) (toU32 1234567)) ≡ toU32 3001234567 : U32} := refl
def twice-200 : evidence {twice 200 ≡ 400 : Nat} := refl
def clamp : run Π (+x : U32) → U32 := λ (+x : U32) →
  match lti x (toU32 1000) motive (λ _ → U32) | wtrue => x | wfalse => toU32 1000
def clamp-large : evidence {clamp (toU32 5000) ≡ toU32 1000 : U32} := refl
def zero : run U8 := toU8 0
def add : run U8 → U8 → WBool → U8 := λ (by : U8) → λ (total : U8) → λ (unused : WBool) → addi total by
"#;

/// A crate with [`BOOK`], the two examples' books and code, and these oracles.
fn user(name: &str, oracles: &str) -> Crate {
    let user = Crate::new(name, "[]");
    let manifest = fs::read_to_string(user.root.join("Cargo.toml")).unwrap();
    user.write(
        "Cargo.toml",
        manifest + "[dependencies]\nserde = { version = '1', features = ['derive'] }\n",
    );
    user.write("small.muro", BOOK);
    for name in ["varint", "cache"] {
        let read =
            |file: &str| fs::read(repository().join("examples").join(name).join(file)).unwrap();
        user.write(&format!("{name}.muro"), read(&format!("specs/{name}.muro")));
        user.write(&format!("tests/{name}/mod.rs"), read("src/lib.rs"));
    }
    let main = format!(
        r#"#![allow(unused)]
        mod cache;
        mod varint;
        use muro_harness::{{oracle::*, *}};
        #[derive(serde::Deserialize)]
        enum Op {{ Get(u32), Put(u32, u32), Remove(u32) }}
        fn main() -> std::process::ExitCode {{
            let books = [muro_book!("small.muro"), muro_book!("varint.muro"), muro_book!("cache.muro")];
            run_with_oracles(books, [{oracles}])
        }}"#
    );
    user.write("tests/mutants.rs", main);
    user
}

/// The failure of an oracle's baseline.
#[track_caller]
fn failure<'r>(ran: &'r Ran, oracle: &str) -> &'r str {
    let (_, rest) = ran.stdout.split_once(&format!("---- {oracle}::baseline ----")).expect(oracle);
    rest.split("\n---- ").next().unwrap()
}

#[test]
fn code_that_agrees_passes_and_its_blind_spots_are_listed() {
    let oracles = r#"
        Oracle::function("sum", |a: u8, b: u8, c: u8, d: u8, e: u8, f: u8, g: u8, h: u8| {
            [a, b, c, d, e, f, g, h].into_iter().fold(0, u8::wrapping_add)
        }),
        Oracle::function("length U8", |list: Vec<u8>| list.len()).books(["small"]),
        Oracle::function("fits", |x: u32| x ^ 21845 < 1_000_000),
        Oracle::function("clamp", |x: u8| x),
        Oracle::function("zero", || 0),
        Oracle::state_machine("zero", "add", || 0_u8, |total, (by, _): (u8, bool)| {
            *total = total.wrapping_add(by);
            *total
        })"#;
    let user = user("functions-agree", oracles);
    let ran = user.test(&["baseline"]).passes();
    assert_eq!(ran.with("ok").len(), 6);
    assert!(ran.with("ok").contains(&"length-U8::baseline"));
    ran.says("`zero` and small.muro agree on 1 call\n").says("that the Rust types cannot hold");

    user.test(&["--out", "out", "small::"]).fails().says("in the Rust code, but");
    let results = Results::load(&user.root.join("out")).unwrap();
    // No random input comes near the boundary, which lies in a helper and behind a mask.
    let of_limit = Vec::from_iter(
        results.records.iter().filter(|it| it.def == "limit" && it.status.is_viable()),
    );
    assert!(of_limit.len() > 4);
    for record in of_limit {
        assert_eq!(Vec::from_iter(record.oracles.keys()), ["fits"]);
        assert!(record.oracles["fits"].killed, "{}", record.id);
    }
    let figures = figures(&results);
    let clamp = figures.iter().find(|oracle| oracle.name == "clamp").unwrap();
    let blind = Vec::from_iter(clamp.blind_spots.iter().map(|&at| &*results.records[at].mutated));
    assert!(blind.contains(&"1001"), "a `u8` never reaches the limit: {blind:?}");
}

#[test]
fn code_that_disagrees_is_shown_with_a_smallest_input() {
    let oracles = r#"
        Oracle::function("same", |x: u32| x.min(70_000)),
        Oracle::function("same", |x: u32| if x == 3_001_234_567 { 0 } else { x }).named("rare"),
        Oracle::function("twice", |n: u8| n * 2),
        Oracle::function("same", |x: u32| i64::from(x) - 1).named("negative"),
        Oracle::function("encode", |x: u32| varint::encode(x).into_iter().rev().collect::<Vec<_>>()),
        Oracle::function("decode", |bytes: Vec<u8>| match varint::decode(&bytes) {
            Err(varint::Error::Overlong) => Err(varint::Error::Overflow),
            other => other.map(|(number, rest)| (number, rest.to_vec())),
        }),
        Oracle::state_machine("init", "step", cache::Cache::new, |cache, op| {
            let found = match op {
                Op::Get(key) => cache.get(key & 0xffff),
                Op::Put(key, value) => cache.put(key, value),
                Op::Remove(key) => cache.remove(key),
            };
            (found, cache.size())
        }),
        Oracle::state_machine("init", "step", |room: usize| (room, Vec::new()), |(room, queue), op| {
            // First in, first out: a `get` renews nothing.
            let (Op::Get(key) | Op::Put(key, _) | Op::Remove(key)) = op;
            let found = queue.iter().find(|it: &&(u32, u32)| it.0 == key).map(|it| it.1);
            queue.retain(|it| it.0 != key || matches!(op, Op::Get(_)));
            if let Op::Put(_, value) = op {
                queue.insert(0, (key, value));
                queue.truncate(*room);
            }
            (found, queue.len())
        }).named("queue")"#;
    let user = user("functions-disagree", oracles);
    let ran = user.test(&["baseline"]).fails();
    for (oracle, words) in [
        ("same", "the Rust code and small.muro disagree"),
        ("same", "they differ on `same 70001`"),
        ("same", "the book gives      `70001`"),
        ("same", "the Rust code gives `70000`"),
        ("rare", "`same 3001234567`"),
        ("twice", "`twice 128`"),
        ("twice", "the Rust code panicked at tests/mutants.rs:"),
        ("negative", "the Rust code gives `-1`"),
        ("encode", "`encode 128`"),
        ("decode", "`decode [128, 0]`"),
        ("step", "65536"),
    ] {
        assert!(failure(&ran, oracle).contains(words), "{oracle}: {words}");
    }
    assert!(!ran.stderr.contains("panicked"));

    user.test(&["--out", "out", "cache::init"]);
    let results = Results::load(&user.root.join("out")).unwrap();
    let mut disagreements = results.books.iter().flat_map(|book| &book.disagreements);
    let queue = disagreements.find(|it| it.oracle == "queue").unwrap();
    // Two puts, the get that should renew the first, a put that evicts, and a look.
    assert_eq!((queue.steps.len(), &*queue.steps[0].call), (6, "init 2"));
    assert_ne!(queue.steps[5].book, queue.steps[5].other);
}

#[test]
fn code_that_cannot_be_compared_says_why() {
    let oracles = r#"
        Oracle::function("sane", |x: u32| x),
        Oracle::function("same", |x: u32, _: u32| x).named("arity"),
        Oracle::function("same", |x: bool| x).named("argument"),
        Oracle::function("same", |x: u32| x.to_string()).named("result"),
        Oracle::function("length", |list: Vec<u8>| list.len()).books(["small"]),
        Oracle::function("same", |never: Never| 0).named("skipped"),
        Oracle::state_machine("zero", "same", || 0, |_, (): ()| 0).named("stateless"),
        Oracle::new("careless", |book| Ok(book.call::<u64>("twice", (3,)).map(drop)?)).books(["small"])"#;
    let user = user("functions-unusable", oracles);
    let never = r#"#[derive(serde::Deserialize)] #[serde(try_from = "u32")] struct Never;
        impl TryFrom<u32> for Never {
            type Error = &'static str;
            fn try_from(_: u32) -> Result<Self, Self::Error> { Err("not allowed") }
        }"#;
    let main = fs::read_to_string(user.root.join("tests/mutants.rs")).unwrap();
    user.write("tests/mutants.rs", main + never);
    let ran = user.test(&["baseline"]).fails();
    for (oracle, words) in [
        ("sane", "unknown name `sane`"),
        ("arity", "`same` takes 1 argument, and the Rust code takes 2"),
        ("argument", "argument 1: expected the Rust type `bool`, found `0` of the type `U32`"),
        ("result", "the result: expected `U32`, found `\"0\"` of the Rust type `String`"),
        ("length", "as in `length Nat`"),
        ("skipped", "got no input: each was skipped, like `same 0`: argument 1: not allowed"),
        ("stateless", "`same` takes no `U8`, which is the state that `zero` gives"),
        ("careless", "it never compares anything"),
    ] {
        let failure = failure(&ran, oracle);
        assert!(failure.contains(words) && failure.contains("cannot judge"), "{oracle}: {words}");
    }
}
