//! Moves `[mutate]` and `[[oracle]]` from `muro.toml` to `muro-mutants.toml`.
//!
//! The text is cut between lines, so comments, layout and line ends go along as they are.

use std::path::Path;

use anyhow::{Context, ensure};
use muro_engine::config::{CONFIG_FILE, TABLES};
use muro_engine::files::{self, shown};
use muro_engine::manifest::MANIFEST_FILE;
use toml_edit::{Document, Item, Table};

use super::Step;
use crate::line_ends::LineEnds;

/// The steps for one project. The new file is written first, so an interruption loses nothing.
pub fn steps(folder: &Path) -> anyhow::Result<Vec<Step>> {
    let (old, new) = (folder.join(MANIFEST_FILE), folder.join(CONFIG_FILE));
    let Some(text) = files::read_text_if_present(&old)? else { return Ok(Vec::new()) };
    let [mut moved, kept] = split(&text).with_context(|| format!("cannot read {}", shown(&old)))?;
    if moved.is_empty() {
        return Ok(Vec::new());
    }
    if let Some(present) = files::read_text_if_present(&new)? {
        let gap = LineEnds::of(present.as_bytes()).apply("\n\n");
        let is_moved = present.trim() == moved.trim();
        moved = if is_moved { present } else { [moved.trim_end(), &gap, &present].concat() };
        ensure!(
            Document::parse(&*moved).is_ok(),
            "{} and {} both have settings; merge them by hand into the second",
            shown(&old),
            shown(&new)
        );
    }
    let told = format!("Moved the settings from {} to {}", shown(&old), shown(&new));
    let rest = if kept.is_empty() {
        Step { told: format!("Removed {}", shown(&old)), path: old, text: None }
    } else {
        Step { told: format!("Left the rest in {}", shown(&old)), path: old, text: Some(kept) }
    };
    Ok(vec![Step { path: new, text: Some(moved), told }, rest])
}

/// Our part of a `muro.toml`, and the rest.
fn split(text: &str) -> Result<[String; 2], toml_edit::TomlError> {
    let document = Document::parse(text)?;
    let mut starts = Vec::new();
    for (keys, value) in document.get_values() {
        starts.extend(value.span().map(|span| (span.start, TABLES.contains(&keys[0].get()))));
    }
    for (key, item) in document.iter() {
        starts.extend(headers(item).into_iter().map(|start| (start, TABLES.contains(&key))));
    }
    starts.sort_unstable();

    let mut parts = [String::new(), String::new()];
    let ends = starts.iter().skip(1).map(|&(next, _)| start_of_comments(text, next));
    let mut start = 0;
    for (&(_, is_ours), end) in starts.iter().zip(ends.chain([text.len()])) {
        parts[usize::from(!is_ours)] += &text[start..end];
        start = end;
    }
    // Blank lines that parted the two are not left at the end of either.
    let line_end = LineEnds::of(text.as_bytes()).apply("\n");
    Ok(parts
        .map(|part| if part.is_empty() { part } else { part.trim_end().to_owned() + &line_end }))
}

/// Where each `[header]` of an item and of those within it starts.
fn headers(item: &Item) -> Vec<usize> {
    let tables: Vec<&Table> = match item {
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(tables) => tables.iter().collect(),
        _ => Vec::new(),
    };
    let mut starts = Vec::new();
    for table in tables {
        let is_written = !table.is_implicit() && !table.is_dotted();
        starts.extend(table.span().filter(|_| is_written).map(|span| span.start));
        starts.extend(table.iter().flat_map(|(_, inner)| headers(inner)));
    }
    starts
}

/// The start of the line that holds `offset`, or of the comment lines right above it.
fn start_of_comments(text: &str, offset: usize) -> usize {
    let line = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    let above = text[..line].split_inclusive('\n').rev();
    line - above.take_while(|line| line.trim_start().starts_with('#')).map(str::len).sum::<usize>()
}
