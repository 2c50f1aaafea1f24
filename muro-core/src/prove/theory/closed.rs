//! Leaving a closed call to the kernel, where the prover would have to read much of the book for it.

use std::iter;

use super::{Head, Term, Theory};
use crate::book::EntryId;
use crate::kernel::machine::{Machine, Thunk, Value};
use crate::kernel::term::{self as kernel, Form};
use crate::primitive::Literal;
use crate::stack::deep;

/// From so many definitions below one another on, a call is the kernel's.
const TALL: usize = 12;
/// The most steps that it may take, and how many of them count as one of ours.
const STEPS: i64 = 20_000;
const STEPS_PER_STEP: i64 = 16;

impl<'a> Theory<'a> {
    /// The value of a call on values, if its definition rests on a long chain of others.
    pub(super) fn computed_by_kernel(&self, entry: EntryId, args: &[Term<'a>]) -> Option<Term<'a>> {
        if !args.iter().all(|arg| arg.is_value) || !self.is_tall(entry) || self.is_exhausted() {
            return None;
        }
        let (mut machine, call) = (self.checked.machine(self.arena), Form::Definition(entry));
        machine.refuel(STEPS);
        let call = machine.delay(self.arena.alloc(self.kernel_node(call, args)), None);
        let value = self.read_value(&mut machine, call);
        self.spend(((STEPS - machine.steps_left()) / STEPS_PER_STEP) as usize);
        value
    }

    /// It follows the last of the earlier callees, which is likely to be built on the others.
    fn is_tall(&self, entry: EntryId) -> bool {
        let graph = &self.checked.program.graph;
        let below = |&id: &EntryId| graph.calls(id).iter().copied().rfind(|&callee| callee < id);
        iter::successors(Some(entry), below).nth(TALL).is_some()
    }

    fn kernel_node(&self, form: Form, values: &[Term<'a>]) -> kernel::Term<'a> {
        let is_applied =
            matches!(form, Form::Definition(_) | Form::Constructor(..)) && !values.is_empty();
        let mut parts = Vec::from_iter(is_applied.then(|| kernel::Term::leaf(form)));
        for value in values {
            let literal = |literal| kernel::Term::of_literal(self.arena, literal);
            let node = |form| deep(|| self.kernel_node(form, value.args));
            parts.push(match value.head {
                Head::Number(number) => literal(Literal::Nat(number)),
                Head::Literal(&value) => literal(value),
                Head::Constructor(data, at) => node(Form::Constructor(at as u16, data)),
                Head::Prim(prim) => node(Form::Prim(prim)),
                _ => node(Form::Pair),
            });
        }
        kernel::Term::node(self.arena, if is_applied { Form::App } else { form }, &parts)
    }

    fn read_value(&self, machine: &mut Machine<'a>, thunk: &'a Thunk<'a>) -> Option<Term<'a>> {
        machine.spend(1).ok()?;
        let value = machine.force(thunk).ok()?;
        let (head, fields) = match (machine.as_literal(value).ok()?, *value) {
            (Some(literal), _) => return Some(self.literal(literal)),
            (_, Value::Node(Form::Constructor(at, data), fields)) => {
                (Head::Constructor(data, at.into()), fields)
            }
            (_, Value::Node(Form::Pair, fields)) => (Head::Pair, fields),
            (_, Value::Node(Form::Prim(prim), fields)) => (Head::Prim(prim), fields),
            _ => return None,
        };
        let mut args = Vec::new();
        for field in fields {
            args.push(deep(|| self.read_value(machine, field))?);
        }
        Some(self.term(head, &args)).filter(|term| term.is_value)
    }
}
