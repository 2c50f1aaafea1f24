//! Checking the blocks of a program, with a record of what each entry looks at.

use std::path::Path;

use super::fuel::Fuel;
use super::machine::{Machine, Trace};
use super::program::{FlippedUnfolds, Program};
use super::refusal::{Fault, Refusal};
use super::typing::{Typer, settle_block};
use crate::Arena;
use crate::book::EntryId;
use crate::syntax::{Mode, NodeId};

/// What checking one entry found.
pub(crate) struct Outcome {
    pub(super) entry: EntryId,
    refusal: Option<Refusal>,
    /// The nodes that it looked at; the first so many for its declared type.
    pub(super) reach: Vec<NodeId>,
    pub(super) reached_for_type: usize,
    pub(super) steps: i64,
    pub(super) wrong_sorts: FlippedUnfolds,
}

/// Checks some blocks. It may be called for several shares of them at once.
pub(crate) type CheckBlocks<'c> = &'c (dyn Fn(&[&[EntryId]]) -> Vec<Outcome> + Sync);

/// Has every block checked, in whatever shares and order.
pub(super) type Schedule = fn(&[&[EntryId]], CheckBlocks) -> Vec<Outcome>;

/// The outcomes of the entries from `first` on, in book order.
pub(super) fn check_entries(
    program: &Program,
    fuel: Fuel,
    first: EntryId,
    schedule: Schedule,
) -> Vec<Outcome> {
    let (book, graph) = (&program.book, &program.graph);
    // The tests check the built-in books.
    let is_trusted = |id| program.library_is_intact && book.file_of(id).origin.is_built_in();
    // Checking an unfold also settles how it reduces, which the later entries may rely on.
    let wanted = |id: EntryId| id >= first || program.bodies[id.0 as usize].unfolds;
    let needed = book.ids().filter(|&id| {
        !is_trusted(id) && graph.block(id)[0] == id && graph.block(id).iter().copied().any(wanted)
    });
    let blocks: Vec<_> = needed.map(|id| graph.block(id)).collect();
    let mut outcomes = schedule(&blocks, &|blocks| {
        let (mut arena, mut trace) = (Arena::new(), Trace::new(book.node_count()));
        let mut outcomes = Vec::with_capacity(blocks.len());
        for block in blocks {
            check_block(program, fuel, block, (&mut arena, &mut trace), &mut outcomes);
        }
        outcomes
    });
    outcomes.sort_unstable_by_key(|outcome| outcome.entry);
    outcomes.dedup_by_key(|outcome| outcome.entry);
    let entries: usize = blocks.iter().map(|block| block.len()).sum();
    assert_eq!(outcomes.len(), entries, "a schedule has every block checked");
    outcomes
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
        let mut typer = Typer::new(machine.with_trace(trace)).with_messages();
        let declaration = typer.declaration(entry);
        let reached_for_type = typer.machine.traced();
        let typed = typer.body_after(declaration, entry, block);
        let steps = fuel.steps() - typer.machine.steps_left();
        let wrong_sorts = std::mem::take(&mut typer.wrong_sorts);
        drop(typer);
        let reach = trace.take();
        outcomes.push(Outcome {
            entry,
            refusal: None,
            reach,
            reached_for_type,
            steps,
            wrong_sorts,
        });
        typed
    };
    let mut refusals = Vec::new();
    settle_block(program.entries(), block, block, typed, |entry, failure| {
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
        } else if !outcome.wrong_sorts.is_empty() {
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
