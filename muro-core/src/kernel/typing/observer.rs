//! How a check is watched from outside. Without an observer none of this has any effect.

use std::mem;

use super::uses::Uses;
use super::{Checking, Place, Type, Typed, Typer};
use crate::kernel::fuel::Reduced;
use crate::kernel::term::{Quantity, Term};
use crate::syntax::Mode;

/// Is told what typing does. The checks that make a `Checked` or an `Extension` have none.
pub(crate) trait Observer<'a> {
    /// A term is about to be checked. To answer `true` is to vouch that it passes; it is then left
    /// out, and the linear variables in scope are not tested.
    fn skips_check(&self, _typer: &Typer<'a>, _term: &Term) -> bool {
        false
    }

    /// Two terms have to convert, or the entry fails. To answer `true` is to vouch that they do.
    fn skips_conversion(&self, _typer: &mut Typer<'a>, _pair: [Type<'a>; 2]) -> bool {
        false
    }

    /// A term was checked against this type, or else has `inferred` it.
    fn typed(&self, _typer: &mut Typer<'a>, _term: &Term, _judgement: Judgement<'a>) {}
}

/// What typing found of one term.
#[derive(Clone, Copy)]
pub(crate) struct Judgement<'a> {
    pub ty: Type<'a>,
    /// Whether no type was expected there.
    pub inferred: bool,
    place: Place,
}

impl Judgement<'_> {
    pub fn mode(&self) -> Mode {
        self.place.mode
    }
}

impl<'a> Typer<'a> {
    pub fn with_observer(self, observer: &'a dyn Observer<'a>) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// The name and the quantity of each variable in scope, outermost first.
    pub fn scope(&self) -> impl ExactSizeIterator<Item = (&'a str, Quantity)> {
        self.variables.iter().map(|variable| (variable.name, variable.quantity))
    }

    /// For [`Observer::typed`]: checks another term in the same place, unobserved. The check of
    /// the entry then goes on as it would have.
    pub fn check_instead(&mut self, term: &'a Term<'a>, at: Judgement<'a>) -> (Typed, Uses<'a>) {
        let (observer, calls) = (self.observer.take(), mem::take(&mut self.recursion.calls));
        let mut uses = Uses::default();
        let body =
            self.stage("body", |typer| typer.check(term, at.ty, at.place).map(|it| uses = it));
        self.observer = observer;
        let calls = mem::replace(&mut self.recursion.calls, calls);
        (Typed { body, calls, ..Typed::default() }, uses)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn unless_skipped(
        &mut self,
        term: &Term,
        check: impl FnOnce(&mut Self) -> Checking<Uses<'a>>,
    ) -> Checking<Uses<'a>> {
        if self.observer.is_some_and(|observer| observer.skips_check(self, term)) {
            self.partly_counted = self.variables.len();
            return Ok(&[]);
        }
        check(self)
    }

    /// Conversion, for a rule that fails without it.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn must_convert(&mut self, left: Type<'a>, right: Type<'a>) -> Reduced<bool> {
        let observer = self.observer.filter(|_| !self.in_attempt);
        if observer.is_some_and(|observer| observer.skips_conversion(self, [left, right])) {
            return Ok(true);
        }
        self.machine.convertible(left, right)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn report_type(&mut self, term: &Term, ty: Type<'a>, place: Place, inferred: bool) {
        if let Some(observer) = self.observer {
            observer.typed(self, term, Judgement { ty, inferred, place });
        }
    }
}
