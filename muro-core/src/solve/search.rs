//! Looking for inputs: among all those up to a size, and among the variations of real ones.

use super::bits::Bit;
use super::goal::Goal;
use super::inputs::{Inputs, holds};
use super::symbolic::{Bounds, Evaluator, Precision, Tried};
use crate::Arena;
use crate::book::EntryId;
use crate::kernel::Checked;
use crate::kernel::term::Term;
use crate::recheck::{Change, Variant};
use crate::syntax::{Expr, Kind};

/// Is given arguments that may be the ones sought, and says whether they are.
pub(crate) type Confirm<'c> = &'c mut dyn FnMut(&[Term]) -> bool;

/// How a search ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Finding {
    Confirmed,
    /// There is no such input within the sizes that the budget allows.
    Nothing,
    /// A term was beyond the solver, or what it found was not confirmed.
    Unclear,
}

const fn size(octets: usize, depth: u32, recursion: usize) -> Bounds {
    Bounds { octets, depth, recursion, keeps_layout: false }
}

/// Small inputs first.
const SIZES: &[Bounds] =
    &[size(6, 2, 1), size(14, 2, 1), size(32, 2, 1), size(6, 3, 3), size(14, 6, 7), size(32, 6, 7)];
/// For a real input: other octets and words in the same places.
const VARIATION: Bounds = Bounds { keeps_layout: true, ..size(0, 2, 2) };
/// How many real inputs are varied.
const VARIED: usize = 3;
/// The work for all variations, and for all sizes.
const BUDGETS: [u64; 2] = [750_000, 1_750_000];
/// How many of the sizes, and what share of their work, a search for a small input has.
const SMALL: (usize, u64) = (4, BUDGETS[1] / 4);

/// Looks for arguments on which `entry`, which is or uses a changed definition, differs from the
/// original.
///
/// `near` has real arguments that come near the change.
pub(crate) fn find_difference(
    checked: &Checked,
    entry: EntryId,
    variant: &Variant,
    near: &[Vec<Term>],
    confirm: Confirm,
) -> Finding {
    Search {
        checked,
        entry,
        wanted: Wanted::Difference(variant),
        confirm,
        finding: Finding::Nothing,
    }
    .run(near)
}

/// Like [`find_difference`] for the changed definition, among shallow values only.
pub(crate) fn find_small_difference(checked: &Checked, variant: &Variant, confirm: Confirm) {
    let (entry, wanted) = (variant.definition, Wanted::Difference(variant));
    Search { checked, entry, wanted, confirm, finding: Finding::Nothing }
        .try_sizes(&SIZES[..SMALL.0], SMALL.1);
}

/// Looks for arguments for which the result of a definition depends on a node of its body.
pub(crate) fn find_use(
    checked: &Checked,
    definition: EntryId,
    site: &Expr,
    confirm: Confirm,
) -> Finding {
    let (arena, hole) = (Arena::new(), Expr::leaf(Kind::Hole));
    let variant = Change::variant(checked, definition, (site, &hole), &arena);
    find_difference(checked, definition, &variant, &[], confirm)
}

/// Looks for arguments that make the type of an entry false, in the book or under a change.
pub(crate) fn find_counterexample(
    checked: &Checked,
    entry: EntryId,
    variant: Option<&Variant>,
    confirm: Confirm,
) -> Finding {
    Search {
        checked,
        entry,
        wanted: Wanted::Falsehood(variant),
        confirm,
        finding: Finding::Nothing,
    }
    .run(&[])
}

#[derive(Clone, Copy)]
enum Wanted<'a> {
    Difference(&'a Variant<'a>),
    Falsehood(Option<&'a Variant<'a>>),
}

struct Search<'a, 'c> {
    checked: &'a Checked<'a>,
    entry: EntryId,
    wanted: Wanted<'a>,
    confirm: Confirm<'c>,
    finding: Finding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Found,
    NoneWithin(Bounds),
    TooHard(Bounds),
}

impl Search<'_, '_> {
    fn run(mut self, near: &[Vec<Term>]) -> Finding {
        let [mut for_variations, for_sizes] = BUDGETS;
        for real in near.iter().rev().step_by(near.len().div_ceil(VARIED).max(1)) {
            if self.attempt(VARIATION, real, &mut for_variations) == Outcome::Found {
                return Finding::Confirmed;
            }
        }
        self.try_sizes(SIZES, for_sizes)
    }

    fn try_sizes(mut self, sizes: &[Bounds], mut budget: u64) -> Finding {
        let mut failures = Vec::new();
        for &size in sizes {
            let is_futile = |failure: &Outcome| match *failure {
                Outcome::NoneWithin(searched) => searched.includes(size),
                Outcome::TooHard(smaller) => size.includes(smaller),
                Outcome::Found => false,
            };
            if !failures.iter().any(is_futile) {
                match self.attempt(size, &[], &mut budget) {
                    Outcome::Found => return Finding::Confirmed,
                    failure => failures.push(failure),
                }
            }
        }
        self.finding
    }

    fn attempt(&mut self, bounds: Bounds, real: &[Term], budget: &mut u64) -> Outcome {
        let (arena, program) = (Arena::new(), &self.checked.program);
        let mut evaluator = Evaluator::new(&arena, program, Precision::Bounded(bounds), *budget);
        if let Wanted::Falsehood(variant) = self.wanted {
            evaluator = evaluator.with_variant(variant);
        }
        let solution =
            Inputs::new(&mut evaluator, program.item(self.entry).ty, real).and_then(|inputs| {
                let wanted = self.wanted.holds_of(&mut evaluator, self.entry, &inputs)?;
                inputs.solve(&mut evaluator, wanted)
            });
        if !matches!(solution, Ok(None)) && !evaluator.is_exhausted() {
            self.finding = Finding::Unclear;
        }
        let outcome = match solution {
            Ok(Some(arguments)) if (self.confirm)(&arguments) => Outcome::Found,
            Ok(_) if !evaluator.is_exhausted() => Outcome::NoneWithin(evaluator.binding),
            _ => Outcome::TooHard(bounds),
        };
        *budget = budget.saturating_sub(evaluator.spent());
        outcome
    }
}

impl<'a> Wanted<'a> {
    fn holds_of(
        self,
        evaluator: &mut Evaluator<'a>,
        entry: EntryId,
        inputs: &Inputs,
    ) -> Tried<Bit> {
        let Self::Difference(variant) = self else { return Ok(!holds(evaluator, inputs.result)?) };
        let body = evaluator.program.bodies[entry.0 as usize].term;
        let (mut goal, mut arguments) = (Goal::whole(body, body), &inputs.arguments[..]);
        if entry == variant.definition {
            // Recursive calls mean the original, as they may on a smallest input that shows the
            // change. That input takes the arms above the change, so no others are evaluated.
            goal.new = variant.body.term;
            while let Some(inner) = goal.narrow(evaluator, &mut arguments)?.filter(|it| it.is_body)
            {
                if inner.reached == Bit::FALSE {
                    return Ok(Bit::FALSE);
                }
                goal = inner;
            }
        }
        let result = |evaluator: &mut Evaluator<'a>, term| {
            let function = evaluator.eval(term, goal.env)?;
            evaluator.apply(function, arguments)
        };
        let old = result(evaluator, goal.old)?;
        if entry != variant.definition {
            evaluator.switch_to(variant);
        }
        let new = result(evaluator, goal.new)?;
        let equal = evaluator.equal(old, new)?;
        Ok(evaluator.circuit.and(goal.reached, !equal))
    }
}
