//! Editing the text of a ledger, so that all but the edit stays as the user wrote it.

use std::path::{Path, PathBuf};

use anyhow::Context;
use muro_engine::files;
use muro_engine::ledger::{self, Entry, TABLE};
use muro_engine::record::{Accepted, SCHEMA};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Key, RawString, Table, Value, value};

use crate::line_ends::LineEnds;

const PREAMBLE: &str = "\
# Mutants that were reviewed and may stay. `cargo muro accept` edits this file.
# same: the mutant is the same function. gap: it differs, and no evidence says so yet.
";

/// A ledger that is being edited.
pub struct LedgerText {
    path: PathBuf,
    document: DocumentMut,
    /// In the order of the file. The document is without them.
    rows: Vec<Row>,
    line_ends: LineEnds,
}

/// An entry, and how it is written.
struct Row {
    key: String,
    entry: Entry,
    table: Table,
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
            let mut key = Key::new("schema");
            // In a file that holds nothing else, the comments are its heading.
            if tables.is_empty() {
                let heading = as_str(Some(document.trailing())).trim_end();
                key.leaf_decor_mut().set_prefix(format!("{heading}\n"));
                document.set_trailing("");
            }
            document.insert_formatted(&key, value(i64::from(SCHEMA)));
        }
        let row = |(entry, table): (Entry, _)| Row { key: entry.key(), entry, table };
        let rows = entries.into_iter().zip(tables).map(row).collect();
        Ok(Self { path: path.to_owned(), document, rows, line_ends: LineEnds::of(text.as_bytes()) })
    }

    /// Adds an entry beside those of its definition, so that branches seldom add at one place.
    pub fn add(&mut self, entry: Entry) {
        let is_earlier = |row: &Row| (&row.entry.file, &row.entry.def) <= (&entry.file, &entry.def);
        let position = self.rows.iter().rposition(is_earlier).map_or(0, |last| last + 1);
        self.rows.insert(position, Row { key: entry.key(), table: table(&entry), entry });
    }

    /// Gives the entries with this key another decision, and tells whether there are any.
    pub fn revise(&mut self, key: &str, decision: Accepted, reason: &str) -> bool {
        let mut found = false;
        for Row { entry, table, .. } in self.rows.iter_mut().filter(|row| row.key == key) {
            let (mut word, mut reason) = (Key::new(decision.as_str()), Value::from(reason));
            if let Some((old_word, Item::Value(old))) = table.remove_entry(entry.decision.as_str())
            {
                *word.leaf_decor_mut() = old_word.leaf_decor().clone();
                *reason.decor_mut() = old.decor().clone();
            }
            table.insert_formatted(&word, reason.into());
            (entry.decision, found) = (decision, true);
        }
        found
    }

    /// Rewrites the entry at a position of the file, and keeps its comments and its reason.
    pub fn rewrite(&mut self, position: usize, entry: Entry) {
        let row = &mut self.rows[position];
        for (key, new) in fields(&entry) {
            match (row.table.get_mut(key).and_then(Item::as_value_mut), new) {
                (Some(old), Some(mut new)) => {
                    *new.decor_mut() = old.decor().clone();
                    *old = new;
                }
                (_, Some(new)) => row.table[key] = new.into(),
                (_, None) => drop(row.table.remove(key)),
            }
        }
        (row.key, row.entry) = (entry.key(), entry);
    }

    /// Takes out the entries with this key, and gives one of them. The comments above an entry
    /// stay, since they may be about those that follow.
    pub fn remove(&mut self, key: &str) -> Option<Entry> {
        let mut removed = None;
        while let Some(position) = self.rows.iter().position(|row| row.key == key) {
            let Row { entry, table, .. } = self.rows.remove(position);
            removed = Some(entry);
            let above = as_str(table.decor().prefix()).trim_end();
            if above.is_empty() {
                continue;
            }
            if let Some(Row { table: next, .. }) = self.rows.get_mut(position) {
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
        let placed = |(Row { mut table, .. }, position)| {
            table.set_position(Some(position));
            table
        };
        let tables = self.rows.into_iter().zip(1..).map(placed).collect();
        self.document.insert(TABLE, Item::ArrayOfTables(tables));
        Ok(files::write_atomic(&self.path, self.line_ends.apply(&self.document.to_string()))?)
    }
}

fn table(entry: &Entry) -> Table {
    let fields = fields(entry).into_iter().filter_map(|(key, value)| Some((key, value?)));
    let decision = (entry.decision.as_str(), Value::from(&entry.reason));
    let mut table: Table = fields.chain([decision]).collect();
    table.decor_mut().set_prefix("\n");
    table
}

/// What names an entry's mutant, in the order in which it is written.
fn fields(
    Entry { file, book, def, change, fingerprint, .. }: &Entry,
) -> [(&'static str, Option<Value>); 10] {
    [
        ("file", Some(file.into())),
        ("book", (book != file).then(|| book.into())),
        ("def", Some(def.into())),
        ("at", (!change.at.is_empty()).then(|| (&change.at).into())),
        ("within", change.within.as_ref().map(Value::from)),
        ("pinned", change.pinned.map(|levels| (levels as i64).into())),
        ("operator", Some((&change.operator).into())),
        ("original", Some((&change.original).into())),
        ("mutated", Some((&change.mutated).into())),
        ("fingerprint", fingerprint.map(|it| it.to_text(change).into())),
    ]
}

fn as_str(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or_default()
}
