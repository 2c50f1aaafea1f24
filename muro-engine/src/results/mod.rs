//! The results of a run: its books, and a record for each mutant.

mod axiom;
mod disagreement;
mod stale;

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

pub use self::axiom::{AxiomInfo, AxiomResult};
pub(crate) use self::disagreement::cannot_judge;
pub use self::disagreement::{ComparedStep, Disagreement};
pub use self::stale::Stale;
use crate::policy::Rules;
use crate::record::Record;

/// The file of records in a results folder.
pub const RECORDS_FILE: &str = "results.jsonl";
/// The file beside it that describes the books.
pub(crate) const BOOKS_FILE: &str = "books.jsonl";

/// Everything that a report shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Results {
    /// The books, in the order of the run.
    pub books: Vec<BookInfo>,
    /// Their mutants, by book and then in id order.
    pub records: Vec<Record>,
}

/// A book as it was when it was judged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BookInfo {
    /// Always [`SCHEMA`](crate::record::SCHEMA).
    pub schema: u32,
    /// Its path, as in [`Record::book`].
    pub path: String,
    /// What its tests' names begin with.
    pub stem: String,
    /// The text of each of the user's files in it, by [`Record::file`].
    pub sources: BTreeMap<String, String>,
    /// The definitions that were selected for mutation, in book order.
    pub definitions: Vec<DefinitionInfo>,
    /// The evidence in the user's files, in book order.
    pub evidence: Vec<EvidenceInfo>,
    /// Whether some mutants of those definitions have no record, as after a test filter.
    #[serde(default)]
    pub partial: bool,
    /// How `cargo muro` finds the book again.
    pub access: Access,
    /// The flags with which a command meets the same mutants again, each before its value.
    pub flags: Vec<String>,
    /// The stale entries of the ledger. The first book of a run has all of them.
    #[serde(default)]
    pub stale: Vec<Stale>,
    /// The oracles that fail on it unchanged, and so gave no verdicts.
    #[serde(default)]
    pub failed_oracles: Vec<String>,
    /// How those of them that could be compared with it differ from it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub disagreements: Vec<Disagreement>,
    /// The axioms in the user's files, in book order.
    #[serde(default)]
    pub axioms: Vec<AxiomInfo>,
    /// The rules under which its mutants were judged. Version 0.1 did not store them.
    #[serde(default)]
    pub rules: Option<Rules>,
}

/// How a command that takes a mutant's id finds its book.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    /// The run had the project's default books, so the id is enough.
    #[default]
    Default,
    /// It needs `--book`.
    Named,
    /// It cannot: the book is written in a Rust file.
    InPlace,
}

/// A definition that was selected for mutation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DefinitionInfo {
    /// Its name.
    pub name: String,
    /// `file:line:column`
    pub location: String,
    /// Whether the cap left some of its mutants out.
    pub capped: bool,
}

/// An evidence entry.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EvidenceInfo {
    /// Its name.
    pub name: String,
    /// `file:line:column`
    pub location: String,
}

impl Results {
    /// The stale entries of the ledger.
    pub fn stale(&self) -> impl Iterator<Item = &Stale> {
        self.books.iter().flat_map(|book| &book.stale)
    }

    /// The records that count: one for each change, however many books import its file.
    pub fn distinct(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(|record| record.duplicate_of.is_none())
    }

    /// Points each record to an earlier book's record of the same change, if the two are ruled alike.
    pub fn mark_duplicates(&mut self) {
        if self.books.len() < 2 {
            return;
        }
        let mut firsts = HashMap::new();
        for record in &mut self.records {
            let Record { file, span, mutated, operator, book, id, duplicate_of, .. } = record;
            let ruling = (record.finding, record.standing.is_killed());
            let key = (&*file, &*span, &*mutated, &*operator, ruling);
            let (first_book, first) = *firsts.entry(key).or_insert((&*book, &*id));
            *duplicate_of = (first_book != book).then(|| first.clone());
        }
    }
}
