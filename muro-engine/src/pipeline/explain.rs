//! The fields of a record that take a search.

use muro_core::book::EntryId;
use muro_core::explain;
use muro_core::mutate::Mutant;

use super::{Case, Detail, OpenBook};
use crate::record::{Counterexample, Record, Search, Status, Witness};

/// Tells a false statement from a broken proof.
pub(super) fn kill(
    record: &mut Record,
    book: &OpenBook,
    mutant: &Mutant,
    killers: &[EntryId],
    detail: Detail,
) -> Status {
    let is_refuted = if detail == Detail::Full {
        record.counterexample =
            book.explainer().refutation(mutant, killers).map(|found| Counterexample {
                evidence: book.name(found.evidence).to_owned(),
                instance: found.instance,
                claim: found.claim,
            });
        record.counterexample.is_some()
    } else {
        book.explainer().is_refuted(mutant, killers)
    };
    if is_refuted { Status::Killed } else { Status::KilledByError }
}

/// Tells a survivor that evidence reaches from one that none does.
pub(super) fn survival(Case { book, mutant, .. }: &Case) -> Status {
    let is_reached = !book.explainer().coverage(mutant).reached_by.is_empty();
    if is_reached { Status::Survived } else { Status::NoCoverage }
}

/// Adds the evidence that reaches the change.
pub(super) fn reach(record: &mut Record, Case { book, mutant, .. }: &Case) {
    let coverage = book.explainer().coverage(mutant);
    let name = |entry| book.name(entry).to_owned();
    record.nearest_test = coverage.nearest.map(name);
    record.tests_run = coverage.reached_by.len();
    record.reached_by = coverage.reached_by.into_iter().map(name).collect();
}

/// Adds a witness and a suggestion, to a mutant that checks and has no counterexample.
pub(super) fn difference(record: &mut Record, Case { book, mutant, .. }: &Case) {
    let is_wanted = match record.status {
        Status::Survived | Status::NoCoverage | Status::KilledByError => true,
        Status::OutOfFuel => record.out_of_fuel.iter().any(|entry| *entry != record.def),
        Status::Killed | Status::Equivalent | Status::Discarded => false,
    };
    if !is_wanted {
        return;
    }
    let searched = |inputs: usize, exhaustive| Some(Search { inputs: inputs as u64, exhaustive });
    match book.explainer().witness(mutant) {
        explain::Search::Found(found) => {
            record.suggestion =
                book.explainer().suggestion(mutant, &found).map(|evidence| evidence.text);
            record.witness =
                Some(Witness { call: found.call, original: found.original, mutant: found.mutant });
        }
        explain::Search::Same { inputs } => record.search = searched(inputs, true),
        explain::Search::NotFound { tried } => record.search = searched(tried, false),
    }
}
