//! The score of each book and definition.

use std::collections::{HashMap, HashSet};

use muro_engine::record::Record;
use muro_engine::results::{BookInfo, DefinitionInfo, Results};
use muro_engine::tally::Tally;

/// A definition and its mutants.
pub struct Score<'a> {
    /// Its name, after its book's stem in a run of several.
    pub name: String,
    pub book: &'a BookInfo,
    pub definition: &'a DefinitionInfo,
    /// Those that count: not the ones that an earlier book has too.
    pub records: Vec<&'a Record>,
    /// Whether no earlier book has the definition.
    is_first: bool,
}

/// Sorts records by definition.
pub struct Scores<'a> {
    scores: Vec<Score<'a>>,
    by_book_and_name: HashMap<(&'a str, &'a str), usize>,
}

impl<'a> Scores<'a> {
    pub fn new(results: &'a Results) -> Self {
        let (mut scores, mut by_book_and_name) = (Vec::new(), HashMap::new());
        let mut places = HashSet::new();
        for book in &results.books {
            for definition in &book.definitions {
                by_book_and_name.insert((&*book.path, &*definition.name), scores.len());
                let name = qualified(results, book, &definition.name);
                let is_first = places.insert(&definition.location);
                scores.push(Score { name, book, definition, records: Vec::new(), is_first });
            }
        }
        Self { scores, by_book_and_name }
    }

    /// Gives the index of the record's definition, if the results list it.
    pub fn add(&mut self, record: &'a Record) -> Option<usize> {
        let index = *self.by_book_and_name.get(&(&*record.book, &*record.def))?;
        self.scores[index].records.extend(record.duplicate_of.is_none().then_some(record));
        Some(index)
    }

    pub fn finish(self) -> Vec<Score<'a>> {
        self.scores
    }
}

/// A row of a table of scores: a book's or a definition's.
pub struct Row<'a> {
    pub name: &'a str,
    pub findings: usize,
    tally: Tally,
}

impl<'a> Row<'a> {
    /// The titles of [`Self::cells`].
    pub const COLUMNS: [&'static str; 6] =
        ["Killed", "Survived", "Broken proof", "Out of fuel", "Ignored", "Score"];

    fn of(name: &'a str, scores: &[&Score]) -> Self {
        let records = scores.iter().flat_map(|score| score.records.iter().copied());
        let findings = records.clone().filter(|record| record.finding).count();
        Self { name, findings, tally: Tally::of(records) }
    }

    pub fn cells(&self) -> [String; 6] {
        let tally = &self.tally;
        [
            tally.kills().to_string(),
            (tally.survivors() + tally.gaps).to_string(),
            tally.broken_proofs.to_string(),
            tally.out_of_fuel.to_string(),
            (tally.total() - tally.scored()).to_string(),
            percent(tally.score()),
        ]
    }
}

/// Each book's row, with the rows of its definitions.
pub fn by_book<'a>(scores: &'a [Score]) -> Vec<(Row<'a>, Vec<Row<'a>>)> {
    let shown: Vec<_> = scores.iter().filter(|score| score.is_shown()).collect();
    let rows = |scores: &[&'a Score]| {
        let definitions = scores.iter().map(|score| Row::of(&score.name, &[score]));
        (Row::of(&scores[0].book.path, scores), definitions.collect())
    };
    shown.chunk_by(|a, b| a.book.path == b.book.path).map(rows).collect()
}

impl Score<'_> {
    /// A definition that several books import is shown once, unless they judge it differently.
    pub fn is_shown(&self) -> bool {
        self.is_first || !self.records.is_empty()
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
