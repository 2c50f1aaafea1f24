//! What becomes of a mutant.

use crate::book::EntryId;

/// The outcome of judging one mutant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// These entries, in book order, no longer check.
    Killed(Vec<EntryId>),
    /// The book still checks.
    Surviving,
    /// The new body converts with the old one.
    Equivalent,
    /// Nothing failed, but these entries got no answer.
    OutOfFuel(Vec<EntryId>),
    /// The changed definition itself does not check.
    Discarded(Discard),
}

/// Why a changed definition does not check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Discard {
    /// Scope, types, uses or grades.
    Type,
    /// Descent or productivity.
    Termination,
}
