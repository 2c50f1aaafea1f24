//! Editing the text of a ledger, so that all but the edit stays as the user wrote it.

use std::path::{Path, PathBuf};

use anyhow::Context;
use muro_harness::files;
use muro_harness::ledger::{self, Entry, TABLE};
use muro_harness::record::{Accepted, SCHEMA};
use toml_edit::{ArrayOfTables, DocumentMut, Item, RawString, Table, value};

const PREAMBLE: &str = "\
# Surviving mutants that were reviewed and may stay. `cargo muro accept` edits this file.
# same: the mutant is the same function. gap: it differs, and no evidence says so yet.
";

/// A ledger that is being edited.
pub struct LedgerText {
    path: PathBuf,
    document: DocumentMut,
    /// Each entry with its table, in the order of the file.
    rows: Vec<(Entry, Table)>,
    has_crlf: bool,
}

impl LedgerText {
    /// Reads the ledger, or starts one.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let name = files::shown(path);
        let text = files::read_text_if_present(path)?.filter(|text| !text.trim().is_empty());
        let text = text.unwrap_or_else(|| PREAMBLE.to_owned());
        let entries = ledger::parse(&text, &name)?;
        let mut document: DocumentMut =
            text.parse().with_context(|| format!("cannot edit {name}"))?;
        let tables = match document.remove(TABLE).filter(|_| !entries.is_empty()) {
            Some(Item::ArrayOfTables(tables)) => tables,
            Some(_) => anyhow::bail!("cannot edit {name}: write each entry under `[[{TABLE}]]`"),
            None => ArrayOfTables::new(),
        };
        if !document.contains_key("schema") {
            document["schema"] = value(i64::from(SCHEMA));
            // In a file that holds nothing else, the comments are its heading.
            if tables.is_empty() {
                let heading = as_str(Some(document.trailing())).trim_end().to_owned() + "\n";
                document
                    .key_mut("schema")
                    .context("the key was just added")?
                    .leaf_decor_mut()
                    .set_prefix(heading);
                document.set_trailing("");
            }
        }
        let rows = entries.into_iter().zip(tables).collect();
        Ok(Self { path: path.to_owned(), document, rows, has_crlf: text.contains("\r\n") })
    }

    /// Adds an entry beside those of its definition, so that branches seldom add at one place.
    pub fn add(&mut self, entry: Entry) {
        let is_earlier = |(row, _): &(Entry, _)| (&row.file, &row.def) <= (&entry.file, &entry.def);
        let position = self.rows.iter().rposition(is_earlier).map_or(0, |last| last + 1);
        let table = table(&entry);
        self.rows.insert(position, (entry, table));
    }

    /// Gives the entries with this key another decision, and tells whether there are any.
    pub fn revise(&mut self, key: &str, decision: Accepted, reason: &str) -> bool {
        let mut found = false;
        for (entry, table) in self.rows.iter_mut().filter(|(entry, _)| entry.key() == key) {
            let Some((old_key, old_reason)) = table.remove_entry(entry.decision.as_str()) else {
                continue;
            };
            let key = toml_edit::Key::new(decision.as_str())
                .with_leaf_decor(old_key.leaf_decor().clone());
            let mut reason = toml_edit::Value::from(reason);
            *reason.decor_mut() =
                old_reason.as_value().map(|old| old.decor().clone()).unwrap_or_default();
            table.insert_formatted(&key, reason.into());
            (entry.decision, found) = (decision, true);
        }
        found
    }

    /// Takes out the entries with this key, and gives one of them. The comments above an entry
    /// stay, since they may be about those that follow.
    pub fn remove(&mut self, key: &str) -> Option<Entry> {
        let mut removed = None;
        while let Some(position) = self.rows.iter().position(|(entry, _)| entry.key() == key) {
            let (entry, table) = self.rows.remove(position);
            removed = Some(entry);
            let above = as_str(table.decor().prefix()).trim_end();
            if above.is_empty() {
                continue;
            }
            if let Some((_, next)) = self.rows.get_mut(position) {
                let joined = format!("{above}\n{}", as_str(next.decor().prefix()));
                next.decor_mut().set_prefix(joined);
            } else {
                let joined = format!("{above}\n{}", as_str(Some(self.document.trailing())));
                self.document.set_trailing(joined);
            }
        }
        removed
    }

    /// Replaces the file, whole or not at all.
    pub fn write(mut self) -> anyhow::Result<()> {
        let placed = |((_, mut table), position): ((Entry, Table), isize)| {
            table.set_position(Some(position));
            table
        };
        let tables = self.rows.into_iter().zip(1..).map(placed).collect();
        self.document.insert(TABLE, Item::ArrayOfTables(tables));
        let text = self.document.to_string().replace("\r\n", "\n");
        let text = if self.has_crlf { text.replace('\n', "\r\n") } else { text };
        Ok(files::write_atomic(&self.path, text)?)
    }
}

fn table(Entry { file, book, def, change, decision, reason, .. }: &Entry) -> Table {
    let pinned = change.pinned.map(|levels| value(levels as i64));
    let fields = [
        ("file", Some(value(file))),
        ("book", (book != file).then(|| value(book))),
        ("def", Some(value(def))),
        ("at", (!change.at.is_empty()).then(|| value(&change.at))),
        ("within", change.within.as_ref().map(value)),
        ("pinned", pinned),
        ("operator", Some(value(&change.operator))),
        ("original", Some(value(&change.original))),
        ("mutated", Some(value(&change.mutated))),
        (decision.as_str(), Some(value(reason))),
    ];
    let mut table: Table =
        fields.into_iter().filter_map(|(key, item)| Some((key, item?))).collect();
    table.decor_mut().set_prefix("\n");
    table
}

fn as_str(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or_default()
}
