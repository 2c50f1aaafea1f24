//! The language reduces an argument before it substitutes it, if the binder is reusable and its
//! variable occurs twice along one path.
//!
//! With thunks that shows only where a rule reads a term unreduced. So an argument of a reusable
//! binder is merely marked, and those rules reduce it. In a book that has none, nothing is marked.

use std::ptr;

use super::{Machine, Thunk, Thunks, Value, lookup};
use crate::kernel::fuel::Reduced;
use crate::kernel::term::{Form, Quantity, Term};
use crate::stack::deep;

/// The term of a marked argument. Its environment holds the λ, and then the argument.
static MARK: Term = Term::leaf(Form::Local(0));

impl<'a> Machine<'a> {
    /// The arguments of these leading λs, with those of reusable binders marked.
    #[cold]
    pub(super) fn marked(&mut self, lambdas: &'a Term<'a>, arguments: Thunks<'a>) -> Thunks<'a> {
        let marked = self.arena.alloc_slice_copy(arguments);
        for (argument, lambda) in marked.iter_mut().zip(lambdas.leading(Form::Lambda)) {
            let is_marked =
                ptr::eq(argument.term, &MARK) && ptr::eq(lookup(argument.env, 1).term, lambda);
            if lambda.quantity() == Quantity::Reusable
                && argument.only_value().is_none()
                && !is_marked
            {
                self.steps -= 3;
                let env = self.extend(None, self.arena.alloc([self.delay(lambda, None), argument]));
                *argument = self.arena.alloc(Thunk { term: &MARK, env, value: None.into() });
            }
        }
        marked
    }

    /// Like [`Self::peel`], but an argument that the language has reduced comes as its value.
    pub(super) fn as_substituted(&mut self, mut thunk: &'a Thunk<'a>) -> Reduced<&'a Thunk<'a>> {
        loop {
            self.look(thunk.term);
            let Form::Local(index) = thunk.term.form else { return Ok(thunk) };
            if ptr::eq(thunk.term, &MARK) {
                let lambda = lookup(thunk.env, 1).term;
                if self.occurrences(lambda.body(), 0)? > 1 {
                    return Ok(match self.force(thunk)? {
                        &Value::Closure(term, env) => self.delay(term, env),
                        &Value::Node(Form::Pair, halves) => self.build(Form::Pair, halves),
                        value => self.computed(value),
                    });
                }
            }
            thunk = lookup(thunk.env, index);
        }
    }

    /// How often a variable occurs along one path, motives aside.
    fn occurrences(&mut self, term: &'a Term<'a>, index: u32) -> Reduced<u32> {
        self.look(term);
        self.spend(1)?;
        let is_match = matches!(term.form, Form::Match(_) | Form::MatchEmpty);
        let (mut sum, mut largest_arm) = (u32::from(term.form == Form::Local(index)), 0);
        for (at, part) in term.parts.iter().enumerate().filter(|&(at, _)| !is_match || at != 1) {
            let count = deep(|| self.occurrences(part, index + part.binds))?;
            if is_match && at > 1 {
                largest_arm = largest_arm.max(count);
            } else {
                sum += count;
            }
        }
        Ok(sum + largest_arm)
    }
}
