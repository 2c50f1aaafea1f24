//! Finding, numbering and capping the mutants of a book.

use std::fmt;

use super::index::Index;
use super::mutant::{Candidate, Flow};
use super::sample::{self, spread};
use super::{Mutant, MutantId, Mutants, Operator, Operators, Selection, classic, extra, terms};
use crate::Arena;
use crate::book::{EntryId, Origin};
use crate::kernel::Checked;

/// Makes the mutants of one book. Threads may share it.
pub struct Mutator<'a> {
    index: Index<'a>,
}

/// A name that was asked for, and is not one of the definitions that can be mutated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownDefinition(pub String);

impl<'a> Mutator<'a> {
    /// Does no work until mutants are asked for.
    pub fn new(checked: &'a Checked<'a>) -> Self {
        Self { index: Index::new(checked) }
    }

    /// The run definitions of the user's files, in book order.
    pub fn targets(&self) -> Vec<EntryId> {
        let all = terms::run_definitions(self.index.checked.book());
        all.map(|(id, _)| id).filter(|&id| self.is_users(id)).collect()
    }

    /// The one of [`Self::targets`] that has this name.
    pub fn target(&self, name: &str) -> Option<EntryId> {
        let (id, _) = terms::run_definition(self.index.checked.book(), name)?;
        self.is_users(id).then_some(id)
    }

    /// The targets that a selection includes; or the first of its `only` names that is no target.
    pub fn select(&self, selection: &Selection) -> Result<Vec<EntryId>, UnknownDefinition> {
        if let Some(unknown) = selection.only.iter().find(|name| self.target(name).is_none()) {
            return Err(UnknownDefinition(unknown.clone()));
        }
        let mut targets = self.targets();
        targets.retain(|&id| selection.includes(self.index.checked.book().entry(id).name));
        Ok(targets)
    }

    /// The mutants of one definition under the selection's operators and cap.
    pub fn mutants(&self, arena: &'a Arena, def: EntryId, selection: &Selection) -> Mutants<'a> {
        let (operators, cap) = (selection.operators, selection.cap.min(Selection::MAX_CAP));
        let mut mutants = Mutants::default();
        if operators.meets(Operators::CLASSIC) {
            let walked = classic::walk(&self.index, arena, def, &mut |draft| {
                if draft.position == cap {
                    return Flow::Break(());
                }
                if operators.contains(draft.operator) {
                    mutants.list.push(self.numbered(def, draft.position, draft.build()));
                }
                Flow::Continue(())
            });
            mutants.capped = walked.is_break();
        }
        if operators.meets(Operators::EXTRA) {
            let wanted = self.extras(arena, def, operators);
            mutants.capped |= wanted.len() > cap;
            let kept = spread(wanted.len(), cap).map(|at| wanted[at]);
            mutants.list.extend(kept.map(|(at, candidate)| self.numbered(def, at, candidate)));
        }
        mutants
    }

    /// All the mutants of one definition if they are at most `bound`. Otherwise a sample of about
    /// that size, in which each operator still has a mutant at every node where it has any.
    pub fn sample(
        &self,
        arena: &'a Arena,
        def: EntryId,
        operators: Operators,
        bound: usize,
    ) -> Mutants<'a> {
        let mut groups = Vec::new();
        self.each_draft(arena, def, operators, &mut |draft| {
            groups.push((draft.site.id, draft.operator))
        });
        let extras = self.extras(arena, def, operators);
        groups.extend(extras.iter().map(|(_, one)| (one.site.id, one.operator)));

        let (mut kept, mut list) = (sample::by_group(&groups, bound).into_iter(), Vec::new());
        self.each_draft(arena, def, operators, &mut |draft| {
            if kept.next() == Some(true) {
                list.push(self.numbered(def, draft.position, draft.build()));
            }
        });
        let extras = extras.into_iter().zip(kept).filter(|(_, kept)| *kept);
        list.extend(extras.map(|((at, candidate), _)| self.numbered(def, at, candidate)));
        Mutants { capped: list.len() < groups.len(), list }
    }

    /// The mutant that has this id under any selection that includes it.
    pub fn find(&self, arena: &'a Arena, id: MutantId) -> Option<Mutant<'a>> {
        let (def, at) = (self.target(id.def)?, id.number.checked_sub(1)? as usize);
        let candidate = if id.extra {
            *extra::candidates(&self.index, arena, def).get(at)?
        } else {
            let mut found = None;
            let _ = classic::walk(&self.index, arena, def, &mut |draft| {
                found = (draft.position == at).then(|| draft.build());
                if found.is_some() { Flow::Break(()) } else { Flow::Continue(()) }
            });
            found?
        };
        Some(self.numbered(def, at, candidate))
    }

    /// Hands over one operator's mutants in order, under no cap, for as long as they are wanted.
    /// A wide match has very many pairs of arms, so `may_swap` first picks among them by label.
    pub fn visit(
        &self,
        arena: &'a Arena,
        (def, operator): (EntryId, Operator),
        may_swap: &dyn Fn([&str; 2]) -> bool,
        take: &mut dyn FnMut(Mutant<'a>) -> Flow,
    ) {
        let _ = if operator.is_classic() {
            classic::walk(&self.index, arena, def, &mut |draft| {
                if draft.operator != operator || !draft.swapped_labels().is_none_or(may_swap) {
                    return Flow::Continue(());
                }
                take(self.numbered(def, draft.position, draft.build()))
            })
        } else {
            let mut extras = self.extras(arena, def, operator.into()).into_iter();
            extras.try_for_each(|(at, candidate)| take(self.numbered(def, at, candidate)))
        };
    }

    /// Visits the classic candidates that these operators make.
    fn each_draft(
        &self,
        arena: &'a Arena,
        def: EntryId,
        operators: Operators,
        visit: &mut dyn FnMut(classic::Draft<'_, 'a>),
    ) {
        if operators.meets(Operators::CLASSIC) {
            let _ = classic::walk(&self.index, arena, def, &mut |draft| {
                if operators.contains(draft.operator) {
                    visit(draft);
                }
                Flow::Continue(())
            });
        }
    }

    /// The extra candidates that these operators make, each with its position among all.
    fn extras(
        &self,
        arena: &'a Arena,
        def: EntryId,
        operators: Operators,
    ) -> Vec<(usize, Candidate<'a>)> {
        if !operators.meets(Operators::EXTRA) {
            return Vec::new();
        }
        let all = extra::candidates(&self.index, arena, def).into_iter().enumerate();
        all.filter(|(_, one)| operators.contains(one.operator)).collect()
    }

    fn is_users(&self, id: EntryId) -> bool {
        self.index.checked.book().file_of(id).origin == Origin::User
    }

    fn numbered(&self, def: EntryId, at: usize, candidate: Candidate<'a>) -> Mutant<'a> {
        let name = self.index.checked.book().entry(def).name;
        let extra = !candidate.operator.is_classic();
        candidate.numbered(def, MutantId { def: name, extra, number: at as u32 + 1 })
    }
}

impl fmt::Display for UnknownDefinition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} is not a run definition", self.0)
    }
}

impl std::error::Error for UnknownDefinition {}
