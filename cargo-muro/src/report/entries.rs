//! Numbers the entries that judge mutants: each book's evidence, and whatever else reaches or kills.

use std::collections::HashMap;

use muro_engine::record::{Killer, Record};
use muro_engine::results::{AxiomInfo, Results};

use super::lines::file_and_line;
use super::scores::qualified;

/// An entry of one book.
pub struct Entry<'a> {
    /// Its name, after its book's stem in a run of several.
    pub name: String,
    /// Its book's path.
    pub book: &'a str,
    /// Its file and line, where they are known.
    pub place: Option<(&'a str, usize)>,
    /// Whether it is evidence or an axiom in one of the user's files.
    pub is_evidence: bool,
    /// What testing it showed, if it is an axiom.
    pub axiom: Option<&'a AxiomInfo>,
}

/// The entries that judge one mutant, as indices.
pub struct Judges {
    pub killers: Vec<usize>,
    /// Those whose proofs break, where that is no kill.
    pub broken: Vec<usize>,
    pub reachers: Vec<usize>,
}

/// The entries of a run, and the judges of each of its records.
pub fn number(results: &Results) -> (Vec<Entry<'_>>, Vec<Judges>) {
    let mut table = Table { results, entries: Vec::new(), by_book_and_name: HashMap::new() };
    for book in &results.books {
        for evidence in &book.evidence {
            let index = table.index(&book.path, &evidence.name, Some(&evidence.location));
            table.entries[index].is_evidence = true;
        }
        for axiom in &book.axioms {
            let index = table.index(&book.path, &axiom.name, Some(&axiom.location));
            let entry = &mut table.entries[index];
            (entry.is_evidence, entry.axiom) = (true, Some(axiom));
        }
    }
    let judges = results.records.iter().map(|record| table.judges(record)).collect();
    (table.entries, judges)
}

struct Table<'a> {
    results: &'a Results,
    entries: Vec<Entry<'a>>,
    by_book_and_name: HashMap<(&'a str, &'a str), usize>,
}

impl<'a> Table<'a> {
    fn judges(&mut self, record: &'a Record) -> Judges {
        let book = record.killed_elsewhere.as_ref().map_or(&record.book, |other| &other.book);
        let mut index = |by: &'a Killer| self.index(book, &by.name, Some(&by.location));
        let killers: Vec<_> = record.killers().into_iter().map(&mut index).collect();
        let broken = record.broken().iter().map(index).filter(|it| !killers.contains(it)).collect();
        let reachers = record.reached_by.iter().map(|name| self.index(&record.book, name, None));
        let mut reachers: Vec<_> = reachers.collect();
        // An axiom has no proof to trace, but it has run whatever it kills.
        let axiom = record.counterexample.as_ref().and_then(|found| found.axiom.as_ref());
        let axiom = killers.last().filter(|it| axiom.is_some() && !reachers.contains(it));
        reachers.extend(axiom);
        Judges { killers, broken, reachers }
    }

    fn index(&mut self, book: &'a str, name: &'a str, location: Option<&'a str>) -> usize {
        let index = *self.by_book_and_name.entry((book, name)).or_insert_with(|| {
            let known = self.results.books.iter().find(|known| known.path == book);
            let name = known.map_or(name.to_owned(), |book| qualified(self.results, book, name));
            self.entries.push(Entry { name, book, place: None, is_evidence: false, axiom: None });
            self.entries.len() - 1
        });
        let place = &mut self.entries[index].place;
        *place = place.or_else(|| file_and_line(location?));
        index
    }
}
