//! What holds of a fold's state in every round.
//!
//! Claims are guessed, and those that a round does not keep are dropped until the rest keep each
//! other (the Houdini algorithm). So a bad guess costs nothing but time.

use super::Fold;
use crate::solve::bits::{Bit, Number};
use crate::solve::symbolic::{Evaluator, GaveUp, Id, Tag, Tried, Value};

/// How many parts of a state get claims.
const PARTS: usize = 12;
/// How many values are looked at in the search for the constants that a word takes.
const SOURCES: usize = 200;
/// A claim that takes more than this to prove is dropped.
const WORK_PER_CLAIM: u64 = 40_000;

pub(super) type Invariant<'a> = &'a [Claim<'a>];

#[derive(Clone, Copy)]
pub(super) struct Claim<'a> {
    /// The fields that lead from the state to the part that it speaks of.
    path: &'a [usize],
    test: Test<'a>,
}

#[derive(Clone, Copy)]
enum Test<'a> {
    /// A mode, which is one of these words.
    Among(&'a [Id]),
    /// A counter, which has grown from this by at most one in a round.
    Counts(Number<'a>),
    AtMost(Number<'a>),
    IsNot(Tag<'a>),
}

impl<'a> Evaluator<'a> {
    pub(super) fn find_invariant(&mut self, fold: &Fold<'a>) -> Tried<Invariant<'a>> {
        let before = self.any(fold.ty)?;
        let round = self.any_round(fold.text, before)?;
        let after = self.apply(fold.step, &round.arguments)?;
        let next_index = self.circuit.add(round.index, self.circuit.constant(1));

        let mut claims = Vec::new();
        for claim in self.guesses(fold, before, after)? {
            let at_start = self.meets(&[claim], fold.start, Number::ZERO)?;
            if self.follows_within(WORK_PER_CLAIM, Bit::TRUE, at_start) {
                claims.push(claim);
            }
        }
        loop {
            let assumed = self.meets(&claims, before, round.index)?;
            let assumed = self.circuit.and(assumed, round.happens);
            let mut kept = Vec::new();
            for &claim in &claims {
                let holds = self.meets(&[claim], after, next_index)?;
                if self.follows_within(WORK_PER_CLAIM, assumed, holds) {
                    kept.push(claim);
                }
            }
            if kept.len() == claims.len() {
                return Ok(self.arena.alloc_slice_copy(&kept));
            }
            claims = kept;
        }
    }

    /// Whether a state meets some claims after so many rounds.
    pub(super) fn meets(
        &mut self,
        claims: &[Claim<'a>],
        state: Id,
        rounds: Number<'a>,
    ) -> Tried<Bit> {
        let mut all = Bit::TRUE;
        for claim in claims {
            let part = self.part(state, claim.path)?;
            let holds = match claim.test {
                Test::Among(words) => words.iter().try_fold(Bit::FALSE, |any, &word| {
                    self.equal(part, word).map(|same| self.circuit.or(any, same))
                })?,
                Test::Counts(start) => {
                    let most = self.circuit.add(start, rounds);
                    !self.circuit.less(most, self.operand(part)?.1)
                }
                Test::AtMost(most) => !self.circuit.less(most, self.operand(part)?.1),
                Test::IsNot(tag) => {
                    let case = self.cases(part)?.iter().find(|case| case.tag == tag);
                    case.map_or(Bit::TRUE, |case| !case.guard)
                }
            };
            all = self.circuit.and(all, holds);
        }
        Ok(all)
    }

    fn part(&mut self, state: Id, path: &[usize]) -> Tried<Id> {
        path.iter().try_fold(state, |whole, &field| match self.cases(whole)? {
            [record] => record.fields.get(field).copied().ok_or(GaveUp),
            _ => Err(GaveUp),
        })
    }

    fn guesses(&mut self, fold: &Fold<'a>, before: Id, after: Id) -> Tried<Vec<Claim<'a>>> {
        let (mut claims, mut paths) = (Vec::new(), vec![Vec::new()]);
        for at in 0..PARTS {
            let Some(path) = paths.get(at) else { break };
            let path = &*self.arena.alloc_slice_copy(path);
            let part = self.part(before, path)?;
            let mut tests = Vec::new();
            if let Value::Word(..) = self.value(part) {
                let (start, after) = (self.part(fold.start, path)?, self.part(after, path)?);
                let constants = self.constants_among(vec![start, after]);
                tests.push(Test::Among(self.arena.alloc_slice_copy(&constants)));
                tests.push(Test::Counts(self.circuit.constant(self.operand(start)?.1.max)));
                let most = self.operand(start)?.1.max.max(self.operand(after)?.1.max);
                tests.push(Test::AtMost(self.circuit.constant(most)));
            } else if let Ok(cases) = self.cases(part) {
                match cases {
                    [record] => {
                        paths.extend((0..record.fields.len()).map(|it| [path, &[it]].concat()))
                    }
                    _ => tests.extend(cases.iter().map(|case| Test::IsNot(case.tag))),
                }
            }
            claims.extend(tests.into_iter().map(|test| Claim { path, test }));
        }
        Ok(claims)
    }

    /// The constants of which some words were merged.
    fn constants_among(&self, mut words: Vec<Id>) -> Vec<Id> {
        for at in 0..SOURCES {
            let Some(word) = words.get(at) else { break };
            for source in self.store.sources.get(word).into_iter().flatten() {
                if !words.contains(source) {
                    words.push(*source);
                }
            }
        }
        words.retain(|&word| self.operand(word).is_ok_and(|(_, bits)| bits.constant().is_some()));
        words
    }
}
