//! From cases to verdicts, and from verdicts to records.

use std::{ptr, slice};

use muro_core::mutate::{Judge, Verdict, classify_all};
use rayon::prelude::*;

use super::elsewhere::Kill;
use super::{Case, Run, describe, explain};
use crate::finding;
use crate::record::{Record, Status, SurvivalReason};

/// Which records get all of their fields. The others get only the names and the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// None.
    Verdicts,
    /// Those that fail as tests, but for their diffs.
    Failures,
    /// All, but for what takes a search for a witness, and their diffs.
    Reach,
    /// All.
    Full,
}

impl Run {
    /// Judges the cases in parallel, and gives their records in the same order.
    pub fn judge(&self, cases: &[Case], detail: Detail) -> Vec<Record> {
        self.records(cases, &self.classify(cases), detail)
    }

    /// What each case's own book makes of it.
    pub fn classify(&self, cases: &[Case]) -> Vec<Verdict> {
        let classify = |cases: &[Case]| {
            let mutants: Vec<_> = cases.iter().map(|case| case.mutant).collect();
            let verdicts = classify_all(cases[0].book.checked(), &mutants);
            self.progress.iter().for_each(|tick| cases.iter().for_each(|_| tick()));
            verdicts
        };
        // Threads wait for each other after a batch, so there are several only to show progress.
        let batch = if self.progress.is_some() { 1024.max(cases.len() / 50) } else { usize::MAX };
        by_book(cases).flat_map(|cases| cases.chunks(batch)).flat_map(classify).collect()
    }

    /// The cases that are ignored tests. Evidence is checked only for those in the ledger.
    pub fn ignored_among(&self, cases: &[Case]) -> Vec<Case> {
        self.ready_oracles(cases.iter().filter(|case| self.ledger.decision(case).is_some()));
        let ignored = |cases: &[Case]| -> Vec<bool> {
            let judge = || Judge::new(cases[0].book.checked());
            let is_ignored = |judge: &mut Judge<'static>, case: &Case| {
                judge.is_ignored(&case.mutant).is_some() || self.is_excused(case)
            };
            cases.par_iter().map_init(judge, is_ignored).collect()
        };
        let marked = cases.iter().zip(by_book(cases).flat_map(ignored));
        marked.filter(|(_, ignored)| *ignored).map(|(case, _)| case.clone()).collect()
    }

    fn is_excused(&self, case: &Case) -> bool {
        let excuses = |record: &Record| {
            record.status.is_survivor() && !finding::fails(record, &case.book.settings)
        };
        self.ledger.decision(case).is_some()
            && self.judge(slice::from_ref(case), Detail::Verdicts).iter().all(excuses)
    }

    /// Explains the verdicts that [`Run::classify`] gave.
    pub fn records(&self, cases: &[Case], verdicts: &[Verdict], detail: Detail) -> Vec<Record> {
        let elsewhere = self.kills_elsewhere(cases, verdicts);
        let asked = cases.iter().zip(verdicts).filter(|(_, verdict)| asks_oracles(verdict, detail));
        self.ready_oracles(asked.map(|(case, _)| case));
        let record = |at: usize| {
            let record = self.record(&cases[at], &verdicts[at], elsewhere.get(&at), detail);
            self.progress.iter().for_each(|tick| tick());
            record
        };
        (0..cases.len()).into_par_iter().map(record).collect()
    }

    fn record(
        &self,
        case: &Case,
        verdict: &Verdict,
        elsewhere: Option<&Kill>,
        detail: Detail,
    ) -> Record {
        let mut record = describe::names(case, verdict);
        record.killed_elsewhere = elsewhere.map(Kill::summary);
        let status = match (verdict, elsewhere) {
            (_, Some(kill)) => {
                explain::kill(&mut record, kill.book, &kill.mutant, &kill.killers, detail)
            }
            (Verdict::Killed(killers), _) => {
                explain::kill(&mut record, case.book, &case.mutant, killers, detail)
            }
            (Verdict::Surviving, _) => explain::survival(case),
            (Verdict::OutOfFuel(_), _) => Status::OutOfFuel,
            (Verdict::Equivalent, _) => Status::Equivalent,
            (Verdict::Discarded(_), _) => Status::Discarded,
        };
        if let Some(entry) = self.ledger.decision(case) {
            record.accepted = Some(entry.decision);
            record.accepted_reason = Some(entry.reason.clone());
        }
        record.set_status(status);
        if asks_oracles(verdict, detail) {
            record.oracles = self.oracles.verdicts(case, status.is_killed());
        }

        let claims_same = record.survival_reason == Some(SurvivalReason::AcceptedEquivalent);
        let is_shown = detail == Detail::Failures && finding::fails(&record, &case.book.settings);
        let is_explained = detail == Detail::Full || is_shown || claims_same;
        if is_explained || detail == Detail::Reach {
            describe::change(&mut record, case);
            describe::entries(&mut record, case, verdict);
            explain::reach(&mut record, case);
        }
        if is_explained {
            explain::difference(&mut record, case);
        }
        if claims_same && finding::difference(&record).is_some() {
            // A claim that is refuted excuses nothing.
            (record.accepted, record.accepted_reason) = (None, None);
            record.set_status(status);
        }
        if detail == Detail::Full {
            let is_open = status.is_viable() && status != Status::Killed;
            record.identity = is_open.then(|| case.identity());
            record.diff = describe::diff(&record, case, &self.project.root);
        }
        record
    }
}

/// No oracle can change whether a killed mutant's test passes.
fn asks_oracles(verdict: &Verdict, detail: Detail) -> bool {
    match verdict {
        Verdict::Surviving | Verdict::OutOfFuel(_) => true,
        Verdict::Killed(_) => detail == Detail::Full,
        Verdict::Equivalent | Verdict::Discarded(_) => false,
    }
}

/// The runs of neighbouring cases that share a book.
fn by_book(cases: &[Case]) -> impl Iterator<Item = &[Case]> {
    cases.chunk_by(|a, b| ptr::eq(a.book, b.book))
}
