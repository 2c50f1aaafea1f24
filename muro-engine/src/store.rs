//! Results in a folder: `results.jsonl` and `books.jsonl`.

use std::fs;
use std::io::Write;
use std::path::Path;

use muro_core::parallel;
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::files::{self, Draft};
use crate::json::{parse_lines, read_lines, to_lines};
use crate::record::Record;
use crate::results::{BOOKS_FILE, RECORDS_FILE, Results};
use crate::settings::Settings;
use crate::{parts, policy};

/// How many records are held as text at a time, and how many of those one thread takes.
const BATCH: usize = 256;
const SHARE: usize = 32;

impl Results {
    /// Writes the results into a folder, in place of any that it holds.
    pub fn store(&self, folder: &Path) -> Result<()> {
        let (records_file, books_file) = (folder.join(RECORDS_FILE), folder.join(BOOKS_FILE));
        let records = Draft::fill(&records_file, &|file| {
            self.records.chunks(BATCH).try_for_each(|records| {
                let shares = Vec::from_iter(records.chunks(SHARE));
                let texts = parallel::map(shares.len(), &|at| to_lines(shares[at]));
                texts.iter().try_for_each(|text| file.write_all(text))
            })
        })?;
        let books = Draft::write(&books_file, &to_lines(&self.books))?;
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
        let mut results = match parts::load(folder)? {
            Some(results) => results,
            None => load_whole(folder)?,
        };
        results.rule_again(&Settings::default(), &Settings::default());
        Ok(results)
    }

    /// Rules on the records again, with the `given` settings over those that they were made under.
    /// For results that do not hold theirs, the `project`'s come between.
    pub fn rule_again(&mut self, given: &Settings, project: &Settings) {
        let Self { books, records } = self;
        for records in records.chunk_by_mut(|a, b| a.book == b.book) {
            let book = books.iter().find(|book| book.path == records[0].book);
            let stored = book.and_then(|book| book.rules);
            for record in records {
                let old = || project.rules_over(policy::rules_of_old(record));
                let rules = given.rules_over(stored.unwrap_or_else(old));
                policy::rule_again(record, rules);
            }
        }
        self.mark_duplicates();
    }
}

#[inline]
fn load_whole(folder: &Path) -> Result<Results> {
    let (records_file, books_file) = (folder.join(RECORDS_FILE), folder.join(BOOKS_FILE));
    if !records_file.exists() {
        return Err(Error::new(format!("{} holds no results", files::shown(folder)))
            .help("`cargo muro report` stores them, and so does `MURO_OUT=DIR cargo test`"));
    }
    files::exclusively(&records_file, || {
        let records = read_lines(&records_file)?;
        if !books_file.exists() {
            let cause = format!("{} is missing", files::shown(&books_file));
            return Err(Error::new(cause).help("judge the books again"));
        }
        Ok(Results { books: read_lines(&books_file)?, records })
    })
}

/// Reads a file of records alone, of this release or an earlier one.
#[inline]
pub fn read_records(path: &Path) -> Result<Vec<Record>> {
    #[derive(Deserialize)]
    struct Ruled {
        finding: Option<bool>,
    }

    let (text, name) = (files::read_text(path)?, files::shown(path));
    let mut records: Vec<Record> = parse_lines(&text, &name)?;
    for (record, Ruled { finding }) in records.iter_mut().zip(parse_lines(&text, &name)?) {
        if finding.is_none() {
            policy::rule_again(record, policy::rules_of_old(record));
        }
    }
    Ok(records)
}
