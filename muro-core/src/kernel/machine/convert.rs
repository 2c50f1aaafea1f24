//! Conversion: one layer at a time, with calls kept folded until their arguments differ.

use std::ptr;

use super::{Env, Machine, Thunk, Value};
use crate::book::EntryId;
use crate::kernel::fuel::Reduced;
use crate::kernel::term::{Form, Term};
use crate::primitive::Prim;
use crate::syntax::MatchSort;

enum Layer<'a> {
    Decided(bool),
    /// All but this last pair agree. Looping on it keeps long lists off the stack.
    Rest(&'a Thunk<'a>, &'a Thunk<'a>),
}

impl<'a> Machine<'a> {
    #[inline]
    pub fn convertible(&mut self, left: &'a Thunk<'a>, right: &'a Thunk<'a>) -> Reduced<bool> {
        let (left, right) = (self.peel(left), self.peel(right));
        if left.shares(right) { Ok(true) } else { self.compare(left, right) }
    }

    fn compare(&mut self, mut left: &'a Thunk<'a>, mut right: &'a Thunk<'a>) -> Reduced<bool> {
        let (mark, stuck_depth) = (self.mismatches.mark(), self.stuck_depth());
        let reference_depth = self.reference_depth;
        let equal = Self::nested(self, |machine| -> Reduced<bool> {
            loop {
                machine.deepen()?;
                match machine.compare_layer(left, right)? {
                    Layer::Decided(equal) => return Ok(equal),
                    Layer::Rest(a, b) => (left, right) = (machine.peel(a), machine.peel(b)),
                }
                if left.shares(right) {
                    return Ok(true);
                }
            }
        })?;
        self.reference_depth = reference_depth;
        self.mismatches.leave(mark, equal);
        self.leave_stuck(stuck_depth);
        Ok(equal)
    }

    fn compare_layer(&mut self, left: &'a Thunk<'a>, right: &'a Thunk<'a>) -> Reduced<Layer<'a>> {
        self.spend(1)?;
        if !self.mismatches.begin(left, right) {
            return Ok(Layer::Decided(false));
        }
        let (head, other_head) = (self.head(left), self.head(right));
        if let Form::Definition(id) = head {
            if other_head == head {
                return self.compare_calls(id, left, right);
            }
        } else if is_redex(head)
            && left.term.form == right.term.form
            && (left.value.get().is_none() || right.value.get().is_none())
            && self.identical(left, right)?
        {
            // Elsewhere the comparison of parts finds identical terms equal without reducing them.
            return Ok(Layer::Decided(true));
        }
        let (left, right) = (self.force(left)?, self.force(right)?);
        self.compare_values(left, right)
    }

    fn compare_calls(
        &mut self,
        id: EntryId,
        left: &'a Thunk<'a>,
        right: &'a Thunk<'a>,
    ) -> Reduced<Layer<'a>> {
        let arguments = [self.arguments(left), self.arguments(right)];
        self.spend(2 * arguments[0].len())?;
        let attempt = self.mismatches.begin_attempt();
        let mut equal = arguments[0].len() == arguments[1].len();
        for (left, right) in arguments[0].iter().zip(arguments[1]) {
            equal = equal && self.convertible(left, right)?;
        }
        self.mismatches.end_attempt(attempt);
        if equal {
            return Ok(Layer::Decided(true));
        }
        // Unfolding with the same thunks keeps what the comparison evaluated.
        for (call, arguments) in [left, right].into_iter().zip(arguments) {
            if call.value.get().is_none() {
                let function = self.definition(id)?;
                call.value.set(Some(self.apply(function, arguments)?));
            }
        }
        let (left, right) = (self.force(left)?, self.force(right)?);
        let blocked = |value: &Value| matches!(value, Value::Stuck(..)) || value.is(Prim::Uncons);
        if self.mismatches.reopen(id) && blocked(left) && blocked(right) {
            return Ok(Layer::Decided(self.identical_stuck(left, right)?));
        }
        self.compare_values(left, right)
    }

    fn compare_values(&mut self, left: &'a Value<'a>, right: &'a Value<'a>) -> Reduced<Layer<'a>> {
        if ptr::eq(left, right) {
            return Ok(Layer::Decided(true));
        }
        match (*left, *right) {
            (Value::Literal(left), Value::Literal(right)) => {
                self.spend(left.size().min(right.size()) / 256)?;
                Ok(Layer::Decided(left == right))
            }
            (Value::Node(form, left), Value::Node(other, right)) => {
                if form != other || left.len() != right.len() {
                    return Ok(Layer::Decided(false));
                }
                let mut pairs = left.iter().zip(right);
                let Some((left, right)) = pairs.next_back() else {
                    return Ok(Layer::Decided(true));
                };
                for (left, right) in pairs {
                    if !self.convertible(left, right)? {
                        return Ok(Layer::Decided(false));
                    }
                }
                Ok(Layer::Rest(left, right))
            }
            (Value::Closure(left, left_env), Value::Closure(right, right_env))
                if left.same_head(right) =>
            {
                self.compare_parts((left.parts, left_env), (right.parts, right_env))
            }
            (Value::Stuck(term, env, on), Value::Stuck(other, other_env, other_on))
                if term.same_head(other) =>
            {
                if term.form == Form::Match(MatchSort::Atom) {
                    return Ok(Layer::Decided(self.identical_stuck(left, right)?));
                }
                if !ptr::eq(on, other_on)
                    && !self.compare(self.computed(on), self.computed(other_on))?
                {
                    return Ok(Layer::Decided(false));
                }
                self.enter_stuck([(term, env), (other, other_env)])?;
                self.compare_parts((&term.parts[1..], env), (&other.parts[1..], other_env))
            }
            _ => Ok(match (self.predecessor(left), self.predecessor(right)) {
                (Some(&[left]), Some(&[right])) => Layer::Rest(left, right),
                _ => Layer::Decided(false),
            }),
        }
    }

    /// The test for stuck terms whose parts are not compared by conversion.
    fn identical_stuck(&mut self, left: &'a Value<'a>, right: &'a Value<'a>) -> Reduced<bool> {
        let on_atoms =
            matches!(left, Value::Stuck(term, ..) if term.form == Form::Match(MatchSort::Atom));
        let around = std::mem::replace(&mut self.stuck.in_atom_match, on_atoms);
        let identical = self.identical_values(left, right);
        self.stuck.in_atom_match = around;
        identical
    }

    fn compare_parts(
        &mut self,
        (left, left_env): (&'a [Term<'a>], Env<'a>),
        (right, right_env): (&'a [Term<'a>], Env<'a>),
    ) -> Reduced<Layer<'a>> {
        let mut pairs = left.iter().zip(right).peekable();
        while let Some((left, right)) = pairs.next() {
            let (left, right) = self.open_parts((left, left_env), (right, right_env))?;
            if pairs.peek().is_none() {
                return Ok(Layer::Rest(left, right));
            }
            if !self.convertible(left, right)? {
                return Ok(Layer::Decided(false));
            }
        }
        Ok(Layer::Decided(true))
    }
}

/// Whether a term with this head may have work to do before it shows a form.
fn is_redex(head: Form) -> bool {
    match head {
        Form::Match(_) | Form::MatchEmpty | Form::Let | Form::Lambda => true,
        Form::Prim(prim) => prim.reduces(),
        _ => false,
    }
}
