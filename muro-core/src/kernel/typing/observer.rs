//! How a check is watched from outside. Without an observer none of this has any effect.

use super::uses::Uses;
use super::{Checking, Place, Type, Typer};
use crate::kernel::term::{Quantity, Term};
use crate::syntax::Mode;

/// A rule that an observer is told of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rule {
    /// The conversion of a term's inferred type with the expected one.
    Conversion = 1,
    /// The whole check of a term.
    Check = 2,
}

/// Is told what typing does. The checks that make a `Checked` or an `Extension` have none.
pub(crate) trait Observer<'a> {
    /// A rule is about to run on a term. To answer `false` is to vouch that it passes; it is then
    /// left out, and the linear variables in scope are not tested.
    fn enter(&self, _typer: &Typer<'a>, _rule: Rule, _term: &Term) -> bool {
        true
    }

    /// The rule that was entered last has passed.
    fn leave(&self, _typer: &Typer<'a>, _rule: Rule, _term: &Term) {}

    /// A rule is about to reduce a type to see its form. `None` is for a rule that reads terms in
    /// some other way than by conversion.
    fn inspect(&self, _typer: &mut Typer<'a>, _ty: Option<Type<'a>>) {}

    /// A term was checked against this type, or else has `inferred` it.
    fn typed(&self, _typer: &mut Typer<'a>, _term: &Term, _judgement: Judgement<'a>) {}
}

/// What typing found of one term.
#[derive(Clone, Copy)]
pub(crate) struct Judgement<'a> {
    pub ty: Type<'a>,
    pub mode: Mode,
    /// Whether no type was expected there.
    pub inferred: bool,
}

impl<'a> Typer<'a> {
    pub fn with_observer(self, observer: &'a dyn Observer<'a>) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// The name and the quantity of each variable in scope, outermost first.
    pub fn scope(&self) -> impl ExactSizeIterator<Item = (&'a str, Quantity)> {
        self.variables.iter().map(|variable| (variable.name, variable.quantity))
    }

    /// Grows with each conversion that computes, and with each recursive call that is logged.
    pub fn work_done(&self) -> u64 {
        self.machine.computations() + self.recursion.calls.len() as u64
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn observed(
        &mut self,
        rule: Rule,
        term: &Term,
        run: impl FnOnce(&mut Self) -> Checking<Uses<'a>>,
    ) -> Checking<Uses<'a>> {
        if self.observer.is_some_and(|observer| !observer.enter(self, rule, term)) {
            self.partly_counted = self.variables.len();
            return Ok(&[]);
        }
        let uses = run(self)?;
        if let Some(observer) = self.observer {
            observer.leave(self, rule, term);
        }
        Ok(uses)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn report_inspection(&mut self, ty: Option<Type<'a>>) {
        if let Some(observer) = self.observer {
            observer.inspect(self, ty);
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn report_type(&mut self, term: &Term, ty: Type<'a>, place: Place, inferred: bool) {
        if let Some(observer) = self.observer {
            observer.typed(self, term, Judgement { ty, mode: place.mode, inferred });
        }
    }
}
