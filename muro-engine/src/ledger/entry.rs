//! The ledger as text.

use serde::Deserialize;
use toml::Spanned;

use super::change::digest;
use super::identity::Fingerprint;
use crate::error::Result;
use crate::message::{Excerpt, Message};
use crate::record::{Accepted, Identity, refuse_newer};
use crate::toml_file::parse_toml;

/// The name of the array of tables that holds the entries.
pub const TABLE: &str = "mutant";

/// One decision.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The file of the definition, from the ledger's folder.
    pub file: String,
    /// The book in which the mutant was judged, from the same folder.
    pub book: String,
    /// The mutated definition.
    pub def: String,
    /// The change.
    pub change: Identity,
    /// What finds it after variables are renamed. Entries of the first release have none.
    pub fingerprint: Option<Fingerprint>,
    /// What was decided.
    pub decision: Accepted,
    /// Why.
    pub reason: String,
    /// The line of the ledger on which it begins.
    pub line: usize,
}

impl Entry {
    /// A name such as `half@9f3a12c4`, which stays the same when other entries come and go.
    pub fn key(&self) -> String {
        let Identity { operator, at, original, mutated, within, .. } = &self.change;
        let within = within.as_deref().unwrap_or_default();
        let mut fields = vec![&*self.file, &self.book, operator, at, original, mutated, within];
        // Two changes have the same texts if variables traded names between their entries.
        let nameless = self.fingerprint.map(|fingerprint| fingerprint.change.to_string());
        fields.extend(nameless.as_deref());
        format!("{}@{:08x}", self.def, digest(&fields) >> 32)
    }
}

#[derive(Deserialize)]
struct Version {
    schema: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(rename = "schema")]
    _schema: Option<u64>,
    #[serde(default)]
    mutant: Vec<Spanned<Table>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
struct Table {
    file: String,
    book: Option<String>,
    def: String,
    operator: String,
    #[serde(default)]
    at: String,
    original: String,
    mutated: String,
    within: Option<String>,
    pinned: Option<usize>,
    fingerprint: Option<String>,
    same: Option<String>,
    gap: Option<String>,
}

/// The entries in the text of a ledger, which errors call `name`.
pub fn parse(text: &str, name: &str) -> Result<Vec<Entry>> {
    let Version { schema } = parse_toml(text, name)?;
    refuse_newer(schema.unwrap_or_default(), &name)?;
    let line_ends: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let entry = |table: Spanned<Table>| {
        let span = table.span();
        let line = 1 + line_ends.partition_point(|&end| end < span.start);
        let at = || Excerpt::new(name, text.as_bytes(), span.clone());
        table.into_inner().into_entry(line).map_err(|cause| Message::error(cause).at(at()).into())
    };
    parse_toml::<Document>(text, name)?.mutant.into_iter().map(entry).collect()
}

impl Table {
    fn into_entry(self, line: usize) -> Result<Entry, &'static str> {
        let Self { file, book, def, operator, at, original, mutated, within, pinned, .. } = self;
        let (decision, reason) = match (self.same, self.gap) {
            (Some(reason), None) => (Accepted::Same, reason),
            (None, Some(reason)) => (Accepted::Gap, reason),
            _ => return Err("an entry needs exactly one of `same` and `gap`, with the reason"),
        };
        if reason.trim().is_empty() {
            return Err("the reason of this entry is empty");
        }
        if def.contains(char::is_control) {
            return Err("the `def` of this entry is not a name");
        }
        let change = Identity { operator, at, original, mutated, within, pinned };
        let damaged = "the `fingerprint` of this entry is damaged; take that line out";
        let fingerprint =
            self.fingerprint.map(|text| Fingerprint::from_text(&text, &change).ok_or(damaged));
        let fingerprint = fingerprint.transpose()?;
        let book = book.unwrap_or_else(|| file.clone());
        Ok(Entry { file, book, def, change, fingerprint, decision, reason, line })
    }
}
