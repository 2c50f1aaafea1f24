//! Evaluation that stops where the language's own checker does. It only ever accepts less.

use super::{Machine, Value};
use crate::kernel::fuel::{Exhausted, Reduced};
use crate::kernel::term::Form;
use crate::primitive::Prim;

impl<'a> Machine<'a> {
    /// Bounds the depth of reduction by the fuel, and leaves an operation stuck on a number that
    /// is not written out. The depth is an estimate, since the reference keeps no values.
    pub fn held_to_reference(self) -> Self {
        Self { reference_depth: Some(0), instrumented: true, marks_arguments: true, ..self }
    }

    /// Counts one level of the reference's fuel.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn deepen(&mut self) -> Reduced<()> {
        let Some(depth) = &mut self.reference_depth else { return Ok(()) };
        *depth += 1;
        if *depth > self.fuel.0 { Err(Exhausted) } else { Ok(()) }
    }

    /// Whether an operand must count as stuck: the reference reduces nothing under a `suc`.
    pub(super) fn is_stuck_in_reference(&mut self, operand: &'a Value<'a>) -> Reduced<bool> {
        let (Some(_), &Value::Node(Form::Prim(Prim::Suc), &[mut less])) =
            (self.reference_depth, operand)
        else {
            return Ok(false);
        };
        loop {
            self.spend(1)?;
            less = self.as_substituted(less)?;
            less = match (less.only_value(), less.term.form, less.term.parts) {
                (Some(Value::Literal(_)), ..) | (_, Form::Literal, _) => return Ok(false),
                (Some(&Value::Node(Form::Prim(Prim::Suc), &[inner])), ..) => inner,
                (_, Form::Prim(Prim::Suc), [inner]) => self.delay(inner, less.env),
                _ => return Ok(true),
            };
        }
    }
}
