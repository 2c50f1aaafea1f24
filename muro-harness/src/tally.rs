//! Counting records, and what a count leaves unsaid.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use crate::message::Message;
use crate::record::{Record, Standing};
use crate::results::BookInfo;
use crate::text::{counted, listed};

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

/// Notices of the definitions that were cut short by the cap, or have no viable mutant.
pub fn blind_spots(books: &[BookInfo], records: &[Record]) -> Vec<Message> {
    let viable = records.iter().filter(|record| record.status.is_viable());
    let tested: HashSet<_> = viable.map(|record| (&record.book, &record.def)).collect();
    let mut notices = Vec::new();
    for book in books {
        if book.partial {
            let title = format!("{}: the run left some of its mutants out", book.path);
            notices.push(Message::warning(title));
            continue;
        }
        let names = |wanted: &dyn Fn(&String, bool) -> bool| -> Vec<_> {
            let found = book.definitions.iter().filter(|def| wanted(&def.name, def.capped));
            found.map(|def| &def.name).collect()
        };
        let capped = names(&|_, capped| capped);
        if !capped.is_empty() {
            let title = format!("{}: the cap left out mutants of {}", book.path, listed(capped));
            notices.push(Message::notice(title).help("raise `max-mutants-per-def` to judge them"));
        }
        let untested = names(&|name, _| !tested.contains(&(&book.path, name)));
        if !untested.is_empty() {
            let names = untested.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>();
            let title = format!(
                "{}: no viable mutant tests the evidence for {}",
                book.path,
                names.join(", ")
            );
            notices.push(Message::notice(title));
        }
    }
    notices
}

/// Notices of the mutants that pass because another book kills the same change.
pub fn kills_elsewhere(records: &[Record]) -> Vec<Message> {
    let mut by_book: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for record in records {
        if let Some(other) = &record.killed_elsewhere {
            by_book.entry(&other.book).or_default().push(&record.id);
        }
    }
    let notice =
        |(book, ids)| Message::notice(format!("{book} kills the same change as {}", listed(ids)));
    by_book.into_iter().map(notice).collect()
}
