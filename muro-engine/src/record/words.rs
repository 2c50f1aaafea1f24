//! The fields of a record that hold one of a few words.

use std::fmt;

use muro_core::mutate::Verdict;
use serde::{Deserialize, Serialize};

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
