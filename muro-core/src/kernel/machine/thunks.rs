//! Building thunks and environments, and reading them as substitution would have left them.

use std::cell::Cell;
use std::slice;

use super::value::Frame;
use super::{Env, Machine, Thunk, Thunks, Value, address, lookup};
use crate::kernel::term::{COMPUTED, Form, Term};
use crate::primitive::{Literal, Prim};

impl<'a> Machine<'a> {
    #[cfg_attr(optimised, inline(always))]
    pub fn value(&self, value: Value<'a>) -> &'a Value<'a> {
        self.arena.alloc(value)
    }

    /// A term, not yet evaluated.
    #[cfg_attr(optimised, inline(always))]
    pub fn delay(&self, term: &'a Term<'a>, env: Env<'a>) -> &'a Thunk<'a> {
        self.delay_if::<true>(term, env)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn delay_if<const TRACED: bool>(
        &self,
        term: &'a Term<'a>,
        env: Env<'a>,
    ) -> &'a Thunk<'a> {
        // Until a traced variable has been used it keeps its node, so that its use is seen.
        let unseen = || self.trace.as_ref().is_some_and(|trace| !trace.has(term.node));
        match term.form {
            Form::Local(index) if !(TRACED && unseen()) => lookup(env, index),
            _ => self.arena.alloc(Thunk { term, env, value: Cell::new(None) }),
        }
    }

    #[inline(never)]
    pub fn delay_all(&self, terms: &'a [Term<'a>], env: Env<'a>) -> Thunks<'a> {
        self.delay_all_if::<true>(terms, env)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn delay_all_if<const TRACED: bool>(
        &self,
        terms: &'a [Term<'a>],
        env: Env<'a>,
    ) -> Thunks<'a> {
        match terms {
            [] => &[],
            [a] => self.arena.alloc([self.delay_if::<TRACED>(a, env)]),
            [a, b] => {
                self.arena.alloc([self.delay_if::<TRACED>(a, env), self.delay_if::<TRACED>(b, env)])
            }
            [first, rest @ ..] => {
                let thunks = self
                    .arena
                    .alloc_slice_fill_copy(terms.len(), self.delay_if::<TRACED>(first, env));
                for (thunk, term) in thunks[1..].iter_mut().zip(rest) {
                    *thunk = self.delay_if::<TRACED>(term, env);
                }
                thunks
            }
        }
    }

    /// A value in the place of a term.
    #[cfg_attr(optimised, inline(always))]
    pub fn computed(&self, value: &'a Value<'a>) -> &'a Thunk<'a> {
        self.arena.alloc(Thunk { term: &COMPUTED, env: None, value: Cell::new(Some(value)) })
    }

    pub fn literal(&self, literal: Literal<'a>) -> &'a Thunk<'a> {
        self.computed(self.value(Value::Literal(literal)))
    }

    pub fn keyword(&self, prim: Prim) -> &'a Thunk<'a> {
        self.delay(Term::keyword(prim), None)
    }

    /// The unreduced term that has this head, which binds nothing, and these operands.
    pub fn build(&self, form: Form, operands: &[&'a Thunk<'a>]) -> &'a Thunk<'a> {
        if let (Form::Constructor(..) | Form::Data(_) | Form::Axiom(_), [_, ..]) = (form, operands)
        {
            return self.applied(self.build(form, &[]), operands);
        }
        let term = Term { parts: Term::locals(self.arena, operands.len()), ..Term::leaf(form) };
        self.delay(self.arena.alloc(term), self.extend(None, self.arena.alloc_slice_copy(operands)))
    }

    /// An application, unreduced.
    pub fn applied(&self, function: &'a Thunk<'a>, arguments: &[&'a Thunk<'a>]) -> &'a Thunk<'a> {
        if arguments.is_empty() {
            return function;
        }
        let term =
            Term { parts: Term::locals(self.arena, arguments.len() + 1), ..Term::leaf(Form::App) };
        self.delay(self.arena.alloc(term), self.extend(None, self.join(&[function], arguments)))
    }

    pub fn join(&self, front: &[&'a Thunk<'a>], back: &[&'a Thunk<'a>]) -> Thunks<'a> {
        self.arena.alloc_slice_fill_with(front.len() + back.len(), |at| {
            *front.get(at).unwrap_or_else(|| &back[at - front.len()])
        })
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn extend(&self, parent: Env<'a>, slots: Thunks<'a>) -> Env<'a> {
        if slots.is_empty() { parent } else { Some(self.arena.alloc(Frame { parent, slots })) }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn bind(&self, parent: Env<'a>, thunk: &'a Thunk<'a>) -> Env<'a> {
        self.extend(parent, slice::from_ref(self.arena.alloc(thunk)))
    }

    pub fn variable(&self, level: usize) -> &'a Thunk<'a> {
        self.computed(self.value(Value::Variable(level as u32)))
    }

    /// New variables, with the places from `first` on.
    pub fn variables(&self, first: usize, count: usize) -> Thunks<'a> {
        self.arena.alloc_slice_fill_with(count, |at| self.variable(first + at))
    }

    /// Two environments with the same new variables. Equal ones stay equal by address.
    pub(super) fn open_both(
        &self,
        left: Env<'a>,
        right: Env<'a>,
        count: u32,
    ) -> (Env<'a>, Env<'a>) {
        if count == 0 {
            return (left, right);
        }
        let variables = self.variables(0, count as usize);
        let opened = self.extend(left, variables);
        (
            opened,
            if address(left) == address(right) { opened } else { self.extend(right, variables) },
        )
    }

    /// The term that was passed for a variable, however many calls ago.
    #[cfg_attr(optimised, inline(always))]
    pub fn peel(&mut self, mut thunk: &'a Thunk<'a>) -> &'a Thunk<'a> {
        loop {
            self.look(thunk.term);
            let Form::Local(index) = thunk.term.form else { return thunk };
            thunk = lookup(thunk.env, index);
        }
    }

    /// A part of a term, as it would stand there after substitution.
    pub fn part(&mut self, of: &'a Thunk<'a>, at: usize) -> &'a Thunk<'a> {
        self.peel(self.delay(&of.term.parts[at], of.env))
    }

    /// The head of an application as it would stand after substitution.
    pub fn head(&mut self, mut thunk: &'a Thunk<'a>) -> Form {
        loop {
            thunk = self.peel(thunk);
            let head = thunk.term.spine().0;
            self.look(head);
            match head.form {
                Form::Local(index) => thunk = lookup(thunk.env, index),
                form => return form,
            }
        }
    }

    /// The arguments that go with [`Self::head`].
    pub fn arguments(&mut self, mut thunk: &'a Thunk<'a>) -> Thunks<'a> {
        let mut later: Thunks = &[];
        loop {
            thunk = self.peel(thunk);
            let (head, arguments) = thunk.term.spine();
            let arguments = self.delay_all(arguments, thunk.env);
            later = if later.is_empty() { arguments } else { self.join(arguments, later) };
            let Form::Local(index) = head.form else { return later };
            thunk = lookup(thunk.env, index);
        }
    }
}
