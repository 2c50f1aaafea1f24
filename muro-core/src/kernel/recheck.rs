//! Checking entries again while one node of a run body is replaced.

use super::checked::Checked;
use super::machine::Machine;
use super::program::{Corrections, MOST_CORRECTIONS, Variant, apply_corrections};
use super::refusal::Fault;
use super::typing::{Shortcuts, Typer, settle_block};
use crate::Arena;
use crate::book::EntryId;
use crate::syntax::{Expr, NodeId};

/// A change whose own definition still checks.
pub(crate) struct Change<'a> {
    checked: &'a Checked<'a>,
    site: NodeId,
    pub variant: Variant<'a>,
}

impl<'a> Change<'a> {
    /// Makes the change in `arena` and checks the changed definition in `scratch`.
    pub fn new(
        checked: &'a Checked<'a>,
        definition: EntryId,
        edit: (&Expr, &'a Expr<'a>),
        arena: &'a Arena,
        scratch: &mut Arena,
    ) -> Result<Self, Fault> {
        let mut corrections = Corrections::new();
        for _ in 0..MOST_CORRECTIONS {
            let variant = Variant::new(arena, &checked.program, definition, edit, &corrections);
            let change = Self { checked, site: edit.0.id, variant };
            let (mut own, mut wrong) = (None, Corrections::new());
            change.check_block(&[definition], scratch, &mut wrong, |_, fault| own = Some(fault));
            if !wrong.is_empty() {
                apply_corrections(&mut corrections, wrong);
            } else if let Some(fault) = own.or(change.variant.assumes.then_some(Fault::Type)) {
                return Err(fault);
            } else {
                return Ok(change);
            }
        }
        Err(Fault::Type)
    }

    /// Whether the new body is the same function as the old, as far as conversion can tell.
    pub fn is_equivalent(&self, scratch: &mut Arena) -> bool {
        scratch.reset();
        let mut machine =
            Machine::new(scratch, &self.checked.program, self.checked.fuel().quarter());
        let [old, new] = [machine.body(self.variant.definition), &self.variant.body]
            .map(|body| machine.delay(body.term, None));
        machine.equivalent(old, new) == Ok(true)
    }

    /// The entries of the re-check set that now fail, in book order.
    ///
    /// A check is a function of the nodes that it looks at and of its block. So only the entries
    /// that looked at the old node, and the blocks that hold one or have changed, are checked.
    pub fn failures(&self, scratch: &mut Arena) -> Vec<(EntryId, Fault)> {
        let definition = self.variant.definition;
        let dependents = self.checked.dependents(definition);
        let mut failures = Vec::new();
        let mut done: Vec<EntryId> = Vec::new();
        let regrouped = self.variant.blocks.iter().map(|block| &block[0]);
        for &entry in self.checked.reached_by(self.site).iter().chain(regrouped) {
            let block = self.block(entry);
            let counts =
                dependents.binary_search(&entry).is_ok() || entry == definition && block.len() > 1;
            if !counts || done.contains(&block[0]) {
                continue;
            }
            if block.len() > 1 || self.variant.block(entry).is_some() {
                done.push(block[0]);
            }
            let (before, mut wrong) = (failures.len(), Corrections::new());
            self.check_block(block, scratch, &mut wrong, |entry, fault| {
                failures.push((entry, fault))
            });
            if !wrong.is_empty() && failures.len() == before {
                failures.push((entry, Fault::Type));
            }
        }
        failures.sort_unstable_by_key(|&(entry, _)| entry);
        failures
    }

    fn block(&self, entry: EntryId) -> &[EntryId] {
        self.variant.block(entry).unwrap_or_else(|| self.checked.program.graph.block(entry))
    }

    /// Checks some members of one block.
    fn check_block(
        &self,
        members: &[EntryId],
        scratch: &mut Arena,
        corrections: &mut Corrections,
        mut failed: impl FnMut(EntryId, Fault),
    ) {
        let (checked, block) = (self.checked, self.block(members[0]));
        let typed = |entry: EntryId| {
            scratch.reset();
            let machine = checked.machine(scratch);
            let machine = machine.with_more_deep_steps(4 * checked.steps[entry.0 as usize]);
            let mut typer = Typer::new(machine.with_variant(&self.variant));
            if entry != self.variant.definition && self.variant.block(entry).is_none() {
                typer.shortcuts = Shortcuts::Taking(&checked.inert);
            }
            let typed = typer.entry(entry, block, checked.stages(entry, self.site));
            corrections.append(&mut typer.corrections);
            typed
        };
        settle_block(&checked.program, block, members, typed, |entry, failure| {
            if let Some(failure) = failure {
                failed(entry, failure.fault);
            }
        });
    }
}
