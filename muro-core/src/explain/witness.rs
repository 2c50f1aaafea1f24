//! The search for a call on which a mutant and the original differ.

use super::choices::{Random, simpler, size};
use super::compare::clash_between;
use super::corpus::{Case, Input, Original, Plan, Source, Start};
use super::decision::Effort;
use super::doubt::Doubt;
use super::trial::Trial;
use super::{Explainer, shown};
use crate::mutate::Mutant;
use crate::recheck::Variant;
use crate::syntax::{Mode, NodeId};

pub(super) const ROUNDS: &[Plan] = &[
    (Source::BySize, 8),
    (Source::BySize, 24),
    (Source::BySize, 48),
    (Source::Edits, 48),
    (Source::Calls, 64),
    (Source::BySize, 96),
    (Source::Sweeps, 256),
    (Source::Edits, 128),
    (Source::BySize, 256),
    (Source::Calls, 256),
    (Source::Edits, 512),
    (Source::Sweeps, 1024),
    (Source::BySize, 768),
    (Source::Edits, 1024),
];
/// How many of the rounds count through the inputs from the smallest on, with none left out.
const ORDERED_ROUNDS: usize = 3;
/// How many rounds it takes to have tried both small inputs and larger ones.
pub(super) const VARIED_ROUNDS: usize = 4;

/// The steps that a mutant may take in one round.
const STEPS_PER_ROUND: i64 = 300_000;
/// How many edits are made of the inputs that reach a mutant, once the shared ones are spent.
const OWN_EDITS: usize = 512;
/// How many simpler inputs are tried on the way to a small witness.
const SHRINKS: usize = 1000;
/// A call that takes no more steps than these is within the reference's depth of 2000.
pub(super) const SHALLOW_STEPS: i64 = 4000;
/// How many times its own steps it takes to confirm a call and put it into words.
const CONFIRMING: i64 = 32;
/// How many poor witnesses are seen before the best is settled for. A slow one counts for several.
const PATIENCE: usize = 12;

/// A call on which a mutant differs from the original. All of it is Muro text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    /// The call, such as `half 1`.
    pub call: String,
    /// Its value in the book.
    pub original: String,
    /// Its value under the mutant.
    pub mutant: String,
    /// The type of the call.
    pub ty: String,
}

/// How the search for a witness ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Search {
    /// The two differ.
    Found(Witness),
    /// They are the same function.
    Same {
        /// How many inputs there are, all of which were tried.
        inputs: usize,
    },
    /// They may still differ.
    NotFound {
        /// How many inputs were tried.
        tried: usize,
    },
}

/// A witness, with what decides between two.
struct Found {
    witness: Witness,
    input: Input,
    /// Whether it cannot be written as evidence, and by how much it is too slow. Less is better.
    flaws: (bool, i64),
}

struct Hunt<'t, 'a> {
    trial: Trial<'t, 'a>,
    variant: &'t Variant<'t>,
    best: Option<Found>,
    seen: usize,
    /// Whether each comparison so far showed two whole values to be equal.
    all_equal: bool,
    doubt: Doubt,
    steps_left: i64,
}

impl Explainer<'_> {
    /// Looks for a small call on which a mutant that checks differs from the original.
    pub fn witness(&self, mutant: &Mutant) -> Search {
        self.search_for_witness(mutant, Effort::Long)
    }

    pub(super) fn search_for_witness(&self, mutant: &Mutant, effort: Effort) -> Search {
        self.with_variant(mutant, |variant, scratch| {
            let trial = Trial::of_calls(self, mutant.def, scratch);
            let (doubt, best) = (trial.doubt(), None);
            Hunt { trial, variant, best, seen: 0, all_equal: true, doubt, steps_left: 0 }
                .search(mutant.site.id, effort)
        })
    }
}

impl Hunt<'_, '_> {
    fn search(mut self, site: NodeId, effort: Effort) -> Search {
        let (mut tried, mut number, mut near) = (0, 0, Vec::new());
        while let Some(round) = self.trial.round(number) {
            (tried, number) = (tried + round.inputs, number + 1);
            self.refuel();
            self.doubt.begin(round);
            near.extend(round.reaching(site).map(|case| &case.input));
            if round.reaching(site).any(|case| self.try_case(case)) && self.is_content() {
                return self.finish(number > ORDERED_ROUNDS, tried);
            }
            if let Some(inputs) = round.total.filter(|_| self.all_equal) {
                return Search::Same { inputs };
            }
            if effort == Effort::Quick && number == 2 && self.best.is_none() {
                return Search::NotFound { tried };
            }
            let gives_up = effort != Effort::Longest && self.doubt.is_gone();
            // The book's own calls are always tried, and finite inputs are seen to their end.
            if number > VARIED_ROUNDS && gives_up && !round.may_complete {
                return self.finish(true, tried);
            }
        }
        if !near.is_empty() {
            tried += self.try_edits(&near, site);
        }
        self.finish(true, tried)
    }

