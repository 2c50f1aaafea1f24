//! Showing that a mutant is the same function as the original.
//!
//! The old and the new term are compared at the change, under the facts of the arms above it, and
//! then at ever larger terms around it. Recursive calls mean the original on both sides. If the
//! bodies are equal so, the original solves the mutant's equation, which has only one solution
//! because the mutant terminates.

use super::bits::Bit;
use super::goal::Goal;
use super::reason::reason;
use super::symbolic::{Evaluator, Precision, Tried};
use crate::Arena;
use crate::kernel::Checked;
use crate::mutate::Mutant;
use crate::recheck::Change;
use crate::sameness::{Same, SameBy};

/// How many terms around the change are compared, besides the whole body.
const WIDENINGS: usize = 5;

/// How hard to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Fails in less time than a search takes.
    Quick,
    /// Fails in less time than the long search takes.
    Medium,
    /// For a mutant that no search could tell from the original.
    Thorough,
}

impl Effort {
    /// Each precision with its budget.
    fn attempts(self) -> &'static [(Precision, u64)] {
        use Precision::*;
        match self {
            Self::Quick => &[(Shallow, 20_000), (Unfolded, 10_000), (Inductive, 40_000)],
            Self::Medium => &[(Shallow, 50_000), (Unrolled, 100_000)],
            Self::Thorough => &[
                (Shallow, 1_200_000),
                (Unrolled, 500_000),
                (Unfolded, 200_000),
                (Inductive, 400_000),
            ],
        }
    }
}

/// Shows that a mutant that checks is the same function as the original, if it can.
pub(crate) fn same(checked: &Checked, mutant: &Mutant, effort: Effort) -> Option<Same> {
    let (arena, program) = (Arena::new(), &checked.program);
    let edit = (mutant.site, &mutant.replacement);
    let variant = Change::variant(checked, mutant.def, edit, &arena);
    let (old, new) = (program.bodies[mutant.def.0 as usize].term, variant.body.term);
    let whole = Goal::whole(old, new);
    let (mut left_folded, mut left_counting) = (false, false);
    for &(precision, budget) in effort.attempts() {
        match precision {
            Precision::Unfolded if !left_folded => continue,
            Precision::Inductive if !left_counting => continue,
            _ => {}
        }
        let mut evaluator = Evaluator::new(&arena, program, precision, budget);
        let proved = prove(&mut evaluator, whole);
        match proved {
            Ok(Some(same)) => return Change::terminates(checked, mutant.def, edit).then_some(same),
            Ok(None) if !evaluator.abstracted => break,
            _ => {}
        }
        left_counting |= evaluator.left_counting;
        // Unrolling unfolds too, so unfolding alone can add something only if that was too much.
        left_folded = match precision {
            Precision::Unrolled => left_folded && evaluator.is_exhausted(),
            _ => evaluator.left_folded,
        };
    }
    None
}

fn prove<'a>(evaluator: &mut Evaluator<'a>, whole: Goal<'a>) -> Tried<Option<Same>> {
    let mut goals = vec![whole];
    while let Ok(Some(inner)) = goals[goals.len() - 1].narrow(evaluator, &mut &[][..]) {
        goals.push(inner);
        if inner.reached == Bit::FALSE {
            break;
        }
    }
    let innermost = goals.len() - 1;
    let adds_something = |&at: &usize| {
        at == innermost || !goals[at + 1].is_body && (goals[at].is_body || at + 1 == innermost)
    };
    let mut chosen: Vec<_> = (0..=innermost).rev().filter(adds_something).collect();
    chosen.drain(WIDENINGS.min(chosen.len() - 1)..chosen.len() - 1);
    for at in chosen {
        let goal = goals[at];
        let equal = equal(evaluator, goal).unwrap_or(Bit::FALSE);
        if evaluator.proves(goal.reached, equal)? {
            let same = |by, reason: String| Ok(Some(Same { by, reason, proof: None }));
            if equal != Bit::TRUE && evaluator.proves(goal.reached, Bit::FALSE)? {
                return same(SameBy::Unreachable, "no input reaches this arm".into());
            }
            let by = if evaluator.is_by_cases() { SameBy::Cases } else { SameBy::Solver };
            let method = if evaluator.used_induction() { ", by induction" } else { "" };
            return same(by, reason(goal.old, goal.new, at == innermost) + method);
        }
    }
    Ok(None)
}

fn equal<'a>(evaluator: &mut Evaluator<'a>, goal: Goal<'a>) -> Tried<Bit> {
    if goal.reached == Bit::FALSE {
        return Ok(Bit::FALSE);
    }
    let (old, new) = (evaluator.eval(goal.old, goal.env)?, evaluator.eval(goal.new, goal.env)?);
    evaluator.equal(old, new)
}
