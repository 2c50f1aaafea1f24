//! The meaning of each form of term. Evaluation is strict, which is sound as programs are total.

use std::{iter, ptr};

use super::values::Closure;
use super::{Case, Evaluator, GaveUp, Id, Tag, Tried, Value};
use crate::kernel::term::{Form, Term};
use crate::primitive::{Literal, Prim, Rule};
use crate::syntax::MatchSort;

/// The values of the variables, innermost first.
#[derive(Clone, Copy, Default)]
pub struct Env<'a>(Option<&'a (Id, Env<'a>)>);

impl Env<'_> {
    pub(super) fn address(self) -> usize {
        self.0.map_or(0, |link| ptr::from_ref(link).addr())
    }

    fn get(self, index: u32) -> Option<Id> {
        iter::successors(self.0, |(_, outer)| outer.0).nth(index as usize).map(|link| link.0)
    }
}

impl<'a> Evaluator<'a> {
    /// Binds variables, which are given outermost first.
    pub fn bind(&self, env: Env<'a>, values: &[Id]) -> Env<'a> {
        values.iter().fold(env, |env, &value| Env(Some(self.arena.alloc((value, env)))))
    }

    pub fn eval(&mut self, term: &'a Term<'a>, env: Env<'a>) -> Tried<Id> {
        if let Form::Local(index) = term.form {
            return env.get(index).ok_or(GaveUp);
        }
        self.step(|this| match term.form {
            Form::Literal => Ok(this.literal(term.literal())),
            Form::Definition(id) => this.call(id, &[]),
            Form::Lambda | Form::Pi | Form::Equation => {
                Ok(this.intern(Value::Closure(Closure { term, env })))
            }
            Form::App => {
                let (head, arguments) = term.spine();
                let arguments = this.eval_all(arguments, env)?;
                if let Form::Definition(id) = head.form {
                    return this.call(id, &arguments);
                }
                let function = this.eval(head, env)?;
                this.apply(function, &arguments)
            }
            Form::Match(_) | Form::Let => this.eval_match(term, env),
            // In a search, a hole stands for a value that is like no other.
            Form::Hole if this.is_bounded() => Ok(this.node(Tag::OtherAtom, &[])),
            Form::MatchEmpty => Ok(this.sum(&[])),
            Form::Rewrite => this.eval(&term.parts[2], env),
            Form::Unfold { family: false } => {
                let stream =
                    Value::Stream(this.eval(term.seed(), env)?, this.eval(term.step(), env)?);
                Ok(this.intern(stream))
            }
            Form::Prim(prim) => {
                let operands = this.eval_all(term.parts, env)?;
                match (*prim.rule(), &operands[..]) {
                    (Rule::Operation(..) | Rule::Fold(_), _) if this.has_no_value(&operands) => {
                        Ok(this.sum(&[]))
                    }
                    (Rule::Operation(..), _) => this.operation(prim, &operands),
                    (Rule::Fold(_), &[ty, start, step, text]) => this.fold(ty, start, step, text),
                    (_, &[stream]) if prim == Prim::Uncons => this.uncons(stream),
                    _ => Ok(this.node(Tag::of(prim), &operands)),
                }
            }
            Form::Constructor(..) | Form::Data(_) | Form::Pair | Form::Product => {
                let operands = this.eval_all(term.parts, env)?;
                Ok(this.node(Tag::Form(term.form), &operands))
            }
            _ => Err(GaveUp),
        })
    }

    fn eval_all(&mut self, terms: &'a [Term<'a>], env: Env<'a>) -> Tried<Vec<Id>> {
        terms.iter().map(|term| self.eval(term, env)).collect()
    }

    fn eval_match(&mut self, term: &'a Term<'a>, env: Env<'a>) -> Tried<Id> {
        let scrutinee = self.eval(term.scrutinee(), env)?;
        let mut results = Vec::new();
        for case in self.cases(scrutinee)? {
            if let Some(part) = Self::arm(term, case)? {
                let result = self.under(case.guard, &mut |this| {
                    this.eval(&term.parts[part], this.bind(env, case.fields))
                })?;
                results.push((case.guard, result));
            }
        }
        self.merge_all(&results)
    }

