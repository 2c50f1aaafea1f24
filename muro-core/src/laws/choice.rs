//! Choosing the fewest laws that kill the most.
//!
//! The law that kills the most for its cost is proved and taken, again and again. One that follows
//! from the book or from the laws so far kills nothing new, and so is never taken.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Request;
use crate::explain::Instances;
use crate::order::OrderBy;
use crate::parallel;
use crate::prove::{Budget, Candidate, Prover};

pub const MOST_PROVED: usize = 15;
/// How many proofs may fail before the search ends, and how many of those with the full budget.
pub const MOST_FAILURES: usize = 16;
const FULL_FAILURES: usize = 2;
/// The fewest new kills that are worth the full budget.
const FULL_KILLS: u32 = 3;
/// The most that a law may cost if it kills one mutant. Each further one allows a little more.
const DEAREST_FOR_ONE: u32 = 12;
const DEAREST: u32 = 18;

/// A candidate that the kernel found no fault with.
pub struct Contender<'s> {
    pub candidate: Candidate<'s>,
    pub instances: Instances<'s>,
    /// The mutants that it may kill, and once it is tried those that it does.
    pub kills: Vec<usize>,
    pub is_tried: bool,
}

impl Contender<'_> {
    pub fn new_kills(&self, is_killed: &[bool]) -> u32 {
        self.kills.iter().filter(|&&at| !is_killed[at]).count() as u32
    }

    /// Its new kills against its cost, if they are worth that.
    fn merit(&self, is_killed: &[bool]) -> Option<u64> {
        let (kills, cost) = (self.new_kills(is_killed), self.candidate.cost);
        let is_worth_it = kills > 0 && cost < DEAREST_FOR_ONE + kills && cost <= DEAREST;
        is_worth_it.then(|| (u64::from(kills) << 20) / u64::from(cost).pow(3))
    }
}

impl Request<'_, '_> {
    /// The contenders that were proved and are needed, and those that were not proved, best first.
    pub(super) fn choose<'s>(
        &self,
        prover: &mut Prover<'s>,
        all: &mut [Contender<'s>],
    ) -> (Vec<usize>, Vec<usize>) {
        let mut is_killed = vec![false; self.mutants.len()];
        let (mut proved, mut unproved, mut full_failures) = (Vec::new(), Vec::new(), 0);
        // A merit only falls, so a contender is not tried until it might be the best.
        let mut waiting: BinaryHeap<_> = (0..all.len()).map(|at| (u64::MAX, Reverse(at))).collect();
        while proved.len() < MOST_PROVED
            && unproved.len() < MOST_FAILURES
            && let Some((promised, Reverse(at))) = waiting.pop()
        {
            let contender = &mut all[at];
            let Some(merit) = contender.merit(&is_killed) else { continue };
            if merit == promised && contender.is_tried {
                let is_full =
                    full_failures < FULL_FAILURES && contender.new_kills(&is_killed) >= FULL_KILLS;
                let budget = if is_full { Budget::FULL } else { Budget::QUICK };
                if prover.attempt(&mut contender.candidate, budget) {
                    contender.kills =
                        self.killed(&contender.instances, Vec::from_iter(0..self.mutants.len()));
                    contender.kills.iter().for_each(|&at| is_killed[at] = true);
                    proved.push(at);
                } else {
                    full_failures += usize::from(is_full);
                    unproved.push(at);
                }
                (self.tick)();
                continue;
            }
            if merit == promised {
                contender.kills.retain(|&at| !is_killed[at]);
                contender.kills =
                    self.killed(&contender.instances, std::mem::take(&mut contender.kills));
                contender.is_tried = true;
            }
            waiting.push((merit, Reverse(at)));
        }
        drop_needless(all, &mut proved);
        (proved, unproved)
    }

    /// Those of some mutants that an instance is false of.
    fn killed(&self, instances: &Instances, among: Vec<usize>) -> Vec<usize> {
        let (explainer, mutants) = (self.explainer, self.mutants);
        let killed = |at: usize| {
            Some(among[at]).filter(|&at| explainer.is_false_of(instances, &mutants[at]))
        };
        parallel::map(among.len(), &killed).into_iter().flatten().collect()
    }
}

/// Drops each law whose kills the others have, the dearest first.
fn drop_needless(all: &[Contender], laws: &mut Vec<usize>) {
    let mut by_cost = laws.clone();
    by_cost.order_by(|&law| all[law].candidate.cost);
    for law in by_cost.into_iter().rev() {
        let has_other =
            |at| laws.iter().any(|&other| other != law && all[other].kills.contains(at));
        if all[law].kills.iter().all(has_other) {
            laws.retain(|&other| other != law);
        }
    }
}
