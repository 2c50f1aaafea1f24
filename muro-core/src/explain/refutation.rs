//! Telling a statement that a mutant makes false from a proof that it merely breaks.

use std::ops::Range;

use super::corpus::{Plan, Source};
use super::falsify::Claim;
use super::trial::Trial;
use super::witness::VARIED_ROUNDS;
use super::{Explainer, shown};
use crate::Arena;
use crate::book::EntryId;
use crate::kernel::machine::Machine;
use crate::mutate::Mutant;
use crate::recheck::Variant;
use crate::syntax::{Mode, NodeId};

/// The first input is the only one of a closed statement, and most others fail on a small one.
pub(super) const ROUNDS: &[Plan] = &[
    (Source::BySize, 1),
    (Source::BySize, 6),
    (Source::BySize, 24),
    (Source::BySize, 96),
    (Source::Sweeps, 96),
    (Source::BySize, 128),
    (Source::Edits, 64),
];

/// The steps that a mutant may take in one round, over all its statements.
const STEPS_PER_ROUND: i64 = 200_000;
/// How many statements that lean on a killer are tried.
const LEANING: usize = 64;
/// How many statements are tried on small instances before the mutant is compared with the original.
const FIRST: usize = 3;

/// An instance of a statement that holds in the book and is false of a mutant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refutation {
    /// The entry whose type is the statement.
    pub evidence: EntryId,
    /// Its name with the arguments of the instance, as in `times-one 1`.
    pub instance: String,
    /// The part of the instance that is false, computed under the mutant: `{0 ≡ 1 : Nat}`.
    pub claim: String,
}

impl Explainer<'_> {
    /// A counterexample to the statement of a killer, or of evidence that leans on one.
    pub fn refutation(&self, mutant: &Mutant, killers: &[EntryId]) -> Option<Refutation> {
        self.refute(mutant, killers, |machine, evidence, claim| {
            machine.refuel(self.checked.fuel().steps() / 64);
            let computed = machine.normal_form(claim.ty, 0).or_else(|_| {
                machine.refuel(self.checked.fuel().steps());
                machine.reify(claim.ty, 0)
            });
            let instance = shown(machine, &claim.instance);
            let claim = computed.map_or_else(|_| "Empty".into(), |claim| shown(machine, &claim));
            Refutation { evidence, instance, claim }
        })
    }

    /// Whether there is a [`Self::refutation`], without putting it into words.
    pub fn is_refuted(&self, mutant: &Mutant, killers: &[EntryId]) -> bool {
        self.refute(mutant, killers, |_, _, _| ()).is_some()
    }

    fn refute<T>(
        &self,
        mutant: &Mutant,
        killers: &[EntryId],
        describe: impl for<'s> Fn(&mut Machine<'s>, EntryId, Claim<'s>) -> T,
    ) -> Option<T> {
        let book = self.checked.book();
        let states = |&id: &EntryId| book.definition(id).is_some_and(|it| it.mode != Mode::Spec);
        let own: Vec<_> = killers.iter().copied().filter(states).collect();
        self.with_variant(mutant, |variant, scratch| {
            let mut search =
                Search { explainer: self, variant, site: mutant.site.id, scratch, describe };
            let (first, _) = own.split_at(own.len().min(FIRST));
            if let Some(found) = search.rounds(&own, 0..1).or_else(|| search.rounds(first, 1..2)) {
                return Some(found);
            }
            let leaning = self.leaning_on(killers);
            if let Some(found) = search.rounds(&leaning, 0..1) {
                return Some(found);
            }
            if search.seems_the_same() {
                return None;
            }
            search
                .rounds(&own[first.len()..], 1..2)
                .or_else(|| search.rounds(&own, 2..ROUNDS.len()))
                .or_else(|| search.rounds(&leaning, 1..3))
        })
    }

    /// The evidence that still checks, but only by trusting an entry that does not.
    fn leaning_on(&self, killers: &[EntryId]) -> Vec<EntryId> {
        let program = &self.checked.program;
        let mut found: Vec<EntryId> = Vec::new();
        let mut at = 0;
        while let Some(&used) = killers.get(at).or_else(|| found.get(at - killers.len())) {
            for &user in program.graph.users(used).iter().take(LEANING) {
                let is_new = killers.binary_search(&user).is_err() && !found.contains(&user);
                if found.len() < LEANING && is_new && program.book.definition(user).is_some() {
                    found.push(user);
                }
            }
            at += 1;
        }
        found.retain(|&id| program.item(id).mode == Mode::Evidence);
        found
    }
}

struct Search<'t, 'a, F> {
    explainer: &'t Explainer<'a>,
    variant: &'t Variant<'t>,
    site: NodeId,
    scratch: &'t mut Arena,
    describe: F,
}

impl<T, F: for<'s> Fn(&mut Machine<'s>, EntryId, Claim<'s>) -> T> Search<'_, '_, F> {
    /// Tries each statement in one round before any in the next, so small instances come first.
    fn rounds(&mut self, entries: &[EntryId], mut numbers: Range<usize>) -> Option<T> {
        let share = STEPS_PER_ROUND / entries.len().max(1) as i64;
        numbers
            .find_map(|number| entries.iter().find_map(|&entry| self.round(entry, number, share)))
    }

    fn round(&mut self, entry: EntryId, number: usize, share: i64) -> Option<T> {
        let mut trial = Trial::of_statement(self.explainer, entry, self.scratch);
        let round = trial.round(number)?;
        let mut left = share + 16 * trial.corpus().base_cost();
        for case in round.reaching(self.site) {
            let steps = trial.steps_against(case);
            let mut player = trial.player(&case.input, (Some(self.variant), None), steps);
            if let Ok(Some(claim)) = player.falsify() {
                return Some((self.describe)(player.builder.machine(), entry, claim));
            }
            left -= player.steps_taken();
            if left < 0 {
                break;
            }
        }
        None
    }

    /// Whether the mutant gives the same results as far as a short search can tell, as when the
    /// operands of a sum are swapped. Such a mutant breaks many proofs and no statement.
    fn seems_the_same(&mut self) -> bool {
        let mut trial = Trial::of_calls(self.explainer, self.variant.definition, self.scratch);
        let mut doubt = trial.doubt();
        for number in 0..=VARIED_ROUNDS + 1 {
            let Some(round) = trial.round(number) else { break };
            doubt.begin(round);
            for case in round.reaching(self.site) {
                let (outline, steps) = trial.result(case, self.variant);
                if outline.is_ok() && outline != case.outcome {
                    return false;
                }
                doubt.lessen(case, steps);
            }
            if number + 1 >= VARIED_ROUNDS && doubt.is_gone() {
                return true;
            }
        }
        false
    }
}
