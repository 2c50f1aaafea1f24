//! All that is known of one mutant: a line of `results.jsonl`.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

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

/// Declares an enum that is stored, and shown, as one of a few words.
macro_rules! words {
    ($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum $name { $($(#[$doc])* #[serde(rename = $word)] $variant,)* }

        impl $name {
            /// The word that files and reports use.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.pad(self.as_str())
            }
        }
    };
}
pub(crate) use words;

words! {
    /// What checking a book with the mutant in it decided.
    #[derive(Default)]
    Outcome {
        /// Some entry no longer checks.
        Killed = "killed",
        /// Everything still checks.
        #[default]
        Surviving = "surviving",
        /// The new body converts with the old.
        Equivalent = "equivalent",
        /// Nothing failed, but a check did not end.
        OutOfFuel = "out_of_fuel",
        /// The mutated definition does not check.
        Discarded = "discarded",
    }
}

words! {
    /// The outcome, explained.
    #[derive(Default)]
    Status {
        /// A statement is false of the mutant.
        Killed = "KILLED",
        /// A proof or type broke, but no statement was shown false.
        KilledByError = "KILLED_BY_ERROR",
        /// Evidence reaches the change, and still checks.
        #[default]
        Survived = "SURVIVED",
        /// No evidence reaches the change.
        NoCoverage = "NO_COVERAGE",
        /// See [`Outcome::Equivalent`].
        Equivalent = "EQUIVALENT",
        /// See [`Outcome::OutOfFuel`].
        OutOfFuel = "OUT_OF_FUEL",
        /// See [`Outcome::Discarded`].
        Discarded = "DISCARDED",
    }
}

words! {
    /// How a mutant was killed.
    KillReason {
        /// Goes with [`Status::Killed`].
        AssertionFailed = "assertion_failed",
        /// Goes with [`Status::KilledByError`].
        TestErrored = "test_errored",
    }
}

words! {
    /// Why a mutant survived.
    SurvivalReason {
        /// Goes with [`Status::NoCoverage`].
        NoCoverage = "no_coverage",
        /// Goes with [`Status::Survived`].
        CoveredUnasserted = "covered_unasserted",
        /// The ledger has it as the same function.
        AcceptedEquivalent = "accepted_equivalent",
    }
}

words! {
    /// A decision in the ledger.
    Accepted {
        /// A reviewed equivalent.
        Same = "same",
        /// A known gap in the evidence.
        Gap = "gap",
    }
}

words! {
    /// Why a mutated definition does not check.
    Discard {
        /// A type, scope or usage error.
        Type = "type",
        /// It may not terminate.
        Termination = "termination",
    }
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

impl OracleVerdict {
    /// The failing trace with its step, as far as they are known.
    pub fn place(&self) -> Option<String> {
        let step = self.step.map(|step| format!(", step {step}")).unwrap_or_default();
        self.trace.as_ref().map(|trace| format!("{trace}{step}"))
    }
}

impl Status {
    /// Whether it is a kill of either kind.
    pub fn is_killed(self) -> bool {
        matches!(self, Self::Killed | Self::KilledByError)
    }

    /// Whether it is a survivor, reached or not.
    pub fn is_survivor(self) -> bool {
        matches!(self, Self::Survived | Self::NoCoverage)
    }

    /// Whether the mutant is a program of its own, so that the evidence should notice it.
    pub fn is_viable(self) -> bool {
        !matches!(self, Self::Equivalent | Self::Discarded)
    }
}

impl Record {
    /// Whether it is a survivor that the ledger does not accept, or was not judged.
    pub fn is_finding(&self) -> bool {
        let is_open = self.status == Status::OutOfFuel
            || (self.status.is_survivor() && self.accepted.is_none());
        is_open && !self.passes_by_oracle()
    }

    /// Whether an oracle's kill counts, where neither the evidence nor the ledger decides.
    pub fn passes_by_oracle(&self) -> bool {
        let is_open = !self.status.is_killed() && self.accepted.is_none();
        is_open && self.oracles.values().any(|verdict| verdict.counts)
    }

    /// The id within its book, such as `half#12`.
    pub fn local_id(&self) -> &str {
        self.id.rsplit_once("::").map_or(&self.id, |(_, id)| id)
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
