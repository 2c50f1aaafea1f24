//! Looking for inputs among all those up to a size.

use super::bits::Bit;
use super::inputs::Inputs;
use super::symbolic::{Budget, Env, Evaluator, Precision, Tried};
use crate::Arena;
use crate::kernel::Checked;
use crate::kernel::term::Term;
use crate::mutate::Mutant;
use crate::recheck::Change;

/// Is given arguments that may be the ones sought, and says whether they are.
pub(crate) type Confirm<'c> = &'c mut dyn for<'t> FnMut(&'t Arena, &[Term<'t>]) -> bool;

/// The sizes that are tried: octets in a text, and levels in a recursive value.
const SIZES: &[(usize, u32)] = &[(3, 2), (10, 4), (24, 6)];
const BUDGET: Budget = Budget { work: 1_000_000, conflicts: 10_000 };

/// Looks for arguments on which a mutant differs from the original.
pub(crate) fn find_difference(checked: &Checked, mutant: &Mutant, confirm: Confirm) -> bool {
    let (arena, program) = (Arena::new(), &checked.program);
    let variant = Change::variant(checked, mutant.def, (mutant.site, &mutant.replacement), &arena);
    let bodies = [program.bodies[mutant.def.0 as usize].term, variant.body.term];
    for &(octets, depth) in SIZES {
        let precision = Precision::Bounded { octets, depth };
        let mut evaluator = Evaluator::new(&arena, program, precision, BUDGET);
        let attempt = |evaluator: &mut _| -> Tried<_> {
            let inputs = Inputs::new(evaluator, program.item(mutant.def).ty)?;
            let differs = differs(evaluator, bodies, &inputs)?;
            inputs.solve(evaluator, differs)
        };
        match attempt(&mut evaluator) {
            Ok(Some(arguments)) if confirm(&arena, &arguments) => return true,
            Ok(_) if evaluator.abstracted && !evaluator.is_exhausted() => {}
            _ => break,
        }
    }
    false
}

/// Recursive calls mean the original. On a smallest input that shows the change, they may.
fn differs<'a>(
    evaluator: &mut Evaluator<'a>,
    [old, new]: [&'a Term<'a>; 2],
    inputs: &Inputs,
) -> Tried<Bit> {
    let mut result = |body| {
        let function = evaluator.eval(body, Env::default())?;
        evaluator.apply(function, &inputs.arguments)
    };
    let (old, new) = (result(old)?, result(new)?);
    Ok(!evaluator.equal(old, new)?)
}
