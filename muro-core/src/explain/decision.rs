//! Deciding whether a mutant differs from the original, by the cheapest means first.

use super::{Explainer, Search, Witness};
use crate::mutate::Mutant;
use crate::sameness::{Same, SameBy};
use crate::solve;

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
    /// Whether the prover looked for a proof of sameness.
    pub prover: bool,
    /// Whether the solver was asked.
    pub solver: bool,
}

/// How long to search for a witness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effort {
    /// A few dozen inputs.
    Quick,
    /// Until more inputs are unlikely to show anything.
    Long,
    /// Every input that there is a budget for.
    Longest,
}

impl Explainer<'_> {
    /// Decides a mutant that checks: a few dozen inputs, then sameness, then the long search.
    pub fn decide(&self, mutant: &Mutant) -> Decision {
        self.decide_with(mutant, Effort::Long)
    }

    /// Like [`Self::decide`], with the longest search. It is for one mutant, not for a whole book.
    pub fn decide_thoroughly(&self, mutant: &Mutant) -> Decision {
        self.decide_with(mutant, Effort::Longest)
    }

    fn decide_with(&self, mutant: &Mutant, effort: Effort) -> Decision {
        if let Decision::Differs(witness) = self.search(mutant, Effort::Quick) {
            return Decision::Differs(witness);
        }
        if let Some(same) = self.sameness(mutant) {
            return Decision::Same(same);
        }
        match self.search(mutant, effort) {
            Decision::Undecided(attempts) => {
                let same = solve::same(self.checked, mutant, solve::Effort::Thorough);
                same.map_or(
                    Decision::Undecided(Attempts { solver: true, ..attempts }),
                    Decision::Same,
                )
            }
            decided => decided,
        }
    }

    /// Shows that a mutant is the same function without trying inputs.
    fn sameness(&self, mutant: &Mutant) -> Option<Same> {
        solve::same(self.checked, mutant, solve::Effort::Quick)
    }

    fn search(&self, mutant: &Mutant, effort: Effort) -> Decision {
        match self.search_for_witness(mutant, effort) {
            Search::Found(witness) => Decision::Differs(witness),
            Search::Same { inputs } => {
                let reason = format!("they agree on all {inputs} inputs");
                Decision::Same(Same { by: SameBy::Cases, reason, proof: None })
            }
            Search::NotFound { tried } => {
                Decision::Undecided(Attempts { inputs: tried, ..Attempts::default() })
            }
        }
    }
}
