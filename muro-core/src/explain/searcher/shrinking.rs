//! Making a failing input small before it is shown.

use std::sync::Arc;

use super::{Found, Searcher};
use crate::explain::corpus::Case;
use crate::explain::trial::{Check, Pass, Question};
use crate::explain::witness::Flaws;
use crate::generate::{Input, shrink};

/// An input of this size is not worth shrinking.
const SMALL: u64 = 9;

impl Searcher<'_, '_> {
    /// The best that has been found, shrunk unless it is as a person would write it.
    pub(super) fn finish(&mut self) -> Option<Found> {
        let first = self.best.clone()?;
        let is_flawless = first.flaws == Flaws::default();
        let is_plain = first.case.is_natural && self.trial.question == Question::Result
            || first.case.input.size() <= SMALL && self.budget.rounds <= 2;
        if is_plain && is_flawless {
            return Some(first);
        }
        let quickly = is_flawless.then(|| self.shrink_quietly(&first)).flatten();
        self.best = Some(quickly.unwrap_or_else(|| self.shrink_without_more_flaws(first)));
        self.best.clone()
    }

    /// Describing a failure costs more than finding it, so only the last one is described. Nothing
    /// comes of it if that has a flaw.
    fn shrink_quietly(&mut self, first: &Found) -> Option<Found> {
        let smallest = self.shrink(&first.case, &mut |searcher, case| {
            let (check, steps) = searcher.trial.check(case, searcher.changed, Pass::Quiet);
            searcher.budget.spend(case, steps);
            matches!(check, Check::Fails(_))
        });
        if smallest.input == first.case.input {
            return Some(first.clone());
        }
        self.failure(&smallest, Pass::First).0.filter(|found| found.flaws == Flaws::default())
    }

    fn shrink_without_more_flaws(&mut self, mut best: Found) -> Found {
        self.shrink(&best.case.clone(), &mut |searcher, case| {
            let found = searcher.failure(case, Pass::First).0.filter(|it| it.flaws <= best.flaws);
            found.map(|found| best = found).is_some()
        });
        best
    }

    fn shrink(
        &mut self,
        first: &Arc<Case>,
        fails: &mut dyn FnMut(&mut Self, &Arc<Case>) -> bool,
    ) -> Arc<Case> {
        self.budget.begin_stage();
        let (mut smallest, steps) = (first.clone(), self.trial.steps() + 2 * first.steps);
        shrink(Input::clone(&first.input), self.budget.effort.shrinks, &mut |guide| {
            let run =
                self.budget.has_steps().then(|| self.corpus.replay(guide, steps, &self.trial))?;
            self.budget.spend_steps(run.case.steps);
            let is_candidate = run.case.input.size() <= smallest.input.size()
                && run.case.is_usable()
                && run.reach.contains(&self.changed.site);
            (is_candidate && fails(self, &run.case)).then(|| smallest = run.case.clone())?;
            Some(Input::clone(&smallest.input))
        });
        smallest
    }
}
