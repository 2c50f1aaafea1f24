//! The groups in which reports count and colour mutants.

use muro_harness::record::{Accepted, Record, Status};

/// A status with the ledger's word taken into account. The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Survived,
    NoCoverage,
    OutOfFuel,
    KnownGap,
    KilledByOracle,
    KilledByError,
    Killed,
    Equivalent,
    Discarded,
}

impl Kind {
    pub const ALL: [Self; 9] = [
        Self::Survived,
        Self::NoCoverage,
        Self::OutOfFuel,
        Self::KnownGap,
        Self::KilledByOracle,
        Self::KilledByError,
        Self::Killed,
        Self::Equivalent,
        Self::Discarded,
    ];

    pub fn of(record: &Record) -> Self {
        match (record.status, record.accepted) {
            _ if record.passes_by_oracle() => Self::KilledByOracle,
            (Status::Killed, _) => Self::Killed,
            (Status::KilledByError, _) => Self::KilledByError,
            (Status::OutOfFuel, _) => Self::OutOfFuel,
            (Status::Discarded, _) => Self::Discarded,
            (Status::Equivalent, _) | (_, Some(Accepted::Same)) => Self::Equivalent,
            (_, Some(Accepted::Gap)) => Self::KnownGap,
            (Status::Survived, None) => Self::Survived,
            (Status::NoCoverage, None) => Self::NoCoverage,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Survived => "survived",
            Self::NoCoverage => "no coverage",
            Self::OutOfFuel => "out of fuel",
            Self::KnownGap => "known gap",
            Self::KilledByError => "killed by error",
            Self::KilledByOracle => "killed by an oracle",
            Self::Killed => "killed",
            Self::Equivalent => "equivalent",
            Self::Discarded => "discarded",
        }
    }

    pub fn is_finding(self) -> bool {
        self <= Self::OutOfFuel
    }

    /// Whether the evidence should notice such a mutant.
    pub fn is_viable(self) -> bool {
        self <= Self::Killed
    }
}
