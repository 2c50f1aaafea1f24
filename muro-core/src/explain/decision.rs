//! Deciding whether a mutant differs from the original, by the cheapest means first.

use super::budget::Effort;
use super::memory::lock;
use super::searcher::{Found, Searcher};
use super::{Explainer, Witness};
use crate::mutate::Mutant;
use crate::sameness::{Same, SameBy};
use crate::syntax::NodeId;
use crate::{prove, solve};

/// Whether a mutant is another function than the original.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    /// It is, on this call.
    Differs(Witness),
    /// It is not.
    Same(Same),
    /// Neither could be shown.
    Undecided(Attempts),
}

/// What was tried on a mutant that stays undecided.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attempts {
    /// How many inputs were tried.
    pub inputs: usize,
    /// How many of those reach the change.
    pub reaching: usize,
    /// How many of those gave two values to compare.
    pub compared: usize,
    /// Whether the prover looked for a proof of sameness.
    pub prover: bool,
    /// Whether the solver was asked.
    pub solver: bool,
}

impl Explainer<'_> {
    /// Decides a mutant that checks: a few dozen inputs, then sameness, then the long search.
    pub fn decide(&self, mutant: &Mutant) -> Decision {
        let mut kept = lock(&self.decisions);
        let earlier = if kept.is_empty() { None } else { kept.remove(&key(mutant)) };
        drop(kept);
        earlier.unwrap_or_else(|| self.decide_with(mutant, Effort::LONG))
    }

    /// Like [`Self::decide`], with the longest search. It is for one mutant, not for a whole book.
    pub fn decide_thoroughly(&self, mutant: &Mutant) -> Decision {
        self.decide_with(mutant, Effort::LONGEST)
    }

    /// Whether a mutant has a witness. The decision is kept for the caller who asks for it next.
    pub(super) fn differs(&self, mutant: &Mutant) -> bool {
        let decision = self.decide(mutant);
        let differs = matches!(decision, Decision::Differs(_));
        lock(&self.decisions).insert(key(mutant), decision);
        differs
    }

    fn decide_with(&self, mutant: &Mutant, effort: Effort) -> Decision {
        self.with_variant(mutant, |variant| {
            let mut searcher = self.searcher(mutant.def, mutant, variant);
            if let Some(witness) = self.quick_witness(&mut searcher, mutant, variant) {
                return Decision::Differs(witness);
            }
            if let Some(same) = self.sameness(mutant) {
                return Decision::Same(same);
            }
            // The kernel could confirm no witness of a definition that it cannot compute.
            if searcher.tried == 0 && searcher.budget.is_original_too_slow() {
                return Decision::Undecided(Attempts {
                    prover: true,
                    solver: true,
                    ..Attempts::default()
                });
            }
            self.search_and_solve(&mut searcher, mutant, effort).unwrap_or_else(|| {
                let (inputs, reaching) = (searcher.tried, searcher.budget.reaching);
                let compared = searcher.agreed;
                Decision::Undecided(Attempts {
                    inputs,
                    reaching,
                    compared,
                    prover: true,
                    solver: true,
                })
            })
        })
    }

    /// The dearer means, for a mutant that the quick ones leave.
    fn search_and_solve(
        &self,
        searcher: &mut Searcher,
        mutant: &Mutant,
        effort: Effort,
    ) -> Option<Decision> {
        let search = |searcher: &mut Searcher, effort| {
            searcher.run(effort).and_then(Found::witness).map(Decision::Differs).or_else(|| {
                let reason = format!("they agree on all {} inputs", searcher.same_on_all?);
                Some(Decision::Same(Same { by: SameBy::Cases, reason, proof: None }))
            })
        };
        let same =
            || solve::same(self.checked, mutant, solve::Effort::Thorough).map(Decision::Same);
        search(searcher, Effort::MEDIUM).or_else(|| {
            // A change that no input has reached is likelier to differ than to be the same.
            let is_reached = searcher.budget.reaching > 0;
            (is_reached.then(same).flatten())
                .or_else(|| search(searcher, effort))
                .or_else(|| searcher.solve().and_then(Found::witness).map(Decision::Differs))
                .or_else(|| (!is_reached).then(same).flatten())
                .or_else(|| self.prover.prove(mutant, prove::Effort::Thorough).map(Decision::Same))
        })
    }

    /// Shows that a mutant is the same function without trying inputs.
    fn sameness(&self, mutant: &Mutant) -> Option<Same> {
        self.prover
            .prove(mutant, prove::Effort::Quick)
            .or_else(|| solve::same(self.checked, mutant, solve::Effort::Quick))
    }
}

fn key(mutant: &Mutant) -> (NodeId, String) {
    (mutant.site.id, mutant.replacement.to_string())
}
