//! One value of a type, by the form of that type.

use super::builder::{Builder, Built, Guide, Stop};
use super::clash::{clash, is_constructor};
use super::token::{Token, take, terms};
use crate::kernel::machine::{Thunk, Value};
use crate::kernel::term::{Form, Term};
use crate::kernel::typing::Type;
use crate::primitive::Prim;
use crate::stack::deep;

/// How deeply a made-up value may nest.
const DEEPEST: u32 = 128;

impl<'a> Builder<'a, '_> {
    /// A term of this type in the present scope.
    pub(super) fn term(&mut self, ty: Type<'a>, guide: Guide) -> Built<Term<'a>> {
        self.machine().spend(4)?;
        if let [written @ Token::Written(entry, place)] = guide {
            self.record(written.clone());
            let ty = self.machine().program.item(*entry).ty;
            return super::calls::subterm(ty, *place).ok_or(Stop::Unknown);
        }
        if self.depth == DEEPEST {
            return Err(Stop::Unknown);
        }
        let levels = u32::from(guide.len() < 2 && self.room == 0);
        self.depth += levels;
        let term = deep(|| match self.use_of_variable(ty)? {
            Some(term) => Ok(term),
            None => self.introduction(ty, guide),
        });
        self.depth -= levels;
        term
    }

    /// A term that begins with a constructor of its type.
    fn introduction(&mut self, ty: Type<'a>, guide: Guide) -> Built<Term<'a>> {
        let (form, operands) = match self.whnf(ty)? {
            Value::Node(form, operands) => (form, operands),
            Value::Closure(pi, env) if pi.form == Form::Pi => {
                return self.recipe(guide, &mut |builder| builder.function(ty, pi, env));
            }
            _ => return Err(Stop::Unknown),
        };
        let (head, fields) = match guide {
            [Token::Node(head, _), fields @ ..] => (Some(*head), fields),
            _ => (None, &[][..]),
        };
        let mut either = |options: [Prim; 2]| {
            let guided = options.into_iter().find(|&prim| head == Some(Form::Prim(prim)));
            Form::Prim(guided.unwrap_or_else(|| options[self.choose(2)]))
        };
        let (head, types) = match (form, operands) {
            (Form::Data(id), _) => return self.data(ty, id, operands, guide),
            (Form::Product, _) => (Form::Pair, operands),
            (Form::Equation, &[_, left, right]) => {
                self.require_equal(left, right)?;
                (Form::Prim(Prim::Refl), &[][..])
            }
            (Form::Prim(Prim::Bisim), &[left, right]) => {
                self.require_equal(left, right)?;
                self.record(Token::Any);
                return Ok(Term::leaf(Form::Hole));
            }
            (Form::Prim(Prim::Unit), _) => (Form::Prim(Prim::Tt), operands),
            (Form::Prim(Prim::Empty), _) => return Err(Stop::Impossible),
            (Form::Prim(Prim::WBool), _) => (either([Prim::WFalse, Prim::WTrue]), operands),
            (Form::Prim(Prim::Opt), _) => match either([Prim::WNone, Prim::WSome]) {
                none @ Form::Prim(Prim::WNone) => (none, &[][..]),
                some => (some, operands),
            },
            (Form::Prim(Prim::Stream), &[element]) => {
                return self.recipe(guide, &mut |builder| builder.stream(element));
            }
            (Form::Prim(Prim::Type), _) => return Ok(self.small_type(guide)),
            (Form::Prim(prim), []) => return self.literal(prim, guide),
            _ => return Err(Stop::Unknown),
        };
        self.record(Token::Node(head, types.len() as u32));
        let (mut fields, mut parts) = (fields, [Term::leaf(Form::Hole); 2]);
        for (part, ty) in parts.iter_mut().zip(types) {
            *part = self.term(ty, take(&mut fields))?;
        }
        Ok(self.node(head, parts.get(..types.len()).ok_or(Stop::Unknown)?))
    }

    fn require_equal(&mut self, left: &'a Thunk<'a>, right: &'a Thunk<'a>) -> Built<()> {
        if clash(self.machine(), left, right)? {
            return Err(Stop::Impossible);
        }
        self.machine().convertible(left, right)?.then_some(()).ok_or(Stop::Unknown)
    }

    /// Nothing can look at a type, so `Nat` stands for all but those that the book itself passes.
    fn small_type(&mut self, guide: Guide) -> Term<'a> {
        self.partial = true;
        let is_type =
            |token: &Token| matches!(token, Token::Node(form, _) if !is_constructor(*form));
        if guide.first().is_some_and(is_type)
            && let Some(&[ty]) = terms(self.machine().arena, guide).as_deref()
        {
            guide.iter().for_each(|token| self.record(token.clone()));
            return ty;
        }
        self.record(Token::Node(Form::Prim(Prim::Nat), 0));
        *Term::keyword(Prim::Nat)
    }
}
