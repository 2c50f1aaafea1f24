//! Whether two terms are the same after substitution, without reducing either.

use std::ptr;

use super::{Env, Machine, Thunk, Value, address};
use crate::kernel::fuel::Reduced;
use crate::kernel::term::{Form, Term};

impl<'a> Thunk<'a> {
    /// The value that stands in the place of a term, if there never was a term.
    #[cfg_attr(optimised, inline(always))]
    pub fn only_value(&self) -> Option<&'a Value<'a>> {
        if self.term.form == Form::Computed { self.value.get() } else { None }
    }

    /// A quick test that can only say yes.
    #[cfg_attr(optimised, inline(always))]
    pub fn shares(&self, other: &Self) -> bool {
        match self.term.form {
            Form::Computed => ptr::eq(self, other),
            Form::Definition(_) | Form::Data(_) | Form::Constructor(..) => {
                self.term.form == other.term.form
            }
            Form::Prim(_) if self.term.parts.is_empty() => self.term.form == other.term.form,
            _ => address(self.env) == address(other.env) && self.term.shares(other.term),
        }
    }
}

impl<'a> Machine<'a> {
    pub fn identical(&mut self, left: &'a Thunk<'a>, right: &'a Thunk<'a>) -> Reduced<bool> {
        let (mut left, mut right) = (left, right);
        if self.stuck.in_atom_match {
            (left, right) = (self.as_substituted(left)?, self.as_substituted(right)?);
        }
        let (left, right) = (self.peel(left), self.peel(right));
        if left.shares(right) {
            return Ok(true);
        }
        self.spend(1)?;
        Self::nested(self, |machine| match (left.only_value(), right.only_value()) {
            (Some(left), Some(right)) => machine.identical_values(left, right),
            (Some(value), None) => machine.is_written(value, right),
            (None, Some(value)) => machine.is_written(value, left),
            (None, None) if left.term.form == Form::App && right.term.form == Form::App => {
                machine.identical_spines(left, right)
            }
            (None, None) => {
                machine.identical_parts((left.term, left.env), (right.term, right.env), 0)
            }
        })
    }

    /// A variable at the head may stand for an application, which makes the spine longer.
    fn identical_spines(&mut self, left: &'a Thunk<'a>, right: &'a Thunk<'a>) -> Reduced<bool> {
        if left.term.parts.len() == right.term.parts.len() {
            return self.identical_parts((left.term, left.env), (right.term, right.env), 0);
        }
        let head = self.head(left);
        if !matches!(head, Form::Definition(_) | Form::Constructor(..) | Form::Data(_))
            || head != self.head(right)
        {
            return Ok(false);
        }
        let (left, right) = (self.arguments(left), self.arguments(right));
        self.all_identical(left, right)
    }

    fn is_written(&mut self, value: &'a Value<'a>, as_term: &'a Thunk<'a>) -> Reduced<bool> {
        match *value {
            Value::Literal(literal) => {
                Ok(as_term.term.form == Form::Literal && as_term.term.literal() == literal)
            }
            Value::Variable(_) => Ok(false),
            Value::Node(form, operands) => self.identical(self.build(form, operands), as_term),
            Value::Closure(term, env) | Value::Stuck(term, env, _) => {
                self.identical(self.delay(term, env), as_term)
            }
        }
    }

    pub(super) fn identical_values(
        &mut self,
        left: &Value<'a>,
        right: &Value<'a>,
    ) -> Reduced<bool> {
        if ptr::eq(left, right) {
            return Ok(true);
        }
        match (*left, *right) {
            (Value::Literal(left), Value::Literal(right)) => Ok(left == right),
            (Value::Node(form, left), Value::Node(other, right)) => {
                Ok(form == other && self.all_identical(left, right)?)
            }
            (Value::Closure(left, left_env), Value::Closure(right, right_env)) => {
                self.identical_parts((left, left_env), (right, right_env), 0)
            }
            (Value::Stuck(left, left_env, on), Value::Stuck(right, right_env, other)) => {
                Ok(self.identical(self.computed(on), self.computed(other))?
                    && self.identical_parts((left, left_env), (right, right_env), 1)?)
            }
            _ => Ok(false),
        }
    }

    fn all_identical(&mut self, left: &[&'a Thunk<'a>], right: &[&'a Thunk<'a>]) -> Reduced<bool> {
        if left.len() != right.len() {
            return Ok(false);
        }
        for (left, right) in left.iter().zip(right) {
            if !self.identical(left, right)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn identical_parts(
        &mut self,
        (left, left_env): (&'a Term<'a>, Env<'a>),
        (right, right_env): (&'a Term<'a>, Env<'a>),
        first: usize,
    ) -> Reduced<bool> {
        let same_head = match (left.form, right.form) {
            // One text reduces in two ways, as a stream and as a family.
            (Form::Unfold { .. }, Form::Unfold { .. }) => {
                self.is_family(left) == self.is_family(right)
            }
            _ => left.same_head(right),
        };
        if !same_head {
            return Ok(false);
        }
        for (left, right) in left.parts.iter().zip(right.parts).skip(first) {
            let (left, right) = self.open_parts((left, left_env), (right, right_env))?;
            if !self.identical(left, right)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Two corresponding parts, under the same new variables.
    #[cfg_attr(optimised, inline(always))]
    pub fn open_parts(
        &mut self,
        (left, left_env): (&'a Term<'a>, Env<'a>),
        (right, right_env): (&'a Term<'a>, Env<'a>),
    ) -> Reduced<(&'a Thunk<'a>, &'a Thunk<'a>)> {
        self.spend(1 + 3 * left.binds as usize)?;
        let (left_env, right_env) = self.open_both(left_env, right_env, left.binds);
        Ok((self.delay(left, left_env), self.delay(right, right_env)))
    }
}
