//! The state of building one input, and the arguments that make it up.

use fastrand::Rng;

use super::choices::{Choice, Tape};
use super::clash::Unknowns;
use super::token::{Token, take};
use super::{Constants, Generator, Input, Plan, Style};
use crate::book::EntryId;
use crate::kernel::Exhausted;
use crate::kernel::machine::{Env, Machine, Thunk, Value};
use crate::kernel::term::{Form, Term};
use crate::kernel::typing::{Type, Typer};
use crate::syntax::{Expr, Kind};

/// How many arguments one input may have.
const MOST_ARGUMENTS: u32 = 128;
/// How many binders ahead a hypothesis may fix a variable.
const LOOKAHEAD: u32 = 16;

/// Why a plan gives no input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// No value of the type begins like that.
    Impossible,
    /// There may be one, but it is beyond the search.
    Unknown,
}

impl From<Exhausted> for Stop {
    fn from(_: Exhausted) -> Self {
        Self::Unknown
    }
}

pub(crate) type Built<T> = Result<T, Stop>;

/// A value that is copied as far as it fits the type. If it is empty, the builder chooses.
pub(super) type Guide<'a> = &'a [Token];

/// Builds one input.
pub(crate) struct Builder<'a, 'p> {
    pub typer: Typer<'a>,
    pub tape: Tape<'a>,
    /// What has been built so far.
    pub made: Input,
    /// Whether a choice was among only some of the values of a type.
    pub partial: bool,
    /// Whether to go on after a hypothesis that fails, if it ran code that a mutant may change.
    pub allows_unmet: bool,
    /// Whether that happened. The input then has a hole there.
    pub has_unmet: bool,
    /// The book's own functions that are among the arguments.
    pub named: Vec<EntryId>,
    pub(super) generator: &'a Generator<'a>,
    /// The entry whose constants are used.
    near: EntryId,
    /// What is left of the plan's guide.
    pub(super) guide: (&'p [Token], &'p [Choice]),
    pub(super) style: Style,
    pub(super) random: Rng,
    /// How many more recursive constructors a random value should have.
    pub(super) room: u32,
    /// Whether a function or a stream is being built, of which only the choices are recorded.
    pub(super) in_recipe: bool,
    /// The variables of the function being built, outermost first; no type if one is not for use.
    pub(super) scope: Vec<Option<Type<'a>>>,
    pub(super) env: Env<'a>,
    pub(super) depth: u32,
    arguments_left: u32,
}

impl<'a, 'p> Builder<'a, 'p> {
    pub fn new(
        machine: Machine<'a>,
        generator: &'a Generator<'a>,
        near: EntryId,
        plan: Plan<'p>,
    ) -> Self {
        let mut random = Rng::with_seed(plan.seed);
        let choices = machine.arena.alloc_slice_copy(plan.choices);
        Self {
            typer: Typer::new(machine),
            tape: Tape::new(choices, (plan.style != Style::Simplest).then(|| random.fork())),
            made: Input::default(),
            partial: false,
            allows_unmet: false,
            has_unmet: false,
            named: Vec::new(),
            generator,
            near,
            guide: plan.guide.map_or((&[], &[]), |input| (&input.arguments, &input.path)),
            style: plan.style,
            random,
            room: 0,
            in_recipe: false,
            scope: Vec::new(),
            env: None,
            depth: 0,
            arguments_left: MOST_ARGUMENTS,
        }
    }

