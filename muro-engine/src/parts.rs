//! Results that are stored a test at a time, as they are under nextest.
//!
//! `DIR/parts/DIGEST/` holds an outline of the run, and a file for each test that ran. The digest
//! covers all that decides a verdict, so the partitions of one run share a folder, and the parts
//! of an earlier version of a book are never mixed in.

use std::collections::HashMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::files::{self, removed};
use crate::json::{read_lines, write_lines};
use crate::message::Message;
use crate::record::{Record, SCHEMA};
use crate::results::{BOOKS_FILE, BookInfo, RECORDS_FILE, Results};

const PARTS: &str = "parts";
const OUTLINE: &str = "outline.json";

/// What no single test knows.
#[derive(Serialize, Deserialize)]
pub struct Outline {
    /// The version of the format.
    pub schema: u32,
    /// The books of the run.
    pub books: Vec<BookInfo>,
    /// Every mutant's name, in order.
    pub ids: Vec<String>,
    /// The mutants for which nextest starts no process.
    pub ignored: Vec<Record>,
}

/// A short name for a value, the same in every process of one binary.
pub fn digest(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    (SCHEMA, value).hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// A name for a test's own file that no other test has, even where case is ignored.
pub fn file_name(test: &str, extension: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '-' };
    let start: String = test.chars().take(80).map(plain).collect();
    format!("{start}.{}.{extension}", digest(test))
}

/// Adds records to the run with this digest. Its first test writes the outline too.
/// A run that has none, since one of its books does not check, stores nothing.
pub fn store(
    folder: &Path,
    digest: &str,
    records: &[Record],
    outline: impl FnOnce() -> Result<Option<Outline>>,
) -> Result<()> {
    let own = folder.join(PARTS).join(digest);
    if !own.join(OUTLINE).exists() {
        remove(folder, Some(&own))?;
        for name in [RECORDS_FILE, BOOKS_FILE] {
            let whole = folder.join(name);
            removed(fs::remove_file(&whole), &whole)?;
        }
        let Some(outline) = outline()? else { return Ok(()) };
        write_lines(&own.join(OUTLINE), [outline])?;
    }
    records
        .iter()
        .try_for_each(|record| write_lines(&own.join(file_name(&record.id, "jsonl")), [record]))
}

/// Removes the parts of every run but the one to `keep`.
pub(crate) fn remove(folder: &Path, keep: Option<&Path>) -> Result<()> {
    let mut stale = runs(folder).into_iter().filter(|run| Some(&**run) != keep);
    stale.try_for_each(|run| removed(fs::remove_dir_all(&run), &run))
}

/// The folders of stored runs. One without an outline is not ours to read or remove.
fn runs(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder.join(PARTS)).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|run| run.join(OUTLINE).is_file()).collect()
}

/// Joins the parts in a results folder, if it has any.
#[inline] // As `Results::load` is.
pub(crate) fn load(folder: &Path) -> Result<Option<Results>> {
    let run = match &runs(folder)[..] {
        [] => return Ok(None),
        [run] => run.clone(),
        _ => {
            let parts = files::shown(&folder.join(PARTS));
            let mixed = Error::new(format!("{parts} holds the results of different runs"));
            return Err(mixed.help("every partition needs the same books, settings and toolchain"));
        }
    };
    let outline = run.join(OUTLINE);
    let Outline { mut books, ids, ignored, .. } =
        read_lines(&outline)?.pop().ok_or_else(|| Error::io("read", &outline, "it is empty"))?;
    let mut found: HashMap<_, _> =
        ignored.into_iter().map(|record| (record.id.clone(), record)).collect();
    for entry in fs::read_dir(&run).map_err(|cause| Error::io("read", &run, cause))? {
        let file = entry.map_err(|cause| Error::io("read", &run, cause))?.path();
        if file.extension().is_some_and(|extension| extension == "jsonl") {
            let records = read_lines::<Record>(&file)?;
            found.extend(records.into_iter().map(|record| (record.id.clone(), record)));
        }
    }
    let records: Vec<_> = ids.iter().filter_map(|id| found.remove(id)).collect();
    if records.len() < ids.len() {
        books.iter_mut().for_each(|book| book.partial = true);
        let missing = ids.len() - records.len();
        let title = format!("{missing} of the run's {} mutants have no stored result", ids.len());
        Message::warning(title).help("run every partition, with `--no-fail-fast`").eprint();
    }
    Ok(Some(Results { books, records }))
}
