//! Closed values of a type.

use super::body::{Body, Site};
use crate::book::Global;
use crate::mutate::terms::{self, head_name, keyword, mentions, operation, parameters, substitute};
use crate::primitive::{Literal, Prim, Width};
use crate::syntax::{Constructor, Data, Expr, Kind, Mark};

/// The most types looked at for one value, which bounds its size too.
const STEPS: usize = 64;

/// The `nth` simplest value of a type, from 0. Most types have only the first two.
pub fn value<'a>(
    body: &Body<'_, 'a>,
    site: &Site<'_, 'a>,
    ty: &Expr<'a>,
    nth: usize,
) -> Option<Expr<'a>> {
    Builder { body, site, steps: STEPS }.value(ty, nth)
}

/// The simplest value of the site's type that is made by this constructor.
pub fn made_by<'a>(
    body: &Body<'_, 'a>,
    site: &Site<'_, 'a>,
    data: &Data<'a>,
    constructor: &Constructor<'a>,
) -> Option<Expr<'a>> {
    Builder { body, site, steps: STEPS }.made_by(data, constructor, &site.typed.ty)
}

struct Builder<'b, 'a> {
    body: &'b Body<'b, 'a>,
    site: &'b Site<'b, 'a>,
    steps: usize,
}

impl<'a> Builder<'_, 'a> {
    fn value(&mut self, ty: &Expr<'a>, nth: usize) -> Option<Expr<'a>> {
        self.steps = self.steps.checked_sub(1)?;
        let arena = self.body.arena;
        match (ty.kind, ty.parts) {
            (Kind::Prim(Prim::Opt), _) if nth == 0 => Some(keyword(Prim::WNone)),
            (Kind::Prim(Prim::Opt), [inner]) => {
                Some(operation(arena, Prim::WSome, &[self.value(inner, nth - 1)?]))
            }
            (Kind::Prim(prim), _) => self.primitive(prim, nth),
            (Kind::Product, [left, right]) => Some(Expr::node(
                arena,
                Kind::Pair,
                &[self.value(left, nth)?, self.value(right, 0)?],
            )),
            (Kind::Pi(binder), [domain, codomain])
                if !matches!(binder.mark, Mark::Linear | Mark::Graded(_)) =>
            {
                Some(Expr::node(
                    arena,
                    Kind::Lambda(binder),
                    &[*domain, self.value(codomain, nth)?],
                ))
            }
            _ => self.declared(ty, nth),
        }
    }

    fn primitive(&self, ty: Prim, nth: usize) -> Option<Expr<'a>> {
        let literal = match (ty, nth) {
            (Prim::Unit, 0) => return Some(keyword(Prim::Tt)),
            (Prim::WBool, 0) => return Some(keyword(Prim::WFalse)),
            (Prim::WBool, 1) => return Some(keyword(Prim::WTrue)),
            (Prim::Nat, _) => Literal::Nat(nth as u64),
            (Prim::String, 0) => Literal::String(""),
            (Prim::Bytes | Prim::Slice, 0) => Literal::Bytes(b""),
            (Prim::Atom, _) => Literal::Atom(self.body.index.atoms().get(nth)?),
            _ => Literal::Word(Width::of(ty)?, nth as u64),
        };
        Some(Expr::literal(self.body.arena, literal))
    }

    /// A value of a data type, or of an alias that a constructor's field is written with.
    fn declared(&mut self, ty: &Expr<'a>, nth: usize) -> Option<Expr<'a>> {
        let (book, name) = (self.body.book(), head_name(ty).filter(|name| !self.site.binds(name))?);
        let Global::Entry(id) = book.global(name)? else { return None };
        if let Some(alias) = book.definition(id) {
            return self.value(&alias.body, nth).filter(|_| ty.parts.is_empty());
        }
        let data = terms::data(book, id)?;
        let is_recursive = |constructor: &&Constructor| {
            parameters(&constructor.ty).any(|pi| mentions(pi.domain, name))
        };
        let plain = data.constructors.iter().filter(|constructor| !is_recursive(constructor));
        let recursive = data.constructors.iter().filter(is_recursive).filter(|_| nth > 0);
        plain
            .chain(recursive)
            .filter_map(|constructor| self.made_by(data, constructor, ty))
            .nth(nth)
    }

    fn made_by(
        &mut self,
        data: &Data<'a>,
        constructor: &Constructor<'a>,
        ty: &Expr<'a>,
    ) -> Option<Expr<'a>> {
        let arena = self.body.arena;
        let names = data.parameters.iter().map(|(binder, _)| binder.name);
        let given: Vec<_> = names.zip(ty.spine().1.iter().copied()).collect();
        let signature = substitute(arena, &constructor.ty, &given);
        let result = parameters(&signature).last().map_or(&signature, |pi| pi.codomain);
        if self.site.binds(constructor.name) || !self.body.converts(self.site, result, ty) {
            return None;
        }
        let fields: Option<Vec<_>> =
            parameters(&signature).map(|pi| self.value(pi.domain, 0)).collect();
        Some(Expr::name(constructor.name).applied(arena, &fields?))
    }
}
