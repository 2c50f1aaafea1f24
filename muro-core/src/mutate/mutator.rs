//! Finding, numbering and capping the mutants of a book.

use std::fmt;

use super::index::Index;
use super::mutant::{Candidate, Flow};
use super::{Mutant, MutantId, Mutants, Operators, Selection, classic, extra, terms};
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
            let mut count = 0;
            let walked = classic::walk(&self.index, arena, def, &mut |candidate| {
                if count == cap {
                    return Flow::Break(());
                }
                if operators.contains(candidate.operator) {
                    mutants.list.push(self.numbered(def, count, candidate));
                }
                count += 1;
                Flow::Continue(())
            });
            mutants.capped = walked.is_break();
        }
        if operators.meets(Operators::EXTRA) {
            let all = extra::candidates(&self.index, arena, def).into_iter().enumerate();
            let wanted: Vec<_> = all.filter(|(_, one)| operators.contains(one.operator)).collect();
            mutants.capped |= wanted.len() > cap;
            let kept = spread(wanted.len(), cap).map(|at| wanted[at]);
            mutants.list.extend(kept.map(|(at, candidate)| self.numbered(def, at, candidate)));
        }
        mutants
    }

    /// The mutant that has this id under any selection that includes it.
    pub fn find(&self, arena: &'a Arena, id: MutantId) -> Option<Mutant<'a>> {
        let (def, at) = (self.target(id.def)?, id.number.checked_sub(1)? as usize);
        let candidate = if id.extra {
            *extra::candidates(&self.index, arena, def).get(at)?
        } else {
            let (mut count, mut found) = (0, None);
            let _ = classic::walk(&self.index, arena, def, &mut |candidate| {
                found = (count == at).then_some(candidate);
                count += 1;
                if count > at || count == Selection::MAX_CAP {
                    Flow::Break(())
                } else {
                    Flow::Continue(())
                }
            });
            found?
        };
        Some(self.numbered(def, at, candidate))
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

/// At most `cap` of the positions below `count`: the middle one of each of `cap` equal stretches.
fn spread(count: usize, cap: usize) -> impl Iterator<Item = usize> {
    let kept = count.min(cap);
    (0..kept).map(move |at| ((2 * at as u64 + 1) * count as u64 / (2 * kept as u64)) as usize)
}

impl fmt::Display for UnknownDefinition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} is not a run definition", self.0)
    }
}

impl std::error::Error for UnknownDefinition {}
