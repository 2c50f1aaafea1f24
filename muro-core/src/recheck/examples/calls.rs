//! The record of calls: their results, and what each depends on.

use std::ops::Range;

use hashbrown::HashTable;

use super::reach::{Mark, Reach};
use super::values::{Value, hash_values};

/// How many calls are on record before those that a change makes are no longer added.
const MOST_LASTING: usize = 3000;

/// What a call came to.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub value: Value,
    /// With those of the calls that it made.
    pub steps: u64,
    /// The code that ran, also in the calls that it made.
    pub ran: Reach,
}

pub(super) struct Call {
    pub function: u32,
    pub arguments: Range<u32>,
    pub outcome: Outcome,
}

/// What is kept of a lasting call, so that it can be brought up to date.
pub(super) struct Dependencies {
    /// The code that ran in the call itself.
    pub ran_here: Reach,
    /// The recorded calls that it made, in order.
    pub callees: Range<u32>,
    /// The latest change under which it was looked at, and where its outcome then is kept.
    revised: (u32, u32),
}

/// Calls, found by their function and arguments.
#[derive(Default)]
pub(super) struct Table {
    pub list: Vec<Call>,
    pub arguments: Vec<Value>,
    index: HashTable<u32>,
}

pub(super) struct Calls {
    /// Those that hold of the unchanged book.
    pub lasting: Table,
    pub dependencies: Vec<Dependencies>,
    pub callees: Vec<u32>,
    /// Those that are kept for the present change only.
    pub passing: Table,
    /// The definition and the arms that hold the change.
    pub changed: Reach,
    /// Whether some call gives other plain data than it did.
    pub differs: bool,
    change_count: u32,
    is_changed: bool,
    revisions: Vec<Outcome>,
}

pub(super) fn indices(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// A function with its arguments.
#[derive(Clone, Copy)]
pub(super) struct Key<'k> {
    pub function: u32,
    pub arguments: &'k [Value],
    pub hash: u64,
}

impl Table {
    #[cfg_attr(optimised, inline(always))]
    pub fn find(&self, key: Key) -> Option<u32> {
        let is_it = |&at: &u32| {
            let call = &self.list[at as usize];
            let mut pairs = self.arguments[indices(&call.arguments)].iter().zip(key.arguments);
            call.function == key.function && pairs.all(|(a, b)| a == b)
        };
        self.index.find(key.hash, is_it).copied()
    }

    pub fn add(&mut self, Key { function, arguments, hash }: Key, outcome: Outcome) -> u32 {
        let (at, first) = (self.list.len() as u32, self.arguments.len() as u32);
        self.arguments.extend(arguments.iter().copied());
        self.list.push(Call { function, arguments: first..self.arguments.len() as u32, outcome });
        self.index.insert_unique(hash, at, |&at| {
            let call = &self.list[at as usize];
            hash_values(call.function, &self.arguments[indices(&call.arguments)])
        });
        at
    }
}

impl Default for Calls {
    fn default() -> Self {
        let (lasting, dependencies, callees, passing, revisions) = Default::default();
        Self {
            lasting,
            dependencies,
            callees,
            passing,
            changed: Mark::UNUSED.into(),
            differs: false,
            change_count: 0,
            is_changed: false,
            revisions,
        }
    }
}

impl Calls {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.lasting.list[..])
            + size_of_val(&self.dependencies[..])
            + size_of_val(&self.callees[..])
    }

    /// Memory that is never touched costs nothing, whereas growing a list touches it twice.
    pub fn reserve(&mut self) {
        if self.dependencies.capacity() == 0 {
            self.lasting.list.reserve(2 * MOST_LASTING);
            self.dependencies.reserve(2 * MOST_LASTING);
        }
    }

    /// Whether the new calls of a change are no longer kept after it. Few of them come again, and
    /// fresh memory costs more than they save. This stays so, so no lasting call has a passing one.
    pub fn is_full(&self) -> bool {
        self.is_changed && self.lasting.list.len() > MOST_LASTING
    }

    pub fn add_lasting(
        &mut self,
        key: Key,
        outcome: Outcome,
        ran_here: Reach,
        made: &[u32],
    ) -> u32 {
        let first = self.callees.len() as u32;
        self.callees.extend(made.iter().copied());
        let callees = first..self.callees.len() as u32;
        self.dependencies.push(Dependencies { ran_here, callees, revised: (0, 0) });
        self.lasting.add(key, outcome)
    }

    pub fn begin_change(&mut self, changed: Reach) {
        (self.changed, self.is_changed, self.differs) = (changed, true, false);
        self.change_count += 1;
    }

    pub fn end_change(&mut self) {
        self.passing.list.clear();
        self.passing.arguments.clear();
        self.passing.index.clear();
        self.revisions.clear();
        (self.changed, self.is_changed) = (Mark::UNUSED.into(), false);
    }

    /// The outcome of a lasting call under the present change, if that is known without any work.
    #[cfg_attr(optimised, inline(always))]
    pub fn current(&self, at: u32) -> Option<&Outcome> {
        let outcome = &self.lasting.list[at as usize].outcome;
        if !outcome.ran.has_all(&self.changed) {
            return Some(outcome);
        }
        let (change, revision) = self.dependencies[at as usize].revised;
        (change == self.change_count).then(|| &self.revisions[revision as usize])
    }

    pub fn revise(&mut self, at: u32, outcome: Outcome) {
        let (old, new) = (self.lasting.list[at as usize].outcome.value, outcome.value);
        self.differs |= old != new && old.is_plain() && new.is_plain();
        self.dependencies[at as usize].revised = (self.change_count, self.revisions.len() as u32);
        self.revisions.push(outcome);
    }
}
