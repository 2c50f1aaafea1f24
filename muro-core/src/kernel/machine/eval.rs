//! Reduction to weak head normal form.

use super::{Env, Machine, Thunk, Thunks, Value, lookup};
use crate::book::EntryId;
use crate::kernel::fuel::Reduced;
use crate::kernel::program::Body;
use crate::kernel::term::{Form, Term};
use crate::primitive::{Literal, Prim};
use crate::syntax::MatchSort;

/// Where an application leads.
enum Next<'a> {
    Value(&'a Value<'a>),
    Term(&'a Term<'a>, Env<'a>),
}

impl<'a> Machine<'a> {
    #[inline]
    pub fn force(&mut self, thunk: &'a Thunk<'a>) -> Reduced<&'a Value<'a>> {
        if let Some(value) = thunk.value.get() {
            return Ok(value);
        }
        let value = self.eval(thunk.term, thunk.env)?;
        thunk.value.set(Some(value));
        Ok(value)
    }

    #[inline]
    pub fn eval(&mut self, term: &'a Term<'a>, env: Env<'a>) -> Reduced<&'a Value<'a>> {
        Self::nested(self, |machine| machine.run(term, env))
    }

    /// Evaluates a part that is needed at once. Most are variables, which need no new level.
    #[inline]
    pub(super) fn operand(&mut self, term: &'a Term<'a>, env: Env<'a>) -> Reduced<&'a Value<'a>> {
        if let Form::Local(index) = term.form {
            self.look(term);
            return self.force(lookup(env, index));
        }
        self.eval(term, env)
    }

    pub fn apply(&mut self, function: &'a Value<'a>, to: Thunks<'a>) -> Reduced<&'a Value<'a>> {
        match self.enter(function, to)? {
            Next::Value(value) => Ok(value),
            Next::Term(term, env) => self.eval(term, env),
        }
    }

    fn run(&mut self, mut term: &'a Term<'a>, mut env: Env<'a>) -> Reduced<&'a Value<'a>> {
        loop {
            self.look(term);
            self.spend(1)?;
            (term, env) = match (term.form, term.parts) {
                (Form::Local(index), _) => return self.force(lookup(env, index)),
                (Form::Definition(id), _) => return self.definition(id),
                (Form::Literal, _) => return Ok(self.value(Value::Literal(term.literal()))),
                (Form::App, [head, arguments @ ..]) => {
                    self.look(head);
                    self.steps -= arguments.len() as i64;
                    let arguments = self.delay_all(arguments, env);
                    match head.form {
                        Form::Definition(id) if self.body(id).arity as usize == arguments.len() => {
                            (self.unfold(id).inner, self.extend(None, arguments))
                        }
                        Form::Constructor(..) | Form::Data(_) | Form::Axiom(_) => {
                            return Ok(self.value(Value::Node(head.form, arguments)));
                        }
                        _ => {
                            let function = self.operand(head, env)?;
                            match self.enter(function, arguments)? {
                                Next::Value(value) => return Ok(value),
                                Next::Term(term, env) => (term, env),
                            }
                        }
                    }
                }
                (Form::Match(_) | Form::Let | Form::MatchEmpty, [scrutinee, ..]) => {
                    let scrutinee = self.operand(scrutinee, env)?;
                    let Some((arm, fields)) = self.select(term, scrutinee) else {
                        return Ok(self.value(Value::Stuck(term, env, scrutinee)));
                    };
                    self.stuck.fired += 1;
                    (arm, self.extend(env, fields))
                }
                (Form::Pi | Form::Lambda | Form::Nu | Form::Rewrite | Form::Unknown, _) => {
                    return Ok(self.value(Value::Closure(term, env)));
                }
                (Form::Prim(prim), [_, ..]) if prim != Prim::Suc => {
                    return self.builtin(prim, term.parts, env);
                }
                (form, parts) => {
                    self.steps -= parts.len() as i64;
                    return Ok(self.value(Value::Node(form, self.delay_all(parts, env))));
                }
            };
        }
    }

