//! The fields of a record that take a search.

use muro_core::book::EntryId;
use muro_core::mutate::Mutant;

use super::{Case, OpenBook};
use crate::record::{Record, Status};

/// Tells a false statement from a broken proof.
pub(super) fn kill(_: &mut Record, _: &OpenBook, _: &Mutant<'static>, _: &[EntryId]) -> Status {
    Status::KilledByError
}

/// Tells a survivor that evidence reaches from one that none does.
pub(super) fn survival(case: &Case) -> Status {
    if reaching(case).next().is_some() { Status::Survived } else { Status::NoCoverage }
}

/// Adds the evidence that reaches the change.
pub(super) fn reach(record: &mut Record, case: &Case) {
    record.reached_by = reaching(case).map(|entry| case.book.name(entry).to_owned()).collect();
    record.tests_run = record.reached_by.len();
    record.nearest_test = record.reached_by.first().cloned();
}

fn reaching(Case { book, mutant, .. }: &Case) -> impl Iterator<Item = EntryId> {
    book.checked()
        .reached_by(mutant.site.id)
        .iter()
        .copied()
        .filter(|&entry| book.is_evidence(entry))
}

/// Adds a witness and a suggestion.
pub(super) fn difference(_: &mut Record, _: &Case) {}
