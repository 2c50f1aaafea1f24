//! Inference: the type of a term, and its uses.

use super::classes::Class;
use super::descent::Origin;
use super::uses::Uses;
use super::{Checking, Inferred, Place, Type, Typer, Variable};
use crate::book::EntryId;
use crate::kernel::machine::Machine;
use crate::kernel::refusal::Fault;
use crate::kernel::term::{Form, Quantity, Term};
use crate::primitive::Prim;
use crate::syntax::{Kind, MatchSort, Mode};

impl<'a> Typer<'a> {
    #[inline]
    pub(super) fn infer(&mut self, term: &'a Term<'a>, place: Place) -> Inferred<'a> {
        self.machine.spend(1)?;
        let (ty, uses) = match self.variable(term) {
            Some((level, variable)) => self.infer_variable(term, level, variable, place.mode)?,
            None => Machine::nested(self, |typer| typer.infer_form(term, place))?,
        };
        self.report_type(term, ty, place, true);
        Ok((ty, uses))
    }

    fn infer_form(&mut self, term: &'a Term<'a>, place: Place) -> Inferred<'a> {
        let unused = |ty| (ty, Uses::default());
        match (term.form, term.parts) {
            (Form::Definition(id) | Form::Axiom(id), _) => {
                if self.must_descend(term, place) {
                    let name = self.machine.item(id).name;
                    let message = format_args!(
                        "recursive definition `{name}` must be applied to its arguments"
                    );
                    return Err(self.refuse_as(Fault::Termination, term, message));
                }
                self.global_type(term, id, place.mode).map(unused)
            }
            (Form::Data(id), _) => {
                self.only_in_spec(term, place)?;
                Ok(unused(self.machine.delay(self.machine.program.item(id).ty, None)))
            }
            (Form::Literal, _) => Ok(unused(self.machine.keyword(term.literal().ty()))),
            (Form::Prim(prim), _) => self.infer_primitive(term, prim, place.inner()),
            (Form::App, _) => self.infer_application(term, place.inner()),
            (Form::Pair, [first, second]) => {
                let (first, first_uses) = self.infer(first, place.inner())?;
                let (second, second_uses) = self.infer(second, place.inner())?;
                let uses = self.add(term, first_uses, second_uses)?;
                Ok((self.machine.build(Form::Product, &[first, second]), uses))
            }
            (Form::Pi | Form::Product | Form::Equation, _) => {
                self.only_in_spec(term, place)?;
                self.form_type(term)?;
                Ok(unused(self.machine.keyword(Prim::Type)))
            }
            (Form::Lambda, [domain, body]) => {
                self.well_formed(domain)?;
                let inside = self.enter_lambda(term, self.here(domain), place)?.1;
                let (codomain, uses) = self.infer(body, inside)?;
                let codomain = self.machine.reify(codomain, self.variables.len())?;
                let uses = self.close(term, place.mode, uses)?;
                let pi = Term::pi(self.machine.arena, term.binder(), *domain, codomain);
                Ok((self.here(self.machine.arena.alloc(pi)), uses))
            }
            (Form::Let, [_, body]) => {
                let pair_uses = self.enter_let(term, place)?;
                let around = std::mem::replace(&mut self.in_inferred_let, true);
                let inferred = self.infer(body, place.inner());
                self.in_inferred_let = around;
                let (ty, uses) = inferred?;
                let written =
                    self.machine.arena.alloc(self.machine.reify(ty, self.variables.len())?);
                if written.has_local(0) || written.has_local(1) {
                    return Err(self.unexpected(
                        body,
                        "a type that mentions neither component of the pair",
                        ty,
                    ));
                }
                Ok((ty, self.leave_let(term, place, pair_uses, uses)?))
            }
            (Form::Rewrite, [proof, motive, body]) => {
                let mode = place.mode.max(Mode::Evidence);
                let (equation, _) = self.infer(proof, Place { mode, ..place.inner() })?;
                let [carrier, left, right] =
                    self.expect(proof, equation, Form::Equation, "a proof of an equation")?;
                self.motive(term, carrier)?;
                let uses = self.check(body, self.instantiate(motive, right), place)?;
                Ok((self.instantiate(motive, left), uses))
            }
            (Form::Match(MatchSort::Data), _) => self.infer_data_match(term, place),
            (Form::Match(_) | Form::MatchEmpty, _) => self.infer_builtin_match(term, place),
            (Form::Nu, _) => self.infer_family(term, place).map(unused),
            (Form::Unfold { .. }, _) => self.infer_unfold(term, place.inner()),
            (Form::Constructor(..), _) => {
                let message =
                    format_args!("constructor `{}` needs an expected data type", term.source);
                let fault = self.refuse(term, message);
                self.note(
                    "its type cannot be inferred; pass it to a function, or name it in a `def`",
                );
                Err(fault)
            }
            (Form::Hole, _) => Err(self.hole(term, None)),
            _ => Err(self.unknown(term)),
        }
    }

    #[cold]
    fn unknown(&mut self, term: &Term) -> Fault {
        match term.source.kind {
            Kind::Name(name) if self.machine.program.book.global(name).is_some() => self.refuse(
                term,
                format_args!("`{name}` names a protocol entry, which no term can use"),
            ),
            _ => self.refuse(term, format_args!("unknown name `{}`", term.source)),
        }
    }

    #[inline]
    fn infer_variable(
        &mut self,
        at: &Term,
        level: usize,
        variable: Variable<'a>,
        mode: Mode,
    ) -> Inferred<'a> {
        let Variable { name, ty, quantity, .. } = variable;
        if mode == Mode::Spec {
            return Ok((ty, &[]));
        }
        if quantity == Quantity::Erased {
            let message = format_args!("no promotion: erased variable `{name}` in {mode} mode");
            return Err(self.refuse(at, message));
        }
        if mode == Mode::Run && !self.is_in(Class::Run, ty)? {
            return Err(
                self.refuse(at, format_args!("no promotion: variable `{name}` has a spec type"))
            );
        }
        Ok((ty, if quantity == Quantity::Reusable { &[] } else { self.one_use(level) }))
    }

    pub(super) fn global_type(&mut self, at: &Term, id: EntryId, mode: Mode) -> Checking<Type<'a>> {
        let (item, name) = (self.machine.item(id), at.source);
        if item.mode > mode {
            let message =
                format_args!("no promotion: {} definition `{name}` in {mode} mode", item.mode);
            return Err(self.refuse(at, message));
        }
        let ty = self.machine.delay(item.ty, None);
        if mode == Mode::Run && !self.is_in(Class::Run, ty)? {
            return Err(
                self.refuse(at, format_args!("no promotion: definition `{name}` has a spec type"))
            );
        }
        Ok(ty)
    }

    pub(super) fn only_in_spec(&mut self, ty: &Term, place: Place) -> Checking<()> {
        if place.mode == Mode::Spec {
            return Ok(());
        }
        let message =
            format_args!("no promotion: a type is an erased term, but this is {} mode", place.mode);
        Err(self.refuse(ty, message))
    }

    fn form_type(&mut self, term: &'a Term<'a>) -> Checking<()> {
        let [first, rest @ ..] = term.parts else { return Ok(()) };
        match term.form {
            Form::Pi => {
                self.well_formed(first)?;
                self.assume(term.binder().name, self.here(first));
                self.small(&rest[0])?;
                self.forget();
                Ok(())
            }
            Form::Equation => {
                self.well_formed(first)?;
                let carrier = self.here(first);
                self.require_identity(first, carrier)?;
                rest.iter().try_for_each(|side| self.check(side, carrier, Place::SPEC).map(drop))
            }
            _ => term.parts.iter().try_for_each(|part| self.small(part)),
        }
    }

    /// Checks the motive of a match or a rewrite, whose binder has this type.
    pub(super) fn motive(&mut self, term: &'a Term<'a>, over: Type<'a>) -> Checking<()> {
        if !self.is_plainly_small(term.motive()) {
            self.assume(Self::bound_name(term, 1), over);
            self.well_formed(term.motive())?;
            self.forget();
        }
        Ok(())
    }

    /// Declares the variable of a λ, and gives it with the place of the body.
    pub(super) fn enter_lambda(
        &mut self,
        lambda: &'a Term<'a>,
        ty: Type<'a>,
        place: Place,
    ) -> Checking<(Type<'a>, Place)> {
        let quantity = lambda.quantity();
        if quantity == Quantity::Reusable {
            self.require_copyable(lambda, ty)?;
        }
        let origin = place.parameter.map_or(Origin::None, Origin::Parameter);
        let variable = self.declare(Variable { name: lambda.binder().name, ty, quantity, origin });
        Ok((variable, Place { parameter: place.parameter.map(|index| index + 1), ..place }))
    }

    /// Declares the components of a let, and gives the uses of its pair.
    pub(super) fn enter_let(&mut self, term: &'a Term<'a>, place: Place) -> Checking<Uses<'a>> {
        let (ty, uses) = self.infer(term.scrutinee(), place.inner())?;
        let components: [_; 2] = self.expect(term.scrutinee(), ty, Form::Product, "a pair")?;
        let names = term.source.binders(1);
        for (at, ty) in components.into_iter().enumerate() {
            self.assume(names.get(at).unwrap_or(&"_"), ty);
        }
        Ok(uses)
    }

    pub(super) fn leave_let(
        &mut self,
        term: &Term,
        place: Place,
        of_pair: Uses<'a>,
        of_body: Uses<'a>,
    ) -> Checking<Uses<'a>> {
        let uses = self.close(term, place.mode, of_body)?;
        let uses = self.close(term, place.mode, uses)?;
        self.add(term, of_pair, uses)
    }
}
