//! Comparing values. A set bit means that they are equal; a clear one may mean that it is not known.

use rustc_hash::FxHashMap;

use super::{Evaluator, Id, Tag, Tried, Value};
use crate::kernel::term::Form;
use crate::solve::bits::Bit;

/// How many comparisons of functions may lie within each other.
const NESTED_FUNCTIONS: u32 = 3;
/// The greatest numeral that an unknown is taken apart to be compared with.
const LARGEST_NUMERAL: u64 = 16;

#[derive(Default)]
pub(super) struct Comparisons {
    answers: FxHashMap<(Id, Id), Bit>,
    functions: u32,
}

impl<'a> Evaluator<'a> {
    pub fn equal(&mut self, a: Id, b: Id) -> Tried<Bit> {
        if a == b {
            return Ok(Bit::TRUE);
        }
        let pair = (a.min(b), a.max(b));
        if let Some(&answer) = self.comparisons.answers.get(&pair) {
            return Ok(answer);
        }
        let answer = self.step(|this| this.compare(pair.0, pair.1))?;
        self.comparisons.answers.insert(pair, answer);
        Ok(answer)
    }

    pub(super) fn all_equal(&mut self, left: &[Id], right: &[Id]) -> Tried<Bit> {
        let mut all = Bit::from(left.len() == right.len());
        for (&a, &b) in left.iter().zip(right) {
            if all != Bit::FALSE {
                let same = self.equal(a, b)?;
                all = self.circuit.and(all, same);
            }
        }
        Ok(all)
    }

    fn compare(&mut self, a: Id, b: Id) -> Tried<Bit> {
        use Value::*;
        Ok(match (self.value(a), self.value(b)) {
            (Choice(condition, yes, no), _) => self.compare_choice(condition, [yes, no], b)?,
            (_, Choice(condition, yes, no)) => self.compare_choice(condition, [yes, no], a)?,
            (Word(width, a), Word(other, b)) if width == other => self.circuit.equal(a, b),
            (Nat(a), Nat(b)) => self.circuit.equal(a, b),
            (Text(a), Text(b)) => self.equal_texts(a, b)?,
            (Stream(seed, step), Stream(other_seed, other_step)) => {
                self.equal_streams([seed, other_seed], [step, other_step])?
            }
            (Closure(_), _) if self.is_closure(a, Form::Lambda) => self.equal_functions(a, b)?,
            (_, Closure(_)) if self.is_closure(b, Form::Lambda) => self.equal_functions(b, a)?,
            (Nat(number), Unknown(_)) | (Unknown(_), Nat(number))
                if number.max > LARGEST_NUMERAL =>
            {
                Bit::FALSE
            }
            (Unknown(_), Unknown(_))
                if !(self.is_worth_splitting(a) && self.is_worth_splitting(b)) =>
            {
                Bit::FALSE
            }
            (Nat(_) | Sum(_) | Unknown(_), Nat(_) | Sum(_) | Unknown(_)) => {
                self.equal_cases(a, b)?
            }
            _ => Bit::FALSE,
        })
    }

    fn compare_choice(&mut self, condition: Bit, [yes, no]: [Id; 2], other: Id) -> Tried<Bit> {
        let (yes, no) = (self.equal(yes, other)?, self.equal(no, other)?);
        Ok(self.circuit.select(condition, yes, no))
    }

    /// Two unknowns can be shown equal only by what a match has learnt of them.
    fn is_worth_splitting(&self, id: Id) -> bool {
        let Value::Unknown(unknown) = self.value(id) else { return true };
        let size = self.enumeration_size(self.unknowns[unknown].ty);
        self.is_split(id) || self.is_bounded() || size.is_some()
    }

    fn equal_cases(&mut self, a: Id, b: Id) -> Tried<Bit> {
        // Types and proofs have no cases.
        let (Ok(left), Ok(right)) = (self.cases(a), self.cases(b)) else { return Ok(Bit::FALSE) };
        self.circuit.work += (left.len() * right.len()) as u64 / 8;
        let mut any = Bit::FALSE;
        for a in left.iter().filter(|a| a.tag != Tag::OtherAtom) {
            if let Some(b) = right.iter().find(|b| b.tag == a.tag) {
                let fields = self.all_equal(a.fields, b.fields)?;
                let both = self.circuit.and(a.guard, b.guard);
                let same = self.circuit.and(both, fields);
                any = self.circuit.or(any, same);
            }
        }
        Ok(any)
    }

    /// Compares on a new unknown, which stands for an argument on which they differ if any does.
    fn equal_functions(&mut self, lambda: Id, other: Id) -> Tried<Bit> {
        self.within_function(&mut |this| {
            let domain = this.domain(lambda)?;
            let argument = this.any(domain)?;
            let results = (this.apply(lambda, &[argument])?, this.apply(other, &[argument])?);
            this.equal(results.0, results.1)
        })
    }

    /// Runs a comparison that evaluates, and so may start further ones without end.
    pub(super) fn within_function(
        &mut self,
        compare: &mut dyn FnMut(&mut Self) -> Tried<Bit>,
    ) -> Tried<Bit> {
        if self.comparisons.functions == NESTED_FUNCTIONS {
            return Ok(Bit::FALSE);
        }
        self.comparisons.functions += 1;
        let same = compare(self);
        self.comparisons.functions -= 1;
        same
    }
}
