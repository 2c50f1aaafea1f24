//! Small functions and streams, whose bodies may use their variables.

use std::mem::replace;

use super::Style;
use super::builder::{Builder, Built, Guide, Stop};
use super::choices::Tape;
use super::token::Token;
use crate::book::{EntryId, Global, Origin};
use crate::kernel::Quantity;
use crate::kernel::machine::{Env, Thunk, Thunks, Value};
use crate::kernel::term::{Form, Term};
use crate::kernel::typing::Type;
use crate::primitive::{Prim, Width};
use crate::syntax::{Arm, Binder, Kind, Mark, Match, MatchSort};

const NAMES: [&str; 6] = ["x", "y", "z", "u", "v", "w"];

impl<'a> Builder<'a, '_> {
    /// Builds something with one more variable in scope.
    fn under<T>(
        &mut self,
        ty: Option<Type<'a>>,
        build: impl FnOnce(&mut Self, &'a Thunk<'a>) -> Built<T>,
    ) -> Built<T> {
        let (outer, variable) = (self.env, self.typer.machine.variable(self.scope.len()));
        self.env = self.machine().bind(outer, variable);
        self.scope.push(ty);
        let built = build(self, variable);
        self.scope.pop();
        self.env = outer;
        built
    }

    /// The name of the variable that comes so many after those in scope.
    fn name(&self, later: usize) -> &'static str {
        NAMES[(self.scope.len() + later) % NAMES.len()]
    }

    fn lambda(&self, mark: Mark<'a>, domain: Term<'a>, body: Term<'a>) -> Term<'a> {
        let binder = self.typer.machine.arena.alloc(Binder { name: self.name(0), mark });
        self.binding(Form::Lambda, Kind::Lambda(binder), &[domain, body.under(1)])
    }

    /// Builds a function or a stream from choices alone, and records those.
    pub(super) fn recipe(
        &mut self,
        guide: Guide,
        build: &mut dyn FnMut(&mut Self) -> Built<Term<'a>>,
    ) -> Built<Term<'a>> {
        self.partial = true;
        let outer_tape = match guide {
            [Token::Recipe(choices)] => {
                let choices = self.machine().arena.alloc_slice_copy(choices);
                Some(replace(&mut self.tape, Tape::new(choices, None)))
            }
            _ => None,
        };
        let (start, outer) = (self.tape.made.len(), (self.style, self.room, self.in_recipe));
        (self.style, self.room, self.in_recipe) = (Style::Simplest, 0, true);
        let built = build(self);
        (self.style, self.room, self.in_recipe) = outer;
        self.record(Token::Recipe(self.tape.made[start..].into()));
        if let Some(tape) = outer_tape {
            self.tape = tape;
        }
        built
    }

    pub(super) fn function(
        &mut self,
        ty: Type<'a>,
        pi: &'a Term<'a>,
        env: Env<'a>,
    ) -> Built<Term<'a>> {
        if self.scope.is_empty() && self.tape.choose(2) == 1 {
            return self.named_function(ty);
        }
        let domain = self.machine().delay(&pi.parts[0], env);
        let usable = (pi.quantity() != Quantity::Erased).then_some(domain);
        let body = self.under(usable, |builder, variable| {
            let codomain = builder.codomain(pi, env, variable);
            match builder.term(codomain, &[]) {
                // A negation, or any other claim, holds for want of an argument.
                Err(_) if builder.is_plainly_false(domain)? => builder.absurdity(domain, codomain),
                body => body,
            }
        })?;
        let domain = self.written(domain)?;
        Ok(self.lambda(pi.binder().mark, domain, body))
    }

    /// Anything at all, from the nearest variable, whose type has no values.
    fn absurdity(&mut self, domain: Type<'a>, goal: Type<'a>) -> Built<Term<'a>> {
        if !self.whnf(domain)?.is(Prim::Empty) {
            return Ok(Term::leaf(Form::Hole));
        }
        let parts = [Term::leaf(Form::Local(0)), self.motive(goal)?];
        Ok(self.binding(Form::MatchEmpty, Kind::MatchEmpty("_"), &parts))
    }

    fn motive(&mut self, ty: Type<'a>) -> Built<Term<'a>> {
        self.under(None, |builder, _| Ok(builder.written(ty)?.under(1)))
    }

    /// One of the book's definitions that has this type.
    fn named_function(&mut self, ty: Type<'a>) -> Built<Term<'a>> {
        let mut fitting = Vec::new();
        for &id in &self.constants().functions {
            let machine = self.machine();
            if machine.convertible(machine.delay(machine.program.item(id).ty, None), ty)? {
                fitting.push(id);
            }
        }
        let id = fitting.get(self.tape.choose(fitting.len())).ok_or(Stop::Unknown)?;
        self.named.push(*id);
        Ok(Term::leaf(Form::Definition(*id)))
    }

    /// A stream whose elements are a function of their position.
    pub(super) fn stream(&mut self, element: Type<'a>) -> Built<Term<'a>> {
        let nat = self.machine().keyword(Prim::Nat);
        let start = self.literal(Prim::Nat, &[])?;
        let head = self.under(Some(nat), |builder, _| builder.term(element, &[]))?;
        let next = self.node(Form::Prim(Prim::Suc), &[Term::leaf(Form::Local(0))]);
        let step = self.lambda(Mark::Reusable, *nat.term, self.node(Form::Pair, &[head, next]));
        Ok(self.node(Form::Unfold { family: false }, &[start, step]))
    }

    /// Perhaps a term that depends on a variable in scope. Variables come before constants, since
    /// a function that passes its argument on shows more.
    pub(super) fn use_of_variable(&mut self, ty: Type<'a>) -> Built<Option<Term<'a>>> {
        if self.scope.is_empty() {
            return Ok(None);
        }
        let goal = self.whnf(ty)?;
        let (mut direct, mut others) = (Vec::new(), Vec::new());
        for (index, own) in (0..).zip(self.scope.clone().into_iter().rev()) {
            let (variable, Some(own)) = (Term::leaf(Form::Local(index)), own) else { continue };
            if self.machine().convertible(own, ty)? {
                direct.push(variable);
            } else if let Some(width) =
                width_of(goal).filter(|_| own.term.form == Form::Prim(Prim::Nat))
            {
                direct.push(self.node(Form::Prim(width.from_nat()), &[variable]));
            }
            // A function is better taken apart once it has all its arguments.
            if !matches!(goal, Value::Closure(..)) {
                others.push((variable, own));
            }
        }
        let operations = if direct.is_empty() { Vec::new() } else { self.operations(goal) };
        let pick = self.tape.choose(direct.len() + 1 + operations.len() + others.len());
        let Some(pick) = pick.checked_sub(direct.len()) else { return Ok(Some(direct[pick])) };
        let Some(pick) = pick.checked_sub(1) else { return Ok(None) };
        let Some(&operation) = operations.get(pick) else {
            let (variable, own) = others[pick - operations.len()];
            return self.elimination(variable, own, ty).map(Some);
        };
        if operation == Form::Prim(Prim::Suc) {
            return self.term(ty, &[]).map(|less| Some(self.node(operation, &[less])));
        }
        let operands =
            [direct[direct.len() - 1 - self.tape.choose(direct.len())], self.term(ty, &[])?];
        Ok(Some(match operation {
            Form::Prim(_) => self.node(operation, &operands),
            _ => self.applied(Term::leaf(operation), &operands),
        }))
    }

    /// The ways to make a number of this type from others.
    fn operations(&self, ty: Value) -> Vec<Form> {
        let book = &self.typer.machine.program.book;
        if !ty.is(Prim::Nat) {
            return Vec::from_iter(width_of(ty).map(|_| Form::Prim(Prim::Addi)));
        }
        let plus = book.global("plus").map(Global::entry);
        let plus = plus.filter(|&id| book.file_of(id).origin == Origin::Prelude);
        plus.map(Form::Definition).into_iter().chain([Form::Prim(Prim::Suc)]).collect()
    }

    /// A term of the type `goal` that takes a variable apart.
    fn elimination(&mut self, on: Term<'a>, ty: Type<'a>, goal: Type<'a>) -> Built<Term<'a>> {
        let (on, sort, arms): (_, _, &[(_, &[_])]) = match self.whnf(ty)? {
            Value::Node(Form::Data(id), arguments) => {
                return self.match_data(on, (id, arguments), goal, None);
            }
            Value::Node(Form::Product, halves) => {
                let names = self.machine().arena.alloc([self.name(0), self.name(1)]);
                let body = self.arm(halves, &mut |builder| builder.term(goal, &[]))?;
                return Ok(self.binding(Form::Let, Kind::Let(names), &[on, body]));
            }
            nat if nat.is(Prim::Nat) => (on, MatchSort::Nat, &[("0", &[]), ("suc", &[ty])]),
            other => {
                let test = if other.is(Prim::WBool) {
                    on
                } else {
                    let bound = self.literal(width_of(other).ok_or(Stop::Unknown)?.ty(), &[])?;
                    self.node(Form::Prim(Prim::Lei), &[on, bound])
                };
                (test, MatchSort::Bool, &[("wtrue", &[]), ("wfalse", &[])])
            }
        };
        self.matching(on, sort, arms, goal, None)
    }

    /// The types of a constructor's fields, if its data type has no indices. A type that depends
    /// on an earlier field has a variable for it.
    pub(super) fn field_types(
        &mut self,
        id: EntryId,
        at: u16,
        of: Thunks<'a>,
    ) -> Built<Thunks<'a>> {
        let fitted = self.fit(id, at, of)?.ok_or(Stop::Unknown)?;
        let (machine, mut env) = (&self.typer.machine, fitted.env);
        let types = fitted.ty.leading(Form::Pi).map(|pi| {
            let ty = machine.delay(&pi.parts[0], env);
            env = machine.bind(env, machine.variable(1 << 30));
            ty
        });
        Ok(bumpalo::collections::Vec::from_iter_in(types, machine.arena).into_bump_slice())
    }

    /// A match on data. `field` names a constructor whose arm is just that one of its fields.
    pub(super) fn match_data(
        &mut self,
        on: Term<'a>,
        (id, arguments): (EntryId, Thunks<'a>),
        goal: Type<'a>,
        field: Option<(usize, usize)>,
    ) -> Built<Term<'a>> {
        let data = self.machine().program.data(id);
        if !data.indices.is_empty() || data.constructors.is_empty() {
            return Err(Stop::Unknown);
        }
        let mut arms = Vec::new();
        for (at, constructor) in (0..).zip(data.constructors) {
            arms.push((constructor.name, self.field_types(id, at, arguments)?));
        }
        self.matching(on, MatchSort::Data, &arms, goal, field)
    }

    fn matching(
        &mut self,
        on: Term<'a>,
        sort: MatchSort,
        arms: &[(&'a str, &[Type<'a>])],
        goal: Type<'a>,
        field: Option<(usize, usize)>,
    ) -> Built<Term<'a>> {
        let arena = self.machine().arena;
        let mut parts = vec![on, self.motive(goal)?];
        for (at, (_, fields)) in arms.iter().enumerate() {
            parts.push(self.arm(fields, &mut |builder| match field {
                Some((arm, field)) if arm == at => {
                    Ok(Term::leaf(Form::Local((fields.len() - 1 - field) as u32)))
                }
                _ => builder.term(goal, &[]),
            })?);
        }
        let arms = arena.alloc_slice_fill_iter(arms.iter().map(|&(label, fields)| Arm {
            label,
            fields: arena.alloc_slice_fill_with(fields.len(), |at| self.name(at)),
        }));
        let kind = Kind::Match(arena.alloc(Match { sort, motive: "_", arms }));
        Ok(self.binding(Form::Match(sort), kind, &parts))
    }

    /// A body under variables of these types.
    fn arm(
        &mut self,
        fields: &[Type<'a>],
        body: &mut dyn FnMut(&mut Self) -> Built<Term<'a>>,
    ) -> Built<Term<'a>> {
        let outer = (self.env, self.scope.len());
        let variables = self.machine().variables(outer.1, fields.len());
        self.env = self.typer.machine.extend(self.env, variables);
        self.scope.extend(fields.iter().copied().map(Some));
        let body = body(self);
        self.scope.truncate(outer.1);
        self.env = outer.0;
        Ok(body?.under(fields.len() as u32))
    }
}

fn width_of(ty: Value) -> Option<Width> {
    Width::ALL.into_iter().find(|width| ty.is(width.ty()))
}
