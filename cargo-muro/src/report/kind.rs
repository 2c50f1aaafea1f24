//! The groups in which reports count and colour mutants.

use muro_engine::record::{Record, Standing};

/// The standings that reports tell apart. The worst comes first.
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
        match record.standing {
            Standing::Survived | Standing::BrokenProof => Self::Survived,
            Standing::NoCoverage => Self::NoCoverage,
            Standing::OutOfFuel => Self::OutOfFuel,
            Standing::KnownGap => Self::KnownGap,
            Standing::KilledByOracle => Self::KilledByOracle,
            Standing::KilledByError => Self::KilledByError,
            Standing::Killed => Self::Killed,
            Standing::AcceptedSame | Standing::Equivalent => Self::Equivalent,
            Standing::Discarded => Self::Discarded,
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
