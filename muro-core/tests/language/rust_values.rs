//! Rust values to and from a book's, through serde.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Debug;
use std::num::NonZeroU8;

use muro_core::Arena;
use muro_core::call::{Arguments, BigInt, CallError, Caller, Evaluator, FromValue, Value};
use serde::{Deserialize, Serialize};

use crate::support::accept;

const BOOK: &str = r#"import "std:list.muro"
data Point : Type where
  point : Π (x-at : I64) → Π (y : I64) → Point
data Span : Type where
  span : Nat → Nat → Span
data Metres : Type where
  metres : Nat → Metres
data Loop : Type where
  loop : Loop → Loop
data Event (A : Type) : Type where
  not-yet : Event A
  moved : Point → Event A
  sent : A → Slice → Event A
  timed-out : Π (after : U32) → Π (-why : Nat) → Π (may-retry : Bool) → Event A
  placed : Π (x-at : I64) → Π (y : I64) → Event A
data Outcome : Type where
  ok : U8 → Outcome
  err : String → Outcome
def colours : run Atom × Atom := (:dark-red, :blue)
"#;

#[derive(Serialize, Deserialize, PartialEq, Debug)]
struct Point {
    y: i64,
    x_at: i64,
}

#[derive(Serialize, Deserialize, PartialEq, Debug)]
struct Span {
    start: u8,
    end: u8,
}

#[derive(Serialize, Deserialize, PartialEq, Debug)]
struct Metres(u32);

#[derive(Serialize, Deserialize, PartialEq, Debug)]
enum Event<A> {
    NotYet,
    Moved(Point),
    Sent(A, Vec<u8>),
    TimedOut { may_retry: bool, after: u32 },
    Placed(Point),
}

#[derive(Serialize, Deserialize, PartialEq, Debug)]
enum Chain {
    Nil,
    Cons(u8, Box<Chain>),
}

#[derive(Serialize, Deserialize, PartialEq, Debug)]
enum Colour {
    DarkRed,
}

/// Passes a Rust value through the book at a type. Gives what the book saw, and what came back.
fn through<T: FromValue>(ty: &str, value: impl Serialize) -> Result<(String, T), CallError> {
    let arena = Arena::new();
    let checked = accept(&arena, BOOK);
    let caller = Caller::new(&checked);
    let identity = caller.function(&format!("λ (x : {ty}) → x"))?;
    let seen = Evaluator::original(&caller).call(&identity, &[&(value,).into_values()[0]])?;
    Ok((seen.to_string(), T::from_typed(caller.typed_result(&identity, seen))?))
}

#[track_caller]
fn crosses<T: Serialize + FromValue + PartialEq + Debug>(ty: &str, value: T, seen: &str) {
    assert_eq!(through(ty, &value), Ok((seen.to_owned(), value)));
}

#[test]
fn structs_go_by_the_names_of_fields_or_else_by_their_order() {
    crosses("Point", Point { y: -2, x_at: 1 }, "point 1 -2");
    crosses("Point", (1, -2), "point 1 -2");
    crosses("Span", Span { start: 1, end: 2 }, "span 1 2");
    crosses("Nat × Nat", Span { start: 1, end: 2 }, "(1, 2)");
    crosses("Metres", Metres(7), "metres 7");
    crosses("U32", Metres(7), "7");
    crosses("Metres", (7,), "metres 7");
}

