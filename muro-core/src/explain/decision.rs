//! Deciding whether a mutant differs from the original, by the cheapest means first.

use super::budget::Effort;
use super::memory::lock;
use super::searcher::{Found, Searcher};
use super::{Explainer, Witness};
use crate::mutate::Mutant;
use crate::prove::Prospect;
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
        let kept = lock(&self.decisions);
        let earlier = if kept.is_empty() { None } else { kept.get(&key(mutant)).cloned() };
        drop(kept);
        earlier.unwrap_or_else(|| self.decide_with(mutant, Effort::LONG))
    }

    /// Like [`Self::decide`], with the longest search. It is for one mutant, not for a whole book.
    pub fn decide_thoroughly(&self, mutant: &Mutant) -> Decision {
        self.decide_with(mutant, Effort::LONGEST)
    }

    /// Whether a mutant has a witness. The decision is kept, since it will be asked for next.
    pub(super) fn differs(&self, mutant: &Mutant) -> bool {
        let decision = self.decide(mutant);
        let differs = matches!(decision, Decision::Differs(_));
        lock(&self.decisions).insert(key(mutant), decision);
        differs
    }

    fn decide_with(&self, mutant: &Mutant, effort: Effort) -> Decision {
        self.with_variant(mutant, |variant| {
            let searcher = &mut self.searcher(mutant.def, mutant, variant);
            if let Some(witness) = self.quick_witness(searcher, mutant, variant) {
                return Decision::Differs(witness);
            }
            let prospect = self.prover.prospect(mutant);
            let decision =
                self.try_in_order(&cheap_means(searcher, prospect), searcher, mutant).or_else(
                    || self.try_in_order(&dear_means(searcher, prospect, effort), searcher, mutant),
                );
            if let Some(found @ Decision::Differs(_)) =
                decision.as_ref().filter(|_| effort == Effort::LONG)
            {
                lock(&self.decisions).insert(key(mutant), found.clone());
            }
            decision.unwrap_or(Decision::Undecided(Attempts {
                inputs: searcher.tried,
                reaching: searcher.budget.reaching,
                compared: searcher.agreed,
                prover: true,
                solver: true,
            }))
        })
    }

    fn try_in_order(
        &self,
        means: &[Means],
        searcher: &mut Searcher,
        mutant: &Mutant,
    ) -> Option<Decision> {
        let differs = |found: Option<Found>| found?.witness().map(Decision::Differs);
        means.iter().find_map(|&means| match means {
            Means::Search(effort) => differs(searcher.run(effort)),
            Means::SolveForSmallInput => differs(searcher.solve_small()),
            Means::SolveForInput => differs(searcher.solve()),
            Means::Prove(effort) => self.prover.prove(mutant, effort).map(Decision::Same),
            Means::Solve(effort) => solve::same(self.checked, mutant, effort).map(Decision::Same),
            Means::SolveThenProve(effort) => {
                let same = solve::same(self.checked, mutant, solve::Effort::Quick)?;
                Some(Decision::Same(self.prover.prove(mutant, effort).unwrap_or(same)))
            }
            Means::Cases => {
                let reason = format!("they agree on all {} inputs", searcher.same_on_all?);
                Some(Decision::Same(Same { by: SameBy::Cases, reason, proof: None }))
            }
        })
    }
}

/// One way to decide a mutant.
#[derive(Clone, Copy)]
enum Means {
    Search(Effort),
    /// See whether the searches so far have tried every input.
    Cases,
    Prove(prove::Effort),
    Solve(solve::Effort),
    /// Ask the solver, and if it finds the two the same, look for a proof to show instead.
    SolveThenProve(prove::Effort),
    SolveForSmallInput,
    SolveForInput,
}

/// What follows the first few dozen inputs. Failing to prove costs more than a few hundred inputs,
/// so only a brief try comes before those, and none in code on words. A proof is preferred to the solver's word.
fn cheap_means(searcher: &Searcher, prospect: Prospect) -> Vec<Means> {
    use Means::*;
    let [brief, quick] = [prove::Effort::Brief, prove::Effort::Quick].map(Prove);
    let (solve, search) = (Solve(solve::Effort::Quick), Search(Effort::MEDIUM));
    match (prospect, searcher.is_hopeless()) {
        (Prospect::Good, true) => vec![quick, solve],
        (_, true) => vec![solve],
        (Prospect::Good, _) => {
            vec![brief, SolveThenProve(prove::Effort::Quick), search, quick, Cases]
        }
        (Prospect::Fair, _) => vec![SolveThenProve(prove::Effort::Brief), search, brief, Cases],
        (Prospect::Poor, _) => vec![solve, search, Cases],
    }
}

/// What follows the cheap means. The solver's search for an input is the dearest to fail.
fn dear_means(searcher: &Searcher, prospect: Prospect, effort: Effort) -> Vec<Means> {
    use Means::*;
    let (search, prove) = (Search(effort), Prove(prove::Effort::Thorough));
    let [medium, thorough] = [solve::Effort::Medium, solve::Effort::Thorough].map(Solve);
    if searcher.is_hopeless() {
        Vec::new()
    } else if searcher.budget.reaching == 0 {
        // A change that no input has reached is likelier to differ than to be the same.
        vec![SolveForSmallInput, search, Cases, SolveForInput, thorough, prove]
    } else if prospect == Prospect::Poor {
        vec![medium, SolveForSmallInput, search, Cases, thorough, SolveForInput, prove]
    } else {
        vec![medium, SolveForSmallInput, search, Cases, thorough, prove, SolveForInput]
    }
}

fn key(mutant: &Mutant) -> (NodeId, String) {
    (mutant.site.id, mutant.replacement.to_string())
}