    #[inline]
    fn unfold(&mut self, id: EntryId) -> &'a Body<'a> {
        let body = self.body(id);
        self.stuck.recursions += u64::from(body.recursive);
        if self.trace.is_some() {
            body.term.leading(Form::Lambda).for_each(|lambda| self.look(lambda));
        }
        body
    }

    pub fn definition(&mut self, id: EntryId) -> Reduced<&'a Value<'a>> {
        let body = self.unfold(id);
        if body.arity > 0 {
            return Ok(self.value(Value::Closure(body.term, None)));
        }
        if let Some(value) = self.constants.get(&id) {
            return Ok(value);
        }
        let value = self.eval(body.term, None)?;
        self.constants.insert(id, value);
        Ok(value)
    }

    fn enter(&mut self, mut function: &'a Value<'a>, mut rest: Thunks<'a>) -> Reduced<Next<'a>> {
        while !rest.is_empty() {
            let applied = match *function {
                Value::Closure(mut body, env) if body.form == Form::Lambda => {
                    let mut taken = 0;
                    while body.form == Form::Lambda && taken < rest.len() {
                        self.look(body);
                        (body, taken) = (&body.parts[1], taken + 1);
                    }
                    let env = self.extend(env, &rest[..taken]);
                    rest = &rest[taken..];
                    if rest.is_empty() {
                        return Ok(Next::Term(body, env));
                    }
                    function = self.eval(body, env)?;
                    continue;
                }
                Value::Node(
                    form @ (Form::App | Form::Constructor(..) | Form::Data(_) | Form::Axiom(_)),
                    earlier,
                ) => {
                    self.spend(earlier.len())?;
                    Value::Node(form, self.join(earlier, rest))
                }
                _ => Value::Node(Form::App, self.join(&[self.computed(function)], rest)),
            };
            return Ok(Next::Value(self.value(applied)));
        }
        Ok(Next::Value(function))
    }

    /// The arm that fires on a scrutinee, with the values of its variables.
    #[inline]
    fn select(&mut self, term: &'a Term<'a>, on: &Value<'a>) -> Option<(&'a Term<'a>, Thunks<'a>)> {
        use {MatchSort as Sort, Prim::*};
        let (position, fields): (usize, Thunks) = match (term.form, *on) {
            (Form::Match(Sort::Data), Value::Node(Form::Constructor(position, _), fields)) => {
                (position.into(), fields)
            }
            (Form::Match(Sort::Nat), Value::Literal(Literal::Nat(0))) => (0, &[]),
            (Form::Match(Sort::Nat), _) => (1, self.predecessor(on)?),
            (Form::Match(Sort::Bool), Value::Node(Form::Prim(WTrue), fields))
            | (Form::Match(Sort::Opt), Value::Node(Form::Prim(WSome), fields)) => (0, fields),
            (Form::Match(Sort::Bool), Value::Node(Form::Prim(WFalse), fields))
            | (Form::Match(Sort::Opt), Value::Node(Form::Prim(WNone), fields)) => (1, fields),
            (Form::Match(Sort::Atom), Value::Literal(Literal::Atom(atom))) => {
                (term.arms().iter().position(|arm| arm.label == atom)?, &[])
            }
            (Form::Let, Value::Node(Form::Pair, fields)) => return Some((&term.parts[1], fields)),
            _ => return None,
        };
        let arm = term.parts.get(2 + position)?;
        (arm.binds as usize == fields.len()).then_some((arm, fields))
    }

    /// The one operand of a successor, which may be written as a numeral.
    #[inline]
    pub fn predecessor(&mut self, of: &Value<'a>) -> Option<Thunks<'a>> {
        let less = match *of {
            Value::Node(Form::Prim(Prim::Suc), operand) => return Some(operand),
            Value::Literal(Literal::Nat(number)) => Literal::Nat(number.checked_sub(1)?),
            Value::Literal(big @ Literal::Big(digits)) => {
                self.steps -= 8 + digits.len() as i64;
                Literal::natural(self.arena, &(big.to_natural()? - 1u8))
            }
            _ => return None,
        };
        self.steps -= 2;
        Some(self.arena.alloc([self.literal(less)]))
    }
}
