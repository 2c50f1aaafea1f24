//! The score of each definition.

use std::collections::HashMap;

use muro_engine::record::Record;
use muro_engine::results::{BookInfo, DefinitionInfo, Results};
use muro_engine::tally::Tally;

/// A definition and its mutants.
pub struct Score<'a> {
    /// Its name, after its book's stem in a run of several.
    pub name: String,
    pub book: &'a BookInfo,
    pub definition: &'a DefinitionInfo,
    pub records: Vec<&'a Record>,
}

/// Sorts records by definition.
pub struct Scores<'a> {
    scores: Vec<Score<'a>>,
    by_book_and_name: HashMap<(&'a str, &'a str), usize>,
}

impl<'a> Scores<'a> {
    pub fn new(results: &'a Results) -> Self {
        let (mut scores, mut by_book_and_name) = (Vec::new(), HashMap::new());
        for book in &results.books {
            for definition in &book.definitions {
                by_book_and_name.insert((&*book.path, &*definition.name), scores.len());
                let name = qualified(results, book, &definition.name);
                scores.push(Score { name, book, definition, records: Vec::new() });
            }
        }
        Self { scores, by_book_and_name }
    }

    /// Gives the index of the record's definition, if the results list it.
    pub fn add(&mut self, record: &'a Record) -> Option<usize> {
        let index = *self.by_book_and_name.get(&(&*record.book, &*record.def))?;
        self.scores[index].records.push(record);
        Some(index)
    }

    pub fn finish(self) -> Vec<Score<'a>> {
        self.scores
    }
}

impl Score<'_> {
    /// The titles of [`Self::cells`].
    pub const COLUMNS: [&'static str; 5] =
        ["Killed", "Survived", "Out of fuel", "Ignored", "Score"];

    /// Its row in a table of scores.
    pub fn cells(&self) -> [String; 5] {
        let tally = Tally::of(self.records.iter().copied());
        let ignored = tally.total() - tally.scored();
        let counts = [
            tally.kills(),
            tally.survivors() + tally.broken_proofs + tally.gaps,
            tally.out_of_fuel,
            ignored,
        ];
        let [killed, survived, out_of_fuel, ignored] = counts.map(|count| count.to_string());
        [killed, survived, out_of_fuel, ignored, percent(tally.score())]
    }

    pub fn findings(&self) -> usize {
        self.records.iter().filter(|record| record.finding).count()
    }
}

/// A name of one book, as the whole run calls it.
pub fn qualified(results: &Results, book: &BookInfo, name: &str) -> String {
    if results.books.len() > 1 { format!("{}::{name}", book.stem) } else { name.to_owned() }
}

/// A percentage, rounded down so that 100 means all.
pub fn percent(share: Option<f64>) -> String {
    share.map_or("–".to_owned(), |share| format!("{}%", (share * 10.0 + 1e-9).floor() / 10.0))
}
