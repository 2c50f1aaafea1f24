//! The record of calls: their results, and what each depends on.

use std::ops::{BitOrAssign, Range};

use hashbrown::HashTable;

use super::values::Value;

/// A set of definitions that may seem to hold more than it does, which only costs time.
#[derive(Clone, Copy, Default)]
pub(super) struct DefinitionSet(u128);

impl DefinitionSet {
    /// No definition: it stands for having made a closure.
    pub const CLOSURES: Self = Self(1);

    /// The definition that was compiled as this function.
    pub fn of(function: u32) -> Self {
        Self(2 << (function % (u128::BITS - 1)))
    }

    #[inline]
    pub fn has(self, member: Self) -> bool {
        self.0 & member.0 != 0
    }
}

impl BitOrAssign for DefinitionSet {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// What a call came to.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub value: Value,
    /// With those of the calls that it made.
    pub steps: u64,
    /// The definitions whose code ran, also in the calls that it made.
    pub ran: DefinitionSet,
}

pub(super) struct Call {
    pub function: u32,
    pub arguments: Range<u32>,
    hash: u64,
    pub outcome: Outcome,
    /// The definitions whose code ran in the call itself.
    pub ran_here: DefinitionSet,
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
    pub callees: Vec<u32>,
    index: HashTable<u32>,
}

#[derive(Default)]
pub(super) struct Calls {
    /// Those that hold of the unchanged book.
    pub lasting: Table,
    /// Those that are kept for the present change only.
    pub passing: Table,
    /// The changed definition; empty while the unchanged book runs.
    pub changed: DefinitionSet,
    change_count: u32,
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
            call.hash == key.hash
                && call.function == key.function
                && self.arguments[indices(&call.arguments)] == *key.arguments
        };
        self.index.find(key.hash, is_it).copied()
    }

    pub fn add(
        &mut self,
        key: Key,
        outcome: Outcome,
        ran_here: DefinitionSet,
        callees: &[u32],
    ) -> u32 {
        let Key { function, arguments, hash } = key;
        let (at, first_argument) = (self.list.len() as u32, self.arguments.len() as u32);
        let first_callee = self.callees.len() as u32;
        self.arguments.extend(arguments.iter().copied());
        self.callees.extend(callees.iter().copied());
        let arguments = first_argument..self.arguments.len() as u32;
        let callees = first_callee..self.callees.len() as u32;
        let revised = (0, 0);
        self.list.push(Call { function, arguments, hash, outcome, ran_here, callees, revised });
        self.index.insert_unique(hash, at, |&at| self.list[at as usize].hash);
        at
    }
}

impl Calls {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.lasting.list[..]) + size_of_val(&self.lasting.callees[..])
    }

    /// Whether the new calls of a change are no longer kept after it. Few of them come again, and
    /// fresh memory costs more than they save. This stays so, so no lasting call has a passing one.
    pub fn is_full(&self) -> bool {
        const MOST_LASTING: usize = 3000;
        self.changed.0 != 0 && self.lasting.list.len() > MOST_LASTING
    }

    pub fn begin_change(&mut self, changed: DefinitionSet) {
        (self.changed, self.change_count) = (changed, self.change_count + 1);
    }

    pub fn end_change(&mut self) {
        self.passing.list.clear();
        self.passing.arguments.clear();
        self.passing.index.clear();
        self.revisions.clear();
        self.changed = DefinitionSet::default();
    }

    /// The outcome of a lasting call under the present change, if that is known without any work.
    #[cfg_attr(optimised, inline(always))]
    pub fn current(&self, at: u32) -> Option<&Outcome> {
        let call = &self.lasting.list[at as usize];
        if !call.outcome.ran.has(self.changed) {
            return Some(&call.outcome);
        }
        (call.revised.0 == self.change_count).then(|| &self.revisions[call.revised.1 as usize])
    }

    pub fn revise(&mut self, at: u32, outcome: Outcome) {
        self.lasting.list[at as usize].revised = (self.change_count, self.revisions.len() as u32);
        self.revisions.push(outcome);
    }
}
