//! Each circuit against its row in the table of primitives.

use fastrand::Rng;

use crate::book::Embedded;
use crate::kernel::term::Term;
use crate::kernel::{Checked, Fuel};
use crate::primitive::{Literal, Prim, Rule, Sort, Width};
use crate::solve::bits::Bit;
use crate::solve::symbolic::{Bounds, Env, Evaluator, Id, Precision, Tried};
use crate::{Arena, open};

const SAMPLES: usize = 24;
const BUDGET: u64 = 1_000_000_000;
const SHORT_TEXTS: Precision =
    Precision::Bounded(Bounds { octets: 5, depth: 1, recursion: 1, keeps_layout: false });

fn literal<'a>(rng: &mut Rng, arena: &'a Arena, sort: Sort, width: Width) -> Literal<'a> {
    let text =
        |rng: &mut Rng| -> String { (0..rng.u8(..=5)).map(|_| rng.char('a'..='c')).collect() };
    match sort {
        Sort::Plain(Prim::Nat) => {
            Literal::Nat(rng.choice([0, 1, 7, 8, 31, 32, 63, 64, 65]).unwrap())
        }
        Sort::Plain(Prim::String) => Literal::String(arena.alloc_str(&text(rng))),
        Sort::Plain(Prim::Bytes | Prim::Slice) => {
            Literal::Bytes(arena.alloc_str(&text(rng)).as_bytes())
        }
        Sort::Plain(Prim::U8) => Literal::Word(Width::U8, rng.u64(97..=100)),
        Sort::Plain(_) if rng.u8(..6) > 0 => Literal::Word(Width::U64, rng.u64(..=5)),
        _ => {
            let base = [0, 0, 1 << (width.bits() - 1), 1 << (width.bits() / 2), rng.u64(..)];
            let bits = rng.choice(base).unwrap().wrapping_add_signed(rng.i64(-2..=2));
            Literal::Word(width, width.wrap(bits))
        }
    }
}

/// A value that may be the literal: any of its type, one of two literals, or the literal itself.
fn operand<'a>(
    evaluator: &mut Evaluator<'a>,
    rng: &mut Rng,
    [own, other]: [Literal<'a>; 2],
    given: &mut Bit,
) -> Tried<Id> {
    let known = evaluator.literal(own);
    let value = match rng.u8(..4) {
        0 => known,
        2.. if own.ty() != Prim::Nat => {
            let ty = evaluator.eval(Term::keyword(own.ty()), Env::default())?;
            evaluator.any(ty)?
        }
        _ => {
            let (bit, other) = (evaluator.circuit.input(), evaluator.literal(other));
            evaluator.merge(bit, known, other)?
        }
    };
    let is_known = evaluator.equal(value, known)?;
    *given = evaluator.circuit.and(*given, is_known);
    Ok(value)
}

/// Whether the table's answer is possible, and whether another is.
fn possible(
    checked: &Checked,
    prim: Prim,
    precision: Precision,
    rng: &mut Rng,
) -> Tried<[bool; 2]> {
    let Rule::Operation(sorts, _, compute) = *prim.rule() else { unreachable!() };
    let arena = Arena::new();
    let mut evaluator = Evaluator::new(&arena, &checked.program, precision, BUDGET);
    let width = if sorts[0] == Sort::Word { rng.choice(Width::ALL).unwrap() } else { Width::U64 };
    let (mut literals, mut operands, mut given) = (Vec::new(), Vec::new(), Bit::TRUE);
    for &sort in sorts {
        let pair = [(); 2].map(|()| literal(rng, &arena, sort, width));
        literals.push(pair[0]);
        operands.push(operand(&mut evaluator, rng, pair, &mut given)?);
    }
    let result = evaluator.operation(prim, &operands)?;
    let expected = evaluator.answer(compute(&literals, &arena).unwrap())?;
    let agrees = evaluator.equal(result, expected)?;
    println!("{} {literals:?}", prim.keyword());
    Ok([agrees, !agrees].map(|wanted| evaluator.satisfy(&[given, wanted]).is_some()))
}

fn each_operation(test: impl Fn(&Checked, Prim, &mut Rng)) {
    let (arena, files) = (Arena::new(), [("book.muro", &b"import \"std:maybe.muro\""[..])]);
    let checked = open(&arena, &Embedded::new(&files), "book.muro", Fuel::default()).unwrap();
    for &prim in Prim::ALL.iter().filter(|prim| matches!(prim.rule(), Rule::Operation(..))) {
        let mut rng = Rng::with_seed(prim as u64);
        (0..SAMPLES).for_each(|_| test(&checked, prim, &mut rng));
    }
}

#[test]
fn each_circuit_gives_the_answer_of_its_row_and_no_other() {
    each_operation(|checked, prim, rng| {
        assert_eq!(possible(checked, prim, SHORT_TEXTS, rng), Ok([true, false]));
    });
}

#[test]
fn on_texts_of_any_length_the_answer_of_the_row_is_possible() {
    each_operation(|checked, prim, rng| {
        if !matches!(prim.rule(), Rule::Operation([Sort::Word, ..], ..)) {
            assert!(possible(checked, prim, Precision::Unrolled, rng).unwrap()[0]);
        }
    });
}
