//! The stages of checking one entry.

use std::fmt::Display;

use super::classes::Class;
use super::descent::Call;
use super::{Checking, Place, Type, Typer};
use crate::book::EntryId;
use crate::kernel::refusal::{Failure, Fault};
use crate::kernel::term::Term;
use crate::primitive::Prim;
use crate::syntax::{EntryKind, Mode};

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
    pub(super) wordy: bool,
}

/// Which stages to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stages {
    All,
    /// The declared type is known to pass.
    FromBody,
}

impl<'a> Typer<'a> {
    pub fn entry(&mut self, id: EntryId, block: &'a [EntryId], stages: Stages) -> Typed {
        let mut typed = Typed { wordy: self.wordy, ..Typed::default() };
        if stages == Stages::All {
            typed.early = self.declaration(id);
        }
        self.reached_for_type = self.machine.traced();
        let (program, body) = (self.machine.program, self.machine.body(id));
        if program.book.definition(id).is_none() || typed.early.is_some() && block.len() == 1 {
            return typed;
        }
        let (mode, ty) = (program.item(id).mode, program.item(id).ty);
        (self.current, self.block) =
            (id, if body.recursive || block.len() > 1 { block } else { &[] });
        typed.body = self.stage("body", |typer| {
            let place = Place { parameter: Some(0), ..Place::root(mode) };
            typer.check(body.term, typer.machine.delay(ty, None), place).map(drop)
        });
        typed.calls = std::mem::take(&mut self.calls);
        if typed.body.is_none() && body.grades {
            typed.late = self
                .stage("grade", |typer| typer.count_grades(&[(ty, Mode::Spec), (body.term, mode)]));
        }
        if typed.body.is_none() && typed.late.is_none() && mode != Mode::Spec {
            typed.late = self.stage("productivity", Self::productivity);
        }
        typed
    }

    fn declaration(&mut self, id: EntryId) -> Option<Failure> {
        let program = self.machine.program;
        let (mode, ty) = (program.item(id).mode, program.item(id).ty);
        match program.book.entry(id).kind {
            EntryKind::Definition(_) => self.stage("type", |typer| {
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
            EntryKind::Axiom(..) | EntryKind::Param(..) => self.stage("type", |typer| {
                if mode != Mode::Evidence {
                    return Err(typer.refuse(ty, format_args!("an axiom is evidence, not {mode}")));
                }
                typer.well_formed(ty)?;
                typer.count_grades(&[(ty, mode)])
            }),
            EntryKind::Data(_) => program.data(id).constructors.iter().find_map(|constructor| {
                self.stage(format_args!("{} type", constructor.name), |typer| {
                    typer.constructor_declaration(id, constructor)
                })
            }),
            EntryKind::Protocol(_) => None,
        }
    }

    fn stage(
        &mut self,
        name: impl Display,
        rule: impl FnOnce(&mut Self) -> Checking<()>,
    ) -> Option<Failure> {
        let fault = rule(self).err()?;
        if fault == Fault::OutOfFuel {
            self.out_of_fuel();
        }
        let inconclusive = fault == Fault::OutOfFuel && !self.machine.found_endless();
        let mut complaint = self.complaint.take();
        if let Some(complaint) = &mut complaint {
            complaint.stage = name.to_string();
        }
        self.abandon();
        Some(Failure { fault, inconclusive, complaint })
    }

    /// Drops what a rule that failed has left in scope.
    fn abandon(&mut self) {
        self.variables.clear();
        self.env = None;
        self.machine.refuel(self.machine.steps_left());
    }

    /// Checks a closed term, outside any block, against a type that is known to be well formed.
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

    /// Checks that a closed term may be a declared type.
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
            if std::mem::take(&mut typer.corrections).is_empty() {
                return Ok(());
            }
            Err(typer.refuse(typer.at, "this unfold has to be named in a `def` of its own"))
        });
        failure.map_or(Ok(()), Err)
    }
}
