//! The search for an input on which a mutant gives another result, or makes a statement false.

mod edits;
mod shrinking;
mod solving;

use std::sync::Arc;

pub(super) use self::solving::Use;
use super::budget::{Budget, Effort};
use super::corpus::{Case, Corpus};
use super::trial::{Changed, Check, Failure, Pass, Question, Trial};
use super::witness::Flaws;
use crate::mutate::Mutant;
use crate::recheck::Variant;

/// How many poor witnesses are seen before the best is settled for. A slow one counts for several.
const PATIENCE: i64 = 12;
const STEPS_PER_PATIENCE: i64 = 4000;

/// An input on which the mutant fails.
#[derive(Clone)]
pub(super) struct Found {
    pub case: Arc<Case>,
    pub failure: Failure,
    pub flaws: Flaws,
}

/// The search for one mutant, among the inputs of one entry. It can go on with more effort.
pub(super) struct Searcher<'t, 'a> {
    pub trial: Trial<'t, 'a>,
    corpus: Arc<Corpus>,
    mutant: &'t Mutant<'t>,
    changed: Changed<'t>,
    pub budget: Budget,
    best: Option<Found>,
    patience: i64,
    /// The cases on which the mutant ran out of steps.
    slow: Vec<Arc<Case>>,
    /// Whether the mutant has agreed with a whole value on every case that reaches it.
    has_always_agreed: bool,
    /// How many inputs there are, if all have been tried and none tells the two apart.
    pub same_on_all: Option<usize>,
    pub tried: usize,
    /// On how many cases that reach it the mutant gave the same whole value.
    pub agreed: usize,
}

impl<'t, 'a> Searcher<'t, 'a> {
    pub fn new(trial: Trial<'t, 'a>, mutant: &'t Mutant, variant: &'t Variant) -> Self {
        Self {
            trial,
            corpus: trial.explainer.corpora.get(trial.entry, trial.question),
            mutant,
            changed: Changed { variant, site: mutant.site.id },
            budget: Budget::new(Effort::QUICK, trial.constants()),
            best: None,
            patience: PATIENCE,
            slow: Vec::new(),
            has_always_agreed: true,
            same_on_all: None,
            tried: 0,
            agreed: 0,
        }
    }

    /// Searches on, and gives the best that it has found, shrunk.
    pub fn run(&mut self, effort: Effort) -> Option<Found> {
        self.budget.effort = effort;
        while !self.is_content() && self.budget.wants_round() && self.try_round(Pass::First) {}
        if self.best.is_none() && self.same_on_all.is_none() {
            let retried = self.slow.len().min(effort.retries);
            Vec::from_iter(self.slow.drain(..retried))
                .iter()
                .any(|case| self.try_case(case, Pass::Retry).0);
        }
        if self.best.is_none() && self.same_on_all.is_none() && self.budget.wants_edits() {
            self.try_edits_once(effort.edits);
        }
        self.finish()
    }

    /// Tries the next round alone. What a quiet pass finds is not shrunk.
    pub fn step(&mut self, pass: Pass) -> Option<Found> {
        self.try_round(pass);
        if pass == Pass::Quiet { self.best.clone() } else { self.finish() }
    }

    /// Whether the original is too slow on every input, so that the kernel could confirm no witness.
    pub fn is_hopeless(&self) -> bool {
        self.tried == 0 && self.budget.is_original_too_slow
    }

    fn is_content(&self) -> bool {
        self.best.as_ref().is_some_and(|it| it.flaws == Flaws::default() || self.patience <= 0)
    }

    /// Says whether there was a round.
    fn try_round(&mut self, pass: Pass) -> bool {
        let Some(round) = self.corpus.round(self.budget.rounds, &self.trial) else { return false };
        self.budget.begin(&round);
        self.tried += round.tried;
        for case in round.reaching(self.changed.site) {
            self.budget.reaching += 1;
            if !self.budget.wants(case) {
                self.has_always_agreed = false;
            } else if self.try_case(case, pass).0 && self.is_content() {
                break;
            }
        }
        self.same_on_all = round.total.filter(|_| self.has_always_agreed);
        true
    }

    /// Says whether the mutant fails on a case, and how many steps it took.
    fn try_case(&mut self, case: &Arc<Case>, pass: Pass) -> (bool, i64) {
        let (found, steps) = self.failure(case, pass);
        let Some(found) = found else { return (false, steps) };
        self.patience -= 1 + case.steps / STEPS_PER_PATIENCE;
        if self.best.as_ref().is_none_or(|best| found.flaws < best.flaws) {
            self.best = Some(found);
        }
        (true, steps)
    }

    fn failure(&mut self, case: &Arc<Case>, pass: Pass) -> (Option<Found>, i64) {
        let (check, steps) = self.trial.check(case, self.changed, pass);
        self.budget.spend(case, steps);
        self.has_always_agreed &= matches!(check, Check::Agrees);
        self.agreed += usize::from(matches!(check, Check::Agrees));
        let found = match check {
            Check::Fails(failure) => {
                let flaws = match self.trial.question {
                    Question::Result => self.trial.example(case).map(|example| example.flaws),
                    Question::Statement => Some(Flaws::default()),
                };
                flaws.map(|flaws| Found { case: case.clone(), failure, flaws })
            }
            Check::OutOfSteps if pass != Pass::Retry => {
                self.slow.push(case.clone());
                None
            }
            _ => None,
        };
        (found, steps)
    }
}
