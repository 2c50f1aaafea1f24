//! Calling a definition, and following its result until there is a value to compare.

use super::compare::Outline;
use super::inputs::{Builder, Built, Stop};
use crate::book::EntryId;
use crate::kernel::machine::Value;
use crate::kernel::term::{Form, Term};
use crate::kernel::typing::Type;
use crate::primitive::Prim;

/// The last element of a stream that is looked at.
const LAST_ELEMENT: u64 = 300;

/// A closed term that uses a definition, with its type and its value.
pub(super) struct Observation<'a> {
    pub call: Term<'a>,
    pub ty: Type<'a>,
    pub outline: Outline,
}

impl<'a> Builder<'a> {
    /// `models` are arguments from the book, which the chosen ones are variations of.
    pub(super) fn observe(
        &mut self,
        id: EntryId,
        models: &'a [Term<'a>],
    ) -> Built<Observation<'a>> {
        let machine = self.machine();
        let mut models = machine.delay_all(models, None).iter().copied();
        let mut call = Term::leaf(Form::Definition(id));
        let mut ty = machine.delay(machine.program.item(id).ty, None);
        loop {
            (call, ty) = match self.whnf(ty)? {
                Value::Closure(pi, env) if pi.form == Form::Pi => {
                    let (argument, rest) = self.argument(pi, env, models.next())?;
                    (self.applied(call, &[argument]), rest)
                }
                Value::Node(Form::Prim(Prim::Stream), &[element]) => (self.element(call)?, element),
                _ => {
                    let value = self.delay(call);
                    let outline = Outline::of(self.machine(), value)?;
                    if !outline.has_gaps || self.tape.choose(2) == 0 {
                        return Ok(Observation { call, ty, outline });
                    }
                    let value = self.whnf(value)?;
                    self.field(call, ty, value)?
                }
            };
        }
    }

    fn element(&mut self, stream: Term<'a>) -> Built<Term<'a>> {
        let position =
            Some(self.number(None)).filter(|&at| at <= LAST_ELEMENT).ok_or(Stop::Unknown)?;
        let half = |stream, half| self.half(self.node(Form::Prim(Prim::Uncons), &[stream]), half);
        Ok(half((0..position).fold(stream, |stream, _| half(stream, 1)), 0))
    }

    /// One field of a value that holds functions, streams or proofs.
    fn field(
        &mut self,
        of: Term<'a>,
        ty: Type<'a>,
        value: Value<'a>,
    ) -> Built<(Term<'a>, Type<'a>)> {
        match (self.whnf(ty)?, value) {
            (Value::Node(Form::Product, halves), _) => {
                let half = self.tape.choose(2);
                Ok((self.half(of, half), halves[half]))
            }
            (
                Value::Node(Form::Data(id), arguments),
                Value::Node(Form::Constructor(at, own), _),
            ) if id == own => {
                let types = self.field_types(id, at, arguments)?;
                let field = self.tape.choose(types.len());
                let ty = *types.get(field).ok_or(Stop::Unknown)?;
                Ok((self.match_data(of, (id, arguments), ty, Some((at.into(), field)))?, ty))
            }
            _ => Err(Stop::Unknown),
        }
    }
}
