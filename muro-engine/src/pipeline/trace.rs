//! What has become of each entry's mutant.
//!
//! It is looked up apart from the run's own mutants, so no filter, cap or choice of operators
//! can hide it.

use std::collections::HashMap;

use muro_core::book::EntryId;
use muro_core::mutate::Operator;

use super::Run;
use crate::book::{Case, OpenBook};
use crate::ledger::Sighting;

pub(super) enum Trace {
    /// It belongs to a book that this run does not have, or that does not check.
    OutOfSight,
    /// Its whole definition is missing, for this cause.
    Orphaned(String),
    /// The cause, and a hint.
    Gone(String, Option<String>),
    Found(Case),
}

impl Run {
    /// The trace of every entry, in the ledger's order.
    pub(super) fn trace_all(&self) -> Vec<Trace> {
        self.trace(&Vec::from_iter(0..self.ledger.entries.len()))
    }

    /// The traces of the entries at these positions.
    pub(super) fn trace(&self, positions: &[usize]) -> Vec<Trace> {
        let ledger = &self.ledger;
        let listed: HashMap<_, _> =
            self.listed.iter().map(|book| (ledger.relative(&book.source.file), book)).collect();
        // A test binary may run where no book is on the disk, and then absence says nothing.
        let has_books =
            self.listed.iter().any(|it| self.project.root.join(&it.source.file).exists());
        let is_gone =
            |path: &str| has_books && ledger.folder().join(path).try_exists().is_ok_and(|is| !is);
        let trace = |&position: &usize| {
            let entry = &ledger.entries[position];
            if let Some(own) = listed.get(&entry.book) {
                return own.open().map_or(Trace::OutOfSight, |book| self.trace_in(book, position));
            }
            if is_gone(&entry.file) {
                return Trace::Orphaned(format!("there is no file {}", entry.file));
            }
            if !is_gone(&entry.book) {
                return Trace::OutOfSight;
            }
            // The book was renamed or removed, so those that hold the file now speak for it.
            let holds_file = |book: &&OpenBook| {
                book.flat().files().iter().any(|file| ledger.path_of(file) == entry.file)
            };
            let traces = self.books().filter(holds_file).map(|book| self.trace_in(book, position));
            traces
                .min_by_key(|trace| !matches!(trace, Trace::Found(_)))
                .unwrap_or(Trace::OutOfSight)
        };
        positions.iter().map(trace).collect()
    }

    fn trace_in(&self, book: &'static OpenBook, position: usize) -> Trace {
        let (ledger, entry) = (&self.ledger, &self.ledger.entries[position]);
        let (def, file) = (&entry.def, &entry.file);
        let is_in_file = |&def: &EntryId| ledger.path_of(book.flat().file_of(def)) == *file;
        let Some(target) = book.mutator().target(def).filter(is_in_file) else {
            let is_own = ledger.path_of(&book.flat().files()[0]) == *file;
            let origin = if is_own { String::new() } else { format!(" from {file}") };
            return Trace::Orphaned(format!("{} has no run definition `{def}`{origin}", book.path));
        };
        if let Err(unknown) = entry.change.operator.parse::<Operator>() {
            return Trace::Gone(unknown.to_string(), None);
        }
        let alike = match ledger.sighting(position, book, target) {
            Some(Sighting::Found(mutant)) => return Trace::Found(self.case(book, mutant)),
            Some(Sighting::Lost(alike)) => alike,
            None => None,
        };
        let hint = alike.map(|mutant| {
            let name = self.case(book, mutant).name;
            format!("`{name}` is a like change in other surroundings, and needs its own review")
        });
        Trace::Gone(format!("`{def}` no longer has this mutant"), hint)
    }
}
