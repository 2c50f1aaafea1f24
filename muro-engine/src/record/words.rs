//! The fields of a record that hold one of a few words.

use muro_core::explain;
use muro_core::mutate::{self, Verdict};
use serde::{Deserialize, Serialize};

/// What checking a book with the mutant in it decided, in the reference's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// Some entry no longer checks.
    Killed,
    /// Everything still checks.
    Surviving,
    /// The new body converts with the old.
    Equivalent,
    /// Nothing failed, but a check did not end.
    OutOfFuel,
    /// The mutated definition does not check.
    Discarded,
}

/// The outcome, after the search for a false statement, a difference or a proof of sameness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Status {
    /// A statement is false of the mutant.
    Killed,
    /// A proof or type broke, but no statement was found false.
    KilledByError,
    /// Evidence reaches the change, and still checks.
    Survived,
    /// No evidence reaches the change.
    NoCoverage,
    /// It converts with the original, or is shown to be the same function.
    Equivalent,
    /// See [`Outcome::OutOfFuel`].
    OutOfFuel,
    /// See [`Outcome::Discarded`].
    Discarded,
}

/// A decision in the ledger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Accepted {
    /// A reviewer vouches that it is the same function.
    Same,
    /// A known gap in the evidence.
    Gap,
}

/// Why a mutated definition does not check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Discard {
    /// A type, scope or usage error.
    Type,
    /// It may not terminate.
    Termination,
}

/// How a mutant was shown to be the same function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SameBy {
    /// The kernel checked a proof.
    Proof,
    /// The two agree in each of finitely many cases.
    Cases,
    /// The solver showed that no words or bytes tell them apart.
    Solver,
    /// No input reaches the change.
    Unreachable,
}

/// Shows each of these enums by the word under which it is stored.
macro_rules! shown_as_stored {
    ($($name:ty),*) => {$(
        impl $name {
            /// The word that files and reports use.
            pub fn as_str(self) -> &'static str {
                serde_variant::to_variant_name(&self).expect("it is an enum")
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.pad(self.as_str())
            }
        }
    )*};
}
pub(crate) use shown_as_stored;

shown_as_stored!(Outcome, Status, Accepted, Discard, SameBy);

impl Status {
    /// Whether some entry no longer checks, or an axiom is false.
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

    /// Whether it is viable and no statement was found false of it. A finding always is.
    pub fn is_open(self) -> bool {
        self.is_viable() && self != Self::Killed
    }

    /// The `killreason` of a record.
    pub fn kill_reason(self) -> Option<&'static str> {
        match self {
            Self::Killed => Some("assertion_failed"),
            Self::KilledByError => Some("test_errored"),
            _ => None,
        }
    }

    /// The `survival_reason` of a record.
    pub fn survival_reason(self, accepted: Option<Accepted>) -> Option<&'static str> {
        self.is_survivor().then_some(match (self, accepted) {
            (_, Some(Accepted::Same)) => "accepted_equivalent",
            (Self::NoCoverage, _) => "no_coverage",
            _ => "covered_unasserted",
        })
    }
}

impl From<&Verdict> for Outcome {
    fn from(verdict: &Verdict) -> Self {
        match verdict {
            Verdict::Killed(_) => Self::Killed,
            Verdict::Surviving => Self::Surviving,
            Verdict::Equivalent => Self::Equivalent,
            Verdict::OutOfFuel(_) => Self::OutOfFuel,
            Verdict::Discarded(_) => Self::Discarded,
        }
    }
}

impl From<mutate::Discard> for Discard {
    fn from(discard: mutate::Discard) -> Self {
        match discard {
            mutate::Discard::Type => Self::Type,
            mutate::Discard::Termination => Self::Termination,
        }
    }
}

impl From<explain::SameBy> for SameBy {
    fn from(by: explain::SameBy) -> Self {
        match by {
            explain::SameBy::Proof => Self::Proof,
            explain::SameBy::Cases => Self::Cases,
            explain::SameBy::Solver => Self::Solver,
            explain::SameBy::Unreachable => Self::Unreachable,
        }
    }
}
