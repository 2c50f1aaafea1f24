//! Making a failing case as short, and its calls as small, as they can be.

use super::case::Failure;
use super::sampler::Sampler;
use super::{Call, Mismatch, Runner};
use crate::generate::Token;
use crate::primitive::Width;

/// How often all the ways of shrinking are tried in turn, at most.
const PASSES: usize = 6;
/// The steps of the book after which the best case so far is settled for.
const STEPS: u64 = 50_000_000;
/// A number that several calls share is tried as each one below this.
const SMALL_NUMBERS: u64 = 8;

struct Shrinker<'s, 'r> {
    runner: &'s mut Runner<'r>,
    /// For the first call, and for the others.
    samplers: (&'s Sampler<'s>, Option<&'s Sampler<'s>>),
    best: Failure,
    allowed: u64,
    last_step: u64,
}

/// The smallest form of a failure that can be found.
pub(super) fn smallest<'s>(
    runner: &'s mut Runner,
    samplers: (&'s Sampler<'s>, Option<&'s Sampler<'s>>),
    failure: Failure,
    allowed: u64,
) -> Mismatch {
    let last_step = runner.steps() + STEPS;
    let mut shrinker = Shrinker { runner, samplers, best: failure, allowed, last_step };
    for _ in 0..PASSES {
        let before = shrinker.best.steps.clone();
        shrinker.drop_calls();
        shrinker.lower_shared_numbers();
        shrinker.shrink_calls();
        if shrinker.best.steps == before {
            break;
        }
    }
    let Failure { steps, misfit, .. } = shrinker.best;
    match misfit.zip(steps.last()) {
        Some((cause, last)) => Mismatch::Incomparable(format!("in `{}`, {cause}", last.call)),
        None => Mismatch::Disagrees(steps),
    }
}

impl<'s> Shrinker<'s, '_> {
    fn sampler(&self, at: usize) -> &'s Sampler<'s> {
        self.samplers.1.filter(|_| at > 0).unwrap_or(self.samplers.0)
    }

    fn failure(&mut self, calls: &[Call]) -> Option<Box<Failure>> {
        let failure = (self.runner.steps() < self.last_step)
            .then(|| self.runner.run(calls, self.allowed))?
            .err()?;
        (failure.misfit.is_some() == self.best.misfit.is_some()).then_some(failure)
    }

    fn keep_if_failing(&mut self, calls: &[Call]) -> bool {
        self.failure(calls).map(|failure| self.best = *failure).is_some()
    }

    fn drop_calls(&mut self) {
        let mut length = self.best.calls.len() / 2;
        while length > 0 {
            let mut start = 1;
            while start + length < self.best.calls.len() {
                let calls = &self.best.calls;
                if !self.keep_if_failing(&[&calls[..start], &calls[start + length..]].concat()) {
                    start += length;
                }
            }
            length /= 2;
        }
    }

    /// A key that is put in and then looked up can only shrink in both places at once.
    fn lower_shared_numbers(&mut self) {
        let tokens =
            Vec::from_iter(self.best.calls.iter().flat_map(|call| call.input.arguments.clone()));
        for (at, token) in tokens.iter().enumerate() {
            let &Token::Number(width, number) = token else { continue };
            if !tokens[..at].contains(token) && tokens[at + 1..].contains(token) {
                (0..number.min(SMALL_NUMBERS)).any(|small| {
                    self.change_numbers(width, &|other| if other == number { small } else { other })
                });
            }
            // Two keys that collide do so by their difference.
            if number > 0 && !tokens[..at].contains(token) {
                self.change_numbers(width, &|other| other.checked_sub(number).unwrap_or(other));
            }
        }
    }

    /// Changes every number of one type, in all the calls, if they then still fail.
    fn change_numbers(&mut self, width: Option<Width>, change: &dyn Fn(u64) -> u64) -> bool {
        let replaced = |(at, call): (usize, &Call)| {
            let mut input = call.input.clone();
            for token in &mut input.arguments {
                if let Token::Number(its_width, number) = token
                    && *its_width == width
                {
                    *number = change(*number);
                }
            }
            self.sampler(at).call(&input)
        };
        let calls: Option<Vec<_>> = self.best.calls.iter().enumerate().map(replaced).collect();
        calls.is_some_and(|calls| self.keep_if_failing(&calls))
    }

    fn shrink_calls(&mut self) {
        let mut at = 0;
        while let Some(call) = self.best.calls.get(at).cloned() {
            let mut calls = self.best.calls.clone();
            let shrunk = self.sampler(at).shrunk(&call, &mut |smaller| {
                calls[at] = smaller;
                self.failure(&calls).is_some()
            });
            calls[at] = shrunk.unwrap_or(call);
            self.keep_if_failing(&calls);
            at += 1;
        }
    }
}
