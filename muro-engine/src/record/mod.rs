//! All that is known of one mutant: a line of `results.jsonl`.

mod details;
mod identity;
mod standing;
mod words;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::details::{
    Counterexample, DecidedIn, Elsewhere, Killer, OracleVerdict, Same, Search, Witness,
};
pub use self::identity::Identity;
pub use self::standing::Standing;
pub(crate) use self::words::shown_as_stored;
pub use self::words::{Accepted, Discard, Outcome, SameBy, Status};
use crate::error::{Error, Result};

/// The version of the stored formats that this release writes, and the newest that it reads.
pub const SCHEMA: u32 = 1;

/// One judged mutant. `docs/formats.md` describes the fields for users.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// Always [`SCHEMA`].
    pub schema: u32,
    /// The test's name: `half#12`, or `STEM::half#12` in a run of several books.
    pub id: String,
    /// The path of the book in which it was judged.
    pub book: String,
    /// The mutated definition.
    pub def: String,
    /// The operator that made it.
    pub operator: String,
    /// `file:line:column`, the column in bytes.
    pub location: String,
    /// What checking this book decided.
    pub outcome: Outcome,
    /// The entries of this book that no longer check.
    pub killed_by: Vec<Killer>,
    /// The outcome, explained, and with the run's other books taken into account.
    pub status: Status,
    /// See [`Status::kill_reason`].
    pub killreason: Option<String>,
    /// See [`Status::survival_reason`].
    pub survival_reason: Option<String>,
    /// The source text that is replaced.
    pub original: String,
    /// The source text that replaces it.
    pub mutated: String,
    /// The change as a unified diff from the project's folder.
    pub diff: String,
    /// The evidence to read first.
    pub nearest_test: Option<String>,
    /// How many entries reach the changed node.
    pub tests_run: usize,
    /// A call on which the mutant differs.
    pub witness: Option<Witness>,
    /// Evidence that checks in the book and kills the mutant.
    pub suggestion: Option<String>,
    /// Why the language's own checker would refuse the suggestion.
    #[serde(default)]
    pub suggestion_warning: Option<String>,
    /// What the ledger says of it.
    pub accepted: Option<Accepted>,
    /// Each oracle's verdict.
    pub oracles: BTreeMap<String, OracleVerdict>,

    /// The file that is changed, as in `location`.
    #[serde(default)]
    pub file: String,
    /// The bytes of `original` in that file.
    #[serde(default)]
    pub span: Range<usize>,
    /// The line on which those bytes begin.
    #[serde(default)]
    pub line: usize,
    /// Why a discarded mutant is no program.
    #[serde(default)]
    pub discard: Option<Discard>,
    /// The entries that ran out of fuel.
    #[serde(default)]
    pub out_of_fuel: Vec<String>,
    /// For a survivor, the evidence that depends on the definition and still checks.
    #[serde(default)]
    pub rechecked: Arc<[String]>,
    /// The entries that reach the changed node.
    #[serde(default)]
    pub reached_by: Arc<[String]>,
    /// What shows a statement false of the mutant.
    #[serde(default)]
    pub counterexample: Option<Counterexample>,
    /// The search for a witness, if it found none.
    #[serde(default)]
    pub search: Option<Search>,
    /// The ledger's reason.
    #[serde(default)]
    pub accepted_reason: Option<String>,
    /// What finds it again after an edit, unless a statement kills it or it is no new program.
    #[serde(default)]
    pub identity: Option<Identity>,
    /// The kill of the same change by another book of the run.
    #[serde(default)]
    pub killed_elsewhere: Option<Elsewhere>,
    /// Where it stands. Version 0.1 stored neither this nor `finding`; `store` supplies them.
    #[serde(default)]
    pub standing: Standing,
    /// Whether it fails the run.
    #[serde(default)]
    pub finding: bool,
    /// How it was shown to be the same function.
    #[serde(default)]
    pub same: Option<Same>,
    /// Whether it ran out of fuel in a comparison that no amount of fuel would end.
    #[serde(default)]
    pub endless: bool,
    /// The record that counts in its place: that of the same change in an earlier book.
    #[serde(default)]
    pub duplicate_of: Option<String>,
    /// The other book that gave its `witness`, `suggestion`, `same` or `search`.
    #[serde(default)]
    pub decided_in: Option<DecidedIn>,
}

impl Record {
    /// The id within its book, such as `half#12`.
    pub fn local_id(&self) -> &str {
        split_name(&self.id).1
    }

    /// The entries that no longer check, in this book or in the one that kills the same change.
    pub fn broken(&self) -> &[Killer] {
        self.killed_elsewhere.as_ref().map_or(&self.killed_by, |other| &other.killed_by)
    }

    /// The entries whose kill counts, with the axiom that is false of the mutant.
    pub fn killers(&self) -> Vec<&Killer> {
        if !matches!(self.standing, Standing::Killed | Standing::KilledByError) {
            return Vec::new();
        }
        let axiom = self.counterexample.as_ref().and_then(|found| found.axiom.as_ref());
        self.broken().iter().chain(axiom).collect()
    }
}

/// The stem of the book, if a mutant's name has one, and its id in that book.
pub fn split_name(name: &str) -> (Option<&str>, &str) {
    name.rsplit_once("::").map_or((None, name), |(stem, id)| (Some(stem), id))
}

/// Fails if a stored format has a version that only a later release reads.
pub(crate) fn refuse_newer(schema: u64, place: &dyn std::fmt::Display) -> Result<()> {
    if schema > u64::from(SCHEMA) {
        let cause = format!("{place}: schema {schema} is newer than this release reads ({SCHEMA})");
        return Err(Error::new(cause).help("update muro"));
    }
    Ok(())
}
