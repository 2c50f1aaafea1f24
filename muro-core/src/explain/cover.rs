//! Choosing few suggestions that between them kill every mutant that has one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::choices::size;
use super::compare::Outline;
use super::corpus::Case;
use super::trial::Trial;
use super::witness::SHALLOW_STEPS;
use super::{Explainer, Search, Suggestion, Witness};
use crate::Arena;
use crate::mutate::Mutant;
use crate::syntax::NodeId;

/// How many rounds of inputs are searched for calls that kill many mutants at once.
const BROAD_ROUNDS: usize = 3;
/// How many mutants one suggestion is tried on, those of its own definition first.
const RIVALS: usize = 512;

impl Explainer<'_> {
    /// A near-minimal set of suggestions, each with the positions of the mutants that it kills.
    ///
    /// Every mutant that has a suggestion of its own is killed. The order is that of the mutants.
    pub fn cover(&self, mutants: &[Mutant]) -> Vec<(Suggestion, Vec<usize>)> {
        let own = |(at, mutant)| match self.witness(mutant) {
            Search::Found(witness) => self.suggestion(mutant, &witness).map(|_| (at, witness)),
            _ => None,
        };
        let mut witnesses: Vec<_> = mutants.par_iter().enumerate().filter_map(own).collect();
        let same_definition = |a: &(usize, _), b: &(usize, _)| mutants[a.0].def == mutants[b.0].def;
        let broad = witnesses.par_chunk_by(same_definition).flat_map_iter(|group| {
            self.broad_witnesses(mutants, &Vec::from_iter(group.iter().map(|&(at, _)| at)))
        });
        let broad: Vec<_> = broad.collect();
        witnesses.extend(broad);
        let mut by_site: FxHashMap<NodeId, Vec<usize>> = FxHashMap::default();
        for (at, mutant) in mutants.iter().enumerate() {
            by_site.entry(mutant.site.id).or_default().push(at);
        }
        let mut candidates: Vec<(&Witness, Vec<usize>)> = Vec::new();
        let mut places = FxHashMap::default();
        for (at, witness) in &witnesses {
            let place = *places.entry(&witness.call).or_insert(candidates.len());
            candidates.extend((place == candidates.len()).then(|| (witness, Vec::new())));
            if let Err(gap) = candidates[place].1.binary_search(at) {
                candidates[place].1.insert(gap, *at);
            }
        }
        candidates.par_iter_mut().for_each(|(witness, killed)| {
            self.add_kills(&witness.statement(), mutants, &by_site, killed);
        });

        let kills: Vec<_> = candidates.iter().map(|(_, killed)| &killed[..]).collect();
        let mut names = FxHashSet::default();
        let suggest = |place: usize| {
            let (witness, killed) = &candidates[place];
            let mut suggestion = self.evidence(witness);
            // Two digests may meet, however seldom.
            while !names.insert(suggestion.name.clone()) {
                suggestion.text.insert("def ".len() + suggestion.name.len(), '\'');
                suggestion.name.push('\'');
            }
            (suggestion, killed.clone())
        };
        let mut chosen = few_that_cover(&kills, mutants.len());
        chosen.sort_by_key(|&place| kills[place][0]);
        chosen.into_iter().map(suggest).collect()
    }

    /// Calls that each tell many mutants of one definition apart, where a mutant's own witness is
    /// as small as can be and tells few. Each comes with one mutant that it is known to kill.
    fn broad_witnesses(&self, mutants: &[Mutant], group: &[usize]) -> Vec<(usize, Witness)> {
        let mut told: Vec<(&Case, Vec<usize>)> = Vec::new();
        let mut places = FxHashMap::default();
        let scratch = &mut Arena::new();
        let mut trial = Trial::of_calls(self, mutants[group[0]].def, scratch);
        let rounds: Vec<_> = (0..BROAD_ROUNDS).map_while(|number| trial.round(number)).collect();
        for (member, mutant) in group.iter().map(|&at| &mutants[at]).enumerate() {
            let cases = rounds.iter().flat_map(|round| round.reaching(mutant.site.id));
            self.with_variant(mutant, |variant, _| {
                for case in cases.filter(|case| case.steps <= SHALLOW_STEPS) {
                    let Ok(outline) = trial.result(case, variant).0 else { break };
                    if case.outcome != Ok(outline) {
                        let place = *places.entry(&case.input).or_insert(told.len());
                        told.extend((place == told.len()).then(|| (case, Vec::new())));
                        told[place].1.push(member);
                    }
                }
            });
        }
        told.sort_by_key(|(case, _)| size(&case.input.choices));
        let sets: Vec<_> = told.iter().map(|(_, members)| &members[..]).collect();
        let confirmed = |place: usize| {
            let (case, at) = (told[place].0, group[told[place].1[0]]);
            let witness =
                self.with_variant(&mutants[at], |variant, _| trial.confirm(case, variant))?;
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
            let _ = Outline::of(&mut machine, call);
            drop(machine);
            trace.take()
        });
        let mut rivals: Vec<_> =
            reach.iter().filter_map(|node| by_site.get(node)).flatten().collect();
        rivals.retain(|at| killed.binary_search(at).is_err());
        rivals.sort_by_key(|&&at| mutants[at].def != mutants[killed[0]].def);
        killed.extend(rivals.into_iter().take(RIVALS).filter(|&&at| {
            self.with_variant(&mutants[at], |variant, scratch| {
                scratch.reset();
                self.kills(ty, variant, scratch)
            })
        }));
        killed.sort_unstable();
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
