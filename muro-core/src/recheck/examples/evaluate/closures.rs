//! Applying closures.

use super::Evaluator;
use crate::recheck::examples::values::{Kind, Value};

/// The leaf of a closure that has been given some of its arguments.
const PARTIAL: Value = Value::leaf(Kind::Closure, 1, 0);

impl Evaluator<'_> {
    /// Applies a value to the `count` arguments that a frame begins with.
    #[inline(never)]
    pub(super) fn apply(
        &mut self,
        mut closure: Value,
        mut frame: usize,
        mut count: usize,
    ) -> Value {
        while closure.is(Kind::Closure) && !self.is_exhausted() {
            self.make_room(frame + 2 * count + closure.field_count() + 2);
            let (leaf, fields) = self.store.open_closure(closure);
            if leaf == PARTIAL {
                let earlier = &fields[1..];
                self.stack.copy_within(frame..frame + count, frame + earlier.len());
                self.stack[frame..frame + earlier.len()].copy_from_slice(earlier);
                (closure, count) = (fields[0], count + earlier.len());
                continue;
            }
            let function = &self.code.functions[leaf.index()];
            let (arity, is_recorded) = (function.arity as usize, function.is_recorded);
            if count < arity {
                self.stack.copy_within(frame..frame + count, frame + 2);
                self.stack[frame..frame + 2].copy_from_slice(&[PARTIAL, closure]);
                return self.store.closure(&self.stack[frame..frame + 2 + count]);
            }
            // The arguments that are left over must outlive the call, so that runs above them.
            let inner = if count == arity { frame } else { frame + count + 1 };
            if inner != frame {
                self.stack.copy_within(frame..frame + arity, inner);
            }
            for (at, field) in fields.iter().enumerate() {
                self.stack[inner + arity + at] = *field;
            }
            closure = match is_recorded {
                true => self.recorded_call(leaf.index() as u32, inner),
                false => self.run(leaf.index() as u32, inner),
            };
            if count == arity {
                return closure;
            }
            (frame, count) = (frame + arity, count - arity);
        }
        Value::UNKNOWN
    }
}
