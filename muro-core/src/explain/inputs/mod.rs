//! Building a term of a given type from a list of choices.

mod constants;
mod data;
mod functions;
mod literals;
mod pools;

pub(super) use constants::Constants;
pub(super) use data::constructor_order;

use super::Study;
use super::choices::Tape;
use super::compare::{Unknowns, clash};
use crate::kernel::Exhausted;
use crate::kernel::machine::{Env, Machine, Thunk, Value};
use crate::kernel::term::{Form, Term};
use crate::kernel::typing::{Type, Typer};
use crate::primitive::Prim;
use crate::stack::deep;
use crate::syntax::{Expr, Kind};

/// How deeply an input may nest.
const DEEPEST: u32 = 128;

/// How many arguments one input may have.
const MOST_ARGUMENTS: u32 = 128;
/// How many binders ahead a hypothesis may fix a variable.
const LOOKAHEAD: u32 = 16;

/// Why a list of choices gives no input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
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

pub(super) type Built<T> = Result<T, Stop>;

/// A value from the book, which is copied except where a choice says otherwise.
pub(super) type Model<'a> = Option<&'a Thunk<'a>>;

/// Builds one input.
pub(super) struct Builder<'a> {
    pub typer: Typer<'a>,
    pub tape: Tape<'a>,
    pub study: Study<'a>,
    /// Whether the data in the book's text is on offer too, though it repeats other inputs.
    pub borrows: bool,
    /// Whether a choice was among only some of the values of a type.
    pub partial: bool,
    /// Whether a hypothesis failed that a mutant might meet. The input then has a hole there.
    pub unmet: bool,
    /// Whether to go on after such a hypothesis.
    pub hopeful: bool,
    /// The variables of the function being built, outermost first; no type if one is not for use.
    scope: Vec<Option<Type<'a>>>,
    env: Env<'a>,
    depth: u32,
    arguments_left: u32,
}

impl<'a> Builder<'a> {
    pub fn new(machine: Machine<'a>, study: Study<'a>, tape: Tape<'a>) -> Self {
        Self {
            typer: Typer::new(machine),
            tape,
            study,
            borrows: false,
            partial: false,
            unmet: false,
            hopeful: false,
            scope: Vec::new(),
            env: None,
            depth: 0,
            arguments_left: MOST_ARGUMENTS,
        }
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
    fn binding(&self, form: Form, kind: Kind<'a>, parts: &[Term<'a>]) -> Term<'a> {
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

    fn normal_form(&mut self, value: &'a Thunk<'a>) -> Built<Term<'a>> {
        Ok(self.typer.machine.normal_form(value, self.scope.len())?)
    }

    /// An argument for a Π, and the type that is left once it is passed.
    pub fn argument(
        &mut self,
        pi: &'a Term<'a>,
        env: Env<'a>,
        model: Model<'a>,
    ) -> Built<(Term<'a>, Type<'a>)> {
        self.arguments_left = self.arguments_left.checked_sub(1).ok_or(Stop::Unknown)?;
        let argument = match self.dictated(pi, env)? {
            Some(value) => self.normal_form(value)?,
            None => {
                let domain = self.machine().delay(&pi.parts[0], env);
                match self.term(domain, model) {
                    Err(_) if self.hopeful && self.machine().traced() > 0 => {
                        self.unmet = true;
                        Term::leaf(Form::Hole)
                    }
                    built => built?,
                }
            }
        };
        Ok((argument, self.codomain(pi, env, self.delay(argument))))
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

    /// A term of this type in the present scope.
    pub fn term(&mut self, ty: Type<'a>, model: Model<'a>) -> Built<Term<'a>> {
        self.machine().spend(4)?;
        if self.depth == DEEPEST {
            return Err(Stop::Unknown);
        }
        self.depth += 1;
        let term = deep(|| {
            let model = model.filter(|_| self.tape.choose(2) == 0);
            match self.use_of_variable(ty)? {
                Some(term) => Ok(term),
                None => self.introduction(ty, model),
            }
        });
        self.depth -= 1;
        term
    }

    /// A term that begins with a constructor of its type.
    fn introduction(&mut self, ty: Type<'a>, model: Model<'a>) -> Built<Term<'a>> {
        let keyword = |prim| Ok(*Term::keyword(prim));
        let (form, operands) = match self.whnf(ty)? {
            Value::Node(form, operands) => (form, operands),
            Value::Closure(pi, env) if pi.form == Form::Pi => {
                return self.function(ty, pi, env, model);
            }
            _ => return Err(Stop::Unknown),
        };
        let shown = model.map(|model| self.whnf(model)).transpose()?;
        let field = |at: usize| match shown {
            Some(Value::Node(_, fields)) => fields.get(at).copied(),
            _ => None,
        };
        let mut either = |first, second| match shown {
            Some(shown) if shown.is(second) => second,
            Some(_) => first,
            None => [first, second][self.tape.choose(2)],
        };
        match (form, operands) {
            (Form::Data(id), _) => self.data(ty, id, operands, model),
            (Form::Product, &[left, right]) => {
                let halves = [self.term(left, field(0))?, self.term(right, field(1))?];
                Ok(self.node(Form::Pair, &halves))
            }
            (Form::Equation, &[_, left, right]) | (Form::Prim(Prim::Bisim), &[left, right]) => {
                if clash(self.machine(), left, right)? {
                    Err(Stop::Impossible)
                } else if !self.machine().convertible(left, right)? {
                    Err(Stop::Unknown)
                } else if form == Form::Equation {
                    keyword(Prim::Refl)
                } else {
                    Ok(Term::leaf(Form::Hole))
                }
            }
            (Form::Prim(Prim::Unit), _) => keyword(Prim::Tt),
            (Form::Prim(Prim::Empty), _) => Err(Stop::Impossible),
            (Form::Prim(Prim::WBool), _) => keyword(either(Prim::WFalse, Prim::WTrue)),
            (Form::Prim(Prim::Opt), &[payload]) => match either(Prim::WNone, Prim::WSome) {
                Prim::WNone => keyword(Prim::WNone),
                some => self.term(payload, field(0)).map(|it| self.node(Form::Prim(some), &[it])),
            },
            (Form::Prim(Prim::Stream), &[element]) => self.stream(element, model),
            // Nothing can look at a type, so one with many values stands for all.
            (Form::Prim(Prim::Type), _) => {
                self.partial = true;
                model.map_or(keyword(Prim::Nat), |model| self.written(model))
            }
            (Form::Prim(prim), []) => self.literal(prim, model),
            _ => Err(Stop::Unknown),
        }
    }
}
