//! What has become of a mutant, all things considered.

use serde::{Deserialize, Serialize};

/// A [`Status`](super::Status) with the ledger, the oracles and the settings taken into account.
/// The worst comes first.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// Evidence reaches it, and still checks.
    #[default]
    Survived,
    /// No evidence reaches it.
    NoCoverage,
    /// It only broke a proof, and it has a witness or could not be compared with the original.
    BrokenProof,
    /// It was not judged.
    OutOfFuel,
    /// The ledger accepts it as a known gap.
    KnownGap,
    /// Only an oracle kills it, and the settings let that count.
    KilledByOracle,
    /// It only broke a proof, and it agreed on the inputs tried or the settings ask for no more.
    KilledByError,
    /// A statement is false of it.
    Killed,
    /// The ledger accepts it as the same function.
    AcceptedSame,
    /// It is shown to be the same function.
    Equivalent,
    /// It is ill-typed, or may not terminate.
    Discarded,
}

impl Standing {
    /// All of them, in order.
    pub const ALL: [Self; 11] = [
        Self::Survived,
        Self::NoCoverage,
        Self::BrokenProof,
        Self::OutOfFuel,
        Self::KnownGap,
        Self::KilledByOracle,
        Self::KilledByError,
        Self::Killed,
        Self::AcceptedSame,
        Self::Equivalent,
        Self::Discarded,
    ];

    /// Its name in a report.
    pub fn label(self) -> &'static str {
        match self {
            Self::Survived => "survived",
            Self::NoCoverage => "no coverage",
            Self::BrokenProof => "broken proof",
            Self::OutOfFuel => "out of fuel",
            Self::KnownGap => "known gap",
            Self::KilledByOracle => "killed by an oracle",
            Self::KilledByError => "killed by error",
            Self::Killed => "killed",
            Self::AcceptedSame => "accepted as the same",
            Self::Equivalent => "equivalent",
            Self::Discarded => "discarded",
        }
    }

    /// Whether it counts for the score.
    pub fn is_killed(self) -> bool {
        matches!(self, Self::Killed | Self::KilledByError | Self::KilledByOracle)
    }

    /// Whether the evidence ought to kill it, so that it counts for or against the score.
    pub fn is_scored(self) -> bool {
        !matches!(self, Self::AcceptedSame | Self::Equivalent | Self::Discarded)
    }
}