    /// The part of a match or a let that a case selects.
    ///
    /// A book that matches on atoms checks only while it has no others, so those select nothing.
    pub fn arm(term: &Term, case: &Case) -> Tried<Option<usize>> {
        use {MatchSort as Sort, Prim::*};
        let part = match (term.form, case.tag) {
            (Form::Let, Tag::Form(Form::Pair)) => 1,
            (Form::Match(Sort::Data), Tag::Form(Form::Constructor(at, _))) => 2 + usize::from(at),
            (Form::Match(Sort::Nat), Tag::ZERO)
            | (Form::Match(Sort::Bool), Tag::Form(Form::Prim(WTrue)))
            | (Form::Match(Sort::Opt), Tag::Form(Form::Prim(WSome))) => 2,
            (Form::Match(Sort::Nat), Tag::Form(Form::Prim(Suc)))
            | (Form::Match(Sort::Bool), Tag::Form(Form::Prim(WFalse)))
            | (Form::Match(Sort::Opt), Tag::Form(Form::Prim(WNone))) => 3,
            (Form::Match(Sort::Atom), Tag::Literal(Literal::Atom(atom))) => {
                2 + term.arms().iter().position(|arm| arm.label == atom).ok_or(GaveUp)?
            }
            (Form::Match(Sort::Atom), Tag::OtherAtom) => return Ok(None),
            _ => return Err(GaveUp),
        };
        let fits = term.parts.get(part).is_some_and(|arm| arm.binds as usize == case.fields.len());
        if fits { Ok(Some(part)) } else { Err(GaveUp) }
    }

    pub fn apply(&mut self, function: Id, arguments: &[Id]) -> Tried<Id> {
        let [first, rest @ ..] = arguments else { return Ok(function) };
        self.step(|this| match this.value(function) {
            Value::Closure(Closure { term, env }) if term.form == Form::Lambda => {
                let taken = term.leading(Form::Lambda).take(arguments.len()).count();
                let body = (0..taken).fold(term, |lambda, _| lambda.body());
                let result = this.eval(body, this.bind(env, &arguments[..taken]))?;
                this.apply(result, &arguments[taken..])
            }
            Value::Sum(cases) => {
                let mut applied = Vec::new();
                for case in cases {
                    let Tag::Form(Form::Constructor(..) | Form::Data(_)) = case.tag else {
                        return Err(GaveUp);
                    };
                    let fields = [case.fields, arguments].concat();
                    applied.push(this.case(case.guard, case.tag, &fields));
                }
                Ok(this.sum(&applied))
            }
            Value::Choice(condition, yes, no) => {
                let (yes, no) = (this.apply(yes, arguments)?, this.apply(no, arguments)?);
                this.merge(condition, yes, no)
            }
            Value::Unknown(unknown) => {
                let result = this.apply_unknown(unknown, *first)?;
                this.apply(result, rest)
            }
            _ => Err(GaveUp),
        })
    }

    /// The type of the argument of a λ or a Π.
    pub fn domain(&mut self, binder: Id) -> Tried<Id> {
        match self.value(binder) {
            Value::Closure(Closure { term, env }) if term.form != Form::Equation => {
                self.eval(term.domain(), env)
            }
            _ => Err(GaveUp),
        }
    }

    /// The type that a function of this type gives for an argument.
    pub fn codomain(&mut self, ty: Id, argument: Id) -> Tried<Id> {
        match self.value(ty) {
            Value::Closure(Closure { term, env }) if term.form == Form::Pi => {
                self.eval(term.codomain(), self.bind(env, &[argument]))
            }
            _ => Err(GaveUp),
        }
    }

    /// Whether a value is a λ, a Π or an equation, as the form says.
    pub fn is_closure(&self, id: Id, form: Form) -> bool {
        matches!(self.value(id), Value::Closure(closure) if closure.term.form == form)
    }
}
