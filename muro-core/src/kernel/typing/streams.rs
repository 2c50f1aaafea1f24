//! Streams, ν families and bisimulation: their formation, their layers, and unfolds.

use super::uses::Uses;
use super::{Checking, Inferred, Place, Type, Typer};
use crate::kernel::machine::{Thunk, Value};
use crate::kernel::refusal::Fault;
use crate::kernel::term::{Form, Term, UNNAMED};
use crate::primitive::Prim;
use crate::stack::deep;
use crate::syntax::{Binder, Mode};

/// What taking one step of a stream or a family gives.
pub(super) struct Layer<'a> {
    pub ty: Type<'a>,
    family: bool,
}

struct Inference<'a> {
    ty: Type<'a>,
    /// Whether each unfold in the term was taken for the sort that it has.
    keeps_sorts: bool,
}

impl<'a> Typer<'a> {
    /// The kind of a `ν Y. λ x̄ → B`.
    pub(super) fn infer_family(&mut self, term: &'a Term<'a>, place: Place) -> Checking<Type<'a>> {
        self.only_in_spec(term, place)?;
        let (arena, body) = (self.machine.arena, term.family_body());
        let lambdas: Vec<_> = body.leading(Form::Lambda).collect();
        if (0..).zip(&lambdas).any(|(bound, lambda)| lambda.domain().has_local(bound)) {
            return Err(self.refuse(term, "the kind of a ν family mentions the family itself"));
        }
        let layer = body.inside(Form::Lambda);
        if layer.form != Form::Product {
            return Err(self.refuse_as(Fault::Termination, layer, "ν body is not a product"));
        }
        let sort = *Term::keyword(Prim::Type);
        let kind = lambdas
            .iter()
            .rfold(sort, |rest, lambda| Term::pi(arena, lambda.binder(), *lambda.domain(), rest));
        // The domains stand under Y but do not mention it, so any value will do for it.
        let kind = self.instantiate(arena.alloc(kind), self.machine.keyword(Prim::Unit));
        self.assume(Self::bound_name(term, 0), kind);
        self.check(body, kind, Place::SPEC)?;
        self.forget();
        if !is_positive(layer, lambdas.len() as u32) {
            return Err(self.refuse_as(
                Fault::Termination,
                layer,
                "ν body is not strictly positive",
            ));
        }
        Ok(kind)
    }

    pub(super) fn form_bisimulation(
        &mut self,
        left: &'a Term<'a>,
        right: &'a Term<'a>,
    ) -> Checking<()> {
        let (ty, _) = self.infer(left, Place::SPEC)?;
        let [element] = self.expect(left, ty, Form::Prim(Prim::Stream), "a stream")?;
        let (other, _) = self.infer(right, Place::SPEC)?;
        self.convert(right, other, ty)?;
        self.require_identity(left, element)
    }

    /// One layer of `ty`; `next` is the type that a stream goes on with.
    pub(super) fn layer(
        &mut self,
        at: &'a Term<'a>,
        ty: Type<'a>,
        next: Type<'a>,
    ) -> Checking<Layer<'a>> {
        let family = |ty| Layer { ty, family: true };
        match self.whnf(ty)? {
            Value::Node(Form::Prim(Prim::Stream), &[element]) => {
                return Ok(Layer {
                    ty: self.machine.build(Form::Product, &[element, next]),
                    family: false,
                });
            }
            Value::Node(form @ Form::Prim(Prim::Bisim), &[left, right]) => {
                let element = self.element_type(at, [left, right])?;
                let heads = [element, self.project(left, 1), self.project(right, 1)];
                let tails = [self.project(left, 0), self.project(right, 0)];
                let parts =
                    [self.machine.build(Form::Equation, &heads), self.machine.build(form, &tails)];
                return Ok(family(self.machine.build(Form::Product, &parts)));
            }
            Value::Node(Form::App, [head, indices @ ..]) => {
                if let Value::Closure(nu, env) = self.whnf(head)?
                    && nu.form == Form::Nu
                    && nu.family_body().leading(Form::Lambda).count() == indices.len()
                {
                    let env = self.machine.extend(self.machine.bind(env, head), indices);
                    return Ok(family(
                        self.machine.delay(nu.family_body().inside(Form::Lambda), env),
                    ));
                }
            }
            Value::Closure(nu, _) if nu.form == Form::Nu => {
                return Err(self.refuse_as(
                    Fault::Termination,
                    at,
                    "a ν family without its indices is not a stream",
                ));
            }
            _ => {}
        }
        Err(self.unexpected(at, "a stream, a ν family or a bisimulation", ty))
    }

    /// What a closed family or bisimulation says at its first step, if the type is one.
    pub fn first_layer(&mut self, ty: Type<'a>) -> Option<Type<'a>> {
        self.layer(self.at, ty, ty).ok().map(|layer| layer.ty)
    }

    /// `head stream` for the index 1, and `tail stream` for 0.
    fn project(&self, stream: &'a Thunk<'a>, component: u32) -> &'a Thunk<'a> {
        let arena = self.machine.arena;
        let opened = Term::node(arena, Form::Prim(Prim::Uncons), &[Term::leaf(Form::Local(0))]);
        let term =
            Term::node(arena, Form::Let, &[opened, Term::leaf(Form::Local(component)).under(2)]);
        self.machine.delay(arena.alloc(term), self.machine.bind(None, stream))
    }

    /// The element type of two related streams, from whichever of them still infers.
    fn element_type(
        &mut self,
        at: &'a Term<'a>,
        streams: [&'a Thunk<'a>; 2],
    ) -> Checking<Type<'a>> {
        for stream in streams {
            let term = self.machine.arena.alloc(self.machine.reify(stream, self.variables.len())?);
            // A family's unfold may infer as a stream, and so at a type that is not its own.
            if let Some(Inference { ty, keeps_sorts: true }) = self.would_infer(term, Mode::Spec)?
                && let Some([element]) = self.operands(ty, Form::Prim(Prim::Stream))?
            {
                return Ok(element);
            }
        }
        Err(self.refuse(at, "the type of neither side of this bisimulation can be inferred"))
    }

    /// The type that a term infers outside any block. This is only a question: the term is typed
    /// for good elsewhere.
    fn would_infer(&mut self, term: &'a Term<'a>, mode: Mode) -> Checking<Option<Inference<'a>>> {
        let (block, observer) = (std::mem::take(&mut self.recursion.block), self.observer.take());
        let wrong_sorts = std::mem::take(&mut self.wrong_sorts);
        let inferred = self.attempt(|typer| typer.infer(term, Place::root(mode)));
        (self.recursion.block, self.observer) = (block, observer);
        let keeps_sorts = std::mem::replace(&mut self.wrong_sorts, wrong_sorts).is_empty();
        Ok(inferred?.map(|(ty, _)| Inference { ty, keeps_sorts }))
    }

    /// Tries a rule, and leaves no trace of it if it fails.
    fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Checking<T>) -> Checking<Option<T>> {
        let (variables, env) = (self.variables.len(), self.env);
        let (calls, wrong_sorts) = (self.recursion.calls.len(), self.wrong_sorts.clone());
        let around = std::mem::replace(&mut self.in_attempt, true);
        let result = rule(self);
        self.in_attempt = around;
        match result {
            Err(Fault::Type | Fault::Termination) => {
                self.variables.truncate(variables);
                self.recursion.calls.truncate(calls);
                self.wrong_sorts = wrong_sorts;
                (self.env, self.error_text) = (env, None);
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// Reduction needs to know which sort an unfold is, so the resolver guesses and typing confirms.
    fn confirm_sort(&mut self, unfold: &Term, family: bool) {
        if self.machine.is_family(unfold) != family {
            self.wrong_sorts.note(unfold);
        }
    }

    pub(super) fn check_unfold(
        &mut self,
        term: &'a Term<'a>,
        goal: Type<'a>,
        place: Place,
    ) -> Checking<Uses<'a>> {
        let (seed, step) = (term.seed(), term.step());
        let (seed_type, seed_uses) = if step.form == Form::Lambda {
            self.well_formed(step.domain())?;
            let domain = self.here(step.domain());
            let typed = match self.attempt(|typer| typer.infer(seed, place))? {
                Some((ty, uses)) => self.convert(seed, ty, domain).map(|()| (ty, uses))?,
                None => (domain, self.check(seed, domain, place)?),
            };
            self.report_type(seed, domain, place, false);
            typed
        } else {
            self.infer(seed, place)?
        };
        let layer = self.layer(term, goal, seed_type)?;
        self.confirm_sort(term, layer.family);
        let inside = Place { guarded: place.guarded || layer.family, ..place };
        let step_uses = if step.form == Form::Lambda {
            self.enter_lambda(step, seed_type, inside)?;
            let uses = self.check(step.body(), layer.ty, inside)?;
            let uses = self.close(step, place.mode, uses)?;
            self.report_type(step, self.arrow(step.binder(), seed_type, layer.ty), inside, false);
            uses
        } else {
            self.check(step, self.arrow(&UNNAMED, seed_type, layer.ty), inside)?
        };
        self.finish_unfold(term, place, seed_uses, step_uses)
    }

    /// `Π (binder : from) → to`, where `to` does not see the binder.
    fn arrow(&self, binder: &'a Binder<'a>, from: Type<'a>, to: Type<'a>) -> Type<'a> {
        let (arena, outer) = (self.machine.arena, Term::leaf(Form::Local(1)));
        let arrow = arena.alloc(Term::pi(arena, binder, outer, outer));
        self.machine.delay(arrow, self.machine.extend(None, arena.alloc([from, to])))
    }

    pub(super) fn infer_unfold(&mut self, term: &'a Term<'a>, place: Place) -> Inferred<'a> {
        let (seed, step) = (term.seed(), term.step());
        let (seed_type, seed_uses) = self.infer(seed, place)?;
        let (step_type, step_uses) = self.infer(step, place)?;
        let Some((pi, env)) = self.as_pi(step_type)? else {
            return Err(self.unexpected(step, "a function as the step", step_type));
        };
        self.convert(seed, seed_type, self.machine.delay(pi.domain(), env))?;
        let layer = self.machine.delay(pi.codomain(), self.machine.bind(env, self.here(seed)));
        let [element, next] =
            self.expect(step, layer, Form::Product, "a step that gives a pair")?;
        self.convert(step, next, seed_type)?;
        // Later layers are made from other seeds, and must have this type too.
        let any_seed = self.assume(pi.binder().name, seed_type);
        let any_layer = self.machine.delay(pi.codomain(), self.machine.bind(env, any_seed));
        if !self.machine.convertible(any_layer, layer)? {
            let wanted = "a step whose result type does not depend on the seed";
            return Err(self.unexpected(step, wanted, any_layer));
        }
        self.forget();
        self.confirm_sort(term, false);
        let uses = self.finish_unfold(term, place, seed_uses, step_uses)?;
        Ok((self.machine.build(Form::Prim(Prim::Stream), &[element]), uses))
    }

    fn finish_unfold(
        &mut self,
        term: &'a Term<'a>,
        place: Place,
        of_seed: Uses<'a>,
        of_step: Uses<'a>,
    ) -> Checking<Uses<'a>> {
        if place.mode != Mode::Spec {
            let step = self.reduced_step(term)?;
            self.test_step(term, step)?;
            if self.feeds_itself(step) && self.would_infer(term, place.mode)?.is_some() {
                self.recursion.reads_as_stream = Some(term);
            }
        }
        self.add(term, of_seed, of_step)
    }
}

/// Whether the variable with this index occurs only strictly positively, without any unfolding.
fn is_positive<'a>(term: &'a Term<'a>, family: u32) -> bool {
    let (head, arguments) = term.spine();
    match (term.form, term.parts) {
        (Form::Product, parts) => deep(|| parts.iter().all(|part| is_positive(part, family))),
        (Form::Pi | Form::Lambda, [domain, body]) => {
            !domain.has_local(family) && deep(|| is_positive(body, family + 1))
        }
        _ if head.form == Form::Local(family) => {
            !arguments.iter().any(|argument| argument.has_local(family))
        }
        _ => !term.has_local(family),
    }
}
