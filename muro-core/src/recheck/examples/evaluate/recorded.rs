//! Recording calls, and bringing them up to date under a change.

use std::mem;

use super::Evaluator;
use crate::recheck::examples::calls::{DefinitionSet, Key, Outcome, indices};
use crate::recheck::examples::values::{Value, hash_values};

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn recorded_call(&mut self, function: u32, frame: usize) -> Value {
        let (end, hash) = (self.stack.len(), hash_values(function, &self.stack[frame..]));
        let key = Key { function, arguments: &self.stack[frame..], hash };
        let outcome = if let Some(at) = self.calls.lasting.find(key) {
            self.callees.push(at);
            self.update(at)
        } else if let Some(at) = self.calls.passing.find(key) {
            let outcome = self.calls.passing.list[at as usize].outcome;
            self.steps += outcome.steps;
            outcome
        } else {
            let earlier = self.callees.len();
            let (outcome, ran_here) = self.measure(function, frame);
            let key = Key { function, arguments: &self.stack[frame..end], hash };
            let lasting = if self.is_exhausted() {
                None
            } else if outcome.ran.has(self.calls.changed) || self.calls.is_full() {
                self.calls.passing.add(key, outcome, ran_here, &[]);
                None
            } else {
                Some(self.calls.lasting.add(key, outcome, ran_here, &self.callees[earlier..]))
            };
            self.callees.truncate(earlier);
            self.callees.extend(lasting);
            outcome
        };
        self.ran_below |= outcome.ran;
        outcome.value
    }

    /// Runs a function, and also gives what ran in the call itself.
    fn measure(&mut self, function: u32, frame: usize) -> (Outcome, DefinitionSet) {
        let around = (mem::take(&mut self.ran_here), mem::take(&mut self.ran_below));
        let before = self.steps;
        let value = self.run_body(function, frame);
        let (ran_here, mut ran) = (self.ran_here, self.ran_below);
        ran |= ran_here;
        (self.ran_here, self.ran_below) = around;
        (Outcome { value, steps: self.steps - before, ran }, ran_here)
    }

    /// The outcome of a recorded call under the present change. Its steps are charged.
    #[cfg_attr(optimised, inline(always))]
    fn update(&mut self, at: u32) -> Outcome {
        if let Some(&outcome) = self.calls.current(at) {
            self.steps += outcome.steps;
            return outcome;
        }
        self.nested(|evaluator| evaluator.revise(at))
    }

    #[inline(never)]
    fn revise(&mut self, at: u32) -> Outcome {
        let (before, frame, earlier) = (self.steps, self.stack.len(), self.callees.len());
        let outcome = self.confirm(at).unwrap_or_else(|| {
            self.steps = if self.is_exhausted() { self.steps } else { before };
            let call = &self.calls.lasting.list[at as usize];
            self.stack.extend_from_slice(&self.calls.lasting.arguments[indices(&call.arguments)]);
            let (outcome, _) = self.measure(call.function, frame);
            self.stack.truncate(frame);
            self.callees.truncate(earlier);
            outcome
        });
        if !self.is_exhausted() {
            self.calls.revise(at, outcome);
        }
        outcome
    }

    /// The old result, if the call ran no changed code itself and all its calls end as they did.
    fn confirm(&mut self, at: u32) -> Option<Outcome> {
        let call = &self.calls.lasting.list[at as usize];
        if call.ran_here.has(self.calls.changed) {
            return None;
        }
        let (mut outcome, before) = (call.outcome, self.steps);
        let mut own_steps = outcome.steps;
        for position in indices(&call.callees) {
            let callee = self.calls.lasting.callees[position];
            let new = self.update(callee);
            let old = &self.calls.lasting.list[callee as usize].outcome;
            if new.value != old.value || self.is_exhausted() {
                return None;
            }
            own_steps -= old.steps;
            outcome.ran |= new.ran;
        }
        self.steps += own_steps;
        Some(Outcome { steps: self.steps - before, ..outcome })
    }
}
