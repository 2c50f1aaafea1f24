//! Finding the entries that excuse nothing any more.
//!
//! Each entry's mutant is looked up and judged apart from the run's own mutants. So no filter,
//! cap or choice of operators can make an entry stale.

use std::collections::HashMap;
use std::ptr;

use muro_core::book::EntryId;
use muro_core::mutate::Operator;

use super::Run;
use crate::book::{Case, OpenBook};
use crate::ledger::{Entry, Identity, Ledger};
use crate::record::{Accepted, Record, Status};
use crate::results::{BookInfo, Stale};
use crate::{files, finding, text};

impl Run {
    /// Notes every stale entry in what will be stored of the run.
    pub fn note_stale_entries(&self, books: &mut [BookInfo]) {
        if let Some(first) = books.first_mut() {
            first.stale = self.stale_entries(|_| true);
        }
    }

    /// The stale entries, among those whose test's name is wanted.
    pub fn stale_entries(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Stale> {
        let mut search = Search { run: self, ledger: &self.ledger, mutants: HashMap::new() };
        let entries =
            self.ledger.entries.iter().filter(|it| is_wanted(&Stale::test_name_for(&it.key())));
        let traces: Vec<_> = entries.map(|entry| (entry, search.trace(entry))).collect();
        let found = traces.iter().filter_map(|(_, trace)| match trace {
            Trace::Found(case) => Some(case.clone()),
            _ => None,
        });
        let mut records = self.records(&found.collect::<Vec<_>>()).into_iter();
        let stale = |(entry, trace): (&Entry, Trace)| {
            let (cause, note) = match trace {
                Trace::OutOfSight => return None,
                Trace::Gone(cause, note) => (cause, note),
                Trace::Found(_) => objection(entry, &records.next()?)?,
            };
            Some(self.ledger.stale(entry, cause, note))
        };
        traces.into_iter().filter_map(stale).collect()
    }
}

/// Why the entry is wrong about a mutant that still exists, if it is.
fn objection(entry: &Entry, record: &Record) -> Option<(String, Option<String>)> {
    let id = &record.id;
    let cause = match record.status {
        Status::Killed => format!("`{id}` is now killed"),
        Status::Discarded => format!("`{id}` is now discarded"),
        Status::Equivalent => return None,
        Status::Survived | Status::NoCoverage | Status::KilledByError | Status::OutOfFuel => {
            let difference =
                finding::difference(record).filter(|_| entry.decision == Accepted::Same)?;
            return Some((format!("`{id}` is not the same function"), Some(difference)));
        }
    };
    Some((cause, None))
}

/// What has become of an entry's mutant.
enum Trace {
    /// It belongs to a book that this run does not have, or that does not check.
    OutOfSight,
    /// The cause, and a hint.
    Gone(String, Option<String>),
    Found(Case),
}

struct Search<'r> {
    run: &'r Run,
    ledger: &'r Ledger,
    mutants: HashMap<(*const OpenBook, EntryId, Operator), Vec<Named<'r>>>,
}

/// A mutant, after the entries that name it.
type Named<'r> = (Vec<&'r Entry>, Case);

impl Search<'_> {
    fn trace(&mut self, entry: &Entry) -> Trace {
        let (run, folder) = (self.run, self.ledger.folder());
        let own =
            run.listed.iter().find(|book| self.ledger.relative(&book.source.file) == entry.book);
        if let Some(own) = own {
            return own.open().map_or(Trace::OutOfSight, |book| self.trace_in(book, entry));
        }
        // A test binary may run where no book is on the disk, and then absence says nothing.
        let has_books = run.listed.iter().any(|it| run.project.root.join(&it.source.file).exists());
        let is_gone = |path: &str| has_books && folder.join(path).try_exists().is_ok_and(|is| !is);
        if is_gone(&entry.file) {
            return Trace::Gone(format!("there is no file {}", entry.file), None);
        }
        if !is_gone(&entry.book) {
            return Trace::OutOfSight;
        }
        // The book was renamed or removed, so those that hold the file now speak for it.
        let ledger = self.ledger;
        let holds_file = |book: &&OpenBook| {
            book.flat().files().iter().any(|file| ledger.path_of(file) == entry.file)
        };
        let traces = run.books().filter(holds_file).map(|book| self.trace_in(book, entry));
        traces.min_by_key(|trace| !matches!(trace, Trace::Found(_))).unwrap_or(Trace::OutOfSight)
    }

    fn trace_in(&mut self, book: &'static OpenBook, entry: &Entry) -> Trace {
        let (run, ledger, Entry { def, file, .. }) = (self.run, self.ledger, entry);
        let is_in_file = |&def: &EntryId| ledger.path_of(book.flat().file_of(def)) == *file;
        let Some(target) = book.mutator().target(def).filter(is_in_file) else {
            return Trace::Gone(
                format!("{} has no run definition `{def}` from {file}", book.path),
                None,
            );
        };
        let operator = match entry.change.operator.parse::<Operator>() {
            Ok(operator) => operator,
            Err(unknown) => return Trace::Gone(unknown.to_string(), None),
        };
        let with_entries = |case: Case| (ledger.entries_of(&case), case);
        let cases =
            self.mutants.entry((ptr::from_ref(book), target, operator)).or_insert_with(|| {
                run.every_case(book, target, operator).into_iter().map(with_entries).collect()
            });
        let named = cases.iter().find(|(entries, _)| entries.iter().any(|it| ptr::eq(*it, entry)));
        if let Some((_, case)) = named {
            return Trace::Found(case.clone());
        }
        let is_alike = |case: &Case| Identity::resembling(&case.mutant)(&entry.change);
        let alike = cases.iter().find(|(entries, case)| entries.is_empty() && is_alike(case));
        let hint = alike.map(|(_, Case { name, .. })| {
            format!("`{name}` is a like change in other surroundings, and needs its own review")
        });
        Trace::Gone(format!("`{def}` no longer has this mutant"), hint)
    }
}

impl Ledger {
    fn stale(&self, entry: &Entry, cause: String, note: Option<String>) -> Stale {
        let Entry { def, decision, reason, line, .. } = entry;
        let Identity { original, mutated, .. } = &entry.change;
        let (key, path) = (entry.key(), files::shown(&self.path));
        let flag = if self.is_default { &[][..] } else { &["--ledger", &path] };
        let words = ["cargo", "muro", "accept", "--remove", &key];
        let says = format!(
            "it accepts `{original}` becoming `{mutated}` in `{def}` ({decision}: {reason})"
        );
        Stale {
            command: text::command(words.iter().chain(flag).copied()),
            location: format!("{path}:{line}"),
            notes: [says].into_iter().chain(note).collect(),
            key,
            cause,
        }
    }
}
