//! Recording calls, and bringing them up to date under a change.

use std::mem;

use super::Evaluator;
use crate::recheck::examples::calls::{Key, Outcome, indices};
use crate::recheck::examples::reach::Reach;
use crate::recheck::examples::values::{Value, hash_values};

impl Evaluator<'_> {
    /// Runs a recorded function of no arguments in the unchanged book, and gives the call.
    pub fn record(&mut self, function: u32) -> Option<u32> {
        self.make_room(1);
        let value = self.recorded_call(function, 1);
        self.callees.pop().filter(|_| value.is_plain() && !self.is_exhausted())
    }

    /// The outcome of such a call under the present change.
    pub fn outcome(&mut self, call: u32) -> Outcome {
        self.update(call, 1)
    }

    #[cfg_attr(optimised, inline(always))]
    fn update(&mut self, call: u32, frame: usize) -> Outcome {
        let Some(&outcome) = self.calls.current(call) else {
            return self.nested(|evaluator| evaluator.revise(call, frame));
        };
        self.steps += outcome.steps;
        outcome
    }

    /// Calls a function on the arguments that a frame begins with, unless the result is on record.
    #[inline(never)]
    pub(super) fn recorded_call(&mut self, function: u32, frame: usize) -> Value {
        let end = frame + self.code.functions[function as usize].arity as usize;
        let arguments = &self.stack[frame..end];
        if arguments.iter().any(|argument| argument.is_temporary()) {
            return self.run(function, frame);
        }
        let key = Key { function, arguments, hash: hash_values(function, arguments) };
        let outcome = if let Some(at) = self.calls.lasting.find(key) {
            self.callees.push(at);
            match self.calls.current(at) {
                Some(outcome) => outcome,
                None => return self.revised_call(at, frame),
            }
        } else if let Some(at) = self.calls.passing.find(key) {
            &self.calls.passing.list[at as usize].outcome
        } else {
            return self.new_call(function, frame..end, key.hash);
        };
        self.steps += outcome.steps;
        self.ran_below |= outcome.ran;
        outcome.value
    }

    #[inline(never)]
    fn revised_call(&mut self, at: u32, frame: usize) -> Value {
        let outcome = self.revise(at, frame);
        self.ran_below |= outcome.ran;
        outcome.value
    }

    #[inline(never)]
    fn new_call(&mut self, function: u32, arguments: std::ops::Range<usize>, hash: u64) -> Value {
        let earlier = self.callees.len();
        let (outcome, ran_here) = self.measure(function, arguments.start);
        self.ran_below |= outcome.ran;
        if outcome.value.is_temporary() || self.is_exhausted() {
            // It counts as a part of its caller.
            self.ran_here |= ran_here;
            return outcome.value;
        }
        let key = Key { function, arguments: &self.stack[arguments], hash };
        let lasting = if outcome.ran.has_all(&self.calls.changed) || self.calls.is_full() {
            self.calls.passing.add(key, outcome);
            None
        } else {
            Some(self.calls.add_lasting(key, outcome, ran_here, &self.callees[earlier..]))
        };
        self.callees.truncate(earlier);
        self.callees.extend(lasting);
        outcome.value
    }

    /// Runs a function, and also gives what ran in the call itself.
    #[inline]
    fn measure(&mut self, function: u32, frame: usize) -> (Outcome, Reach) {
        let around = (mem::take(&mut self.ran_here), mem::take(&mut self.ran_below));
        let before = self.steps;
        let value = self.run(function, frame);
        let (ran_here, mut ran) = (self.ran_here, self.ran_below);
        ran |= ran_here;
        (self.ran_here, self.ran_below) = around;
        (Outcome { value, steps: self.steps - before, ran }, ran_here)
    }

    /// The outcome of a recorded call under the present change. Its steps are charged. The stack
    /// is free from `frame` on.
    #[inline(never)]
    fn revise(&mut self, at: u32, frame: usize) -> Outcome {
        let (before, earlier) = (self.steps, self.callees.len());
        let outcome = self.confirm(at, frame).unwrap_or_else(|| {
            self.steps = if self.is_exhausted() { self.steps } else { before };
            let call = &self.calls.lasting.list[at as usize];
            let (function, arguments) = (call.function, indices(&call.arguments));
            self.make_room(frame + arguments.len());
            for (at, argument) in self.calls.lasting.arguments[arguments].iter().enumerate() {
                self.stack[frame + at] = *argument;
            }
            let (mut outcome, _) = self.measure(function, frame);
            // Even if it missed the change, its steps differ from the record: no caller may last.
            outcome.ran |= self.calls.changed;
            self.callees.truncate(earlier);
            outcome
        });
        if !self.is_exhausted() {
            self.calls.revise(at, outcome);
        }
        outcome
    }

    /// The old result, if the call ran no changed code itself and all its calls end as they did.
    #[inline]
    fn confirm(&mut self, at: u32, frame: usize) -> Option<Outcome> {
        let dependencies = &self.calls.dependencies[at as usize];
        if dependencies.ran_here.has_all(&self.calls.changed) {
            return None;
        }
        let (mut outcome, before) = (self.calls.lasting.list[at as usize].outcome, self.steps);
        let mut own_steps = outcome.steps;
        for position in indices(&dependencies.callees) {
            let callee = self.calls.callees[position];
            let old = &self.calls.lasting.list[callee as usize].outcome;
            if !old.ran.has_all(&self.calls.changed) {
                continue;
            }
            let (value, steps) = (old.value, old.steps);
            let new = self.update(callee, frame);
            if new.value != value || self.is_exhausted() {
                return None;
            }
            own_steps -= steps;
            outcome.ran |= new.ran;
        }
        self.steps += own_steps;
        Some(Outcome { steps: self.steps - before, ..outcome })
    }
}
