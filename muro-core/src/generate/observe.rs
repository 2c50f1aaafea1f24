//! Calling a definition, and following its result until there is a value to compare.

use std::sync::Arc;

use super::builder::{Builder, Built, Stop};
use super::clash::is_constructor;
use super::token::{Token, read};
use crate::book::EntryId;
use crate::kernel::machine::Value;
use crate::kernel::term::{Form, Term};
use crate::kernel::typing::Type;
use crate::primitive::Prim;

/// The last element of a stream that is looked at.
const LAST_ELEMENT: u64 = 300;

/// A closed term that uses a definition, with its type.
pub(crate) struct Observation<'a> {
    pub call: Term<'a>,
    pub ty: Type<'a>,
    /// Its value, if that was asked for.
    pub result: Vec<Token>,
}

impl<'a> Builder<'a, '_> {
    /// Makes a call of a definition and computes it.
    pub fn observe(&mut self, id: EntryId) -> Built<Observation<'a>> {
        self.follow(id, None)
    }

    /// Makes the call of an input that [`Self::observe`] recorded, whose path has this length.
    pub fn recall(&mut self, id: EntryId, path: usize) -> Built<Observation<'a>> {
        self.follow(id, Some(path))
    }

    fn follow(&mut self, id: EntryId, path: Option<usize>) -> Built<Observation<'a>> {
        let machine = self.machine();
        let mut call = Term::leaf(Form::Definition(id));
        let mut ty = machine.delay(machine.program.item(id).ty, None);
        loop {
            (call, ty) = match self.whnf(ty)? {
                Value::Closure(pi, env) if pi.form == Form::Pi => {
                    let (argument, rest) = self.argument(pi, env)?;
                    (self.applied(call, &[argument]), rest)
                }
                Value::Node(Form::Prim(Prim::Stream), &[element]) => (self.element(call)?, element),
                _ => {
                    let value = self.delay(call);
                    let (result, has_gaps) = match path {
                        Some(length) => (Vec::new(), self.made.path.len() < length),
                        None => {
                            let result = read(self.machine(), &[value], is_constructor)?;
                            let has_gaps = result.contains(&Token::Any);
                            (result, has_gaps)
                        }
                    };
                    if !has_gaps || self.choose_path(2) == 0 {
                        return Ok(Observation { call, ty, result });
                    }
                    let value = self.whnf(value)?;
                    self.field(call, ty, value)?
                }
            };
        }
    }

    fn element(&mut self, stream: Term<'a>) -> Built<Term<'a>> {
        self.partial = true;
        let numerals = self.constants().numbers(None);
        let position = numerals[self.choose_path(numerals.len())];
        if position > LAST_ELEMENT {
            return Err(Stop::Unknown);
        }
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
                let half = self.choose_path(2);
                Ok((self.half(of, half), halves[half]))
            }
            (
                Value::Node(Form::Data(id), arguments),
                Value::Node(Form::Constructor(at, own), _),
            ) if id == own => {
                let types = self.field_types(id, at, arguments)?;
                let field = self.choose_path(types.len());
                let ty = *types.get(field).ok_or(Stop::Unknown)?;
                // The other arms never fire, so they get the simplest value and are not recorded.
                let recorded = self.made.arguments.len();
                let projection = self.recipe(&[Token::Recipe(Arc::default())], &mut |builder| {
                    builder.match_data(of, (id, arguments), ty, Some((at.into(), field)))
                });
                self.made.arguments.truncate(recorded);
                Ok((projection?, ty))
            }
            _ => Err(Stop::Unknown),
        }
    }
}
