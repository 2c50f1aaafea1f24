//! Reduction to weak head normal form.
//!
//! Nearly all time is spent here, so the loop is compiled twice: `TRACED` for an
//! instrumented machine, and without that bookkeeping for any other.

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
    #[cfg_attr(optimised, inline(always))]
    pub fn force(&mut self, thunk: &'a Thunk<'a>) -> Reduced<&'a Value<'a>> {
        if let Some(value) = thunk.value.get() {
            return Ok(value);
        }
        let value = self.eval(thunk.term, thunk.env)?;
        thunk.value.set(Some(value));
        Ok(value)
    }

    #[inline(never)]
    pub fn eval(&mut self, term: &'a Term<'a>, env: Env<'a>) -> Reduced<&'a Value<'a>> {
        if self.instrumented {
            self.descend::<true>(term, env)
        } else {
            self.descend::<false>(term, env)
        }
    }

    pub fn apply(&mut self, function: &'a Value<'a>, to: Thunks<'a>) -> Reduced<&'a Value<'a>> {
        match self.enter(function, to)? {
            Next::Value(value) => Ok(value),
            Next::Term(term, env) => self.eval(term, env),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn descend<const TRACED: bool>(
        &mut self,
        term: &'a Term<'a>,
        env: Env<'a>,
    ) -> Reduced<&'a Value<'a>> {
        let reference_depth = self.reference_depth;
        let value = Self::nested(self, move |machine| match term.form {
            Form::Prim(prim) if !TRACED && prim.reduces() => {
                machine.builtin::<TRACED>(prim, term.parts, env)
            }
            _ => machine.run::<TRACED>(term, env),
        });
        if TRACED {
            self.reference_depth = reference_depth;
        }
        value
    }

    /// Evaluates a part that is needed at once. Most are variables that have their value already.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn operand<const TRACED: bool>(
        &mut self,
        term: &'a Term<'a>,
        env: Env<'a>,
    ) -> Reduced<&'a Value<'a>> {
        let Form::Local(index) = term.form else { return self.descend::<TRACED>(term, env) };
        self.look_if::<TRACED>(term);
        let thunk = lookup(env, index);
        if let Some(value) = thunk.value.get() {
            return Ok(value);
        }
        let value = self.descend::<TRACED>(thunk.term, thunk.env)?;
        thunk.value.set(Some(value));
        Ok(value)
    }

    #[inline(never)]
    fn run<const TRACED: bool>(
        &mut self,
        mut term: &'a Term<'a>,
        mut env: Env<'a>,
    ) -> Reduced<&'a Value<'a>> {
        loop {
            if TRACED {
                self.look(term);
                self.deepen()?;
            }
            (term, env) = match term.form {
                Form::Local(_) => return self.operand::<TRACED>(term, env),
                Form::Definition(id) => return self.definition(id),
                Form::Constructor(..) => return Ok(self.value(Value::Node(term.form, &[]))),
                Form::Literal => {
                    self.steps -= 1;
                    return Ok(self.value(Value::Literal(term.literal())));
                }
                Form::App => {
                    let (head, arguments) = (&term.parts[0], &term.parts[1..]);
                    self.look_if::<TRACED>(head);
                    self.spend(term.parts.len())?;
                    let next = match head.form {
                        Form::Definition(id) if self.body(id).arity as usize == arguments.len() => {
                            self.call::<TRACED>(id, arguments, env)?
                        }
                        Form::Constructor(..) | Form::Data(_) | Form::Axiom(_) => {
                            let operands = self.delay_all_if::<TRACED>(arguments, env);
                            Next::Value(self.value(Value::Node(head.form, operands)))
                        }
                        _ => {
                            let function = self.operand::<TRACED>(head, env)?;
                            // A function that was passed in can be used up, as data is.
                            self.stuck.progress += u64::from(matches!(
                                (head.form, function),
                                (Form::Local(_), Value::Closure(..))
                            ));
                            self.enter(function, self.delay_all(arguments, env))?
                        }
                    };
                    match next {
                        Next::Value(value) => return Ok(value),
                        Next::Term(term, env) => (term, env),
                    }
                }
                Form::Match(_) | Form::Let | Form::MatchEmpty => {
                    let scrutinee = self.operand::<TRACED>(term.scrutinee(), env)?;
                    self.steps -= 1;
                    let Some((arm, fields)) = self.select(term, scrutinee) else {
                        return Ok(self.value(Value::Stuck(term, env, scrutinee)));
                    };
                    self.stuck.progress += 1;
                    (arm, self.extend(env, fields))
                }
                Form::Pi | Form::Lambda | Form::Nu | Form::Rewrite | Form::Unknown => {
                    self.steps -= 1;
                    return Ok(self.value(Value::Closure(term, env)));
                }
                Form::Prim(prim) if prim.reduces() => {
                    return self.builtin::<TRACED>(prim, term.parts, env);
                }
                mut form => {
                    if let Form::Unfold { family } = &mut form {
                        *family = self.is_family(term);
                    }
                    self.steps -= 1 + term.parts.len() as i64;
                    return Ok(
                        self.value(Value::Node(form, self.delay_all_if::<TRACED>(term.parts, env)))
                    );
                }
            };
        }
    }

    /// Calls a definition with as many arguments as it has λs.
    ///
    /// Most functions match on an argument at once, and many an arm is just a constant or another
    /// argument. Such a call needs no thunks and no frame.
    #[cfg_attr(optimised, inline(always))]
    fn call<const TRACED: bool>(
        &mut self,
        id: EntryId,
        arguments: &'a [Term<'a>],
        env: Env<'a>,
    ) -> Reduced<Next<'a>> {
        let body = self.unfold::<TRACED>(id);
        let Some(matched) = body.matched.filter(|_| !TRACED && !self.marks_arguments) else {
            let mut arguments = self.delay_all_if::<TRACED>(arguments, env);
            if self.marks_arguments {
                arguments = self.marked(body.term, arguments);
            }
            if TRACED {
                self.log_call(id, arguments);
            }
            return Ok(Next::Term(body.inner, self.extend(None, arguments)));
        };
        let scrutinee = self.operand::<TRACED>(&arguments[matched as usize], env)?;
        let selected = self.select(body.inner, scrutinee);
        if let Some((arm, fields)) = selected {
            self.stuck.progress += 1;
            match arm.form {
                Form::Constructor(..) => {
                    return Ok(Next::Value(self.value(Value::Node(arm.form, &[]))));
                }
                Form::Local(index) if index as usize >= fields.len() => {
                    let position = arguments.len() + fields.len() - 1 - index as usize;
                    let again = position == matched as usize;
                    return Ok(if again {
                        Next::Value(scrutinee)
                    } else {
                        Next::Term(&arguments[position], env)
                    });
                }
                _ => {}
            }
        }
        let arguments = self.delay_all_if::<TRACED>(arguments, env);
        arguments[matched as usize].value.set(Some(scrutinee));
        let frame = self.extend(None, arguments);
        Ok(match selected {
            Some((arm, fields)) => Next::Term(arm, self.extend(frame, fields)),
            None => Next::Value(self.value(Value::Stuck(body.inner, frame, scrutinee))),
        })
    }

    #[cfg_attr(optimised, inline(always))]
    fn unfold<const TRACED: bool>(&mut self, id: EntryId) -> &'a Body<'a> {
        let body = self.body(id);
        self.stuck.recursions += u64::from(body.recursive);
        if TRACED && self.trace.as_ref().is_some_and(|trace| !trace.has(body.term.node)) {
            body.term.leading(Form::Lambda).for_each(|lambda| self.look(lambda));
        }
        body
    }

    pub fn definition(&mut self, id: EntryId) -> Reduced<&'a Value<'a>> {
        self.spend(1)?;
        let body = self.unfold::<true>(id);
        if body.arity > 0 {
            return Ok(self.value(Value::Closure(body.term, None)));
        }
        let slot =
            self.constants.slot(self.arena, id, self.program.bodies.len() + self.added.len());
        if let Some(value) = slot.get() {
            return Ok(value);
        }
        let value = self.eval(body.term, None)?;
        slot.set(Some(value));
        Ok(value)
    }

    fn enter(&mut self, mut function: &'a Value<'a>, mut rest: Thunks<'a>) -> Reduced<Next<'a>> {
        while !rest.is_empty() {
            let applied = match *function {
                Value::Closure(mut body, env) if body.form == Form::Lambda => {
                    let (lambdas, mut taken) = (body, 0);
                    while body.form == Form::Lambda && taken < rest.len() {
                        self.look(body);
                        (body, taken) = (body.body(), taken + 1);
                    }
                    let mut arguments = &rest[..taken];
                    if self.marks_arguments {
                        arguments = self.marked(lambdas, arguments);
                    }
                    let env = self.extend(env, arguments);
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
    #[cfg_attr(optimised, inline(always))]
    fn select(&mut self, term: &'a Term<'a>, on: &Value<'a>) -> Option<(&'a Term<'a>, Thunks<'a>)> {
        use {MatchSort as Sort, Prim::*};
        let (position, fields): (usize, Thunks) = match (term.form, on) {
            (Form::Match(Sort::Data), &Value::Node(Form::Constructor(position, _), fields)) => {
                (position.into(), fields)
            }
            (Form::Match(Sort::Nat), Value::Literal(Literal::Nat(0))) => (0, &[]),
            (Form::Match(Sort::Nat), &Value::Node(Form::Prim(Suc), fields)) => (1, fields),
            (Form::Match(Sort::Nat), Value::Literal(_)) => (1, self.predecessor(on)?),
            (Form::Match(Sort::Bool), &Value::Node(Form::Prim(WTrue), fields))
            | (Form::Match(Sort::Opt), &Value::Node(Form::Prim(WSome), fields)) => (0, fields),
            (Form::Match(Sort::Bool), &Value::Node(Form::Prim(WFalse), fields))
            | (Form::Match(Sort::Opt), &Value::Node(Form::Prim(WNone), fields)) => (1, fields),
            (Form::Match(Sort::Atom), &Value::Literal(Literal::Atom(atom))) => {
                (term.arms().iter().position(|arm| arm.label == atom)?, &[])
            }
            (Form::Let, &Value::Node(Form::Pair, fields)) => return Some((term.body(), fields)),
            _ => return None,
        };
        let arm = term.arm_bodies().get(position)?;
        (arm.binds as usize == fields.len()).then_some((arm, fields))
    }

    /// The one operand of a successor, which may be written as a numeral.
    #[inline(never)]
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
