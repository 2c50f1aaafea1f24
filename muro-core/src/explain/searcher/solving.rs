//! Asking the solver for an input that no search has hit.

use std::iter;
use std::sync::Arc;

use super::{Found, Searcher};
use crate::Arena;
use crate::explain::corpus::Case;
use crate::explain::memory::lock;
use crate::explain::trial::{Pass, Question, Trial};
use crate::generate::{Input, Plan};
use crate::kernel::term::Term;
use crate::solve::{self, Finding};
use crate::syntax::{Expr, Kind};

/// How many inputs that come near the change are offered to the solver.
const NEAR_INPUTS: usize = 8;
/// The most octets in one, each of which becomes an unknown.
const MOST_OCTETS: usize = 2048;

/// What the solver made of a node that no search has reached: an input whose result depends on it,
/// or else why there is none.
pub(in crate::explain) type Use = Result<Input, Finding>;

impl<'t> Searcher<'t, '_> {
    /// Asks the solver for an input, and gives what it shrinks to.
    pub fn solve(&mut self) -> Option<Found> {
        let Trial { explainer, entry, question } = self.trial;
        let (checked, variant, arena) = (explainer.checked, self.changed.variant, Arena::new());
        let mut solved = None;
        for node in self.unreached_nodes() {
            match self.use_of(node) {
                Ok(guide) => solved = Some(self.case_of(&guide)),
                // An input that shows the change would be one that uses the node.
                Err(Finding::Nothing) => return None,
                Err(_) => continue,
            }
            if solved.as_ref().is_some_and(|case| self.fails_on(case)) {
                return self.finish();
            }
        }
        let near = if question == Question::Result {
            self.near_inputs(&arena, solved)
        } else {
            Vec::new()
        };
        let confirm = &mut |arguments: &[Term]| self.fails_on_terms(arguments);
        match question {
            Question::Result => solve::find_difference(checked, entry, variant, &near, confirm),
            Question::Statement => {
                solve::find_counterexample(checked, entry, Some(variant), confirm)
            }
        };
        self.finish()
    }

    /// Where the inputs have no text, the solver covers all small ones sooner than a search samples them.
    pub fn solve_small(&mut self) -> Option<Found> {
        let has_text = |case: &Arc<Case>| case.input.arguments.iter().any(|it| it.text().is_some());
        if self.near_cases().iter().any(has_text) {
            return None;
        }
        let (checked, variant) = (self.trial.explainer.checked, self.changed.variant);
        solve::find_small_difference(checked, variant, &mut |it| self.fails_on_terms(it));
        self.finish()
    }

    /// The innermost arm around the change, and then the change itself, if no input has come there.
    fn unreached_nodes(&self) -> Vec<&'t Expr<'t>> {
        if self.budget.reaching > 0 || self.trial.entry != self.mutant.def {
            return Vec::new();
        }
        let is_arm =
            |(node, part): &(&Expr, usize)| matches!(node.kind, Kind::Match(_)) && *part > 1;
        let arm = self.mutant.ancestors().find(is_arm).map(|(node, part)| &node.parts[part]);
        let arm = arm.filter(|arm| arm.id != self.changed.site && self.reaching(arm.id).is_empty());
        arm.into_iter().chain(iter::once(self.mutant.site)).collect()
    }

    /// All the mutants within a node share this, so one solves for it.
    fn use_of(&self, node: &Expr) -> Use {
        let Trial { explainer, entry, .. } = self.trial;
        let slot = lock(&explainer.uses).entry(node.id).or_default().clone();
        let solve = || {
            let mut found = None;
            let finding = solve::find_use(explainer.checked, entry, node, &mut |arguments| {
                found = self.trial.input_of(arguments);
                found.is_some()
            });
            found.ok_or(finding)
        };
        slot.get_or_init(solve).clone()
    }

    /// Real arguments that come near the change. The solver begins with the last.
    fn near_inputs<'s>(&self, arena: &'s Arena, nearest: Option<Arc<Case>>) -> Vec<Vec<Term<'s>>>
    where
        't: 's,
    {
        let entry = self.trial.entry;
        let ty = self.trial.explainer.checked.program.item(entry).ty;
        let (inputs, mut cases) = (self.trial.generator().inputs(entry, ty), self.near_cases());
        cases.retain(|case| case.input.octets() <= MOST_OCTETS);
        let spread = cases.iter().step_by(cases.len().div_ceil(NEAR_INPUTS).max(1)).chain(&nearest);
        spread.filter_map(|case| Some(inputs.instance(arena, &case.input)?.arguments)).collect()
    }

    fn case_of(&self, guide: &Input) -> Arc<Case> {
        Arc::new(self.trial.run(Plan::replay(guide), i64::MAX).case)
    }

    fn fails_on_terms(&mut self, arguments: &[Term]) -> bool {
        self.trial.input_of(arguments).is_some_and(|guide| self.fails_on(&self.case_of(&guide)))
    }

    fn fails_on(&mut self, case: &Arc<Case>) -> bool {
        case.is_usable() && self.try_case(case, Pass::Retry).0
    }
}
