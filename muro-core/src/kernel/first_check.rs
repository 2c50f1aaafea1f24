//! The first check of each entry, which records what it looks at and puts errors into words.

use std::path::Path;

use rayon::prelude::*;

use super::fuel::Fuel;
use super::machine::{Machine, Trace};
use super::program::{Corrections, Program};
use super::refusal::{Fault, Refusal};
use super::typing::{Notes, Shortcuts, Stages, Typer, settle_block};
use crate::Arena;
use crate::book::EntryId;
use crate::syntax::{Mode, NodeId};

pub(super) struct Outcome {
    pub entry: EntryId,
    refusal: Option<Refusal>,
    /// The nodes that it looked at; the first so many for its declared type.
    pub reach: Vec<NodeId>,
    pub reached_for_type: usize,
    pub notes: Notes,
    pub steps: i64,
    pub corrections: Corrections,
}

/// Fewer blocks than this are checked sooner than threads are woken.
const PARALLEL_FROM: usize = 32;

pub(super) fn check_entries(program: &Program, fuel: Fuel, first: EntryId) -> Vec<Outcome> {
    let (book, graph) = (&program.book, &program.graph);
    // The bundled books check alone, so they matter only where they mention the user's entries.
    let bundled = |id| book.file_of(id).origin.is_built_in();
    let intact = book
        .ids()
        .filter(|&id| bundled(id))
        .all(|id| graph.names(id).iter().all(|&named| bundled(named)));
    // Checking an unfold also settles how it reduces, which the later entries may rely on.
    let wanted = |id: EntryId| id >= first || program.bodies[id.0 as usize].unfolds;
    let needed = book.ids().filter(|&id| {
        !(intact && bundled(id))
            && graph.block(id)[0] == id
            && graph.block(id).iter().copied().any(wanted)
    });
    let blocks: Vec<_> = needed.map(|id| graph.block(id)).collect();
    let check_all = |blocks: &[&[EntryId]]| {
        let (mut arena, mut trace) = (Arena::new(), Trace::new(book.node_count()));
        let mut outcomes = Vec::with_capacity(blocks.len());
        for block in blocks {
            check_block(program, fuel, block, (&mut arena, &mut trace), &mut outcomes);
        }
        outcomes
    };
    // Starting rayon's global pool would cost more than most books take, so only a caller's is used.
    if blocks.len() < PARALLEL_FROM || rayon::current_thread_index().is_none() {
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
        let machine = Machine::new(arena, program, fuel).with_more_deep_steps(fuel.steps());
        let mut typer = Typer::new(machine.with_trace(trace)).wordy();
        typer.shortcuts = Shortcuts::Noting(Notes::new());
        let typed = typer.entry(entry, block, Stages::All);
        let (reached_for_type, steps) =
            (typer.reached_for_type, fuel.steps() - typer.machine.steps_left());
        let corrections = std::mem::take(&mut typer.corrections);
        let notes = if let Shortcuts::Noting(notes) = std::mem::take(&mut typer.shortcuts) {
            notes
        } else {
            Notes::new()
        };
        drop(typer);
        let reach = trace.take();
        outcomes.push(Outcome {
            entry,
            refusal: None,
            reach,
            reached_for_type,
            notes,
            steps,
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

pub(super) fn refusals(program: &Program, outcomes: &[Outcome]) -> Vec<Refusal> {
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
