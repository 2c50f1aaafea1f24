//! Telling a statement that a mutant makes false from a proof that it merely breaks.

use super::Explainer;
use super::corpus::{OPENING_ROUNDS, Outcome};
use super::searcher::Searcher;
use super::trial::{Changed, Check, Failure, Pass, Question, Trial};
use crate::book::EntryId;
use crate::generate::Plan;
use crate::mutate::Mutant;
use crate::syntax::Mode;

/// The steps that a mutant may take on the later instances, over all its statements, and the most
/// rounds of those.
const STEPS: i64 = 12_000;
const ROUNDS: usize = 8;
/// How many statements that lean on a killer are tried.
const LEANING: usize = 64;
/// How many statements are tried on small instances before the mutant is compared with the original.
const FIRST: usize = 3;

/// An instance of a statement that is false of a mutant, or of the book if the statement is an axiom.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refutation {
    /// The entry whose type is the statement.
    pub evidence: EntryId,
    /// Its name with the arguments of the instance, as in `times-one 1`.
    pub instance: String,
    /// The part of the instance that is false, computed under the mutant: `{0 ≡ 1 : Nat}`.
    pub claim: String,
}

impl Refutation {
    pub(super) fn new(evidence: EntryId, Failure { value, instance }: Failure) -> Self {
        Self { evidence, instance, claim: value }
    }
}

impl<'a> Explainer<'a> {
    /// A counterexample to the statement of a killer, or of evidence that leans on one.
    pub fn refutation(&self, mutant: &Mutant, killers: &[EntryId]) -> Option<Refutation> {
        self.refute(mutant, killers, Pass::First)
    }

    /// Whether there is a [`Self::refutation`], which is cheaper than to shrink and word it.
    pub fn is_refuted(&self, mutant: &Mutant, killers: &[EntryId]) -> bool {
        self.refute(mutant, killers, Pass::Quiet).is_some()
    }

    fn refute(&self, mutant: &Mutant, killers: &[EntryId], pass: Pass) -> Option<Refutation> {
        let book = self.checked.book();
        let states = |&id: &EntryId| book.definition(id).is_some_and(|it| it.mode != Mode::Spec);
        let own: Vec<_> = killers.iter().copied().filter(states).collect();
        self.with_variant(mutant, |variant| {
            let changed = Changed { variant, site: mutant.site.id };
            let mut general = Vec::new();
            if let Some(found) = self.simplest_instances(&own, changed, pass, &mut general) {
                return Some(found);
            }
            let (own_count, first) = (general.len(), general.len().min(FIRST));
            let searcher = |&entry: &EntryId| Searcher::new(self.statement(entry), mutant, variant);
            let mut searchers: Vec<_> = general[..first].iter().map(searcher).collect();
            if let Some(found) = in_turns(&mut searchers, 1, pass) {
                return Some(found);
            }
            let leaning = self.leaning_on(killers);
            if let Some(found) = self.simplest_instances(&leaning, changed, pass, &mut general) {
                return Some(found);
            }
            // A mutant that is the same function breaks many proofs and no statement.
            if general.is_empty() || !self.differs(mutant) {
                return None;
            }
            searchers.extend(general[first..].iter().map(searcher));
            in_turns(&mut searchers, OPENING_ROUNDS, pass)
                .or_else(|| go_on(&mut searchers[..own_count], pass))
        })
    }

    pub(super) fn statement(&self, entry: EntryId) -> Trial<'_, 'a> {
        Trial { explainer: self, entry, question: Question::Statement }
    }

    /// Tries the simplest instance of each statement, and lists those that have others.
    fn simplest_instances(
        &self,
        entries: &[EntryId],
        changed: Changed,
        pass: Pass,
        general: &mut Vec<EntryId>,
    ) -> Option<Refutation> {
        entries.iter().find_map(|&entry| {
            let trial = self.statement(entry);
            // Only an axiom can make an instance false already, which says nothing of the mutant.
            let is_false_already = || {
                !self.checked.program.graph.axioms(entry).is_empty()
                    && trial.run(Plan::default(), i64::MAX).case.outcome == Outcome::False
            };
            match trial.refute(Plan::default(), Some(changed), i64::MAX, pass).0 {
                Check::Fails(failure) if !is_false_already() => {
                    return Some(Refutation::new(entry, failure));
                }
                Check::Agrees => {}
                _ => general.push(entry),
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

/// Tries each statement in one round before any in the next, so small instances come first, until
/// each has had so many rounds.
pub(super) fn in_turns(
    searchers: &mut [Searcher],
    rounds: usize,
    pass: Pass,
) -> Option<Refutation> {
    (0..rounds).find_map(|round| {
        let mut due = searchers.iter_mut().filter(|searcher| searcher.budget.rounds == round);
        due.find_map(|it| Some(Refutation::new(it.trial.entry, it.step(pass)?.failure)))
    })
}

/// Goes on in turns for as long as the steps last.
fn go_on(searchers: &mut [Searcher], pass: Pass) -> Option<Refutation> {
    let spent = |all: &[Searcher]| all.iter().map(|it| it.budget.spent()).sum::<i64>();
    let limit = spent(searchers) + STEPS;
    for rounds in 1..=ROUNDS {
        let found = in_turns(searchers, OPENING_ROUNDS + rounds, pass);
        if found.is_some() || spent(searchers) > limit {
            return found;
        }
    }
    None
}
