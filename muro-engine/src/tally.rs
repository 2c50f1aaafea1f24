//! Counting mutants by their standing.

use std::fmt;

use crate::record::{Record, Standing};
use crate::text::counted;

/// How many mutants have each [`Standing`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Killed, with a statement shown false.
    pub killed: usize,
    /// Killed only by a proof or a type that broke.
    pub killed_by_error: usize,
    /// Killed only by an oracle, where that counts.
    pub killed_by_oracle: usize,
    /// Survivors that some evidence reaches.
    pub survived: usize,
    /// Survivors that no evidence reaches.
    pub no_coverage: usize,
    /// Those that differ from the original, and only broke a proof.
    pub broken_proofs: usize,
    /// Not judged.
    pub out_of_fuel: usize,
    /// Accepted as known gaps.
    pub gaps: usize,
    /// Accepted as the same function.
    pub same: usize,
    /// Shown to be the same function.
    pub equivalent: usize,
    /// Ill-typed, or not shown to terminate.
    pub discarded: usize,
}

impl Tally {
    /// Counts the records, and a change that several books share only once.
    pub fn of<'a>(records: impl IntoIterator<Item = &'a Record>) -> Self {
        let distinct = records.into_iter().filter(|record| record.duplicate_of.is_none());
        distinct.map(|record| record.standing).collect()
    }

    /// Counts one more.
    pub fn add(&mut self, standing: Standing) {
        *match standing {
            Standing::Killed => &mut self.killed,
            Standing::KilledByError => &mut self.killed_by_error,
            Standing::KilledByOracle => &mut self.killed_by_oracle,
            Standing::Survived => &mut self.survived,
            Standing::NoCoverage => &mut self.no_coverage,
            Standing::BrokenProof => &mut self.broken_proofs,
            Standing::OutOfFuel => &mut self.out_of_fuel,
            Standing::KnownGap => &mut self.gaps,
            Standing::AcceptedSame => &mut self.same,
            Standing::Equivalent => &mut self.equivalent,
            Standing::Discarded => &mut self.discarded,
        } += 1;
    }

    /// The kills of every kind.
    pub fn kills(&self) -> usize {
        self.killed + self.killed_by_error + self.killed_by_oracle
    }

    /// The survivors that the ledger does not accept.
    pub fn survivors(&self) -> usize {
        self.survived + self.no_coverage
    }

    /// The mutants that the evidence ought to kill.
    pub fn scored(&self) -> usize {
        self.kills() + self.survivors() + self.broken_proofs + self.gaps + self.out_of_fuel
    }

    /// All that were counted.
    pub fn total(&self) -> usize {
        self.scored() + self.same + self.equivalent + self.discarded
    }

    /// The share of the scored mutants that is killed, in percent, if there are any.
    pub fn score(&self) -> Option<f64> {
        (self.scored() > 0).then(|| 100.0 * self.kills() as f64 / self.scored() as f64)
    }
}

impl FromIterator<Standing> for Tally {
    fn from_iter<I: IntoIterator<Item = Standing>>(standings: I) -> Self {
        let mut tally = Self::default();
        standings.into_iter().for_each(|standing| tally.add(standing));
        tally
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {} killed", counted(self.total(), "mutant"), self.killed)?;
        let others = [
            (self.killed_by_error, "killed by error"),
            (self.killed_by_oracle, "killed by an oracle"),
            (self.survived, "survived"),
            (self.no_coverage, "survived with no coverage"),
            (self.broken_proofs, "only broke a proof"),
            (self.out_of_fuel, "out of fuel"),
            (self.gaps + self.same, "accepted"),
            (self.equivalent, "equivalent"),
            (self.discarded, "discarded"),
        ];
        let mut others = others.into_iter().filter(|(count, _)| *count > 0);
        others.try_for_each(|(count, end)| write!(out, ", {count} {end}"))
    }
}
