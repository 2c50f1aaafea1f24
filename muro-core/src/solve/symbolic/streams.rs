//! Streams, which are equal when all their elements are.

use super::calls::Function;
use super::unknowns::RESULT;
use super::{Evaluator, GaveUp, Id, Precision, Tag, Tried, Value};
use crate::kernel::term::Form;
use crate::primitive::Prim;
use crate::solve::bits::Bit;

/// The most elements that are compared one by one.
const ELEMENTS: usize = 24;

impl<'a> Evaluator<'a> {
    pub(super) fn uncons(&mut self, stream: Id) -> Tried<Id> {
        self.step(|this| match this.value(stream) {
            Value::Stream(seed, step) => {
                let [head, seed] = this.advance(seed, step)?;
                let tail = this.intern(Value::Stream(seed, step));
                Ok(this.node(Tag::Form(Form::Pair), &[head, tail]))
            }
            Value::Choice(condition, yes, no) => {
                let (yes, no) = (this.uncons(yes)?, this.uncons(no)?);
                this.merge(condition, yes, no)
            }
            Value::Unknown(unknown) => {
                let ty = this.unknowns[unknown].ty;
                let Some((Form::Prim(Prim::Stream), &[element])) = this.head(ty) else {
                    return Err(GaveUp);
                };
                this.congruent(Function::Unknown(unknown), &[], &mut |this| {
                    let layer = [this.any_at(element, RESULT)?, this.any_at(ty, RESULT)?];
                    Ok(this.node(Tag::Form(Form::Pair), &layer))
                })
            }
            _ => Err(GaveUp),
        })
    }

    /// The element that a seed gives, and the next seed.
    fn advance(&mut self, seed: Id, step: Id) -> Tried<[Id; 2]> {
        let layer = self.apply(step, &[seed])?;
        match self.cases(layer)? {
            [pair] => pair.fields.try_into().map_err(|_| GaveUp),
            _ => Err(GaveUp),
        }
    }

    pub(super) fn equal_streams(&mut self, seeds: [Id; 2], steps: [Id; 2]) -> Tried<Bit> {
        let types = [self.domain(steps[0]), self.domain(steps[1])];
        let [Ok(left), Ok(right)] = types else { return Ok(Bit::FALSE) };
        let mut same = Bit::FALSE;
        if left == right {
            same = self.all_equal(&[seeds[0], steps[0]], &[seeds[1], steps[1]])?;
        }
        if same == Bit::TRUE || self.precision == Precision::Shallow {
            (self.abstracted, self.left_folded) = (true, true);
            return Ok(same);
        }
        let otherwise = self.within_function(&mut |this| {
            // Two machines with m and n states that agree on m + n outputs agree for ever.
            match this.enumeration_size(left).zip(this.enumeration_size(right)) {
                Some((m, n)) if m + n <= ELEMENTS => this.equal_elements(seeds, steps, m + n),
                // Or else the element does not depend on the seed.
                _ => {
                    let any = [this.any(left)?, this.any(right)?];
                    this.equal_elements(any, steps, 1)
                }
            }
        })?;
        Ok(self.circuit.or(same, otherwise))
    }

    fn equal_elements(&mut self, mut seeds: [Id; 2], steps: [Id; 2], count: usize) -> Tried<Bit> {
        let mut all = Bit::TRUE;
        for _ in 0..count {
            let ([a, left], [b, right]) =
                (self.advance(seeds[0], steps[0])?, self.advance(seeds[1], steps[1])?);
            let same = self.equal(a, b)?;
            (all, seeds) = (self.circuit.and(all, same), [left, right]);
        }
        Ok(all)
    }
}
