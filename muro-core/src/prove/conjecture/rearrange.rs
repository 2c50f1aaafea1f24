//! The right sides that are too large to enumerate, but are made of the subject's own functions:
//! operations that commute, associate or distribute.

use super::vocabulary::{SAMPLES, Sampled, Vocabulary};
use super::{inner_call, is_call};
use crate::prove::search::Operator;
use crate::prove::theory::Term;

const STEPS_FOR_A_SEARCH: u64 = 8000;
const STEPS_FOR_ONE_VALUE: u64 = 400;

/// The search for operands that make one operator equal to the subject.
struct Attempt<'t, 'a> {
    vocabulary: &'t Vocabulary<'a>,
    subject: &'t Sampled<'a>,
    operator: &'t Operator<'a>,
    variables: &'t [&'t Sampled<'a>],
    calls: &'t [&'t Sampled<'a>],
}

impl<'a> Vocabulary<'a> {
    /// Terms that equal a call of a call: one with one inner call, and one with two.
    pub fn rearranged(&self, subject: &Sampled<'a>) -> [Option<Term<'a>>; 2] {
        let inner = inner_call(subject.term).map(|(_, inner)| inner);
        let Some(inner) = self.flat.iter().find(|it| Some(it.term) == inner) else {
            return [None; 2];
        };
        let is_own = |head| head == subject.term.head || head == inner.term.head;
        let fits = |it: &&Sampled<'a>| it.variables & !subject.variables == 0;
        let variables = self.small.iter().filter(|it| it.term.variable().is_some());
        let variables = Vec::from_iter(variables.filter(fits));
        // To keep the inner call would only give a law of the outer one.
        let calls = self.flat.iter().filter(fits).filter(|it| it.values != inner.values);
        let calls = Vec::from_iter(calls.filter(|it| is_call(it.term)));
        let own_calls = Vec::from_iter(calls.iter().copied().filter(|it| is_own(it.term.head)));

        let search = |has_own_head, calls: &[&Sampled<'a>], nested| {
            let heads = self.operators.iter().filter(|it| it.result == subject.ty);
            heads.filter(|it| is_own(it.head) == has_own_head).find_map(|operator| {
                let attempt =
                    Attempt { vocabulary: self, subject, operator, variables: &variables, calls };
                attempt.complete(&mut Vec::new(), nested)
            })
        };
        let moved = || search(true, &own_calls, 1).or_else(|| search(true, &calls, 1));
        let split = || search(true, &own_calls, 2).or_else(|| search(false, &own_calls, 2));
        [
            self.theory.within(STEPS_FOR_A_SEARCH, moved),
            self.theory.within(STEPS_FOR_A_SEARCH, split),
        ]
    }
}

impl<'t, 'a> Attempt<'t, 'a> {
    /// Chooses the remaining operands, of which exactly so many are calls.
    fn complete(&self, chosen: &mut Vec<&'t Sampled<'a>>, nested: usize) -> Option<Term<'a>> {
        let (theory, left) = (self.vocabulary.theory, &self.operator.operands[chosen.len()..]);
        theory.spend(1);
        if theory.is_exhausted() || nested > left.len() {
            return None;
        }
        let Some(&ty) = left.first() else { return self.equal_term(chosen) };
        let calls = self.calls.iter().filter_map(|&it| Some((it, nested.checked_sub(1)?)));
        let options = self.variables.iter().map(|&it| (it, nested)).chain(calls);
        options.filter(|(it, _)| it.ty == ty).find_map(|(operand, nested)| {
            chosen.push(operand);
            let found = self.complete(chosen, nested);
            chosen.pop();
            found
        })
    }

    fn equal_term(&self, operands: &[&Sampled<'a>]) -> Option<Term<'a>> {
        let (theory, subject) = (self.vocabulary.theory, self.subject);
        if operands.iter().fold(0, |all, it| all | it.variables) != subject.variables {
            return None;
        }
        let (hole, mut known) = (theory.hole(), 0);
        for sample in 0..SAMPLES {
            let mut args = self.operator.types.clone();
            args.extend(operands.iter().map(|operand| operand.values[sample]));
            if subject.values[sample] == hole || args.contains(&hole) {
                continue;
            }
            let value =
                theory.within(STEPS_FOR_ONE_VALUE, || theory.reduce(self.operator.head, &args));
            if value.is_value && value != subject.values[sample] {
                return None;
            }
            known += usize::from(value.is_value);
        }
        let term = self
            .vocabulary
            .apply(self.operator, &Vec::from_iter(operands.iter().map(|it| it.term)));
        (2 * known > SAMPLES && theory.normal(term) != theory.normal(subject.term)).then_some(term)
    }
}
