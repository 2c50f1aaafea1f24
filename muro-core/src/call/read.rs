//! From a thunk to the plain value that it computes to.

use super::shape::Role;
use super::{CallError, Caller, Value};
use crate::book::EntryId;
use crate::kernel::machine::{Machine, Thunk, Thunks, Value as Head};
use crate::kernel::term::Form;
use crate::limits::VALUE_DEPTH;
use crate::primitive::{Literal, Prim};
use crate::stack::deep;

/// Steps for one node of a result, so that fuel bounds a value that is shared many times over.
const STEPS_PER_NODE: usize = 2;
const BYTES_PER_STEP: usize = 32;
/// Steps for showing what is not plain.
const SHOWING_STEPS: i64 = 10_000;

type Read<T> = Result<T, CallError>;

pub(super) struct Reader<'a, 'm> {
    pub caller: &'a Caller<'a>,
    pub machine: &'m mut Machine<'a>,
}

impl<'a> Reader<'a, '_> {
    pub fn value(&mut self, thunk: &'a Thunk<'a>, depth: usize) -> Read<Value> {
        if depth > VALUE_DEPTH {
            return Err(CallError::TooDeep);
        }
        self.machine.spend(STEPS_PER_NODE)?;
        let head = self.machine.force(thunk)?;
        if let Some(literal) = self.machine.as_literal(head)? {
            self.machine.spend(literal.size() / BYTES_PER_STEP)?;
            return Ok(plain(literal));
        }
        deep(|| match *head {
            Head::Node(Form::Prim(Prim::Tt), _) => Ok(Value::Tuple(Vec::new())),
            Head::Node(Form::Prim(Prim::WTrue | Prim::WFalse), _) => {
                Ok(head.is(Prim::WTrue).into())
            }
            Head::Node(Form::Prim(Prim::WNone | Prim::WSome), payload) => {
                Ok(self.values(payload.iter().copied(), depth)?.pop().into())
            }
            Head::Node(Form::Pair, parts) => {
                self.values(parts.iter().copied(), depth).map(Value::tuple)
            }
            Head::Node(Form::Constructor(position, id), fields) => {
                self.data(id, position.into(), fields, depth)
            }
            _ => Err(self.not_plain(head)),
        })
    }

    fn values(
        &mut self,
        thunks: impl Iterator<Item = &'a Thunk<'a>>,
        depth: usize,
    ) -> Read<Vec<Value>> {
        thunks.map(|thunk| self.value(thunk, depth + 1)).collect()
    }

    fn data(
        &mut self,
        id: EntryId,
        position: usize,
        mut fields: Thunks<'a>,
        depth: usize,
    ) -> Read<Value> {
        let layout = self.caller.layout(id);
        let constructor = &layout.constructors[position];
        let visible = |fields: Thunks<'a>| {
            let kept =
                fields.iter().zip(&constructor.slots).filter(|(_, slot)| slot.shape.is_some());
            kept.map(|(field, _)| *field)
        };
        match layout.role {
            Role::Bool => Ok((constructor.name == "true").into()),
            Role::Option => Ok(self.values(visible(fields), depth)?.pop().into()),
            Role::Other => Ok(Value::Constructor(
                constructor.name.clone(),
                self.values(visible(fields), depth)?,
            )),
            Role::List { .. } => {
                let mut elements = Vec::new();
                while let (Some(element), Some(rest)) =
                    (visible(fields).next(), visible(fields).nth(1))
                {
                    elements.push(self.value(element, depth + 1)?);
                    fields = match self.machine.force(rest)? {
                        Head::Node(Form::Constructor(next, _), fields)
                            if usize::from(*next) == position =>
                        {
                            fields
                        }
                        Head::Node(Form::Constructor(..), _) => &[],
                        stuck => return Err(self.not_plain(stuck)),
                    };
                }
                Ok(Value::List(elements))
            }
        }
    }

    fn not_plain(&mut self, head: &'a Head<'a>) -> CallError {
        let thunk = self.machine.computed(head);
        match self.machine.on_the_side(SHOWING_STEPS, |machine| machine.reify(thunk, 0)) {
            Ok(term) => CallError::not_plain(self.machine.named(&term, &mut Vec::new())),
            Err(_) => CallError::not_plain("…"),
        }
    }
}

fn plain(literal: Literal) -> Value {
    match literal {
        Literal::Nat(number) => number.into(),
        Literal::Big(_) => Value::Int(literal.to_natural().unwrap_or_default().into()),
        Literal::Word(width, bits) => width.value(bits).into(),
        Literal::String(text) | Literal::Atom(text) => text.into(),
        Literal::Bytes(octets) => octets.into(),
    }
}
