//! A file that several books share is specified by all of them together.

use std::ptr;

use muro_core::mutate::{Mutant, Operators, Selection, Verdict, classify_all};
use rayon::prelude::*;

use super::Run;
use super::judge::{Kill, is_open};
use crate::book::{Case, OpenBook, lasting_arena};

/// Another importer offers a definition other names, and so may number the same change higher.
const CAP_FACTOR: usize = 10;

impl Run {
    /// For each case that is still open, looks in the other books for a false statement, or else
    /// for a broken proof.
    pub(super) fn find_kills_elsewhere(
        &self,
        cases: &[Case],
        verdicts: &[Verdict],
        kills: &mut [Option<Kill>],
    ) {
        let mut alive: Vec<_> = (0..cases.len()).collect();
        for listed in &self.listed {
            alive.retain(|&at| is_open(&verdicts[at], kills[at].as_ref()));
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
            let judged = twins.par_iter().zip(classify_all(book.checked(), &twins));
            let found: Vec<_> =
                judged.map(|(&twin, verdict)| Kill::of(book, twin, &verdict)).collect();
            for (at, kill) in positions.into_iter().zip(found) {
                if kills[at].is_none() || !is_open(&verdicts[at], kill.as_ref()) {
                    kills[at] = kill;
                }
            }
        }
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
    let cap = own.cap.clamp(Selection::DEFAULT_CAP, Selection::SAMPLE) * CAP_FACTOR;
    let operators = if case.mutant.id.extra { Operators::EXTRA } else { Operators::CLASSIC };
    other.mutator().mutants(lasting_arena(), def, &Selection { cap, operators, ..own }).list
}

fn is_same_change(a: &Mutant, b: &Mutant) -> bool {
    a.site.span == b.site.span && a.site == b.site && a.replacement == b.replacement
}
