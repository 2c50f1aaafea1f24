//! The results of a run, and how they are stored.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::ledger::Stale;
use crate::record::{Record, SCHEMA};
use crate::{files, parts};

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
    /// Always [`SCHEMA`].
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
        write_lines(&folder.join(BOOKS_FILE), &self.books)?;
        write_lines(&folder.join(RECORDS_FILE), &self.records)?;
        parts::remove(folder, None)
    }

    /// Reads what `cargo muro report` or a test run stored in a folder.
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
        let records = read_lines(&file)?;
        Ok(Self { books: read_lines(&folder.join(BOOKS_FILE))?, records })
    }
}

/// A value as one line of JSON, without the line end.
pub fn to_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("our types have only strings as keys")
}

/// Writes a file with one JSON value on each line, such as records.
pub fn write_lines(path: &Path, values: impl IntoIterator<Item: Serialize>) -> Result<()> {
    let text: String = values.into_iter().map(|value| to_line(&value) + "\n").collect();
    files::write_atomic(path, text)
}

/// Reads a file with one JSON object on each line, such as records.
pub fn read_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    parse_lines(&files::read_text(path)?, &files::shown(path))
}

/// Parses the text of such a file, which errors call `name`.
pub fn parse_lines<T: DeserializeOwned>(text: &str, name: &str) -> Result<Vec<T>> {
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    lines.map(|(line, number)| parse_line(line, &format_args!("{name}:{number}"))).collect()
}

fn parse_line<T: DeserializeOwned>(line: &str, place: &dyn std::fmt::Display) -> Result<T> {
    #[derive(Deserialize)]
    #[serde(expecting = "a JSON object")]
    struct Versioned {
        schema: u64,
    }

    let malformed = |fault: serde_json::Error| {
        let text = fault.to_string();
        let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
        Error::new(format!("{place}:{}: not a line of stored results: {cause}", fault.column()))
    };
    let Versioned { schema } = serde_json::from_str(line).map_err(malformed)?;
    refuse_newer(schema, place)?;
    serde_json::from_str(line).map_err(malformed)
}

/// Fails if a stored format has a version that only a later release reads.
pub(crate) fn refuse_newer(schema: u64, place: &dyn std::fmt::Display) -> Result<()> {
    if schema > u64::from(SCHEMA) {
        let cause = format!("{place}: schema {schema} is newer than this release reads ({SCHEMA})");
        return Err(Error::new(cause).help("update muro"));
    }
    Ok(())
}
