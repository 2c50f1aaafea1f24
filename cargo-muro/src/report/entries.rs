//! Numbers the entries that judge mutants: each book's evidence, and whatever else reaches or kills.

use std::collections::HashMap;

use muro_engine::record::Record;
use muro_engine::results::Results;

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
    /// Whether it is evidence in one of the user's files.
    pub is_evidence: bool,
}

/// The entries that judge one mutant, as indices.
pub struct Judges {
    pub killers: Vec<usize>,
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
        let killers = record.killers().into_iter();
        let killers = killers.map(|by| self.index(book, &by.name, Some(&by.location))).collect();
        let reachers = record.reached_by.iter().map(|name| self.index(&record.book, name, None));
        Judges { killers, reachers: reachers.collect() }
    }

    fn index(&mut self, book: &'a str, name: &'a str, location: Option<&'a str>) -> usize {
        let index = *self.by_book_and_name.entry((book, name)).or_insert_with(|| {
            let known = self.results.books.iter().find(|known| known.path == book);
            let name = known.map_or(name.to_owned(), |book| qualified(self.results, book, name));
            self.entries.push(Entry { name, book, place: None, is_evidence: false });
            self.entries.len() - 1
        });
        let place = &mut self.entries[index].place;
        *place = place.or_else(|| file_and_line(location?));
        index
    }
}
