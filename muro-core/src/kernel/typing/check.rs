//! Checking a term against a type.

use super::uses::Uses;
use super::{Checking, Place, Type, Typer};
use crate::kernel::fuel::Reduced;
use crate::kernel::machine::{Env, Machine};
use crate::kernel::term::{Form, Term};
use crate::primitive::Prim;
use crate::syntax::Mode;

impl<'a> Typer<'a> {
    #[inline]
    pub(super) fn check(
        &mut self,
        term: &'a Term<'a>,
        ty: Type<'a>,
        place: Place,
    ) -> Checking<Uses<'a>> {
        let uses = self.unless_skipped(term, |typer| {
            typer.at = term;
            match term.spine().0.form {
                Form::Constructor(..) => typer.check_nested(term, ty, place),
                _ if term.form == Form::App => typer.check_inferred(term, ty, place),
                Form::Hole
                | Form::Lambda
                | Form::Pair
                | Form::Let
                | Form::Unfold { .. }
                | Form::Prim(Prim::Refl | Prim::WSome | Prim::WNone | Prim::WLink) => {
                    typer.check_nested(term, ty, place)
                }
                _ => typer.check_inferred(term, ty, place),
            }
        })?;
        self.report_type(term, ty, place, false);
        Ok(uses)
    }

    fn check_nested(
        &mut self,
        term: &'a Term<'a>,
        ty: Type<'a>,
        place: Place,
    ) -> Checking<Uses<'a>> {
        self.machine.spend(1)?;
        Machine::nested(self, |typer| typer.check_form(term, ty, place))
    }

    fn check_form(&mut self, term: &'a Term<'a>, ty: Type<'a>, place: Place) -> Checking<Uses<'a>> {
        match (term.form, term.parts) {
            (Form::Hole, _) => Err(self.hole(term, Some(ty))),
            (Form::Lambda, _) => match self.as_pi(ty)? {
                Some(pi) => self.check_lambda(term, pi, place),
                None => self.check_inferred(term, ty, place),
            },
            (Form::Pair, [first, second]) => {
                let Some([first_type, second_type]) = self.operands(ty, Form::Product)? else {
                    return Err(self.misplaced(term, "a pair", ty));
                };
                let first = self.check(first, first_type, place.inner())?;
                let second = self.check(second, second_type, place.inner())?;
                self.add(term, first, second)
            }
            (Form::Let, [_, body]) => {
                let pair_uses = self.enter_let(term, place)?;
                let uses = self.check(body, ty, place.inner())?;
                self.leave_let(term, place, pair_uses, uses)
            }
            (Form::Unfold { .. }, _) => self.check_unfold(term, ty, place.inner()),
            (Form::Prim(Prim::Refl), _) => self.check_refl(term, ty, place.mode).map(|()| &[][..]),
            (Form::Prim(Prim::WLink), _) => self.check_wlink(term, ty, place.inner()),
            (Form::Prim(_), _) => self.check_option(term, ty, place.inner()),
            _ => self.check_constructor(term, ty, place.inner()),
        }
    }

    #[inline]
    fn check_inferred(
        &mut self,
        term: &'a Term<'a>,
        ty: Type<'a>,
        place: Place,
    ) -> Checking<Uses<'a>> {
        let (found, uses) = self.infer(term, place)?;
        self.at = term;
        let fits = self.must_convert(found, ty)? || self.coerces(found, ty)?;
        if fits { Ok(uses) } else { Err(self.mismatch(term, found, ty)) }
    }

    /// The one coercion of the language: bytes stand for the slice of all of them.
    pub fn coerces(&mut self, found: Type<'a>, expected: Type<'a>) -> Reduced<bool> {
        Ok(self.whnf(found)?.is(Prim::Bytes) && self.whnf(expected)?.is(Prim::Slice))
    }

    fn check_lambda(
        &mut self,
        lambda: &'a Term<'a>,
        (pi, env): (&'a Term<'a>, Env<'a>),
        place: Place,
    ) -> Checking<Uses<'a>> {
        if lambda.binder().mark != pi.binder().mark {
            let name = lambda.binder().name;
            let fault = self.refuse(
                lambda,
                format_args!("`{name}` is marked differently in the λ and in its Π"),
            );
            self.note_term("expected", self.machine.delay(pi, env));
            return Err(fault);
        }
        let (annotation, domain) = (lambda.domain(), self.machine.delay(pi.domain(), env));
        self.well_formed(annotation)?;
        self.convert(annotation, self.here(annotation), domain)?;
        let (variable, inside) = self.enter_lambda(lambda, domain, place)?;
        let codomain = self.machine.delay(pi.codomain(), self.machine.bind(env, variable));
        let uses = self.check(lambda.body(), codomain, inside)?;
        self.close(lambda, place.mode, uses)
    }

    fn check_refl(&mut self, term: &'a Term<'a>, ty: Type<'a>, mode: Mode) -> Checking<()> {
        if mode == Mode::Run {
            return Err(self.refuse(term, "no promotion: `refl` in run mode"));
        }
        let Some([carrier, left, right]) = self.operands(ty, Form::Equation)? else {
            return Err(self.misplaced(term, "`refl`, which proves an equation", ty));
        };
        self.require_identity(term, carrier)?;
        if self.must_convert(left, right)? {
            return Ok(());
        }
        let fault = self.refuse(term, "`refl` fails: the two sides do not convert");
        self.note_term("left", left);
        self.note_term("right", right);
        Err(fault)
    }
}
