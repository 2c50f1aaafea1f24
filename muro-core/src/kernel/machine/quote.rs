//! From thunks back to terms, and from terms back to names.

use super::{Machine, Thunk, Thunks, Value};
use crate::kernel::fuel::Reduced;
use crate::kernel::term::{Form, Term};
use crate::primitive::Prim;
use crate::stack::deep;
use crate::syntax::{Arm, Binder, Expr, Kind, Match};

impl<'a> Machine<'a> {
    /// The term that substitution would have built, unreduced, in a context of `depth` variables.
    pub fn reify(&mut self, thunk: &'a Thunk<'a>, depth: usize) -> Reduced<Term<'a>> {
        let thunk = self.peel(thunk);
        self.spend(3)?;
        let (term, env) = match thunk.only_value().copied() {
            None => (thunk.term, thunk.env),
            Some(Value::Closure(term, env) | Value::Stuck(term, env, _)) => (term, env),
            Some(Value::Node(form, operands)) => {
                let built = self.build(form, operands);
                (built.term, built.env)
            }
            Some(Value::Literal(literal)) => return Ok(Term::of_literal(self.arena, literal)),
            Some(Value::Variable(level)) => {
                let index = (depth as u32).checked_sub(level + 1);
                return Ok(Term::leaf(index.map_or(Form::Hole, Form::Local)));
            }
        };
        let mut parts = bumpalo::collections::Vec::with_capacity_in(term.parts.len(), self.arena);
        for (at, part) in term.parts.iter().enumerate() {
            let binds = part.binds as usize;
            let inner = self.delay(part, self.extend(env, self.variables(depth, binds)));
            let new = Self::nested(self, |machine| machine.reify(inner, depth + binds))?;
            if (term.form, at, new.form) == (Form::App, 0, Form::App) {
                parts.extend_from_slice(new.parts);
            } else {
                parts.push(new.under(part.binds));
            }
        }
        Ok(Term { binds: 0, parts: parts.into_bump_slice(), ..*term })
    }

    /// Like [`Self::reify`], but with constructors and types evaluated as far down as they go.
    /// Calls that get stuck stay folded.
    pub fn normal_form(&mut self, thunk: &'a Thunk<'a>, depth: usize) -> Reduced<Term<'a>> {
        self.normalise(thunk, depth, false)
    }

    /// With `everywhere`, also under λs and Πs, and in the arguments of calls that stay folded.
    pub fn normalise(
        &mut self,
        thunk: &'a Thunk<'a>,
        depth: usize,
        everywhere: bool,
    ) -> Reduced<Term<'a>> {
        let value = self.force(thunk)?;
        if let Some(literal) = self.as_literal(value)? {
            return self.reify(self.literal(literal), depth);
        }
        let call = everywhere.then(|| self.stuck_call(value)).flatten();
        let (form, operands) = match *value {
            Value::Closure(binder, env)
                if everywhere && matches!(binder.form, Form::Pi | Form::Lambda) =>
            {
                let inner = self.delay(&binder.parts[1], self.bind(env, self.variable(depth)));
                let domain = self.delay(binder.domain(), env);
                let parts = Self::nested(self, |machine| -> Reduced<_> {
                    let domain = machine.normalise(domain, depth, true)?;
                    Ok([domain, machine.normalise(inner, depth + 1, true)?.under(1)])
                })?;
                return Ok(Term { parts: self.arena.alloc(parts), ..binder.under(0) });
            }
            Value::Node(Form::App | Form::Unfold { .. } | Form::Prim(Prim::Uncons), _)
            | Value::Stuck(..) => match (call, self.head(thunk), value) {
                (Some(call), ..) => call,
                (_, call @ Form::Definition(_), _) if everywhere => (call, self.arguments(thunk)),
                (.., &Value::Node(Form::App, operands)) if everywhere => (Form::App, operands),
                _ => return self.reify(thunk, depth),
            },
            Value::Node(form, operands) => (form, operands),
            _ => return self.reify(self.computed(value), depth),
        };
        self.spend(3)?;
        let named = matches!(
            form,
            Form::Constructor(..) | Form::Data(_) | Form::Axiom(_) | Form::Definition(_)
        );
        let mut parts = Vec::from_iter((named && !operands.is_empty()).then(|| Term::leaf(form)));
        let form = if parts.is_empty() { form } else { Form::App };
        for operand in operands {
            parts
                .push(Self::nested(self, |machine| machine.normalise(operand, depth, everywhere))?);
        }
        Ok(Term::node(self.arena, form, &parts))
    }

    /// The call that is stuck at the match which its definition begins with, if the value is one.
    fn stuck_call(&self, value: &Value<'a>) -> Option<(Form, Thunks<'a>)> {
        let &Value::Stuck(term, env, _) = value else { return None };
        let id = self.program.book.ids().find(|&id| std::ptr::eq(self.body(id).inner, term))?;
        let parameters = Term::locals(self.arena, self.body(id).arity as usize);
        Some((Form::Definition(id), self.delay_all(parameters, env)))
    }

    /// A term with names, in a scope that is given outermost first.
    pub fn named(&self, term: &Term<'a>, scope: &mut Vec<&'a str>) -> Expr<'a> {
        let arena = self.arena;
        let mut binders: Vec<&'a [&'a str]> = Vec::new();
        let mut parts = Vec::with_capacity(term.parts.len());
        for (at, part) in term.parts.iter().enumerate() {
            let outside = scope.len();
            for position in 0..part.binds as usize {
                let mut name = term.source.binders(at).get(position).copied().unwrap_or("_");
                // A new binder may not hide a variable that was substituted under it.
                let unused = || !part.has_local(part.binds - 1 - position as u32);
                if name != "_" || !unused() {
                    while scope.contains(&name) || self.program.book.global(name).is_some() {
                        // To try every number of primes would take cubic time.
                        let suffix =
                            if name.ends_with("''") { scope.len().to_string() } else { "'".into() };
                        name = arena.alloc_str(&format!("{name}{suffix}"));
                    }
                }
                scope.push(name);
            }
            parts.push(deep(|| self.named(part, scope)));
            binders.push(arena.alloc_slice_fill_iter(scope.drain(outside..)));
        }
        let binder = || &*arena.alloc(Binder { name: binders[1][0], ..*term.binder() });
        let kind = match term.form {
            Form::Local(index) => {
                scope.iter().nth_back(index as usize).map_or(Kind::Hole, |name| Kind::Name(name))
            }
            Form::Definition(id) | Form::Axiom(id) | Form::Data(id) => {
                Kind::Name(self.item(id).name)
            }
            Form::Constructor(position, data) => {
                Kind::Name(self.program.data(data).constructors[usize::from(position)].name)
            }
            Form::Literal => return Expr::literal(arena, term.literal()),
            Form::Unknown | Form::Hole | Form::Computed => term.source.kind,
            Form::Prim(prim) => Kind::Prim(prim),
            Form::Unfold { .. } => Kind::Prim(Prim::Unfold),
            Form::App => Kind::App,
            Form::Pair => Kind::Pair,
            Form::Product => Kind::Product,
            Form::Equation => Kind::Equation,
            Form::Pi => Kind::Pi(binder()),
            Form::Lambda => Kind::Lambda(binder()),
            Form::Nu => Kind::Nu(binders[0][0]),
            Form::Let => Kind::Let(arena.alloc([binders[1][0], binders[1][1]])),
            Form::Rewrite => Kind::Rewrite(binders[1][0]),
            Form::MatchEmpty => Kind::MatchEmpty(binders[1][0]),
            Form::Match(sort) => {
                let arms = term.arms().iter().zip(&binders[2..]);
                let arms =
                    arena.alloc_slice_fill_iter(arms.map(|(arm, fields)| Arm { fields, ..*arm }));
                Kind::Match(arena.alloc(Match { sort, motive: binders[1][0], arms }))
            }
        };
        Expr::node(arena, kind, &parts)
    }
}
