//! Bidirectional typing. Types are thunks, so they stay unreduced until a rule asks.
//!
//! The order of the steps in each rule matters: an entry reports its first error only, and the
//! kind of that error tells a type discard from a termination discard.

mod application;
mod check;
mod classes;
mod data_match;
mod declaration;
mod descent;
mod entry;
mod grades;
mod infer;
mod matches;
mod messages;
mod notes;
mod observer;
mod positivity;
mod primitives;
mod productivity;
mod streams;
mod uses;
mod wlink;

use bumpalo::collections::Vec as ArenaVec;
pub(crate) use descent::{candidates, settle_block};
pub(crate) use entry::Typed;
pub(crate) use observer::{Judgement, Observer};
pub(crate) use uses::Uses;

use self::descent::{Call, Origin};
use super::fuel::Reduced;
use super::machine::{Env, Machine, Thunk, Value};
use super::program::FlippedUnfolds;
use super::refusal::{ErrorText, Fault};
use super::term::{Form, Quantity, Term};
use crate::book::EntryId;
use crate::primitive::Prim;
use crate::syntax::Mode;

pub(crate) type Type<'a> = &'a Thunk<'a>;
type Checking<T> = Result<T, Fault>;
type Inferred<'a> = Checking<(Type<'a>, Uses<'a>)>;

pub(crate) struct Typer<'a> {
    pub machine: Machine<'a>,
    /// The variables in scope, outermost first, and the environment that holds them.
    variables: ArenaVec<'a, Variable<'a>>,
    env: Env<'a>,
    recursion: Recursion<'a>,
    /// Inside the body of an inferred let, whose type may not even mention a component in a redex.
    in_inferred_let: bool,
    /// Inside a rule that is only tried.
    in_attempt: bool,
    /// The term to blame should fuel run out.
    at: &'a Term<'a>,
    /// Whether errors are put into words, and the words of the latest.
    with_messages: bool,
    error_text: Option<Box<ErrorText>>,
    /// The unfolds that were found to be of the other sort. The check has to be run again.
    pub wrong_sorts: FlippedUnfolds,
    observer: Option<&'a dyn Observer<'a>>,
    /// The outermost so many variables may have uses in a rule that the observer had left out.
    partly_counted: usize,
}

/// What descent and productivity know of the body that is being typed.
struct Recursion<'a> {
    current: EntryId,
    /// The definitions that it is recursive with; none while a declared type is checked.
    block: &'a [EntryId],
    calls: Vec<Call>,
    /// A family's unfold that also infers as a stream, and would not be productive as one.
    reads_as_stream: Option<&'a Term<'a>>,
}

#[derive(Clone, Copy)]
struct Variable<'a> {
    name: &'a str,
    ty: Type<'a>,
    quantity: Quantity,
    origin: Origin,
}

/// What a term inherits from those around it.
#[derive(Clone, Copy)]
struct Place {
    mode: Mode,
    /// The parameter that a λ here would bind.
    parameter: Option<u32>,
    /// Inside the step of a family's unfold.
    guarded: bool,
}

impl Place {
    const SPEC: Self = Self::root(Mode::Spec);

    const fn root(mode: Mode) -> Self {
        Self { mode, parameter: None, guarded: false }
    }

    /// The place of an ordinary subterm.
    fn inner(self) -> Self {
        Self { parameter: None, ..self }
    }
}

impl<'a> AsMut<Machine<'a>> for Typer<'a> {
    fn as_mut(&mut self) -> &mut Machine<'a> {
        &mut self.machine
    }
}

impl<'a> Typer<'a> {
    pub fn new(machine: Machine<'a>) -> Self {
        Self {
            variables: ArenaVec::with_capacity_in(8, machine.arena),
            machine,
            env: None,
            recursion: Recursion {
                current: EntryId(0),
                block: &[],
                calls: Vec::new(),
                reads_as_stream: None,
            },
            in_inferred_let: false,
            in_attempt: false,
            at: Term::keyword(Prim::Type),
            with_messages: false,
            error_text: None,
            wrong_sorts: FlippedUnfolds::default(),
            observer: None,
            partly_counted: 0,
        }
    }

