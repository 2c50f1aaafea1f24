//! The test by which two bodies count as the same function.

use crate::Arena;
use crate::book::EntryId;
use crate::kernel::machine::{Machine, Thunk, Value};
use crate::kernel::term::{Form, Term};
use crate::kernel::{Checked, Fuel, Reduced};
use crate::primitive::Prim;

/// The steps of the first try.
const QUICK_STEPS: i64 = 4000;
/// A first try that ends with this many stuck operations, or this deep in stuck matches, is
/// unfolding calls on variables, which may go on for ever or grow twofold with each definition.
/// A second try is for closed computations.
const MOST_STUCK_OPERATIONS: u64 = 300;
const MOST_STUCK_DEPTH: usize = 48;

/// Whether a new body is the same function as a definition's own. To give up counts as no.
pub(super) fn are_equivalent(
    checked: &Checked,
    definition: EntryId,
    new: &Term,
    arena: &Arena,
) -> bool {
    let fuel = Fuel((checked.fuel().0 / 4).max(1));
    let attempt = |steps: i64| {
        let mut machine = Machine::new(arena, &checked.program, fuel);
        machine.refuel(steps.min(fuel.steps()));
        let [old, new] = [machine.body(definition).term, new].map(|body| machine.delay(body, None));
        let answer = machine.equivalent(old, new);
        let is_closed = machine.stuck_operations < MOST_STUCK_OPERATIONS
            && machine.stuck_depth() < MOST_STUCK_DEPTH;
        (answer, machine.steps_left() < 0 && is_closed)
    };
    match attempt(QUICK_STEPS) {
        (Err(_), true) => attempt(i64::MAX).0 == Ok(true),
        (answer, _) => answer == Ok(true),
    }
}

impl<'a> Machine<'a> {
    /// Conversion, and where that finds a mismatch, the same test part by part. The second look
    /// matters for stuck matches on atoms, which convert only if they are identical.
    fn equivalent(&mut self, left: &'a Thunk<'a>, right: &'a Thunk<'a>) -> Reduced<bool> {
        if left.shares(right) {
            return Ok(true);
        }
        let (a, b) = (left.term, right.term);
        let (by_parts, only_by_parts) = match a.form {
            _ if !a.same_head(b) => (false, false),
            Form::Lambda | Form::Pi | Form::Pair | Form::Prim(Prim::Suc) => (true, true),
            Form::Match(_) => {
                let on = self.delay(a.scrutinee(), left.env);
                let is_same = a.scrutinee().shares(b.scrutinee())
                    || matches!(a.scrutinee().form, on @ Form::Local(_) if on == b.scrutinee().form);
                let is_stuck = |value: &Value| match *value {
                    Value::Node(Form::Prim(prim), _) => prim.reduces(),
                    Value::Node(form, _) => form == Form::App,
                    _ => matches!(value, Value::Variable(_) | Value::Stuck(..)),
                };
                (true, is_same && is_stuck(self.force(on)?))
            }
            // Conversion has compared the arguments of two calls.
            Form::App if matches!(a.parts[0].form, Form::Definition(_) | Form::Constructor(..)) => {
                (self.program.reads_arguments, false)
            }
            form => (form == Form::App, false),
        };
        if !only_by_parts && self.convertible(left, right)? {
            return Ok(true);
        }
        if !by_parts {
            return Ok(false);
        }
        for (a, b) in a.parts.iter().zip(b.parts).filter(|(a, b)| !a.shares(b)) {
            let (a, b) = self.open_parts((a, left.env), (b, right.env))?;
            if !Self::nested(self, |machine| machine.equivalent(a, b))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
