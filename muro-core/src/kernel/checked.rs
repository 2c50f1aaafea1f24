//! A book that checks, with what its check looked at.

use super::blocks::{Outcome, Schedule, check_entries, refusals};
use super::fuel::Fuel;
use super::machine::Machine;
use super::program::{FlippedUnfolds, Lists, MOST_ROUNDS, Program};
use super::refusal::Refusal;
use crate::Arena;
use crate::book::{Book, EntryId};
use crate::syntax::NodeId;

/// A book in which every entry checks.
pub struct Checked<'a> {
    pub(crate) program: Program<'a>,
    fuel: Fuel,
    /// For each node, the entries that looked at it, and those that did so for their type already.
    reached_by: Lists,
    reached_by_type: Lists,
    /// For each entry, the steps that it took.
    steps: Vec<i64>,
}

/// Checks every entry of a book, and gives the first error of each that fails, in book order.
pub fn check<'a>(
    arena: &'a Arena,
    book: Book<'a>,
    fuel: Fuel,
) -> Result<Checked<'a>, Vec<Refusal>> {
    check_from(arena, book, fuel, EntryId(0), |blocks, check| check(blocks))
}

/// Checks the entries from `first` on, where the earlier ones are known to check.
pub(crate) fn check_from<'a>(
    arena: &'a Arena,
    book: Book<'a>,
    fuel: Fuel,
    first: EntryId,
    schedule: Schedule,
) -> Result<Checked<'a>, Vec<Refusal>> {
    let mut program = Program::new(arena, book);
    let mut rounds = 1..MOST_ROUNDS;
    loop {
        let outcomes = check_entries(&program, fuel, first, schedule);
        let mut wrong = FlippedUnfolds::default();
        outcomes.iter().for_each(|outcome| wrong.merge(&outcome.wrong_sorts));
        if !wrong.is_empty() && rounds.next().is_some() {
            program.flipped.flip(&wrong);
            continue;
        }
        let refusals = refusals(&program, &outcomes);
        if !refusals.is_empty() {
            return Err(refusals);
        }
        let index = |nodes: fn(&Outcome) -> &[NodeId]| {
            let pairs = outcomes
                .iter()
                .flat_map(move |outcome| nodes(outcome).iter().map(|node| (node.0, outcome.entry)));
            Lists::grouped(
                if pairs.clone().next().is_some() { program.book.node_count() } else { 0 },
                pairs,
            )
        };
        let reached_by = index(|outcome| &outcome.reach);
        let reached_by_type = index(|outcome| &outcome.reach[..outcome.reached_for_type]);
        let mut steps = vec![0; program.book.ids().len()];
        outcomes.iter().for_each(|outcome| steps[outcome.entry.0 as usize] = outcome.steps);
        return Ok(Checked { program, fuel, reached_by, reached_by_type, steps });
    }
}

impl<'a> Checked<'a> {
    /// The book.
    pub fn book(&self) -> &Book<'a> {
        &self.program.book
    }

    /// The fuel that it was checked with.
    pub fn fuel(&self) -> Fuel {
        self.fuel
    }

    /// A machine with all the fuel that checking an entry has.
    pub(crate) fn machine<'s>(&'s self, arena: &'s Arena) -> Machine<'s> {
        Machine::new(arena, &self.program, self.fuel)
    }

    /// The entries that an entry names, in book order.
    pub fn named_by(&self, entry: EntryId) -> &[EntryId] {
        self.program.graph.names(entry)
    }

    /// A machine with the room for deep comparisons that the book's own check had.
    pub(crate) fn first_check_machine<'s>(&'s self, arena: &'s Arena) -> Machine<'s> {
        self.machine(arena).with_more_deep_steps(self.fuel.steps())
    }

    /// The entries that name a definition, directly or through each other, in book order.
    pub fn dependents(&self, definition: EntryId) -> &[EntryId] {
        self.program.graph.dependents(definition)
    }

    /// The entries whose check evaluated or compared a node of a run body, in book order.
    pub fn reached_by(&self, node: NodeId) -> &[EntryId] {
        self.reached_by.get(node.0)
    }

    /// Whether an entry looked at a node for its declared type, before its body.
    pub(crate) fn reached_for_type(&self, entry: EntryId, node: NodeId) -> bool {
        self.reached_by_type.get(node.0).binary_search(&entry).is_ok()
    }

    /// The steps that the check of an entry took.
    pub(crate) fn steps_of(&self, entry: EntryId) -> i64 {
        self.steps[entry.0 as usize]
    }
}
