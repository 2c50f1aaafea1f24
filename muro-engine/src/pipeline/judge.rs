//! From cases to rulings. Nothing is put into words here.

use std::collections::{BTreeMap, HashSet};
use std::ptr;
use std::sync::Arc;

use muro_core::book::EntryId;
use muro_core::explain::{Decision, Same};
use muro_core::mutate::Verdict;
use muro_core::parallel;
use muro_core::syntax::Mode;

use super::Run;
use super::search::{Checked, Decided, Kill, Shared, Wording};
use super::twins::Twins;
use crate::book::Case;
use crate::notices::Brief;
use crate::policy::{self, Facts, Ruling};
use crate::record::{Accepted, OracleVerdict, Standing, Status};
use crate::tally::Tally;

/// A mutant with all that its ruling rests on.
#[derive(Clone)]
pub struct Judged {
    /// The mutant.
    pub case: Case,
    /// What checking its own book decided.
    pub verdict: Verdict,
    /// The verdict, after the searches and with the run's other books taken into account.
    pub status: Status,
    /// The oracles' verdicts, if they could change the ruling.
    pub oracles: BTreeMap<String, OracleVerdict>,
    /// What the ledger says of it, unless that is refuted.
    pub accepted: Option<Accepted>,
    /// Where it stands.
    pub standing: Standing,
    /// Whether it fails the run.
    pub finding: bool,
    pub(super) kill: Option<Arc<Kill>>,
    pub(super) decided: Option<Arc<Decided>>,
    /// A number that it shares with the same change in other books.
    change: usize,
}

impl Judged {
    /// Counts the mutants, and a change that several books share only once.
    pub fn tally(all: &[Self]) -> Tally {
        let mut seen = HashSet::new();
        let is_first = |it: &&Self| seen.insert((it.change, it.finding, it.standing.is_killed()));
        all.iter().filter(is_first).map(|judged| judged.standing).collect()
    }

    /// Whether it differs from the original, if it checks and no statement is false of it.
    pub fn decision(&self) -> Option<&Decision> {
        self.decided.as_ref().map(|decided| &decided.decision)
    }

    /// Why it is the same function as the original, if that was shown by more than conversion.
    pub fn same(&self) -> Option<&Same> {
        match self.decision() {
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
        self.kill.as_deref().filter(|kill| !ptr::eq(kill.book, self.case.book))
    }
}

impl Run {
    /// Judges the cases in parallel, and gives them back in the same order.
    pub fn judge(&self, cases: &[Case]) -> Vec<Judged> {
        self.judge_with(cases, Wording::OnDemand)
    }

    /// The same, for a caller that may know that it will describe them all.
    pub fn judge_with(&self, cases: &[Case], wording: Wording) -> Vec<Judged> {
        let mut twins = Twins::new(self, cases);
        let changes = twins.changes();
        let groups = twins.sharing_work(&changes);
        let verdicts = self.classify(cases, &groups);
        let checked = parallel::map(cases.len(), &|at| {
            Checked::new(cases[at].book, &cases[at].mutant, verdicts[at].clone(), wording)
        });
        let open = cases.iter().zip(&checked).filter(|(_, checked)| checked.is_open());
        self.ready_oracles(open.map(|(case, _)| case));

        let is_open = |group: &[usize]| group.iter().any(|&at| checked[at].is_open());
        let twins: Vec<_> = groups.iter().map(|it| is_open(it).then(|| twins.of(it))).collect();
        let shared = parallel::map(groups.len(), &|at| {
            let shared = twins[at].as_ref().map(|twins| Shared::new(twins, &checked, wording));
            self.tick(groups[at].len());
            shared.unwrap_or_default()
        });

        let (changes, groups) = (numbers(&changes, cases.len()), numbers(&groups, cases.len()));
        parallel::map(cases.len(), &|at| {
            self.rule_on(&cases[at], checked[at].clone(), changes[at], &shared[groups[at]])
        })
    }

    pub(super) fn tick(&self, times: usize) {
        self.progress.iter().for_each(|tick| (0..times).for_each(|_| tick()));
    }

    fn rule_on(&self, case: &Case, own: Checked, change: usize, shared: &Shared) -> Judged {
        let shared = if own.is_open() { shared.clone() } else { Shared::default() };
        let (Checked { verdict, kill }, decided) = (own, shared.decided);
        // Its own book's kill is the one to show, unless only another's has a false statement.
        let refuted = shared.kill.clone().filter(|kill| kill.is_refuted);
        let kill = refuted.or(kill).or(shared.kill);
        let decision = decided.as_ref().map(|decided| &decided.decision);
        let status = status(case, &verdict, kill.as_deref(), decision);
        let oracles = match status.is_open() {
            true => self.oracles.verdicts(case, false),
            false => BTreeMap::new(),
        };
        let facts = Facts {
            status,
            has_witness: matches!(decision, Some(Decision::Differs(_))),
            has_agreed: matches!(decision, Some(Decision::Undecided(tried)) if tried.compared > 0),
            oracle_kills: oracles.values().any(|verdict| verdict.killed),
            accepted: self.ledger.decision(case).map(|entry| entry.decision),
        };
        let Ruling { standing, finding, accepted } =
            policy::rule(facts, case.book.settings.rules());
        let case = case.clone();
        Judged {
            case,
            verdict,
            status,
            oracles,
            accepted,
            standing,
            finding,
            kill,
            decided,
            change,
        }
    }
}

/// The number of the group of each position below `count`.
fn numbers(groups: &[Vec<usize>], count: usize) -> Vec<usize> {
    let mut numbers = vec![0; count];
    for (number, group) in groups.iter().enumerate() {
        group.iter().for_each(|&at| numbers[at] = number);
    }
    numbers
}

fn status(
    Case { book, mutant, .. }: &Case,
    verdict: &Verdict,
    kill: Option<&Kill>,
    decision: Option<&Decision>,
) -> Status {
    let is_evidence = |&entry: &EntryId| book.flat().entry(entry).mode() == Mode::Evidence;
    match (verdict, kill, decision) {
        (Verdict::Discarded(_), ..) => Status::Discarded,
        (Verdict::Equivalent, ..) | (.., Some(Decision::Same(_))) => Status::Equivalent,
        (_, Some(Kill { is_refuted: true, .. }), _) => Status::Killed,
        (_, Some(_), _) => Status::KilledByError,
        (Verdict::OutOfFuel(_), ..) => Status::OutOfFuel,
        _ if !book.checked().reached_by(mutant.site.id).iter().any(is_evidence) => {
            Status::NoCoverage
        }
        _ => Status::Survived,
    }
}