    pub(super) fn constants(&self) -> &'a Constants {
        self.generator.constants(self.near)
    }

    pub(super) fn record(&mut self, token: Token) {
        if !self.in_recipe {
            self.made.arguments.push(token);
        }
    }

    /// One of so many options that are all alike.
    pub(super) fn choose(&mut self, options: usize) -> usize {
        match self.style {
            Style::Simplest => self.tape.choose(options),
            _ => self.random.usize(..options.max(1)),
        }
    }

    /// One of so many parts of a result or of a statement.
    pub(super) fn choose_path(&mut self, options: usize) -> usize {
        if options < 2 {
            return 0;
        }
        let pick = match self.guide.1.split_off_first() {
            Some(choice) => usize::from(choice.pick) % options,
            None => self.tape.choose(options),
        };
        let of = u16::try_from(options).unwrap_or(u16::MAX);
        self.made.path.push(Choice { pick: pick as u16, of });
        pick
    }

    pub fn machine(&mut self) -> &mut Machine<'a> {
        &mut self.typer.machine
    }

    pub fn whnf(&mut self, thunk: &'a Thunk<'a>) -> Built<Value<'a>> {
        Ok(*self.machine().force(thunk)?)
    }

    /// A term of the present scope, unevaluated.
    pub fn delay(&self, term: Term<'a>) -> &'a Thunk<'a> {
        self.typer.machine.delay(self.typer.machine.arena.alloc(term), self.env)
    }

    pub fn node(&self, form: Form, parts: &[Term<'a>]) -> Term<'a> {
        Term::node(self.typer.machine.arena, form, parts)
    }

    /// A node whose binders are named as `kind` says.
    pub(super) fn binding(&self, form: Form, kind: Kind<'a>, parts: &[Term<'a>]) -> Term<'a> {
        Term { source: self.typer.machine.arena.alloc(Expr::leaf(kind)), ..self.node(form, parts) }
    }

    pub fn applied(&self, head: Term<'a>, arguments: &[Term<'a>]) -> Term<'a> {
        if arguments.is_empty() {
            return head;
        }
        let front = if head.form == Form::App { head.parts } else { &[head] };
        let parts =
            self.typer.machine.arena.alloc_slice_fill_with(front.len() + arguments.len(), |at| {
                *front.get(at).unwrap_or_else(|| &arguments[at - front.len()])
            });
        Term { parts, ..Term::leaf(Form::App) }
    }

    /// `fst` of a pair for 0, and `snd` for 1.
    pub fn half(&self, pair: Term<'a>, half: usize) -> Term<'a> {
        let variable = Term::leaf(Form::Local(1 - half as u32)).under(2);
        self.binding(Form::Let, Kind::Let(&["a", "b"]), &[pair, variable])
    }

    /// A type as a term of the present scope. It is not reduced, so aliases keep their names.
    pub fn written(&mut self, ty: Type<'a>) -> Built<Term<'a>> {
        Ok(self.typer.machine.reify(ty, self.scope.len())?)
    }

    pub(super) fn normal_form(&mut self, value: &'a Thunk<'a>) -> Built<Term<'a>> {
        Ok(self.typer.machine.normal_form(value, self.scope.len())?)
    }

    /// The next value of the input.
    fn value(&mut self, ty: Type<'a>) -> Built<Term<'a>> {
        self.room = match self.style {
            Style::Simplest => 0,
            Style::Typical | Style::Boundary => self.random.u32(..=3),
            Style::Random(size) => self.random.u32(..=size),
        };
        let guide = take(&mut self.guide.0);
        self.term(ty, guide)
    }

    /// An argument for a Π, and the type that is left once it is passed.
    pub fn argument(&mut self, pi: &'a Term<'a>, env: Env<'a>) -> Built<(Term<'a>, Type<'a>)> {
        self.arguments_left = self.arguments_left.checked_sub(1).ok_or(Stop::Unknown)?;
        let start = self.made.arguments.len();
        let argument = if let Some(value) = self.dictated(pi, env)? {
            take(&mut self.guide.0);
            self.record(Token::Any);
            self.normal_form(value)?
        } else if let Some(value) = self.plain_value(pi.domain())? {
            value
        } else {
            let domain = self.machine().delay(&pi.parts[0], env);
            match self.value(domain) {
                Err(_) if self.allows_unmet && self.machine().traced() > 0 => {
                    self.has_unmet = true;
                    self.made.arguments.truncate(start);
                    self.record(Token::Any);
                    Term::leaf(Form::Hole)
                }
                built => built?,
            }
        };
        Ok((argument, self.codomain(pi, env, self.delay(argument))))
    }

    /// Arguments for all the Πs of a type.
    pub(super) fn arguments(&mut self, mut ty: Type<'a>) -> Built<Vec<Term<'a>>> {
        let mut arguments = Vec::new();
        while let Value::Closure(pi, env) = self.whnf(ty)?
            && pi.form == Form::Pi
        {
            let (argument, rest) = self.argument(pi, env)?;
            arguments.push(argument);
            ty = rest;
        }
        Ok(arguments)
    }

    pub fn codomain(&self, pi: &'a Term<'a>, env: Env<'a>, argument: &'a Thunk<'a>) -> Type<'a> {
        self.typer.machine.delay(&pi.parts[1], self.typer.machine.bind(env, argument))
    }

    /// The one value of a variable `y` that can meet a later hypothesis such as `{f x ≡ just y}`.
    fn dictated(&mut self, pi: &'a Term<'a>, env: Env<'a>) -> Built<Option<&'a Thunk<'a>>> {
        for (between, later) in (0..LOOKAHEAD).zip(pi.parts[1].leading(Form::Pi)) {
            let (Form::Equation, [_, left, right]) = (later.parts[0].form, later.parts[0].parts)
            else {
                continue;
            };
            let is_known = |side: &'a Term<'a>| !(0..=between).any(|index| side.has_local(index));
            let (pattern, known) = if is_known(left) { (right, left) } else { (left, right) };
            if !is_known(known) || !pattern.has_local(between) {
                continue;
            }
            let (machine, mut unknowns) = (self.machine(), Unknowns::default());
            let env = (0..=between).fold(env, |env, _| machine.bind(env, unknowns.add(machine)));
            unknowns.clashes(machine, machine.delay(pattern, env), machine.delay(known, env))?;
            if let Some(value) = unknowns.values[0] {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }
}
