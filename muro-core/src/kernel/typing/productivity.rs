//! Productivity: every corecursive call must come after a layer has been made.

use super::{Checking, Typer};
use crate::book::EntryId;
use crate::kernel::machine::{Machine, Value};
use crate::kernel::refusal::Fault;
use crate::kernel::term::{Form, Term};
use crate::primitive::Prim;
use crate::stack::deep;
use crate::syntax::Mode;

const SEED_CALLS_BLOCK: &str =
    "the next seed calls the definition's own block, and the head reads the seed";

impl<'a> Typer<'a> {
    /// The last stage of a run or evidence definition.
    pub(super) fn productivity(&mut self) -> Checking<()> {
        let (entries, body) = (self.machine.entries(), self.machine.body(self.recursion.current));
        if let Some(&spec) =
            self.recursion.block.iter().find(|&&member| entries.item(member).mode == Mode::Spec)
        {
            let message = format_args!(
                "spec definition `{}` is recursive with this one",
                entries.item(spec).name
            );
            return Err(self.refuse(body.term, message));
        }
        if body.unfolds {
            self.visit_unfolds(body.term)?;
        }
        if let Some(unfold) = self.recursion.reads_as_stream {
            return Err(self.unguarded(unfold, SEED_CALLS_BLOCK));
        }
        if !self.recursion.block.is_empty() {
            self.require_unfold_for_stream(body.term)?;
            self.require_result_position(body.term)?;
        }
        Ok(())
    }

    /// The step of an unfold in weak head form, if that is a λ.
    pub(super) fn reduced_step(&mut self, unfold: &'a Term<'a>) -> Checking<Option<&'a Term<'a>>> {
        self.at = unfold;
        Ok(match self.whnf(self.here(unfold.step()))? {
            Value::Closure(lambda, env) if lambda.form == Form::Lambda => {
                let step =
                    self.machine.reify(self.machine.delay(lambda, env), self.variables.len())?;
                Some(self.machine.arena.alloc(step))
            }
            _ => None,
        })
    }

    pub(super) fn test_step(&mut self, unfold: &Term, step: Option<&'a Term<'a>>) -> Checking<()> {
        let Some((head, tail)) = step.and_then(layer_of) else {
            let fault =
                self.refuse_as(Fault::Termination, unfold.step(), "unfold body must be a pair");
            self.note("write the step as `λ (x : A) → (head, tail)`");
            return Err(fault);
        };
        if head.mentions(self.recursion.block) {
            return Err(self
                .unguarded(unfold, "the head of a layer may not call the definition's own block"));
        }
        if !is_guarded(tail, self.recursion.block) {
            return Err(self.unguarded(
                unfold,
                "the tail must be the call itself, a pair of such, or another unfold",
            ));
        }
        Ok(())
    }

    /// Whether a step, taken as a stream's, reads a seed that a call of the block has made.
    pub(super) fn feeds_itself(&self, step: Option<&'a Term<'a>>) -> bool {
        step.and_then(layer_of)
            .is_some_and(|(head, tail)| head.has_local(0) && tail.mentions(self.recursion.block))
    }

    fn unguarded(&mut self, at: &Term, why: &str) -> Fault {
        let fault = self.refuse_as(Fault::Termination, at, "unguarded recursive call");
        self.note(why);
        fault
    }

    /// Tests every unfold, also those that typing does not reach or reaches only in spec.
    fn visit_unfolds(&mut self, term: &'a Term<'a>) -> Checking<()> {
        if let Form::Unfold { .. } = term.form {
            let step = self.reduced_step(term)?;
            let reads_seed = step.is_some_and(|step| {
                step.inside(Form::Lambda).form == Form::Pair && step.body().has_local(0)
            });
            if reads_seed && term.seed().mentions(self.recursion.block) {
                return Err(self.unguarded(
                    term,
                    "the step reads a seed that calls the definition's own block",
                ));
            }
            self.test_step(term, step)?;
            if !self.machine.is_family(term) && self.feeds_itself(step) {
                return Err(self.unguarded(term, SEED_CALLS_BLOCK));
            }
        }
        for part in term.parts {
            for _ in 0..part.binds {
                self.assume("_", self.machine.keyword(Prim::Unit));
            }
            Machine::nested(self, |typer| typer.visit_unfolds(part))?;
            (0..part.binds).for_each(|_| self.forget());
        }
        Ok(())
    }

