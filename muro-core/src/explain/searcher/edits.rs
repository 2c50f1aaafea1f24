//! Inputs for one mutant alone, made from those that come near its change.

use std::iter;
use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::Searcher;
use crate::explain::corpus::Case;
use crate::explain::memory::lock;
use crate::explain::trial::Pass;
use crate::syntax::NodeId;

impl Searcher<'_, '_> {
    /// The shared cases so far that reach a node.
    pub(super) fn reaching(&self, node: NodeId) -> Vec<Arc<Case>> {
        let mut cases = Vec::new();
        for round in (0..self.budget.rounds).map_while(|it| self.corpus.round(it, &self.trial)) {
            cases.extend(round.reaching(node).cloned());
        }
        cases
    }

    /// The cases that reach the change, or else the closest node around it that any does.
    pub(super) fn near_cases(&self) -> Vec<Arc<Case>> {
        let outwards = self.mutant.ancestors().map(|(node, _)| node.id);
        let mut reaching =
            iter::once(self.changed.site).chain(outwards).map(|it| self.reaching(it));
        let mut cases = reaching.find(|cases| !cases.is_empty()).unwrap_or_default();
        if cases.iter().any(|case| case.is_novel) {
            cases.retain(|case| case.is_novel);
        }
        cases
    }

    /// Edits that never reach a node are the same for all its mutants, so only one makes them.
    pub(super) fn try_edits_once(&mut self, count: usize) {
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
                let (fails, steps) = self.try_case(&case, Pass::First);
                if fails {
                    return;
                }
                diverging.extend(gaps.insert((case.steps - steps) / 8).then_some(case));
            }
        }
    }
}
