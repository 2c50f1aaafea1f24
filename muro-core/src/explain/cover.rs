//! Choosing few suggestions that between them kill every mutant that has one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::Effort;
use super::corpus::{Case, OPENING_ROUNDS};
use super::memory::with_arena;
use super::searcher::Found;
use super::suggestion::statement;
use super::trial::{Changed, Check, Pass, Question, Trial};
use super::witness::Flaws;
use super::{Decision, Explainer, Suggestion, Witness, names};
use crate::book::EntryId;
use crate::mutate::Mutant;
use crate::order::OrderBy;
use crate::syntax::NodeId;
use crate::{Arena, parallel};

/// The most steps of a call that is tried on all the mutants of its group.
const BROAD_STEPS: i64 = 4000;
/// How many mutants one suggestion is tried on, those of its own definition first.
const RIVALS: usize = 512;

impl Explainer<'_> {
    /// A near-minimal set of suggestions, each with the positions of the mutants that it kills.
    ///
    /// Every mutant that has a suggestion of its own is killed. The order is that of the mutants.
    pub fn cover(&self, mutants: &[Mutant]) -> Vec<(Suggestion, Vec<usize>)> {
        let own = parallel::map(mutants.len(), &|at| self.best_witness(&mutants[at]));
        let mut groups: Vec<(EntryId, Vec<usize>)> = Vec::new();
        for (at, own) in own.iter().enumerate() {
            let Some((entry, _)) = *own else { continue };
            match groups.binary_search_by_key(&entry, |group| group.0) {
                Ok(place) => groups[place].1.push(at),
                Err(gap) => groups.insert(gap, (entry, vec![at])),
            }
        }
        let broad = parallel::map(groups.len(), &|place| {
            self.broad_witnesses(groups[place].0, mutants, &groups[place].1)
        });
        let mut witnesses = Vec::new();
        for &at in groups.iter().flat_map(|group| &group.1) {
            witnesses.extend(own[at].as_ref().map(|(_, witness)| (at, witness)));
        }
        witnesses.extend(broad.iter().flatten().map(|(at, witness)| (*at, witness)));
        let mut by_site: FxHashMap<NodeId, Vec<usize>> = FxHashMap::default();
        for (at, mutant) in mutants.iter().enumerate() {
            by_site.entry(mutant.site.id).or_default().push(at);
        }
        let mut candidates: Vec<(&Witness, Vec<usize>)> = Vec::new();
        let mut places = FxHashMap::default();
        for (at, witness) in witnesses {
            let place = *places.entry(&witness.call).or_insert(candidates.len());
            candidates.extend((place == candidates.len()).then(|| (witness, Vec::new())));
            if let Err(gap) = candidates[place].1.binary_search(&at) {
                candidates[place].1.insert(gap, at);
            }
        }
        let kills = parallel::map(candidates.len(), &|place| {
            let (witness, mut killed) = candidates[place].clone();
            // A line that the reference refuses must not stand in for one that it accepts.
            if self.evidence(witness.parts()).is_some_and(|evidence| evidence.is_portable) {
                self.add_kills(&statement(witness.parts()), mutants, &by_site, &mut killed);
            }
            killed
        });

        let kills: Vec<_> = kills.iter().map(Vec::as_slice).collect();
        let mut taken = FxHashSet::default();
        let suggest = |place: usize| {
            let witness = candidates[place].0;
            let is_taken =
                |name: &str| taken.contains(name) || self.checked.book().global(name).is_some();
            let name = names::name_for(&witness.call, &is_taken);
            taken.insert(name.clone());
            (Suggestion::new(name, &statement(witness.parts())), kills[place].to_vec())
        };
        let mut chosen = few_that_cover(&kills, mutants.len());
        chosen.order_by(|&place| kills[place][0]);
        chosen.into_iter().map(suggest).collect()
    }

    /// A witness that has a suggestion, with the definition whose calls were searched for it.
    fn best_witness(&self, mutant: &Mutant) -> Option<(EntryId, Witness)> {
        let Decision::Differs(own) = self.decide(mutant) else { return None };
        let outer = self.with_variant(mutant, |variant| {
            let (entry, found) = self.through_entry_point(mutant, variant, Effort::MEDIUM)?;
            Some((entry, found.witness()?))
        });
        let mut all = outer.into_iter().chain([(mutant.def, own)]);
        all.find(|(_, witness)| self.suggestion(mutant, witness).is_some())
    }

    /// Calls of one definition that each tell many mutants apart, where a mutant's own witness may
    /// tell few. Each comes with one mutant that it is known to kill.
    fn broad_witnesses(
        &self,
        entry: EntryId,
        mutants: &[Mutant],
        group: &[usize],
    ) -> Vec<(usize, Witness)> {
        let trial = Trial { explainer: self, entry, question: Question::Result };
        let corpus = self.corpora.get(entry, trial.question);
        let rounds = Vec::from_iter((0..OPENING_ROUNDS).map_while(|it| corpus.round(it, &trial)));
        let mut told: Vec<(Found, Vec<usize>)> = Vec::new();
        let mut places: FxHashMap<*const Case, usize> = FxHashMap::default();
        for (member, mutant) in group.iter().map(|&at| &mutants[at]).enumerate() {
            let (site, flaws) = (mutant.site.id, Flaws::default());
            let cases = rounds.iter().flat_map(|round| round.reaching(site));
            self.with_variant(mutant, |variant| {
                for case in cases.filter(|case| case.steps <= BROAD_STEPS) {
                    match trial.check(case, Changed { variant, site }, Pass::First).0 {
                        Check::Fails(failure)
                            if trial.example(case).is_some_and(|it| it.flaws == flaws) =>
                        {
                            let place = *places.entry(Arc::as_ptr(case)).or_insert(told.len());
                            let new = || (Found { case: case.clone(), failure, flaws }, Vec::new());
                            told.extend((place == told.len()).then(new));
                            told[place].1.push(member);
                        }
                        Check::OutOfSteps => break,
                        _ => {}
                    }
                }
            });
        }
        told.order_by(|(found, _)| (!found.case.is_natural, found.case.input.size()));
        let sets: Vec<_> = told.iter().map(|(_, members)| &members[..]).collect();
        let confirmed = |place: usize| {
            let (witness, at) = (told[place].0.clone().witness()?, group[told[place].1[0]]);
            self.suggestion(&mutants[at], &witness).map(|_| (at, witness))
        };
        few_that_cover(&sets, group.len()).into_iter().filter_map(confirmed).collect()
    }

    /// Adds the other mutants that a statement kills to those that it was found for.
    fn add_kills(
        &self,
        statement: &str,
        mutants: &[Mutant],
        by_site: &FxHashMap<NodeId, Vec<usize>>,
        killed: &mut Vec<usize>,
    ) {
        let arena = Arena::new();
        let Some(ty) = self.read(&arena, statement) else { return };
        let reach = self.with_trace(|trace| {
            let mut machine = self.machine(&arena, None).with_trace(trace);
            let call = machine.delay(&ty.parts[1], None);
            // The nodes up to where the steps end are enough.
            let _ = machine.normal_form(call, 0);
            drop(machine);
            trace.take()
        });
        let mut rivals: Vec<_> =
            reach.iter().filter_map(|node| by_site.get(node)).flatten().collect();
        rivals.retain(|at| killed.binary_search(at).is_err());
        rivals.order_by(|&&at| mutants[at].def != mutants[killed[0]].def);
        killed.extend(rivals.into_iter().take(RIVALS).filter(|&&at| {
            self.with_variant(&mutants[at], |variant| {
                with_arena(|arena| self.kills(ty, variant, arena))
            })
        }));
        killed.order_by(|&at| at);
    }
}

/// Takes the set that adds the most until none adds any, then drops those that the others cover.
fn few_that_cover(sets: &[&[usize]], members: usize) -> Vec<usize> {
    let mut times_covered = vec![0u32; members];
    let mut waiting: BinaryHeap<_> =
        (0..sets.len()).map(|at| (sets[at].len(), Reverse(at))).collect();
    let mut chosen = Vec::new();
    while let Some((promised, Reverse(at))) = waiting.pop() {
        let adds = sets[at].iter().filter(|&&member| times_covered[member] == 0).count();
        if adds == promised {
            sets[at].iter().for_each(|&member| times_covered[member] += 1);
            chosen.push(at);
        } else if adds > 0 {
            waiting.push((adds, Reverse(at)));
        }
    }
    chosen.retain(|&at| {
        let needed = sets[at].iter().any(|&member| times_covered[member] == 1);
        if !needed {
            sets[at].iter().for_each(|&member| times_covered[member] -= 1);
        }
        needed
    });
    chosen
}
