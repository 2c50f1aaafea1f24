//! The results of a run, and how they are stored.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::files::{self, Draft};
use crate::json::{read_lines, to_lines};
use crate::ledger::Stale;
use crate::parts;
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

    /// Writes the results into a folder, in place of any that it holds.
    pub fn store(&self, folder: &Path) -> Result<()> {
        let (records_file, books_file) = (folder.join(RECORDS_FILE), folder.join(BOOKS_FILE));
        let records = Draft::write(&records_file, to_lines(&self.records).as_bytes())?;
        let books = Draft::write(&books_file, to_lines(&self.books).as_bytes())?;
        files::exclusively(&records_file, || {
            // Wherever this is cut short, one run's records are not left with another's books.
            files::removed(fs::remove_file(files::real(&books_file)), &books_file)?;
            records.publish()?;
            books.publish()?;
            parts::remove(folder, None)
        })
    }

    /// Reads what `cargo muro report` or a test run stored in a folder.
    #[inline] // Only callers then compile the readers, and a test binary is none.
    pub fn load(folder: &Path) -> Result<Self> {
        if let Some(results) = parts::load(folder)? {
            return Ok(results);
        }
        let file = folder.join(RECORDS_FILE);
        if !file.exists() {
            let missing = Error::new(format!("{} holds no results", files::shown(folder)));
            return Err(missing
                .help("`cargo muro report` stores them, and so does `MURO_OUT=DIR cargo test`"));
        }
        files::exclusively(&file, || {
            let (records, books_file) = (read_lines(&file)?, folder.join(BOOKS_FILE));
            if !books_file.exists() {
                let cause = format!("{} is missing", files::shown(&books_file));
                return Err(Error::new(cause).help("judge the books again"));
            }
            Ok(Self { books: read_lines(&books_file)?, records })
        })
    }
}
