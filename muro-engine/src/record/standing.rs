//! Where a mutant stands once the ledger and the oracles have had their say. Tests, counts and
//! reports all go by this, so they agree.

use super::{Accepted, Discard, Record, Status};

/// A [`Status`] with the ledger and the oracles taken into account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// A statement is false of it.
    Killed,
    /// It only broke a proof or a type.
    KilledByError,
    /// An oracle's kill counts, where neither the evidence nor the ledger decides.
    KilledByOracle,
    /// Evidence reaches it, and nothing excuses it.
    Survived,
    /// No evidence reaches it, and nothing excuses it.
    NoCoverage,
    /// It was not judged.
    OutOfFuel,
    /// The ledger accepts it as a known gap.
    KnownGap,
    /// The ledger accepts it as the same function.
    SameFunction,
    /// It converts with the original.
    Equivalent,
    /// It is discarded for a type, scope or usage error.
    IllTyped,
    /// It is discarded since it may not terminate.
    MayNotTerminate,
}

impl Record {
    /// Where it stands.
    pub fn standing(&self) -> Standing {
        match (self.status, self.accepted) {
            (Status::Killed, _) => Standing::Killed,
            (Status::KilledByError, _) => Standing::KilledByError,
            (_, None) if self.oracles.values().any(|verdict| verdict.counts) => {
                Standing::KilledByOracle
            }
            (Status::OutOfFuel, _) => Standing::OutOfFuel,
            (Status::Equivalent, _) => Standing::Equivalent,
            (Status::Discarded, _) if self.discard == Some(Discard::Termination) => {
                Standing::MayNotTerminate
            }
            (Status::Discarded, _) => Standing::IllTyped,
            (_, Some(Accepted::Gap)) => Standing::KnownGap,
            (_, Some(Accepted::Same)) => Standing::SameFunction,
            (Status::Survived, None) => Standing::Survived,
            (Status::NoCoverage, None) => Standing::NoCoverage,
        }
    }

    /// Whether it is a survivor that nothing excuses, or was not judged.
    pub fn is_finding(&self) -> bool {
        matches!(self.standing(), Standing::Survived | Standing::NoCoverage | Standing::OutOfFuel)
    }
}
