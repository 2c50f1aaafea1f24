//! The stages of checking one entry.

use std::fmt::Display;

use super::classes::Class;
use super::descent::Call;
use super::{Checking, Place, Type, Typer};
use crate::book::EntryId;
use crate::kernel::program::{Item, Sort};
use crate::kernel::refusal::{Failure, Fault};
use crate::kernel::term::Term;
use crate::primitive::Prim;
use crate::syntax::Mode;

/// An entry checked as far as can be done without the other members of its block.
#[derive(Default)]
pub(crate) struct Typed {
    /// The error of its declaration or its declared type.
    pub(super) early: Option<Failure>,
    /// The first error in its body, descent apart, and the recursive calls before that error.
    pub(super) body: Option<Failure>,
    pub(super) calls: Vec<Call>,
    /// The error of its grades or its productivity.
    pub(super) late: Option<Failure>,
    pub(super) with_messages: bool,
}

impl<'a> Typer<'a> {
    /// Checks an entry, which has this recursive block.
    pub fn entry(&mut self, id: EntryId, block: &'a [EntryId]) -> Typed {
        let declaration = self.declaration(id);
        self.body_after(declaration, id, block)
    }

    /// The stages that follow [`Self::declaration`], given what that found.
    pub fn body_after(
        &mut self,
        early: Option<Failure>,
        id: EntryId,
        block: &'a [EntryId],
    ) -> Typed {
        let mut typed = Typed { early, with_messages: self.with_messages, ..Typed::default() };
        let (&Item { mode, ty, sort, .. }, body) = (self.machine.item(id), self.machine.body(id));
        if sort != Sort::Definition || typed.early.is_some() && block.len() == 1 {
            return typed;
        }
        self.recursion.current = id;
        self.recursion.block = if body.recursive || block.len() > 1 { block } else { &[] };
        typed.body = self.stage("body", |typer| {
            let place = Place { parameter: Some(0), ..Place::root(mode) };
            typer.check(body.term, typer.machine.delay(ty, None), place).map(drop)
        });
        typed.calls = std::mem::take(&mut self.recursion.calls);
        if typed.body.is_none() && body.grades {
            typed.late = self
                .stage("grade", |typer| typer.count_grades(&[(ty, Mode::Spec), (body.term, mode)]));
        }
        if typed.body.is_none() && typed.late.is_none() && mode != Mode::Spec {
            typed.late = self.stage("productivity", Self::productivity);
        }
        typed
    }

    /// The first stage: a declared type, or a data declaration.
    pub fn declaration(&mut self, id: EntryId) -> Option<Failure> {
        let &Item { mode, ty, sort, .. } = self.machine.item(id);
        match sort {
            Sort::Definition => self.stage("type", |typer| {
                typer.well_formed(ty)?;
                let declared = typer.here(ty);
                if mode == Mode::Run && !typer.is_in(Class::Run, declared)? {
                    return Err(typer.unexpected(
                        ty,
                        "a run type: a run definition cannot have a spec type",
                        declared,
                    ));
                }
                Ok(())
            }),
            Sort::Assumption => self.stage("type", |typer| {
                if mode != Mode::Evidence {
                    return Err(typer.refuse(ty, format_args!("an axiom is evidence, not {mode}")));
                }
                typer.well_formed(ty)?;
                typer.count_grades(&[(ty, mode)])
            }),
            Sort::Data => self.stage("type", |typer| typer.index_types(id)).or_else(|| {
                self.machine.program.data(id).constructors.iter().find_map(|constructor| {
                    self.stage(format_args!("{} type", constructor.name), |typer| {
                        typer.constructor_declaration(id, constructor)
                    })
                })
            }),
            Sort::Protocol => None,
        }
    }

    pub(super) fn stage(
        &mut self,
        name: impl Display,
        rule: impl FnOnce(&mut Self) -> Checking<()>,
    ) -> Option<Failure> {
        let (variables, env) = (self.variables.len(), self.env);
        let fault = rule(self).err()?;
        if fault == Fault::OutOfFuel {
            self.out_of_fuel();
        }
        let inconclusive = fault == Fault::OutOfFuel && !self.machine.found_endless();
        let mut error_text = self.error_text.take();
        if let Some(error_text) = &mut error_text {
            error_text.stage = name.to_string();
        }
        // A rule that fails leaves its variables in scope.
        self.variables.truncate(variables);
        self.env = env;
        self.machine.refuel(self.machine.steps_left());
        Some(Failure { fault, inconclusive, error_text })
    }

    /// Checks a term, outside any block, against a type that is known to be well formed.
    pub fn check_closed(
        &mut self,
        term: &'a Term<'a>,
        ty: Type<'a>,
        mode: Mode,
    ) -> Result<(), Failure> {
        self.closed(|typer| typer.check(term, ty, Place::root(mode)).map(drop))
    }

    /// Infers the type of a closed term, outside any block.
    pub fn infer_closed(&mut self, term: &'a Term<'a>, mode: Mode) -> Result<Type<'a>, Failure> {
        let mut ty = self.here(term);
        self.closed(|typer| typer.infer(term, Place::root(mode)).map(|inferred| ty = inferred.0))?;
        Ok(ty)
    }

    /// Checks that a term may be a declared type.
    pub fn check_type(&mut self, ty: &'a Term<'a>) -> Result<(), Failure> {
        self.closed(|typer| typer.well_formed(ty))
    }

    /// Checks that a closed term is a statement, and that `refl` proves it.
    pub fn check_by_refl(&mut self, statement: &'a Term<'a>) -> Result<(), Fault> {
        let (refl, goal) = (Term::keyword(Prim::Refl), self.machine.delay(statement, None));
        let proved =
            self.check_type(statement).and_then(|()| self.check_closed(refl, goal, Mode::Evidence));
        proved.map_err(|failure| failure.fault)
    }

    fn closed(&mut self, rule: impl FnOnce(&mut Self) -> Checking<()>) -> Result<(), Failure> {
        let failure = self.stage("term", |typer| {
            rule(typer)?;
            if std::mem::take(&mut typer.wrong_sorts).is_empty() {
                return Ok(());
            }
            Err(typer.refuse(typer.at, "this unfold has to be named in a `def` of its own"))
        });
        failure.map_or(Ok(()), Err)
    }
}
