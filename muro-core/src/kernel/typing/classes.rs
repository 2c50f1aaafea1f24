//! Classes of types: well formed, small, run, Data, copyable, and those that have an identity.

use super::{Checking, Place, Type, Typer};
use crate::kernel::fuel::Reduced;
use crate::kernel::machine::{Machine, Value};
use crate::kernel::term::{Form, Term};
use crate::primitive::{self, Prim};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    /// Programs may have it.
    Run,
    /// Its values hold no functions, so passing one at `+` costs one use.
    Data,
    /// A `+` binder may have it.
    Copyable,
}

impl<'a> Typer<'a> {
    /// May be a declared type, a domain or a motive.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn well_formed(&mut self, term: &'a Term<'a>) -> Checking<()> {
        if self.is_plainly_small(term) {
            return Ok(());
        }
        let rule = |typer: &mut Self| Machine::nested(typer, |typer| typer.kind_or_type(term));
        self.unless_skipped(term, |typer| rule(typer).map(|()| &[][..])).map(drop)
    }

    fn kind_or_type(&mut self, mut term: &'a Term<'a>) -> Checking<()> {
        let outside = self.variables.len();
        while let (Form::Pi, [domain, codomain]) = (term.form, term.parts) {
            self.well_formed(domain)?;
            self.assume(term.binder().name, self.here(domain));
            term = codomain;
        }
        if term.form != Form::Prim(Prim::Type) && !self.is_plainly_small(term) {
            let (kind, _) = self.infer(term, Place::SPEC)?;
            self.convert(term, kind, self.machine.keyword(Prim::Type))?;
        }
        (outside..self.variables.len()).for_each(|_| self.forget());
        Ok(())
    }

    pub(super) fn small(&mut self, term: &'a Term<'a>) -> Checking<()> {
        self.check(term, self.machine.keyword(Prim::Type), Place::SPEC).map(drop)
    }

    /// The commonest types, which need no checking.
    #[cfg_attr(optimised, inline(always))]
    pub fn is_plainly_small(&self, term: &Term) -> bool {
        match term.form {
            Form::Prim(prim) => matches!(prim.rule(), primitive::Rule::BaseType { .. }),
            Form::Data(id) => self.machine.program.data(id).arity() == 0,
            _ => false,
        }
    }

    #[inline]
    pub(super) fn is_in(&mut self, class: Class, ty: Type<'a>) -> Reduced<bool> {
        let mut end = ty.term;
        while class == Class::Run && end.form == Form::Pi {
            self.machine.look(end);
            end = &end.parts[1];
        }
        if self.is_plainly_small(end) && end.form != Form::Prim(Prim::Atom) {
            self.machine.look(end);
            return Ok(true);
        }
        Machine::nested(self, |typer| typer.reduces_into(class, ty))
    }

    fn reduces_into(&mut self, class: Class, ty: Type<'a>) -> Reduced<bool> {
        self.machine.spend(1)?;
        let (class, parts) = match (self.whnf(ty)?, class) {
            (Value::Closure(pi, env), Class::Run) if pi.form == Form::Pi => {
                let env = self.machine.bind(env, self.machine.variable(0));
                return self.is_in(class, self.machine.delay(pi.codomain(), env));
            }
            (Value::Closure(pi, _), Class::Copyable) => return Ok(pi.form == Form::Pi),
            (Value::Variable(_), Class::Run) => return Ok(true),
            (Value::Node(Form::App, [head, ..]), Class::Run) => {
                return Ok(matches!(self.whnf(head)?, Value::Variable(_)));
            }
            (Value::Node(Form::Data(_), _), Class::Run) => return Ok(true),
            (Value::Node(Form::Data(id), arguments), _) => {
                let parameters = self.machine.program.data(id).parameters;
                (Class::Data, arguments.get(..parameters).unwrap_or(arguments))
            }
            (Value::Node(Form::Product, parts), _)
            | (Value::Node(Form::Prim(Prim::Opt | Prim::Stream), parts), Class::Run) => {
                (class, parts)
            }
            (Value::Node(Form::Prim(Prim::Opt), parts), _) => (Class::Data, parts),
            (Value::Node(Form::Prim(prim), _), _) => {
                return Ok(match *prim.rule() {
                    primitive::Rule::BaseType { data } => data || class == Class::Run,
                    _ => prim == Prim::Tensor,
                });
            }
            _ => return Ok(false),
        };
        for part in parts {
            if !self.is_in(class, part)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn require_copyable(&mut self, at: &Term, ty: Type<'a>) -> Checking<()> {
        if self.is_in(Class::Copyable, ty)? {
            return Ok(());
        }
        Err(self.unexpected(at, "a copyable type for `+`: Data, a pair of them, or a function", ty))
    }

    /// Floating point has no identity type.
    pub(super) fn require_identity(&mut self, at: &Term, carrier: Type<'a>) -> Checking<()> {
        let element = match self.whnf(carrier)? {
            Value::Node(Form::Prim(Prim::Tensor), &[element, _]) => self.whnf(element)?,
            value => value,
        };
        if element.is(Prim::F32) {
            return Err(self.refuse(at, "identity is not defined on `F32`"));
        }
        Ok(())
    }
}
