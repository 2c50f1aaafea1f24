//! Normal forms, of closed terms and of open ones. Each result is remembered.
//!
//! A call unfolds only if every match on the way to its result fires. Otherwise it stays folded,
//! so normal forms are finite and read as the user would write them.

use std::borrow::Cow;

use super::term::with_terms;
use super::{Head, Term, Theory};
use crate::primitive::{Answer, Literal, Prim};
use crate::stack::deep;

/// A result that is larger, or calls that nest deeper, use up the steps at hand.
const LARGEST_TERM: u32 = 2000;
const DEEPEST_CALL: u32 = 2000;

/// A result, or the match that could not fire.
type Outcome<'a> = Result<Term<'a>, Term<'a>>;

impl<'a> Theory<'a> {
    pub fn normal(&self, term: Term<'a>) -> Term<'a> {
        if term.is_value {
            return term;
        }
        term.normal.get().unwrap_or_else(|| {
            let normal = deep(|| {
                with_terms(term.args, |arg| self.normal(arg), |args| self.reduce(term.head, args))
            });
            self.remember(term, normal)
        })
    }

    fn remember(&self, term: Term<'a>, normal: Term<'a>) -> Term<'a> {
        if normal.size > LARGEST_TERM {
            self.limit.set(0);
        }
        if !self.is_exhausted() {
            term.normal.set(Some(normal));
        }
        normal
    }

    /// The normal form of a template with these normal terms for its params.
    pub fn eval(&self, template: Term<'a>, env: &[Term<'a>]) -> Term<'a> {
        match template.head {
            Head::Param(at) => env[at as usize],
            _ if !template.has_params => self.normal(template),
            head => self.with_values(template.args, env, |args| self.reduce(head, args)),
        }
    }

    /// Evaluates some templates.
    fn with_values<T>(
        &self,
        parts: &[Term<'a>],
        env: &[Term<'a>],
        then: impl FnOnce(&[Term<'a>]) -> T,
    ) -> T {
        let value = |part: Term<'a>| match part.head {
            Head::Param(at) => env[at as usize],
            _ => part.visit(|| self.eval(part, env)),
        };
        with_terms(parts, value, then)
    }

    /// The normal form of a node whose arguments are normal.
    pub fn reduce(&self, head: Head<'a>, args: &[Term<'a>]) -> Term<'a> {
        match head {
            Head::Call(_) => self.call(self.term(head, args)),
            Head::Closure(template) if template.head == Head::Match => {
                self.select(template, args).unwrap_or_else(|stuck| stuck)
            }
            Head::Apply => {
                args[1..].iter().fold(args[0], |function, &arg| self.apply(function, arg))
            }
            Head::Prim(prim) => self.compute(prim, args).unwrap_or_else(|| self.term(head, args)),
            _ => self.term(head, args),
        }
    }

    fn call(&self, call: Term<'a>) -> Term<'a> {
        if let Some(normal) = call.normal.get() {
            return normal;
        }
        let Head::Call(entry) = call.head else { return call };
        if let Some(value) = self.computed_by_kernel(entry, call.args) {
            return self.remember(call, value);
        }
        let Some(body) = self.body(entry).filter(|body| body.arity == call.args.len()) else {
            return call;
        };
        if self.depth.get() > DEEPEST_CALL {
            self.limit.set(0);
        }
        if self.is_exhausted() {
            return call;
        }
        self.depth.set(self.depth.get() + 1);
        let outcome = deep(|| self.run(body.template, call.args));
        self.depth.set(self.depth.get() - 1);
        call.unfolded.set(outcome.err());
        self.remember(call, outcome.unwrap_or(call))
    }

    /// Evaluates a body through the matches that lead it.
    fn run(&self, body: Term<'a>, env: &[Term<'a>]) -> Outcome<'a> {
        match body.head {
            Head::Closure(template) if template.head == Head::Match => {
                self.with_values(body.args, env, |args| self.select(template, args))
            }
            _ => Ok(self.eval(body, env)),
        }
    }

    fn select(&self, template: Term<'a>, args: &[Term<'a>]) -> Outcome<'a> {
        let Some((arm, env)) = self.arm(template, args) else {
            return Err(self.term(Head::Closure(template), args));
        };
        arm.visit(|| self.run(arm, &env))
    }

    /// The arm of a match closure that fires, with the terms for its params.
    pub fn arm<'e>(
        &self,
        template: Term<'a>,
        args: &'e [Term<'a>],
    ) -> Option<(Term<'a>, Cow<'e, [Term<'a>]>)> {
        let (head, fields) = match args[0].head {
            Head::Number(n @ 1..) => (Head::Prim(Prim::Suc), &[self.leaf(Head::Number(n - 1))][..]),
            head => (head, args[0].args),
        };
        let arm = template.args[2..].chunks(2).find(|arm| arm[0].head == head)?;
        Some((arm[1], if fields.is_empty() { args.into() } else { [args, fields].concat().into() }))
    }

    fn apply(&self, function: Term<'a>, arg: Term<'a>) -> Term<'a> {
        match function.head {
            Head::Closure(lambda)
                if matches!(lambda.head, Head::Lambda(_)) && !self.is_exhausted() =>
            {
                self.spend(1);
                deep(|| self.eval(lambda.args[2], &[function.args, &[arg]].concat()))
            }
            _ => self.call(self.applied(function, &[arg])),
        }
    }

    /// The result of an operation on literals.
    pub(super) fn compute(&self, prim: Prim, args: &[Term<'a>]) -> Option<Term<'a>> {
        if !prim.is_operation() {
            return None;
        }
        let literal = |arg: &Term<'a>| match arg.head {
            Head::Number(number) => Some(Literal::Nat(number)),
            Head::Literal(literal) if literal.size() < LARGEST_TERM as usize => Some(*literal),
            _ => None,
        };
        let operands: Vec<_> = args.iter().map(literal).collect::<Option<_>>()?;
        Some(match prim.compute(&operands, self.arena)? {
            Answer::Literal(literal) => self.literal(literal),
            Answer::Bool(holds) => self.keyword(if holds { Prim::WTrue } else { Prim::WFalse }),
            Answer::Opt(_, None) => self.keyword(Prim::WNone),
            Answer::Opt(width, Some(bits)) => {
                self.term(Head::Prim(Prim::WSome), &[self.literal(Literal::Word(width, bits))])
            }
            Answer::Split(_) => return None,
        })
    }

    /// The match at which a normal term stops: the term itself, or what the call unfolds to.
    pub fn stuck_match(&self, term: Term<'a>) -> Option<Term<'a>> {
        match term.head {
            Head::Closure(template) if template.head == Head::Match => Some(term),
            _ => term.unfolded.get(),
        }
    }

    /// The scrutinee on which a normal term waits.
    pub fn blocker(&self, term: Term<'a>) -> Option<Term<'a>> {
        self.stuck_match(term).map(|stuck| stuck.args[0])
    }

    /// That scrutinee, if it only appears once the call is unfolded.
    pub fn hidden_blocker(&self, term: Term<'a>) -> Option<Term<'a>> {
        self.blocker(term).filter(|&blocker| !term.contains(blocker))
    }

    /// A motive: the term with the hole for `part`, also in the calls that wait on it unseen.
    pub fn motive(&self, term: Term<'a>, part: Term<'a>) -> Term<'a> {
        self.map(term, &mut |inner| {
            if inner == part {
                return Some(self.hole());
            }
            let stuck =
                inner.unfolded.get().filter(|_| self.hidden_blocker(inner) == Some(part))?;
            Some(deep(|| self.motive(stuck, part)))
        })
    }
}