    pub fn with_messages(self) -> Self {
        Self { with_messages: true, ..self }
    }

    /// The values of the variables in scope.
    pub fn env(&self) -> Env<'a> {
        self.env
    }

    /// A term of the present scope, unevaluated.
    fn here(&self, term: &'a Term<'a>) -> &'a Thunk<'a> {
        self.machine.delay(term, self.env)
    }

    /// A term under one binder of the present scope, with `value` for that binder.
    fn instantiate(&self, term: &'a Term<'a>, value: &'a Thunk<'a>) -> &'a Thunk<'a> {
        self.machine.delay(term, self.machine.bind(self.env, value))
    }

    fn whnf(&mut self, ty: Type<'a>) -> Reduced<Value<'a>> {
        self.machine.force(ty).copied()
    }

    /// The Π that a type reduces to, with its environment.
    #[inline]
    fn as_pi(&mut self, ty: Type<'a>) -> Reduced<Option<(&'a Term<'a>, Env<'a>)>> {
        if ty.term.form == Form::Pi {
            self.machine.look(ty.term);
            return Ok(Some((ty.term, ty.env)));
        }
        Ok(match self.whnf(ty)? {
            Value::Closure(pi, env) if pi.form == Form::Pi => Some((pi, env)),
            _ => None,
        })
    }

    /// The operands of a type, if it reduces to this form.
    fn operands<const N: usize>(
        &mut self,
        ty: Type<'a>,
        form: Form,
    ) -> Reduced<Option<[Type<'a>; N]>> {
        Ok(match self.whnf(ty)? {
            Value::Node(found, operands) if found == form => operands.try_into().ok(),
            _ => None,
        })
    }

    /// The operands of a type that has to reduce to this form; `what` names the form.
    fn expect<const N: usize>(
        &mut self,
        at: &'a Term<'a>,
        ty: Type<'a>,
        form: Form,
        what: &str,
    ) -> Checking<[Type<'a>; N]> {
        self.at = at;
        self.operands(ty, form)?.ok_or_else(|| self.unexpected(at, what, ty))
    }

    /// Brings a variable into scope, until [`Self::forget`] or [`Self::close`].
    fn declare(&mut self, variable: Variable<'a>) -> &'a Thunk<'a> {
        let value = self.machine.variable(self.variables.len());
        self.variables.push(variable);
        self.env = self.machine.bind(self.env, value);
        value
    }

    /// Declares a variable that is only there for types.
    fn assume(&mut self, name: &'a str, ty: Type<'a>) -> &'a Thunk<'a> {
        self.declare(Variable { name, ty, quantity: Quantity::Affine, origin: Origin::None })
    }

    /// Declares a variable for good, as one of a `Context`.
    pub(super) fn assume_reusable(&mut self, name: &'a str, ty: &'a Term<'a>) {
        let ty = self.here(ty);
        self.declare(Variable { name, ty, quantity: Quantity::Reusable, origin: Origin::None });
    }

    fn forget(&mut self) {
        self.variables.pop();
        self.partly_counted = self.partly_counted.min(self.variables.len());
        self.env = self.env.and_then(|frame| frame.parent);
    }

    /// The variable that a term is, with its place in the context.
    fn variable(&self, term: &Term) -> Option<(usize, Variable<'a>)> {
        let Form::Local(index) = term.form else { return None };
        let level = self.variables.len() - 1 - index as usize;
        Some((level, self.variables[level]))
    }

    /// The name that a term binds first around one of its parts.
    fn bound_name(term: &'a Term<'a>, part: usize) -> &'a str {
        term.source.binders(part).first().copied().unwrap_or("_")
    }

    fn convert(&mut self, at: &'a Term<'a>, found: Type<'a>, expected: Type<'a>) -> Checking<()> {
        self.at = at;
        if self.must_convert(found, expected)? {
            return Ok(());
        }
        Err(self.mismatch(at, found, expected))
    }
}
