//! The first check of a book, which also records what each entry looked at.

use std::path::Path;

use rayon::prelude::*;

use super::fuel::Fuel;
use super::machine::{Machine, Trace};
use super::program::{Corrections, Lists, MOST_CORRECTIONS, Program, apply_corrections};
use super::refusal::{Fault, Refusal};
use super::typing::{Stages, Typer, settle_block};
use crate::Arena;
use crate::book::{Book, EntryId, Origin};
use crate::syntax::{Mode, NodeId};

/// A book in which every entry checks.
pub struct Checked<'a> {
    pub(crate) program: Program<'a>,
    fuel: Fuel,
    /// For each node, the entries that looked at it, and those that did so for their type already.
    reached_by: Lists,
    reached_by_type: Lists,
}

/// Checks every entry of a book, and gives the first error of each that fails, in book order.
pub fn check<'a>(
    arena: &'a Arena,
    mut book: Book<'a>,
    fuel: Fuel,
) -> Result<Checked<'a>, Vec<Refusal>> {
    let mut corrections = Corrections::new();
    let mut rounds = 1..MOST_CORRECTIONS;
    loop {
        let program = Program::new(arena, book, &corrections);
        let mut outcomes = check_entries(&program, fuel);
        let wrong: Vec<_> =
            outcomes.iter().flat_map(|outcome| &outcome.corrections).copied().collect();
        if !wrong.is_empty() && rounds.next().is_some() {
            apply_corrections(&mut corrections, wrong);
            book = program.book;
            continue;
        }
        outcomes.sort_unstable_by_key(|outcome| outcome.entry);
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
        return Ok(Checked { program, fuel, reached_by, reached_by_type });
    }
}

impl<'a> Checked<'a> {
    /// The book.
    pub fn book(&self) -> &Book<'a> {
        &self.program.book
    }

    /// The fuel that it was checked with, which its mutants get too.
    pub fn fuel(&self) -> Fuel {
        self.fuel
    }

    /// The entries that name a definition, directly or through each other, in book order.
    pub fn dependents(&self, definition: EntryId) -> &[EntryId] {
        self.program.graph.dependents(definition)
    }

    /// The entries whose check evaluated or compared a node of a run body, in book order.
    pub fn reached_by(&self, node: NodeId) -> &[EntryId] {
        self.reached_by.get(node.0)
    }

    /// Whether checking an entry evaluated or compared a node of a run body.
    pub fn reaches(&self, entry: EntryId, node: NodeId) -> bool {
        self.reached_by(node).binary_search(&entry).is_ok()
    }

    /// The stages of an entry that a change to a node can affect.
    pub(super) fn stages(&self, entry: EntryId, node: NodeId) -> Stages {
        if self.reached_by_type.get(node.0).binary_search(&entry).is_ok() {
            Stages::All
        } else {
            Stages::FromBody
        }
    }
}

struct Outcome {
    entry: EntryId,
    refusal: Option<Refusal>,
    /// The nodes that it looked at; the first so many for its declared type.
    reach: Vec<NodeId>,
    reached_for_type: usize,
    corrections: Corrections,
}

/// Fewer blocks than this are checked sooner than threads are woken.
const PARALLEL_FROM: usize = 64;

fn check_entries(program: &Program, fuel: Fuel) -> Vec<Outcome> {
    let (book, graph) = (&program.book, &program.graph);
    // The bundled books check alone, so they matter only where they mention the user's entries.
    let bundled = |id| matches!(book.file_of(id).origin, Origin::Std | Origin::Prelude);
    let intact = book
        .ids()
        .filter(|&id| bundled(id))
        .all(|id| graph.names(id).iter().all(|&named| bundled(named)));
    let needed = book.ids().filter(|&id| !(intact && bundled(id)) && graph.block(id)[0] == id);
    let blocks: Vec<_> = needed.map(|id| graph.block(id)).collect();
    let check_all = |blocks: &[&[EntryId]]| {
        let (mut arena, mut trace) = (Arena::new(), Trace::new(book.node_count()));
        let mut outcomes = Vec::with_capacity(blocks.len());
        for block in blocks {
            check_block(program, fuel, block, (&mut arena, &mut trace), &mut outcomes);
        }
        outcomes
    };
    if blocks.len() < PARALLEL_FROM {
        return check_all(&blocks);
    }
    let share = blocks.len().div_ceil(4 * rayon::current_num_threads());
    blocks.par_chunks(share).flat_map_iter(check_all).collect()
}

fn check_block(
    program: &Program,
    fuel: Fuel,
    block: &[EntryId],
    (arena, trace): (&mut Arena, &mut Trace),
    outcomes: &mut Vec<Outcome>,
) {
    let first = outcomes.len();
    let typed = |entry| {
        arena.reset();
        let mut typer = Typer::new(Machine::new(arena, program, fuel).with_trace(trace)).wordy();
        let mut reached_for_type = 0;
        let typed = typer
            .entry(entry, block, Stages::All, |typer| reached_for_type = typer.machine.traced());
        let corrections = std::mem::take(&mut typer.corrections);
        drop(typer);
        outcomes.push(Outcome {
            entry,
            refusal: None,
            reach: trace.take(),
            reached_for_type,
            corrections,
        });
        typed
    };
    let mut refusals = Vec::new();
    settle_block(program, block, block, typed, |entry, failure| {
        refusals.push(
            failure.map(|failure| failure.into_refusal(entry, program.book.entry(entry).span)),
        );
    });
    for (outcome, refusal) in outcomes[first..].iter_mut().zip(refusals) {
        outcome.refusal = refusal;
    }
}

fn refusals(program: &Program, outcomes: &[Outcome]) -> Vec<Refusal> {
    let book = &program.book;
    let refusal = |entry, message| {
        let span = book.entry(entry).span;
        Refusal { entry, stage: "body".into(), span, kind: Fault::Type, message, notes: Vec::new() }
    };
    let qualified = |&axiom: &EntryId| {
        let stem = Path::new(book.file_of(axiom).shown.trim_start_matches("std:"))
            .file_stem()
            .unwrap_or_default();
        format!("`{}.{}`", stem.display(), program.name(axiom))
    };
    let first_error = |outcome: &Outcome| {
        let (entry, axioms) = (outcome.entry, program.graph.axioms(outcome.entry));
        if outcome.refusal.is_some() {
            outcome.refusal.clone()
        } else if !outcome.corrections.is_empty() {
            Some(refusal(
                entry,
                "whether this unfolds a stream or a family depends on that very answer".into(),
            ))
        } else if !axioms.is_empty() && program.item(entry).mode == Mode::Run {
            let axioms: Vec<_> = axioms.iter().map(qualified).collect();
            Some(refusal(
                entry,
                format!(
                    "a run definition cannot depend on an axiom, but this depends on {}",
                    axioms.join(", ")
                ),
            ))
        } else {
            None
        }
    };
    outcomes.iter().filter_map(first_error).collect()
}
