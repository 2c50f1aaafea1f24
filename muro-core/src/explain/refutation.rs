//! Telling a statement that a mutant makes false from a proof that it merely breaks.

use super::corpus::{Plan, Source};
use super::falsify::Claim;
use super::trial::{Question, Trial};
use super::{Explainer, shown};
use crate::book::EntryId;
use crate::kernel::machine::Machine;
use crate::mutate::Mutant;
use crate::syntax::Mode;

/// The first input is the only one of a closed statement, and most others fail on a small one.
pub(super) const ROUNDS: &[Plan] = &[
    (Source::BySize, 1),
    (Source::BySize, 6),
    (Source::BySize, 24),
    (Source::BySize, 96),
    (Source::BySize, 256),
    (Source::Edits, 256),
];

/// The steps that a mutant may take in one round, over all its statements.
const STEPS_PER_ROUND: i64 = 400_000;
/// How many statements that lean on a killer are tried.
const LEANING: usize = 64;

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
        let mut entries: Vec<_> = killers.iter().copied().filter(states).collect();
        self.with_variant(mutant, |variant, scratch| {
            for number in 0..ROUNDS.len() {
                if number == 3 {
                    entries.extend(self.leaning_on(killers));
                }
                let share = STEPS_PER_ROUND / entries.len().max(1) as i64;
                for &entry in &entries {
                    let question = Question::Statement;
                    let mut trial = Trial { explainer: self, entry, question, scratch };
                    let corpus = &self.subject(entry).instances;
                    let first = if killers.binary_search(&entry).is_err() && number == 3 {
                        0
                    } else {
                        number
                    };
                    let mut left = share;
                    for number in first..=number {
                        let Some(round) = corpus.round(number, &mut trial) else { break };
                        for case in round.reaching(mutant.site.id) {
                            let steps = trial.steps_against(case);
                            let mut player =
                                trial.player(&case.input, (Some(variant), None), steps);
                            if let Ok(Some(claim)) = player.falsify() {
                                return Some(describe(player.builder.machine(), entry, claim));
                            }
                            left -= player.steps_taken();
                            if left < 0 {
                                break;
                            }
                        }
                    }
                }
            }
            None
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
