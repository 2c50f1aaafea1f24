//! Which entries a change can affect, and what becomes of them.

use super::equivalent::are_equivalent;
use super::examples::{Decided, Examples};
use super::large_blocks::DescentPositions;
use super::other_arms::OtherArms;
use super::{Obligations, Variant, in_context};
use crate::Arena;
use crate::book::EntryId;
use crate::kernel::program::{FlippedUnfolds, MOST_ROUNDS, Resolver};
use crate::kernel::typing::{Typed, Typer, settle_block};
use crate::kernel::{Checked, Failure, Fault};
use crate::order::OrderBy;
use crate::syntax::Expr;

/// What one thread keeps from one change of a book to the next. No answer depends on it.
#[derive(Default)]
pub(crate) struct Workspace {
    /// Holds the values of one entry's check.
    scratch: Arena,
    examples: Examples,
    descent_positions: DescentPositions,
}

/// A change whose own definition still checks.
pub(crate) struct Change<'a> {
    checked: &'a Checked<'a>,
    pub variant: Variant<'a>,
}

const TYPE_ERROR: Failure = Failure { fault: Fault::Type, inconclusive: false, error_text: None };
/// The sorts of the unfolds did not settle within their rounds.
const UNSETTLED: Failure =
    Failure { fault: Fault::OutOfFuel, inconclusive: true, error_text: None };

impl<'a> Change<'a> {
    /// Makes the change in `arena`, and checks the changed definition.
    pub fn new(
        checked: &'a Checked<'a>,
        definition: EntryId,
        edit: (&Expr, &'a Expr<'a>),
        arena: &'a Arena,
        workspace: &mut Workspace,
    ) -> Result<Self, Failure> {
        Self::unchecked(checked, definition, edit, arena).checked(workspace)
    }

    /// The same for many changes of one definition, which share the work.
    pub fn all(
        checked: &'a Checked<'a>,
        definition: EntryId,
        edits: &mut dyn Iterator<Item = (&'a Expr<'a>, &'a Expr<'a>)>,
        arena: &'a Arena,
        workspace: &mut Workspace,
    ) -> Vec<Result<Self, Failure>> {
        let (program, resolver) = (&checked.program, &mut Resolver::new(arena, checked.book()));
        let variants = Vec::from_iter(
            edits.map(|edit| Variant::new(arena, program, resolver, definition, edit)),
        );
        workspace.scratch.reset();
        let answers = in_context::check_all(
            checked,
            &variants,
            (&workspace.scratch, &mut workspace.descent_positions),
        );
        let settled = |(variant, answer)| match answer {
            Some(true) => Ok(Self { checked, variant }),
            Some(false) => Err(TYPE_ERROR),
            None => Self { checked, variant }.checked(workspace),
        };
        variants.into_iter().zip(answers).map(settled).collect()
    }

    fn unchecked(
        checked: &'a Checked<'a>,
        definition: EntryId,
        edit: (&Expr, &'a Expr<'a>),
        arena: &'a Arena,
    ) -> Self {
        let resolver = &mut Resolver::new(arena, checked.book());
        Self { checked, variant: Variant::new(arena, &checked.program, resolver, definition, edit) }
    }

    fn checked(self, workspace: &mut Workspace) -> Result<Self, Failure> {
        let (checked, definition, mut change) = (self.checked, self.variant.definition, self);
        if change.stays_in_its_block(workspace) {
            return Ok(change);
        }
        change.variant.regroup(&checked.program.graph);
        for _ in 0..MOST_ROUNDS {
            let (mut failures, mut wrong) = (Vec::new(), FlippedUnfolds::default());
            change.check_block(&[definition], workspace, &mut wrong, &mut failures);
            if !wrong.is_empty() {
                change.variant.flipped.flip(&wrong);
                continue;
            }
            return match failures.pop() {
                Some((_, failure)) => Err(failure),
                None if change.variant.assumes => Err(TYPE_ERROR),
                None => Ok(change),
            };
        }
        Err(UNSETTLED)
    }

