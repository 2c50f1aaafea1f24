//! All that is known of one mutant: a line of `results.jsonl`.

mod standing;
mod words;

use std::collections::BTreeMap;
use std::ops::Range;

use muro_core::book::{Book, EntryId};
use serde::{Deserialize, Serialize};

pub use self::standing::Standing;
pub(crate) use self::words::words;
pub use self::words::{Accepted, Discard, KillReason, Outcome, Status, SurvivalReason};
use crate::error::{Error, Result};
use crate::ledger::Identity;

/// The version of the stored formats that this release writes, and the newest that it reads.
pub const SCHEMA: u32 = 1;

/// One judged mutant. `docs/formats.md` describes the fields for users.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    /// How it was killed.
    pub killreason: Option<KillReason>,
    /// Why it survived.
    pub survival_reason: Option<SurvivalReason>,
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
    pub rechecked: Vec<String>,
    /// The entries that reach the changed node.
    #[serde(default)]
    pub reached_by: Vec<String>,
    /// What shows a statement false of the mutant.
    #[serde(default)]
    pub counterexample: Option<Counterexample>,
    /// The search for a witness, if it found none.
    #[serde(default)]
    pub search: Option<Search>,
    /// The ledger's reason.
    #[serde(default)]
    pub accepted_reason: Option<String>,
    /// For a mutant that is neither `KILLED` nor ignored, what finds it again after an edit.
    #[serde(default)]
    pub identity: Option<Identity>,
    /// The kill of the same change by another book of the run.
    #[serde(default)]
    pub killed_elsewhere: Option<Elsewhere>,
}

/// An entry that no longer checks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Killer {
    /// Its name.
    pub name: String,
    /// `file:line:column`
    pub location: String,
}

/// A call and its two values, as Muro terms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Witness {
    /// The call.
    pub call: String,
    /// Its value in the book.
    pub original: String,
    /// Its value in the mutant.
    pub mutant: String,
}

/// An instance of a statement that holds in the book and is false of the mutant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counterexample {
    /// The entry that makes the statement.
    pub evidence: String,
    /// The entry applied to its arguments.
    pub instance: String,
    /// What that instance claims of the mutant.
    pub claim: String,
}

/// A search that found no difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Search {
    /// How many inputs were tried.
    pub inputs: u64,
    /// Whether there are no others, so that the two are the same function.
    pub exhaustive: bool,
}

/// A kill of the same change to an imported file, in another book.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Elsewhere {
    /// That book's path.
    pub book: String,
    /// Its entries that no longer check.
    pub killed_by: Vec<Killer>,
}

/// What one oracle made of a mutant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OracleVerdict {
    /// Whether a replay reaches the changed node.
    pub reached: bool,
    /// Whether a replay fails.
    pub killed: bool,
    /// The shortest trace that fails.
    pub trace: Option<String>,
    /// The step of that trace at which it fails; 0 is the initial state.
    pub step: Option<usize>,
    /// What goes wrong there.
    pub failure: Option<String>,
    /// The failing step as evidence, if no evidence kills the mutant yet.
    pub suggestion: Option<String>,
    /// Whether it is no kill, but a replay gave no answer, as when it runs out of fuel.
    pub undecided: bool,
    /// Whether it is a kill, and the settings let that pass the mutant's test.
    pub counts: bool,
    /// How many replays were not skipped.
    pub replays: u32,
    /// The kernel steps that those took.
    pub cost: u64,
}

impl Killer {
    /// An entry of the book.
    pub fn of(book: &Book, id: EntryId) -> Self {
        Self { name: book.entry(id).name.to_owned(), location: book.entry_location(id).to_string() }
    }
}

impl OracleVerdict {
    /// The failing trace with its step, as far as they are known.
    pub fn place(&self) -> Option<String> {
        let step = self.step.map(|step| format!(", step {step}")).unwrap_or_default();
        self.trace.as_ref().map(|trace| format!("{trace}{step}"))
    }
}

impl Record {
    /// The id within its book, such as `half#12`.
    pub fn local_id(&self) -> &str {
        split_name(&self.id).1
    }

    /// The entries that kill it, in this book or in another.
    pub fn killers(&self) -> &[Killer] {
        self.killed_elsewhere.as_ref().map_or(&self.killed_by, |other| &other.killed_by)
    }

    /// Sets the status, and the two reasons that follow from it and from `accepted`.
    pub fn set_status(&mut self, status: Status) {
        self.status = status;
        self.killreason = match status {
            Status::Killed => Some(KillReason::AssertionFailed),
            Status::KilledByError => Some(KillReason::TestErrored),
            _ => None,
        };
        self.survival_reason = status.is_survivor().then_some(match (self.accepted, status) {
            (Some(Accepted::Same), _) => SurvivalReason::AcceptedEquivalent,
            (_, Status::NoCoverage) => SurvivalReason::NoCoverage,
            _ => SurvivalReason::CoveredUnasserted,
        });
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
