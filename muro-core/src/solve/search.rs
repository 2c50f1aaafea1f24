//! Looking for inputs: among all those up to a size, and among the variations of real ones.

use super::bits::Bit;
use super::inputs::{Inputs, Model, holds};
use super::symbolic::{Budget, Env, Evaluator, Precision, Tried};
use crate::Arena;
use crate::book::EntryId;
use crate::kernel::Checked;
use crate::kernel::term::Term;
use crate::recheck::Variant;

/// Is given arguments that may be the ones sought, and says whether they are.
pub(crate) type Confirm<'c> = &'c mut dyn FnMut(&[Term]) -> bool;

/// The sizes that are tried: octets in a text, and levels in a recursive value.
const SIZES: &[(usize, u32)] = &[(3, 2), (10, 4), (24, 6)];
/// How many real inputs are varied.
const MODELS: usize = 2;
const BUDGET: Budget = Budget { work: 400_000, conflicts: 4000 };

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
) -> bool {
    Search { checked, entry, wanted: Wanted::Difference(variant), confirm }.run(near)
}

/// Looks for arguments that make the type of an entry false, in the book or under a change.
pub(crate) fn find_counterexample(
    checked: &Checked,
    entry: EntryId,
    variant: Option<&Variant>,
    confirm: Confirm,
) -> bool {
    Search { checked, entry, wanted: Wanted::Falsehood(variant), confirm }.run(&[])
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Found,
    /// No input of any size will do.
    Impossible,
    NotFound,
    TooHard,
}

impl Search<'_, '_> {
    fn run(mut self, near: &[Vec<Term>]) -> bool {
        for &(octets, depth) in SIZES {
            match self.attempt(Precision::Bounded { octets, depth }, None) {
                Outcome::Found => return true,
                Outcome::Impossible => return false,
                Outcome::NotFound => {}
                Outcome::TooHard => break,
            }
        }
        near.iter().take(MODELS).any(|arguments| {
            let model = Model { arguments, free: 0..usize::MAX };
            self.attempt(Precision::Bounded { octets: 0, depth: 2 }, Some(model)) == Outcome::Found
        })
    }

    fn attempt(&mut self, precision: Precision, model: Option<Model>) -> Outcome {
        let (arena, program) = (Arena::new(), &self.checked.program);
        let mut evaluator = Evaluator::new(&arena, program, precision, BUDGET);
        if let Wanted::Falsehood(variant) = self.wanted {
            evaluator = evaluator.with_variant(variant);
        }
        let solution =
            Inputs::new(&mut evaluator, program.item(self.entry).ty, model).and_then(|inputs| {
                let wanted = self.wanted.holds_of(&mut evaluator, self.entry, &inputs)?;
                inputs.solve(&mut evaluator, wanted)
            });
        #[allow(clippy::let_and_return)]
        let outcome = match solution {
            Ok(Some(arguments)) if (self.confirm)(&arguments) => Outcome::Found,
            _ if evaluator.is_exhausted() => Outcome::TooHard,
            Ok(None) if !evaluator.abstracted => Outcome::Impossible,
            Ok(_) => Outcome::NotFound,
            Err(_) => Outcome::TooHard,
        };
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
        let result = |evaluator: &mut Evaluator<'a>, body| {
            let function = evaluator.eval(body, Env::default())?;
            evaluator.apply(function, &inputs.arguments)
        };
        let old = result(evaluator, body)?;
        let new = if entry == variant.definition {
            // Recursive calls mean the original, as they may on a smallest input that shows the change.
            result(evaluator, variant.body.term)?
        } else {
            evaluator.switch_to(variant);
            result(evaluator, body)?
        };
        Ok(!evaluator.equal(old, new)?)
    }
}