    /// The changed program, for evaluation: it reduces as it does when the change is judged.
    pub fn variant(
        checked: &'a Checked<'a>,
        definition: EntryId,
        edit: (&Expr, &'a Expr<'a>),
        arena: &'a Arena,
    ) -> Variant<'a> {
        let mut change = Self::unchecked(checked, definition, edit, arena);
        // Only an unfold in an entry that looks at the change, or in the change, can have a new sort.
        let unfolds = |entry: &EntryId| checked.program.bodies[entry.0 as usize].unfolds;
        if change.variant.body.unfolds
            || checked.reached_by(change.variant.site).iter().any(unfolds)
        {
            let workspace = &mut Workspace::default();
            change = Self::new(checked, definition, edit, arena, workspace).unwrap_or(change);
            change.failures_among(workspace, &unfolds);
        }
        change.variant.regroup(&checked.program.graph);
        change.variant
    }

    /// Whether the change checks, by a test that types no other member of its mutual block.
    fn stays_in_its_block(&self, workspace: &mut Workspace) -> bool {
        let Variant { definition, joins_block, assumes, body, .. } = self.variant;
        let block = self.checked.program.graph.block(definition);
        let is_member = |entry| block.binary_search(entry).is_ok();
        if block.len() == 1
            || joins_block
            || assumes
            || body.unfolds
            || self.checked.reached_by(self.variant.site).iter().any(is_member)
        {
            return false;
        }
        workspace.descent_positions.of(self.checked, block).is_some_and(|position| {
            let typed =
                self.type_entry(definition, block, workspace, &mut FlippedUnfolds::default());
            typed.descends_at(position) && typed.into_error().is_none()
        })
    }

    /// Whether the changed definition checks, and so does each of a block that it joins or splits.
    /// One that ran out of fuel may not have come as far as the termination check.
    pub fn terminates(checked: &Checked, definition: EntryId, edit: (&Expr, &Expr)) -> bool {
        let (arena, workspace) = (Arena::new(), &mut Workspace::default());
        Change::new(checked, definition, edit, &arena, workspace).is_ok_and(|mut change| {
            let regrouped = change.variant.blocks.concat();
            change.failures_among(workspace, &|entry| regrouped.contains(entry)).is_empty()
        })
    }

    /// Whether the new body is the same function as the old, as far as conversion can tell.
    fn is_equivalent(&self, Workspace { scratch, .. }: &mut Workspace) -> bool {
        scratch.reset();
        are_equivalent(self.checked, self.variant.definition, self.variant.body.term, scratch)
    }

    /// The entries that depend on the definition and now fail, in book order; or nothing if the
    /// change is an equivalent one.
    pub fn failures(
        &mut self,
        workspace: &mut Workspace,
        proofs: Option<&mut Obligations>,
    ) -> Option<Vec<(EntryId, Failure)>> {
        let (mut decided, mut rest) = self.decide_examples(workspace, &|_| true);
        if !decided.differs && self.is_equivalent(workspace) {
            return None;
        }
        if let Some(proofs) = proofs.filter(|_| self.keeps_sorts()) {
            let is_alone =
                |entry| self.variant.block(entry).is_none() && self.block(entry).len() == 1;
            let scratch = &mut workspace.scratch;
            rest.iter().filter(|&&it| is_alone(it)).for_each(|&it| proofs.claim(it, scratch));
            rest.retain(|&entry| {
                let holds = is_alone(entry).then(|| proofs.hold(entry, &self.variant, scratch));
                decided.refuted.extend((holds == Some(Some(false))).then_some(entry));
                holds.flatten().is_none()
            });
        }
        Some(self.check_rest((decided, rest), workspace, &|_| true))
    }

    fn failures_among(
        &mut self,
        workspace: &mut Workspace,
        wanted: &dyn Fn(&EntryId) -> bool,
    ) -> Vec<(EntryId, Failure)> {
        self.check_rest(self.decide_examples(workspace, wanted), workspace, wanted)
    }

    /// What the closed examples show, and the affected entries that are left to the kernel.
    fn decide_examples(
        &self,
        Workspace { examples, .. }: &mut Workspace,
        wanted: &dyn Fn(&EntryId) -> bool,
    ) -> (Decided, Vec<EntryId>) {
        let mut entries = Vec::with_capacity(self.checked.reached_by(self.variant.site).len());
        entries.extend(self.affected().filter(wanted));
        if !self.keeps_sorts() {
            return (Decided::default(), entries);
        }
        let is_well_formed = |entry| !self.checked.reached_for_type(entry, self.variant.site);
        (examples.decide(self.checked, &self.variant, &mut entries, &is_well_formed), entries)
    }

    fn check_rest(
        &mut self,
        (mut decided, mut entries): (Decided, Vec<EntryId>),
        workspace: &mut Workspace,
        wanted: &dyn Fn(&EntryId) -> bool,
    ) -> Vec<(EntryId, Failure)> {
        for _ in 0..MOST_ROUNDS {
            let mut failures = Vec::from_iter(decided.refuted.iter().map(|&it| (it, TYPE_ERROR)));
            let (mut wrong, mut done) = (FlippedUnfolds::default(), Vec::new());
            for entry in entries {
                let block = self.block(entry);
                if done.contains(&block[0]) {
                    continue;
                }
                if block.len() > 1 || self.variant.block(entry).is_some() {
                    done.push(block[0]);
                }
                self.check_block(block, workspace, &mut wrong, &mut failures);
            }
            if wrong.is_empty() {
                failures.order_by(|&(entry, _)| entry);
                return failures;
            }
            self.variant.flipped.flip(&wrong);
            (decided, entries) = self.decide_examples(workspace, wanted);
        }
        vec![(self.variant.definition, UNSETTLED)]
    }

    /// A check is a function of the nodes that it looks at and of its block. So only the entries
    /// that looked at the old node, and the blocks that have changed, can end differently.
    fn affected(&self) -> impl Iterator<Item = EntryId> {
        let definition = self.variant.definition;
        let dependents = self.checked.dependents(definition);
        let looked = if self.keeps_sorts() {
            self.checked.reached_by(self.variant.site)
        } else {
            dependents
        };
        let regrouped = self.variant.blocks.iter().map(|block| &block[0]);
        looked.iter().chain(regrouped).copied().filter(move |&entry| {
            dependents.binary_search(&entry).is_ok()
                || entry == definition && self.block(entry).len() > 1
        })
    }

    /// Whether every unfold reduces as it did. If not, the trace tells nothing.
    fn keeps_sorts(&self) -> bool {
        self.variant.flipped == self.checked.program.flipped
    }

    fn block(&self, entry: EntryId) -> &[EntryId] {
        self.variant.block(entry).unwrap_or_else(|| self.checked.program.graph.block(entry))
    }

    /// Checks some members of one block.
    fn check_block(
        &self,
        members: &[EntryId],
        workspace: &mut Workspace,
        wrong_sorts: &mut FlippedUnfolds,
        failures: &mut Vec<(EntryId, Failure)>,
    ) {
        let block = self.block(members[0]);
        let typed = |entry| self.type_entry(entry, block, workspace, wrong_sorts);
        settle_block(self.checked.program.entries(), block, members, typed, |entry, failure| {
            failures.extend(failure.map(|failure| (entry, failure)));
        });
    }

    fn type_entry(
        &self,
        entry: EntryId,
        block: &[EntryId],
        Workspace { scratch, .. }: &mut Workspace,
        wrong_sorts: &mut FlippedUnfolds,
    ) -> Typed {
        let (checked, variant) = (self.checked, &self.variant);
        scratch.reset();
        let is_unseen = entry == variant.definition
            && self.keeps_sorts()
            && checked.reached_by(variant.site).binary_search(&entry).is_err();
        let other_arms = is_unseen.then(|| OtherArms::new(variant, block)).flatten();
        let machine = checked.machine(scratch).with_more_deep_steps(4 * checked.steps_of(entry));
        let mut typer = Typer::new(machine.with_variant(variant));
        if let Some(other_arms) = &other_arms {
            typer = typer.with_observer(other_arms);
        }
        let type_may_fail =
            checked.reached_for_type(entry, self.variant.site) || !self.keeps_sorts();
        let declaration = type_may_fail.then(|| typer.declaration(entry)).flatten();
        let typed = typer.body_after(declaration, entry, block);
        wrong_sorts.merge(&typer.wrong_sorts);
        typed
    }
}
