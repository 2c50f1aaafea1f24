//! From cases to rulings. Nothing is put into words here.

use std::collections::BTreeMap;
use std::ptr;

use muro_core::book::EntryId;
use muro_core::explain::{Decision, Refutation, Same};
use muro_core::mutate::{Mutant, Verdict, classify_all};
use rayon::prelude::*;

use super::Run;
use crate::book::{Case, OpenBook};
use crate::notices::Brief;
use crate::policy::{self, Facts, Ruling};
use crate::record::{Accepted, OracleVerdict, Standing, Status};

/// A mutant with all that its ruling rests on.
#[derive(Clone)]
pub struct Judged {
    /// The mutant.
    pub case: Case,
    /// What checking its own book decided.
    pub verdict: Verdict,
    /// The verdict, after the searches and with the run's other books taken into account.
    pub status: Status,
    /// Whether it differs from the original, if it checks and no statement is false of it.
    pub decision: Option<Decision>,
    /// The oracles' verdicts, if they could change the ruling.
    pub oracles: BTreeMap<String, OracleVerdict>,
    /// What the ledger says of it, unless that is refuted.
    pub accepted: Option<Accepted>,
    /// Where it stands.
    pub standing: Standing,
    /// Whether it fails the run.
    pub finding: bool,
    pub(super) kill: Option<Kill>,
}

/// What a change breaks in one book.
#[derive(Clone)]
pub(super) struct Kill {
    pub book: &'static OpenBook,
    /// The entries that no longer check.
    pub broken: Vec<EntryId>,
    /// The statement or the axiom that is false of it, if one was found.
    pub refutation: Option<Refutation>,
}

impl Kill {
    /// What a mutant with this verdict breaks, if anything.
    pub fn of(book: &'static OpenBook, mutant: Mutant<'static>, verdict: &Verdict) -> Option<Self> {
        let Verdict::Killed(broken) = verdict else { return None };
        let refutation = book.explainer().refutation(&mutant, broken);
        Some(Self { book, broken: broken.clone(), refutation })
    }
}

impl Judged {
    /// Why it is the same function as the original, if that was shown by more than conversion.
    pub fn same(&self) -> Option<&Same> {
        match &self.decision {
            Some(Decision::Same(same)) => Some(same),
            _ => None,
        }
    }

    /// Whether its test is an ignored one.
    pub fn is_ignored(&self) -> bool {
        !self.finding && !self.standing.is_killed()
    }

    /// What the notices need to know of it.
    pub fn brief(&self) -> Brief<'_> {
        let Case { name, book, mutant } = &self.case;
        let kill = self.kill_elsewhere().filter(|_| self.standing.is_killed());
        Brief {
            id: name,
            book: &book.path,
            def: mutant.id.def,
            status: self.status,
            accepted: self.accepted,
            killed_in: kill.map(|kill| &*kill.book.path),
        }
    }

    pub(super) fn kill_elsewhere(&self) -> Option<&Kill> {
        self.kill.as_ref().filter(|kill| !ptr::eq(kill.book, self.case.book))
    }
}

impl Run {
    /// Judges the cases in parallel, and gives them back in the same order.
    pub fn judge(&self, cases: &[Case]) -> Vec<Judged> {
        let verdicts = self.classify(cases);
        let own = cases.par_iter().zip(&verdicts);
        let mut kills: Vec<_> =
            own.map(|(case, verdict)| Kill::of(case.book, case.mutant, verdict)).collect();
        self.find_kills_elsewhere(cases, &verdicts, &mut kills);
        let open = (0..cases.len()).filter(|&at| is_open(&verdicts[at], kills[at].as_ref()));
        self.ready_oracles(open.map(|at| &cases[at]));
        let judge = |((case, verdict), kill)| {
            let judged = self.rule_on(case, verdict, kill);
            self.progress.iter().for_each(|tick| tick());
            judged
        };
        cases.par_iter().zip(verdicts).zip(kills).map(judge).collect()
    }

    /// What each case's own book makes of it.
    fn classify(&self, cases: &[Case]) -> Vec<Verdict> {
        let classify = |cases: &[Case]| {
            let mutants: Vec<_> = cases.iter().map(|case| case.mutant).collect();
            let verdicts = classify_all(cases[0].book.checked(), &mutants);
            self.progress.iter().for_each(|tick| cases.iter().for_each(|_| tick()));
            verdicts
        };
        // Threads wait for each other after a batch, so there are several only to show progress.
        let batch = if self.progress.is_some() { 1024.max(cases.len() / 50) } else { usize::MAX };
        let by_book = cases.chunk_by(|a, b| ptr::eq(a.book, b.book));
        by_book.flat_map(|cases| cases.chunks(batch)).flat_map(classify).collect()
    }

    fn rule_on(&self, case: &Case, verdict: Verdict, kill: Option<Kill>) -> Judged {
        let Case { book, mutant, .. } = case;
        let is_decidable = is_open(&verdict, kill.as_ref()) && is_checked(case, &verdict);
        let decision = is_decidable.then(|| book.explainer().decide(mutant));
        let status = status(case, &verdict, kill.as_ref(), decision.as_ref());
        let oracles = match status.is_open() {
            true => self.oracles.verdicts(case, false),
            false => BTreeMap::new(),
        };
        let facts = Facts {
            status,
            has_witness: matches!(decision, Some(Decision::Differs(_))),
            oracle_kills: oracles.values().any(|verdict| verdict.killed),
            accepted: self.ledger.decision(case).map(|entry| entry.decision),
        };
        let Ruling { standing, finding, accepted } = policy::rule(facts, book.settings.rules());
        let case = case.clone();
        Judged { case, verdict, status, decision, oracles, accepted, standing, finding, kill }
    }
}

/// Whether a mutant is viable, and no statement was found false of it.
pub(super) fn is_open(verdict: &Verdict, kill: Option<&Kill>) -> bool {
    !matches!(verdict, Verdict::Equivalent | Verdict::Discarded(_))
        && kill.is_none_or(|kill| kill.refutation.is_none())
}

/// False if the fuel ran out before the mutated definition itself was checked.
fn is_checked(case: &Case, verdict: &Verdict) -> bool {
    !matches!(verdict, Verdict::OutOfFuel(entries) if entries[..] == [case.mutant.def])
}

fn status(
    Case { book, mutant, .. }: &Case,
    verdict: &Verdict,
    kill: Option<&Kill>,
    decision: Option<&Decision>,
) -> Status {
    match (verdict, kill, decision) {
        (Verdict::Discarded(_), ..) => Status::Discarded,
        (Verdict::Equivalent, ..) | (.., Some(Decision::Same(_))) => Status::Equivalent,
        (_, Some(Kill { refutation: Some(_), .. }), _) => Status::Killed,
        (_, Some(_), _) => Status::KilledByError,
        (Verdict::OutOfFuel(_), ..) => Status::OutOfFuel,
        _ if book.explainer().coverage(mutant).reached_by.is_empty() => Status::NoCoverage,
        _ => Status::Survived,
    }
}
