//! The verdict of each mutant's own book.

use std::collections::HashMap;
use std::ptr;

use muro_core::book::EntryId;
use muro_core::mutate::{Verdict, classify_all};

use super::Run;
use crate::book::Case;

impl Run {
    /// The verdicts of the cases. Within a group, which is one change in several books, those books
    /// that would check the very same entries share one check.
    pub(super) fn classify(&self, cases: &[Case], groups: &[Vec<usize>]) -> Vec<Verdict> {
        let models = models(cases, groups);
        let own: Vec<_> = (0..cases.len()).filter(|&at| models[at] == at).collect();
        self.tick(cases.len() - own.len());
        // Threads wait for each other after a batch, so there are several only to show progress.
        let batch = if self.progress.is_some() { 1024.max(own.len() / 50) } else { usize::MAX };
        let mut verdicts = vec![Verdict::Surviving; cases.len()];
        for of_book in own.chunk_by(|&a, &b| ptr::eq(cases[a].book, cases[b].book)) {
            for batch in of_book.chunks(batch) {
                let mutants: Vec<_> = batch.iter().map(|&at| cases[at].mutant).collect();
                let found = classify_all(cases[batch[0]].book.checked(), &mutants);
                batch.iter().zip(found).for_each(|(&at, verdict)| verdicts[at] = verdict);
                self.tick(batch.len());
            }
        }
        for (at, &model) in models.iter().enumerate().filter(|&(at, &model)| model != at) {
            verdicts[at] = translated(&verdicts[model], &cases[model], &cases[at]);
        }
        verdicts
    }
}

/// For each case, the position of the one whose verdict it takes. That is mostly its own.
fn models(cases: &[Case], groups: &[Vec<usize>]) -> Vec<usize> {
    let (mut models, mut alike) = (Vec::from_iter(0..cases.len()), HashMap::new());
    let definition = |case: &Case| (ptr::from_ref(case.book), case.mutant.def);
    for group in groups {
        let first = &cases[group[0]];
        for &at in &group[1..] {
            let pair = (definition(first), definition(&cases[at]));
            if *alike.entry(pair).or_insert_with(|| check_the_same_entries(first, &cases[at])) {
                models[at] = group[0];
            }
        }
    }
    models
}

fn dependents(case: &Case) -> &'static [EntryId] {
    case.book.checked().dependents(case.mutant.def)
}

fn check_the_same_entries(a: &Case, b: &Case) -> bool {
    let places = |case: &Case| {
        let book = case.book.flat();
        dependents(case).iter().map(|&id| (&book.file_of(id).path, book.entry(id).span))
    };
    a.book.settings.fuel() == b.book.settings.fuel() && places(a).eq(places(b))
}

/// A verdict on one case, in the entries of another that checks the same ones.
fn translated(verdict: &Verdict, from: &Case, to: &Case) -> Verdict {
    let entry =
        |id| dependents(from).binary_search(id).map_or(to.mutant.def, |at| dependents(to)[at]);
    match verdict {
        Verdict::Killed(entries) => Verdict::Killed(entries.iter().map(entry).collect()),
        Verdict::OutOfFuel(entries) => Verdict::OutOfFuel(entries.iter().map(entry).collect()),
        other => other.clone(),
    }
}