#[test]
fn every_kind_of_variant_is_a_constructor() {
    let event = |value: Event<char>, seen| crosses("Event String", value, seen);
    event(Event::NotYet, "not-yet");
    event(Event::Moved(Point { y: 2, x_at: 1 }), "moved (point 1 2)");
    event(Event::Placed(Point { y: 2, x_at: 1 }), "placed 1 2");
    event(Event::Sent('é', vec![104, 105]), r#"sent "é" b"hi""#);
    event(Event::TimedOut { may_retry: true, after: 3 }, "timed-out 3 true");
    crosses("Outcome", Err::<u8, String>("no".into()), r#"err "no""#);
    crosses("List Nat", Chain::Cons(1, Box::new(Chain::Cons(2, Box::new(Chain::Nil)))), "[1, 2]");
    crosses("Atom", Colour::DarkRed, r#""dark-red""#);
}

#[test]
fn tuples_options_and_collections_cross() {
    crosses("Nat × Bool × Unit", (1, true, ()), "(1, true, ())");
    crosses("Nat × Bool × Unit", ((1, true), ()), "(1, true, ())");
    crosses("Maybe (Opt U8)", Some(None::<u8>), "Some(None)");
    crosses("List (Nat × Nat)", [(1, 2), (3, 4)], "[(1, 2), (3, 4)]");
    crosses("Bytes", [104_u8], r#"b"h""#);
    crosses("Slice", String::from("hi"), r#"b"hi""#);
    crosses("List Nat", HashSet::from([10, 9, 1]), "[1, 9, 10]");
    crosses("List (Nat × Bool)", HashMap::from([(2, true), (1, false)]), "[(1, false), (2, true)]");
    crosses("List (Nat × Bool)", BTreeMap::<u8, bool>::new(), "[]");
    let kept = (Value::constructor("span", (1, 2)), vec![Value::from(b"x")]);
    crosses("Span × List Bytes", kept, r#"(span 1 2, [b"x"])"#);
}

#[test]
fn integers_of_every_width_are_checked_for_range() {
    macro_rules! unsigned {
        ($($ty:ty)*) => {$(
            crosses("Nat", <$ty>::MAX, &<$ty>::MAX.to_string());
            let over = through::<$ty>("Nat", BigInt::from(<$ty>::MAX) + 1);
            assert!(matches!(over, Err(CallError::Range(_))), "{over:?}");
        )*};
    }
    unsigned!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
    crosses("I64", i8::MIN, "-128");
    crosses("I64", BigInt::from(i64::MIN), "-9223372036854775808");
    crosses("Nat", BigInt::ZERO, "0");
    crosses("Nat", BigInt::from(10).pow(50), &format!("1{:050}", 0));
    assert!(matches!(through::<i8>("I64", -129), Err(CallError::Range(_))));
    assert!(matches!(through::<u64>("I64", -1), Err(CallError::Range(_))));
    assert!(matches!(through::<NonZeroU8>("Nat", 0), Err(CallError::Range(_))));
    assert!(matches!(through::<[u8; 2]>("Bytes", b"abc"), Err(CallError::Range(_))));
}

#[test]
fn a_mismatch_names_the_field_and_both_types() {
    #[derive(Serialize, Deserialize, Debug)]
    struct Wrong {
        x_at: i64,
        y: String,
    }
    let point = || Point { y: 2, x_at: 1 };
    let errors = [
        through::<Value>("Point", Wrong { x_at: 1, y: "a".into() }).unwrap_err(),
        through::<Wrong>("Point", point()).unwrap_err(),
        through::<Span>("Point", point()).unwrap_err(),
        through::<Value>("Point", Span { start: 1, end: 2 }).unwrap_err(),
        through::<Event<bool>>("Event Nat", Event::Sent(1, vec![])).unwrap_err(),
        through::<Colour>("Outcome", Ok::<_, ()>(1)).unwrap_err(),
        through::<(u8,)>("Outcome", Ok::<_, ()>(1)).unwrap_err(),
        through::<Value>("List U8", vec![1_u16, 256]).unwrap_err(),
        through::<Value>("Nat", 1.5).unwrap_err(),
        through::<Value>("Loop", 1).unwrap_err(),
    ];
    expect_test::expect![[r#"
        `x`: field `y` of `point`: expected `I64`, found `"a"` of the Rust type `String`
        field `y` of `point`: expected the Rust type `String`, found `2` of the type `I64`
        expected the Rust type `Span` (start, end), found `point 1 2` of the type `Point`, with the fields (x-at, y)
        `x`: expected `point` with the fields (x-at, y), found `{start: 1, end: 2}` of the Rust type `Span`
        field 1 of `sent`: expected the Rust type `bool`, found `1` of the type `Nat`
        expected the Rust type `Colour` (DarkRed), found `ok 1` of the type `Outcome`
        expected the Rust type `u8`, found `ok 1` of the type `Outcome`
        `x`: expected `U8`, found `256` of the Rust type `u16`
        `x`: expected `Nat`, found `#unserializable "Muro has no value for the float `1.5`"`
        a value is nested more than 1000 deep
    "#]].assert_eq(&errors.map(|error| format!("{error}\n")).concat());
}
