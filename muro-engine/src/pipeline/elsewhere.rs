//! A file that several books share is specified by all of them together.

use std::collections::HashMap;
use std::ptr;

use muro_core::book::EntryId;
use muro_core::mutate::{Mutant, Operators, Selection, Verdict, classify_all};

use super::book::{OpenBook, lasting_arena};
use super::{Case, Run};
use crate::record::{Elsewhere, Killer};

/// Another importer offers a definition other names, and so may number the same change higher.
const CAP_FACTOR: usize = 10;

/// The same change as a case's, killed in another book.
pub(super) struct Kill {
    pub book: &'static OpenBook,
    pub mutant: Mutant<'static>,
    pub killers: Vec<EntryId>,
}

impl Kill {
    pub fn summary(&self) -> Elsewhere {
        let killed_by = self.killers.iter().map(|&killer| Killer::of(self.book.flat(), killer));
        Elsewhere { book: self.book.path.clone(), killed_by: killed_by.collect() }
    }
}

impl Run {
    /// The first other book to kill each case that its own does not, by the case's position.
    pub(super) fn kills_elsewhere(
        &self,
        cases: &[Case],
        verdicts: &[Verdict],
    ) -> HashMap<usize, Kill> {
        let is_alive =
            |at: &usize| matches!(verdicts[*at], Verdict::Surviving | Verdict::OutOfFuel(_));
        let mut alive: Vec<_> = (0..cases.len()).filter(is_alive).collect();
        let mut kills = HashMap::new();
        for listed in &self.listed {
            let is_shared =
                |&at: &usize| listed.may_hold(cases[at].book.flat().file_of(cases[at].mutant.def));
            if !alive.iter().any(is_shared) {
                continue;
            }
            let Ok(book) = listed.open() else { continue };
            let same_definition = |&a: &usize, &b: &usize| {
                let family =
                    |case: &Case| (ptr::from_ref(case.book), case.mutant.def, case.mutant.id.extra);
                family(&cases[a]) == family(&cases[b])
            };
            let (mut positions, mut twins) = (Vec::new(), Vec::new());
            for group in alive.chunk_by(same_definition) {
                let candidates = mutants_of_same_definition(book, &cases[group[0]]);
                for &at in group {
                    if let Some(&twin) =
                        candidates.iter().find(|other| is_same_change(other, &cases[at].mutant))
                    {
                        positions.push(at);
                        twins.push(twin);
                    }
                }
            }
            let verdicts = classify_all(book.checked(), &twins);
            for ((at, mutant), verdict) in positions.into_iter().zip(twins).zip(verdicts) {
                if let Verdict::Killed(killers) = verdict {
                    kills.insert(at, Kill { book, mutant, killers });
                }
            }
            alive.retain(|at| !kills.contains_key(at));
        }
        kills
    }
}

/// The mutants that `other` has of the case's definition, if it is another book with that file.
fn mutants_of_same_definition(other: &'static OpenBook, case: &Case) -> Vec<Mutant<'static>> {
    let place =
        |book: &OpenBook, def| (&book.flat().file_of(def).path, book.flat().entry(def).span);
    let def = other.mutator().target(case.mutant.id.def).filter(|&def| {
        !ptr::eq(other, case.book) && place(other, def) == place(case.book, case.mutant.def)
    });
    let Some(def) = def else { return Vec::new() };
    let own = case.book.settings.selection();
    let cap = own.cap.max(Selection::DEFAULT_CAP).saturating_mul(CAP_FACTOR);
    let operators = if case.mutant.id.extra { Operators::EXTRA } else { Operators::CLASSIC };
    other.mutator().mutants(lasting_arena(), def, &Selection { cap, operators, ..own }).list
}

fn is_same_change(a: &Mutant, b: &Mutant) -> bool {
    a.site.span == b.site.span && a.site == b.site && a.replacement == b.replacement
}
