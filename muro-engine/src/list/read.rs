//! A list as text: `NAME⇥FILE⇥OLD⇥NEW⇥PROOFS[⇥same:REASON|gap:REASON]`.
//!
//! This is not CSV: OLD and NEW are Muro text, in which a quote is just a quote.

use std::collections::HashMap;
use std::path::{self, Path, PathBuf};

use muro_core::book::{Disk, Sources};

use crate::error::{Error, Result};
use crate::files;
use crate::record::Accepted;
use crate::text::{abbreviate, counted};

const COLUMNS: [&str; 5] = ["NAME", "FILE", "OLD", "NEW", "PROOFS"];

/// One hand-picked mutant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Its name, which no other row of the list has.
    pub name: String,
    /// `list:line`
    pub location: String,
    /// The file to change, as an absolute path.
    pub file: PathBuf,
    /// The text to replace, with `\n` for each line end.
    pub old: String,
    /// The text to put there.
    pub new: String,
    /// The evidence that must object.
    pub proofs: Vec<String>,
    /// That it is expected to survive, and why.
    pub marker: Option<(Accepted, String)>,
}

/// Reads a list.
pub fn read(path: &Path) -> Result<Vec<Row>> {
    let absolute = path::absolute(path).map_err(|cause| Error::io("read", path, cause))?;
    parse(&files::read_text(path)?, &absolute)
}

/// The rows in the text of the list at an absolute path. It is an error if there are none.
pub fn parse(text: &str, path: &Path) -> Result<Vec<Row>> {
    let (list, folder) = (files::shown(path), Disk::new(path.parent().unwrap_or(path)));
    let (mut rows, mut lines_by_name) = (Vec::new(), HashMap::new());
    // A spreadsheet on a Mac may end its lines in a carriage return alone.
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    for (line, number) in lines.zip(1..) {
        let location = format!("{list}:{number}");
        let refuse = |cause: String| Error::new(format!("{location}: {cause}"));
        let cells: Vec<_> = line.split('\t').collect();
        if is_passed_over(&cells) {
            continue;
        }
        let row = row(&cells, &location, &folder).map_err(refuse)?;
        if let Some(first) = lines_by_name.insert(row.name.clone(), number) {
            return Err(refuse(format!("line {first} already has the name `{}`", row.name)));
        }
        rows.push(row);
    }
    if rows.is_empty() {
        return Err(Error::new(format!("{list} has no rows")));
    }
    Ok(rows)
}

/// A blank line, a comment, or the names of the columns.
fn is_passed_over(cells: &[&str]) -> bool {
    let is_title = |(cell, title): (&&str, &str)| plain(cell).eq_ignore_ascii_case(title);
    cells.iter().all(|cell| plain(cell).is_empty())
        || cells[0].trim_start().trim_start_matches('"').starts_with('#')
        || (cells.len() >= COLUMNS.len() && cells.iter().zip(COLUMNS).all(is_title))
}

fn row(cells: &[&str], location: &str, folder: &Disk) -> Result<Row, String> {
    let [name, file, old, new, proofs, rest @ ..] = cells else {
        let (found, wanted) = (counted(cells.len(), "cell"), COLUMNS.join(", "));
        return Err(format!(
            "this row has {found}, but needs {wanted}, with a tab between each two"
        ));
    };
    if let Some(extra) = rest.iter().skip(1).find(|cell| !plain(cell).is_empty()) {
        return Err(format!("`{}` is past the sixth and last column", abbreviate(extra, 60)));
    }
    let (name, file) = (plain(name), plain(file));
    for (cell, column) in [&*name, &*file, old].into_iter().zip(COLUMNS) {
        if cell.is_empty() {
            return Err(format!("{column} is empty"));
        }
    }
    if name.contains(char::is_control) {
        return Err("NAME holds a control character".to_owned());
    }
    let proofs = plain(proofs);
    let proofs = proofs.split([',', ' ']).filter(|proof| !proof.is_empty());
    Ok(Row {
        name,
        location: location.to_owned(),
        file: folder.root(file.replace('\\', "/").as_ref()),
        old: unescaped(old),
        new: unescaped(new),
        proofs: proofs.map(str::to_owned).collect(),
        marker: marker(&plain(rest.first().unwrap_or(&"")))?,
    })
}

fn marker(cell: &str) -> Result<Option<(Accepted, String)>, String> {
    if cell.is_empty() {
        return Ok(None);
    }
    let (word, reason) = cell.split_once(':').unwrap_or((cell, ""));
    let mut kinds = [Accepted::Same, Accepted::Gap].into_iter();
    match kinds.find(|kind| word.trim().eq_ignore_ascii_case(kind.as_str())) {
        Some(kind) if !reason.trim().is_empty() => Ok(Some((kind, reason.trim().to_owned()))),
        _ => Err(format!("`{}` is neither `same:REASON` nor `gap:REASON`", abbreviate(cell, 60))),
    }
}

/// A cell that is not Muro text, so that padding and a spreadsheet's quotes can mean nothing.
fn plain(cell: &str) -> String {
    let cell = cell.trim();
    unquoted(cell).map_or_else(|| cell.to_owned(), |text| text.trim().to_owned())
}

/// What a cell held, if it looks as if a spreadsheet quoted it.
pub(super) fn unquoted(cell: &str) -> Option<String> {
    let inner = cell.strip_prefix('"')?.strip_suffix('"')?;
    (!inner.replace("\"\"", "").contains('"')).then(|| inner.replace("\"\"", "\""))
}

/// Any other backslash stands for itself, so Muro's own `\t` and `\"` can be written as they are.
fn unescaped(cell: &str) -> String {
    cell.split("\\\\").map(|piece| piece.replace("\\n", "\n")).collect::<Vec<_>>().join("\\")
}
