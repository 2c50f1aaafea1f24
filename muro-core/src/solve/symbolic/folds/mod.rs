//! Folds: unrolled over a short text, and else unknowns that agree when their steps do.

use super::texts::{SHORT, Text};
use super::unknowns::RESULT;
use super::{Evaluator, Id, Precision, Tried, Value};
use crate::primitive::Width;
use crate::solve::bits::{Bit, Number};

mod invariants;

use invariants::Invariant;

/// How many earlier folds a new one is compared with.
const COMPARED_FOLDS: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Fold<'a> {
    ty: Id,
    start: Id,
    step: Id,
    text: Text<'a>,
    invariant: Invariant<'a>,
    result: Id,
}

/// Any one round of a fold.
struct Round<'a> {
    index: Number<'a>,
    /// Whether the text is long enough for it.
    happens: Bit,
    /// The octet, the rest, and the state before it.
    arguments: [Id; 3],
}

impl<'a> Evaluator<'a> {
    pub(super) fn fold(&mut self, ty: Id, mut state: Id, step: Id, text: Id) -> Tried<Id> {
        let text = self.text(text)?;
        if self.precision != Precision::Shallow
            && let Some(places) = self.places(text)?
        {
            for place in places.iter().filter(|place| place.inside != Bit::FALSE) {
                let rest = Value::Text(self.after(text, place));
                let arguments = [self.word(Width::U8, place.octet), self.intern(rest), state];
                let next = self.under(place.inside, &mut |this| this.apply(step, &arguments))?;
                state = self.merge(place.inside, next, state)?;
            }
            return Ok(state);
        }
        self.abstracted = true;
        self.left_folded |= text.length.max <= SHORT;
        let result = if self.precision == Precision::Unrolled {
            let first = self.round(text, Number::ZERO, state)?.arguments;
            let next = self.apply(step, &first)?;
            self.unknown_fold(ty, next, step, self.text(first[1])?)?
        } else {
            self.unknown_fold(ty, state, step, text)?
        };
        self.unless_empty(text, result, state)
    }

    fn unless_empty(&mut self, text: Text<'a>, result: Id, start: Id) -> Tried<Id> {
        let empty = self.circuit.equal(text.length, Number::ZERO);
        self.merge(empty, start, result)
    }

    fn round(&mut self, text: Text<'a>, index: Number<'a>, state: Id) -> Tried<Round<'a>> {
        let past = self.circuit.add(index, self.circuit.constant(1));
        let (octet, rest) = (self.octet(text, index)?, self.skip(text, past));
        let arguments = [self.word(Width::U8, octet), self.intern(Value::Text(rest)), state];
        Ok(Round { index, happens: self.circuit.less(index, text.length), arguments })
    }

    fn any_round(&mut self, text: Text<'a>, state: Id) -> Tried<Round<'a>> {
        let index = self.circuit.any_number(text.length.max);
        self.round(text, index, state)
    }

    fn unknown_fold(&mut self, ty: Id, start: Id, step: Id, text: Text<'a>) -> Tried<Id> {
        let earlier = self.folds.iter().filter(|fold| fold.ty == ty).rev().take(COMPARED_FOLDS);
        let earlier: Vec<_> = earlier.copied().collect();
        let mut results = Vec::new();
        for fold in earlier.iter().rev() {
            let same = self.same_fold(fold, start, step, text)?;
            results.push((same, fold.result));
            if same == Bit::TRUE {
                return self.first_that_holds(results);
            }
        }
        let mut fold = Fold { ty, start, step, text, invariant: &[], result: start };
        if self.precision == Precision::Unrolled {
            fold.invariant = self.find_invariant(&fold)?;
        }
        let mut own = self.any_state(&fold, text.length, RESULT)?;
        if self.precision == Precision::Unrolled {
            own = self.unless_empty(text, own, start)?;
        }
        results.push((Bit::TRUE, own));
        fold.result = self.first_that_holds(results)?;
        self.folds.push(fold);
        Ok(fold.result)
    }

    /// Any state that a fold may be in after so many rounds.
    fn any_state(&mut self, fold: &Fold<'a>, rounds: Number<'a>, depth: u32) -> Tried<Id> {
        let any = self.any_at(fold.ty, depth)?;
        let possible = self.meets(fold.invariant, any, rounds)?;
        self.merge(possible, any, fold.start)
    }

    /// The steps are compared in a new unknown round, which stands for the first in which they part.
    fn same_fold(&mut self, fold: &Fold<'a>, start: Id, step: Id, text: Text<'a>) -> Tried<Bit> {
        let texts = [text, fold.text].map(|text| self.intern(Value::Text(text)));
        let inputs = self.all_equal(&[start, texts[0]], &[fold.start, texts[1]])?;
        if inputs == Bit::FALSE || step == fold.step {
            return Ok(inputs);
        }
        let steps = self.within_function(&mut |this| {
            let mut round = this.any_round(fold.text, start)?;
            round.arguments[2] = this.any_state(fold, round.index, 0)?;
            let ours = this.apply(step, &round.arguments)?;
            let theirs = this.apply(fold.step, &round.arguments)?;
            let same = this.equal(ours, theirs)?;
            Ok(this.circuit.implies(round.happens, same))
        })?;
        Ok(self.circuit.and(inputs, steps))
    }
}
