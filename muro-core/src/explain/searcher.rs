//! The search for an input on which a mutant gives another result, or makes a statement false.

use std::iter;
use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::budget::{Budget, Effort};
use super::corpus::{Case, Corpus};
use super::memory::lock;
use super::trial::{Changed, Check, Failure, Question, Trial};
use super::witness::Flaws;
use crate::Arena;
use crate::generate::{Input, Plan, shrink};
use crate::kernel::term::Term;
use crate::mutate::Mutant;
use crate::recheck::Variant;
use crate::solve;
use crate::syntax::NodeId;

/// How many poor witnesses are seen before the best is settled for. A slow one counts for several.
const PATIENCE: i64 = 12;
const STEPS_PER_PATIENCE: i64 = 4000;
/// An input of this size is not worth shrinking.
const SMALL: u64 = 9;
/// How many inputs that come near the change are offered to the solver.
const NEAR_INPUTS: usize = 8;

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
        while !self.is_content() && self.budget.wants_round() && self.try_round() {}
        if self.best.is_none() && self.same_on_all.is_none() {
            let retried = self.slow.len().min(effort.retries);
            Vec::from_iter(self.slow.drain(..retried))
                .iter()
                .any(|case| self.try_case(case, true).0);
        }
        if self.best.is_none() && self.same_on_all.is_none() && self.budget.wants_edits() {
            self.try_edits_once(effort.edits);
        }
        self.finish()
    }

    /// Tries the next round alone.
    pub fn step(&mut self) -> Option<Found> {
        self.try_round();
        self.finish()
    }

    /// Whether the original is too slow on every input, so that the kernel could confirm no witness.
    pub fn is_hopeless(&self) -> bool {
        self.tried == 0 && self.budget.is_original_too_slow
    }

    fn is_content(&self) -> bool {
        self.best.as_ref().is_some_and(|it| it.flaws == Flaws::default() || self.patience <= 0)
    }

    /// Says whether there was a round.
    fn try_round(&mut self) -> bool {
        let Some(round) = self.corpus.round(self.budget.rounds, &self.trial) else { return false };
        self.budget.begin(&round);
        self.tried += round.tried;
        for case in round.reaching(self.changed.site) {
            self.budget.reaching += 1;
            if !self.budget.wants(case) {
                self.has_always_agreed = false;
            } else if self.try_case(case, false).0 && self.is_content() {
                break;
            }
        }
        self.same_on_all = round.total.filter(|_| self.has_always_agreed);
        true
    }

    /// Says whether the mutant fails on a case, and how many steps it took.
    fn try_case(&mut self, case: &Arc<Case>, is_retry: bool) -> (bool, i64) {
        let (found, steps) = self.failure(case, is_retry);
        let Some(found) = found else { return (false, steps) };
        self.patience -= 1 + case.steps / STEPS_PER_PATIENCE;
        if self.best.as_ref().is_none_or(|best| found.flaws < best.flaws) {
            self.best = Some(found);
        }
        (true, steps)
    }

    fn failure(&mut self, case: &Arc<Case>, is_retry: bool) -> (Option<Found>, i64) {
        let (check, steps) = self.trial.check(case, self.changed, is_retry);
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
            Check::OutOfSteps if !is_retry => {
                self.slow.push(case.clone());
                None
            }
            _ => None,
        };
        (found, steps)
    }

    /// The cases that reach the change, or else the closest node around it that any does.
    fn near_cases(&self) -> Vec<Arc<Case>> {
        let rounds = (0..self.budget.rounds).map_while(|it| self.corpus.round(it, &self.trial));
        let rounds = Vec::from_iter(rounds);
        let reaching = |node: NodeId| {
            let all = rounds.iter().flat_map(|round| round.reaching(node));
            Some(Vec::from_iter(all.cloned())).filter(|cases| !cases.is_empty())
        };
        let outwards = self.mutant.ancestors().map(|(node, _)| node.id);
        let mut cases =
            iter::once(self.changed.site).chain(outwards).find_map(reaching).unwrap_or_default();
        if cases.iter().any(|case| case.is_novel) {
            cases.retain(|case| case.is_novel);
        }
        cases
    }

    /// Edits that never reach a node are the same for all its mutants, so only one makes them.
    fn try_edits_once(&mut self, count: usize) {
        if count == 0 {
            return;
        }
        let (before, key) =
            ((self.tried, self.budget.reaching), (self.changed.site, self.budget.rounds, count));
        if let Some(tried) = lock(&self.corpus.unreached).get(&key) {
            self.tried += tried;
            return;
        }
        self.try_edits(count);
        if self.budget.reaching == before.1 {
            lock(&self.corpus.unreached).insert(key, self.tried - before.0);
        }
    }

    /// Edits the inputs that come near this very mutant. One on which it takes a new number of
    /// steps more or fewer than the original has gone another way, and is edited further.
    fn try_edits(&mut self, count: usize) {
        let near = self.near_cases();
        let (mut random, mut diverging, mut gaps) =
            (Rng::with_seed(0), Vec::new(), FxHashSet::default());
        self.budget.begin_stage();
        for _ in 0..count {
            let Some(donor) = random.choice(&near).filter(|_| self.budget.has_steps()) else {
                return;
            };
            let from = if diverging.is_empty() || random.bool() { &near } else { &diverging };
            let parent = &from[random.usize(..from.len())];
            let guide = self.trial.edit(parent, &donor.input, &mut random);
            let run = self.trial.run_near(parent, &guide, &mut random);
            self.budget.spend_steps(run.case.steps);
            self.tried += usize::from(run.case.is_usable());
            if run.case.is_usable() && run.reach.contains(&self.changed.site) {
                self.budget.reaching += 1;
                let case = Arc::new(run.case);
                let (fails, steps) = self.try_case(&case, false);
                if fails {
                    return;
                }
                diverging.extend(gaps.insert((case.steps - steps) / 8).then_some(case));
            }
        }
    }

    /// Asks the solver for an input, and gives what it shrinks to.
    pub fn solve(&mut self) -> Option<Found> {
        let Trial { explainer, entry, question } = self.trial;
        let (checked, variant, arena) = (explainer.checked, self.changed.variant, Arena::new());
        let is_unreached = self.budget.reaching == 0 && entry == self.mutant.def;
        if is_unreached && self.input_for_site().is_some_and(|guide| self.try_guide(&guide)) {
            return self.finish();
        }
        let near = if question == Question::Result { self.near_inputs(&arena) } else { Vec::new() };
        let confirm = &mut |arguments: &[Term]| self.try_arguments(arguments);
        match question {
            Question::Result => solve::find_difference(checked, entry, variant, &near, confirm),
            Question::Statement => {
                solve::find_counterexample(checked, entry, Some(variant), confirm)
            }
        };
        self.finish()
    }

    /// An input whose result depends on the changed node. Its mutants share it, so one solves for it.
    fn input_for_site(&self) -> Option<Input> {
        let (Trial { explainer, entry, .. }, site) = (self.trial, self.mutant.site);
        let slot = lock(&explainer.site_inputs).entry(site.id).or_default().clone();
        let solve = || {
            let mut found = None;
            solve::find_use(explainer.checked, entry, site, &mut |arguments| {
                found = self.trial.input_of(arguments);
                found.is_some()
            });
            found
        };
        slot.get_or_init(solve).clone()
    }

    /// Real arguments that come near the change, the most varied first.
    fn near_inputs<'s>(&self, arena: &'s Arena) -> Vec<Vec<Term<'s>>>
    where
        't: 's,
    {
        let entry = self.trial.entry;
        let ty = self.trial.explainer.checked.program.item(entry).ty;
        let (inputs, cases) = (self.trial.generator().inputs(entry, ty), self.near_cases());
        let spread = cases.iter().step_by(cases.len().div_ceil(NEAR_INPUTS).max(1));
        spread.filter_map(|case| Some(inputs.instance(arena, &case.input)?.arguments)).collect()
    }

    /// Tries closed arguments that were found elsewhere, and says whether the mutant fails on them.
    /// [`Self::finish`] then gives what they shrink to.
    fn try_arguments(&mut self, arguments: &[Term]) -> bool {
        self.trial.input_of(arguments).is_some_and(|guide| self.try_guide(&guide))
    }

    fn try_guide(&mut self, guide: &Input) -> bool {
        let case = Arc::new(self.trial.run(Plan::replay(guide), i64::MAX).case);
        case.is_usable() && self.try_case(&case, true).0
    }

    /// The best that has been found, shrunk unless it is as a person would write it.
    pub fn finish(&mut self) -> Option<Found> {
        let mut best = self.best.clone()?;
        let is_plain = best.case.is_natural && self.trial.question == Question::Result
            || best.case.input.size() <= SMALL && self.budget.rounds <= 2;
        if is_plain && best.flaws == Flaws::default() {
            return Some(best);
        }
        self.budget.begin_stage();
        let (start, steps) =
            (Input::clone(&best.case.input), self.trial.steps() + 2 * best.case.steps);
        shrink(start, self.budget.effort.shrinks, &mut |guide| {
            let run =
                self.budget.has_steps().then(|| self.corpus.replay(guide, steps, &self.trial))?;
            self.budget.spend_steps(run.case.steps);
            let is_smaller = run.case.input.size() <= best.case.input.size();
            let is_usable = run.case.is_usable();
            (is_smaller && is_usable && run.reach.contains(&self.changed.site)).then_some(())?;
            let found = self.failure(&run.case, false).0?;
            (found.flaws <= best.flaws).then(|| best = found)?;
            Some(Input::clone(&best.case.input))
        });
        self.best = Some(best.clone());
        Some(best)
    }
}