    /// A recursive definition of a stream or a family has to be an unfold.
    fn require_unfold_for_stream(&mut self, mut body: &'a Term<'a>) -> Checking<()> {
        let mut ty = self.machine.delay(self.machine.item(self.recursion.current).ty, None);
        while body.form == Form::Lambda
            && let Some((pi, env)) = self.as_pi(ty)?
        {
            ty =
                self.machine.delay(pi.codomain(), self.machine.bind(env, self.machine.variable(0)));
            body = body.body();
        }
        let coinductive = match self.whnf(ty)? {
            Value::Node(Form::App, [head, ..]) => {
                matches!(self.whnf(head)?, Value::Closure(nu, _) if nu.form == Form::Nu)
            }
            value => value.is(Prim::Stream) || value.is(Prim::Bisim),
        };
        if coinductive
            && !matches!(body.form, Form::Unfold { .. })
            && body.mentions(self.recursion.block)
        {
            return Err(self.refuse_as(
                Fault::Termination,
                body,
                "ν value calls its own block outside an unfold",
            ));
        }
        Ok(())
    }

    /// A guard protects nothing if its unfold can be taken apart before it is returned.
    fn require_result_position(&mut self, body: &'a Term<'a>) -> Checking<()> {
        let block = self.recursion.block;
        let relies_on_guard = |&member: &EntryId| {
            let body = self.machine.body(member);
            body.unfolds
                && body.term.any(&mut |term, _| {
                    matches!(term.form, Form::Unfold { .. })
                        && self.machine.is_family(term)
                        && term.step().mentions(block)
                })
        };
        match block.iter().any(relies_on_guard).then(|| outside_result(body, block)).flatten() {
            Some(term) => Err(self.unguarded(
                term,
                "in a corecursive block every call must lie in an unfold that is the result",
            )),
            None => Ok(()),
        }
    }
}

/// The head and the tail of `λ x → (head, tail)`.
fn layer_of<'a>(step: &'a Term<'a>) -> Option<(&'a Term<'a>, &'a Term<'a>)> {
    match (step.form, step.parts) {
        (Form::Lambda, [_, Term { form: Form::Pair, parts: [head, tail], .. }]) => {
            Some((head, tail))
        }
        _ => None,
    }
}

fn is_guarded<'a>(term: &'a Term<'a>, block: &[EntryId]) -> bool {
    let (head, arguments) = term.spine();
    let free = |term: &'a Term<'a>| !term.mentions(block);
    match (term.form, term.parts) {
        (Form::Pair, parts) => deep(|| parts.iter().all(|part| is_guarded(part, block))),
        (Form::Unfold { .. }, [seed, step]) => layer_of(step).map_or_else(
            || free(term),
            |(now, later)| {
                [seed, step.domain(), now].into_iter().all(free)
                    && deep(|| is_guarded(later, block))
            },
        ),
        _ if head.is_member(block) => arguments.iter().all(free),
        _ => free(term),
    }
}

/// A part that mentions the block and lies in no unfold in result position.
fn outside_result<'a>(term: &'a Term<'a>, block: &[EntryId]) -> Option<&'a Term<'a>> {
    let first_result = match term.form {
        Form::Unfold { .. } => return None,
        Form::Lambda | Form::Let => 1,
        Form::Match(_) | Form::Rewrite => 2,
        _ => return term.mentions(block).then_some(term),
    };
    let (others, results) = term.parts.split_at(first_result);
    let other = others.iter().find(|part| part.mentions(block));
    other.or_else(|| deep(|| results.iter().find_map(|result| outside_result(result, block))))
}
