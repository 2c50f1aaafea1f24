//! Counting records.

use std::fmt;

use crate::record::{Record, Standing};
use crate::text::counted;

/// How many mutants came to each end. An accepted survivor counts only as accepted.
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
    /// Not judged.
    pub out_of_fuel: usize,
    /// Accepted as known gaps.
    pub gaps: usize,
    /// Accepted as the same function.
    pub same: usize,
    /// Equivalent by conversion.
    pub equivalent: usize,
    /// No programs.
    pub discarded: usize,
}

impl Tally {
    /// Counts the records.
    pub fn of<'a>(records: impl IntoIterator<Item = &'a Record>) -> Self {
        let mut tally = Self::default();
        records.into_iter().for_each(|record| tally.add(record));
        tally
    }

    /// Counts one more.
    pub fn add(&mut self, record: &Record) {
        *match record.standing() {
            Standing::Killed => &mut self.killed,
            Standing::KilledByError => &mut self.killed_by_error,
            Standing::KilledByOracle => &mut self.killed_by_oracle,
            Standing::Survived => &mut self.survived,
            Standing::NoCoverage => &mut self.no_coverage,
            Standing::OutOfFuel => &mut self.out_of_fuel,
            Standing::KnownGap => &mut self.gaps,
            Standing::SameFunction => &mut self.same,
            Standing::Equivalent => &mut self.equivalent,
            Standing::IllTyped | Standing::MayNotTerminate => &mut self.discarded,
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
        self.kills() + self.survivors() + self.gaps + self.out_of_fuel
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

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {} killed", counted(self.total(), "mutant"), self.killed)?;
        let others = [
            (self.killed_by_error, "killed by error"),
            (self.killed_by_oracle, "killed by an oracle"),
            (self.survived, "survived"),
            (self.no_coverage, "survived with no coverage"),
            (self.out_of_fuel, "out of fuel"),
            (self.gaps + self.same, "accepted"),
            (self.equivalent, "equivalent"),
            (self.discarded, "discarded"),
        ];
        let mut others = others.into_iter().filter(|(count, _)| *count > 0);
        others.try_for_each(|(count, end)| write!(out, ", {count} {end}"))
    }
}