    /// Tries edits of the inputs that reach this very mutant, and says how many.
    fn try_edits(&mut self, near: &[&Input], site: NodeId) -> usize {
        let (mut random, mut tried) = (Random(0), 0);
        self.refuel();
        for _ in 0..OWN_EDITS {
            let case = self.trial.run(&near[random.below(near.len())].edited(&mut random));
            self.steps_left -= case.steps;
            tried += usize::from(case.outcome.is_ok());
            if case.reach.contains(&site) && self.try_case(&case) || self.steps_left < 0 {
                break;
            }
        }
        tried
    }

    fn refuel(&mut self) {
        self.steps_left = STEPS_PER_ROUND + 32 * self.trial.corpus().base_cost();
    }

    fn is_content(&self) -> bool {
        self.seen >= PATIENCE || self.best.as_ref().is_some_and(|best| best.flaws == (false, 0))
    }

    /// Tries the mutant on a case, and says whether to stop for now.
    fn try_case(&mut self, case: &Case) -> bool {
        if let Some(found) = self.difference(case) {
            self.seen += 1 + (case.steps / SHALLOW_STEPS) as usize;
            if self.best.as_ref().is_none_or(|best| found.flaws < best.flaws) {
                self.best = Some(found);
            }
        }
        self.all_equal &= self.steps_left >= 0;
        self.is_content() || self.steps_left < 0
    }

    fn difference(&mut self, case: &Case) -> Option<Found> {
        let expected = case.outcome.as_ref().ok()?;
        let (outline, steps) = self.trial.result(case, self.variant);
        self.steps_left -= steps;
        self.doubt.lessen(case, steps);
        self.all_equal &= outline.as_ref() == Ok(expected) && !expected.has_gaps;
        if outline.ok()? == *expected {
            return None;
        }
        self.steps_left -= CONFIRMING * case.steps;
        let witness = self.trial.confirm(case, self.variant)?;
        let unwritable = !self.trial.explainer.holds(&witness.statement(), self.trial.scratch);
        let flaws = (unwritable, (case.steps - SHALLOW_STEPS).max(0));
        Some(Found { witness, input: case.input.clone(), flaws })
    }

    fn finish(mut self, shrink: bool, tried: usize) -> Search {
        let Some(mut best) = self.best.take() else { return Search::NotFound { tried } };
        let mut shrinks = if shrink { 0..SHRINKS } else { 0..0 };
        self.refuel();
        while let Some(smaller) = self.smaller(&best, &mut shrinks) {
            best = smaller;
        }
        Search::Found(best.witness)
    }

    fn smaller(&mut self, best: &Found, shrinks: &mut std::ops::Range<usize>) -> Option<Found> {
        let Input { start, choices } = &best.input;
        // In a copy of the book's arguments the choice 1 drops a part for the simplest value.
        let copied = if *start == Start::Nothing { 0 } else { choices.len() };
        let dropped =
            (0..copied).filter(|&at| (choices[at].pick, choices[at].of) == (0, 2)).map(|at| {
                let mut plan = choices.clone();
                plan[at].pick = 1;
                plan
            });
        let rank =
            |found: &Found| (found.flaws, found.witness.call.len(), size(&found.input.choices));
        for (choices, _) in simpler(choices).chain(dropped).zip(shrinks) {
            let case = self.trial.run(&Input { start: *start, choices });
            self.steps_left -= case.steps;
            if self.steps_left < 0 {
                break;
            }
            if let Some(found) = self.difference(&case).filter(|found| rank(found) < rank(best)) {
                return Some(found);
            }
        }
        None
    }
}

impl Trial<'_, '_> {
    /// The witness that a case is, if the kernel types its call and finds the clash.
    pub(super) fn confirm(&mut self, case: &Case, variant: &Variant) -> Option<Witness> {
        let (explainer, steps) = (self.explainer, 4 * self.steps_against(case));
        let mut player = self.player(&case.input, (None, None), steps);
        let observation = player.observe().ok()?;
        let ty = player.builder.written(observation.ty).ok()?;
        let typer = &mut player.builder.typer;
        let call = &*typer.machine.arena.alloc(observation.call);
        typer.check_closed(call, observation.ty, Mode::Spec).ok()?;

        // The two machines share an arena, but never a thunk.
        let original = &mut typer.machine;
        let mutated = &mut explainer.machine(original.arena, Some(variant));
        mutated.refuel(steps);
        let [before, after] = [(); 2].map(|()| original.delay(call, None));
        clash_between((original, before), (mutated, after)).ok()?.then_some(())?;
        let values = [original.normal_form(before, 0).ok()?, mutated.normal_form(after, 0).ok()?];
        let [call, ty, original, mutant] =
            [call, &ty, &values[0], &values[1]].map(|term| shown(original, term));
        Some(Witness { call, original, mutant, ty })
    }
}

impl Witness {
    /// The equation that says what the call gives today.
    pub(super) fn statement(&self) -> String {
        format!("{{{} ≡ {} : {}}}", self.call, self.original, self.ty)
    }
}
