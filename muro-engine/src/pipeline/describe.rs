//! The fields of a record that only restate a mutant and its verdict.

use std::path::Path;

use muro_core::book::EntryId;
use muro_core::mutate::{self, Verdict};

use super::{Case, diff};
use crate::record::{Discard, Killer, Record, SCHEMA};

/// What every record has.
pub(super) fn names(case: &Case, verdict: &Verdict) -> Record {
    Record {
        schema: SCHEMA,
        id: case.name.clone(),
        book: case.book.path.clone(),
        def: case.mutant.id.def.to_owned(),
        operator: case.mutant.operator.name().to_owned(),
        outcome: verdict.into(),
        discard: match verdict {
            Verdict::Discarded(mutate::Discard::Type) => Some(Discard::Type),
            Verdict::Discarded(mutate::Discard::Termination) => Some(Discard::Termination),
            _ => None,
        },
        ..Record::default()
    }
}

/// Adds the place and the change.
pub(super) fn change(record: &mut Record, Case { book, mutant, .. }: &Case) {
    let (file, source) = (book.flat().file_of(mutant.def), book.text_of(mutant.def));
    let edit = mutant.edit(book.flat());
    record.location = file.location(mutant.site.span.start).to_string();
    record.file = file.shown.clone();
    record.span = edit.span.range();
    record.line = file.location(edit.span.start).line as usize;
    record.original = source[edit.span.range()].to_owned();
    record.mutated = edit.text;
}

/// The record's change as a diff from the project's folder.
pub(super) fn diff(record: &Record, Case { book, mutant, .. }: &Case, project: &Path) -> String {
    diff::unified(
        book.diff_path_of(mutant.def, project),
        book.text_of(mutant.def),
        record.line,
        record.span.clone(),
        &record.mutated,
    )
}

/// Adds the entries that decided the verdict.
pub(super) fn entries(record: &mut Record, Case { book, mutant, .. }: &Case, verdict: &Verdict) {
    let name = |entry: &EntryId| book.name(*entry).to_owned();
    match verdict {
        Verdict::Killed(killers) => {
            record.killed_by =
                killers.iter().map(|&killer| Killer::of(book.flat(), killer)).collect();
        }
        Verdict::OutOfFuel(entries) => record.out_of_fuel = entries.iter().map(name).collect(),
        Verdict::Surviving => {
            let dependents = book.checked().dependents(mutant.def).iter();
            record.rechecked =
                dependents.filter(|&&entry| book.is_evidence(entry)).map(name).collect();
        }
        Verdict::Equivalent | Verdict::Discarded(_) => {}
    }
}
