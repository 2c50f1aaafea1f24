//! Arguments for one formula, from the generator, as plain values.

use fastrand::Rng;

use super::Call;
use super::subject::definitions_in;
use crate::Arena;
use crate::book::EntryId;
use crate::call::read::Reader;
use crate::call::shape::Shape;
use crate::call::variables::closed;
use crate::call::{CallError, Caller, Formula, Value};
use crate::generate::{Generator, Input, Inputs, Instance, Size};
use crate::kernel::machine::Value as Head;
use crate::kernel::term::{Form, Term};
use crate::kernel::typing::Typer;
use crate::syntax::{Mode, parse_term};

/// Where arguments come from.
#[derive(Clone, Copy)]
pub(super) enum Source {
    /// The calls that the book's evidence makes.
    Evidence,
    Smallest(usize),
    Boundary(usize),
    Random(usize, Size),
}

pub(super) struct Sampler<'s> {
    caller: &'s Caller<'s>,
    generator: &'s Generator<'s>,
    inputs: Inputs<'s>,
    /// The definition that the formula applies, and how many arguments its text supplies.
    pub head: Option<(EntryId, usize)>,
    /// The places, among the formula's parameters, of those that are generated.
    places: Vec<usize>,
    /// For each of those, whether it is passed on: an erased one is not.
    passed: Vec<bool>,
}

impl<'s> Sampler<'s> {
    /// A sampler for all the arguments of a formula, or for all but the one that is the state.
    pub fn new(
        caller: &'s Caller<'s>,
        generator: &'s Generator<'s>,
        arena: &'s Arena,
        formula: &'s Formula,
        state: Option<usize>,
    ) -> Result<Self, String> {
        let text = formula.text();
        if let Some(slot) =
            formula.inputs.iter().find(|slot| slot.shape.as_ref().is_some_and(Shape::is_opaque))
        {
            return Err(format!(
                "the argument `{}` of `{text}` is not plain data; supply a type or a function in the text, as in `length Nat`",
                slot.name
            ));
        }
        let near = definitions_in(caller, formula).first().copied().unwrap_or(EntryId(0));
        let term =
            caller.resolve(arena, &[], parse_term(arena, text).map_err(|error| error.message)?);
        let head = match term.spine() {
            (&Term { form: Form::Definition(id), .. }, supplied) => Some((id, supplied.len())),
            _ => None,
        };
        let is_visible = |at: &usize| formula.inputs[*at].shape.is_some();
        let mut places = Vec::from_iter(0..formula.inputs.len());
        if let Some(state) = state {
            places.retain(is_visible);
            places.remove(state);
        }
        let ty = generated_type(caller, arena, term, state.map(|_| &places[..]))
            .ok_or_else(|| format!("the type of an argument of `{text}` depends on another"))?;
        let passed = places.iter().map(is_visible).collect();
        Ok(Self { caller, generator, inputs: generator.inputs(near, ty), head, places, passed })
    }

    pub fn takes_arguments(&self) -> bool {
        self.passed.contains(&true)
    }

    pub fn calls(&self, source: Source) -> Vec<Call> {
        let (arena, inputs) = (&Arena::new(), self.inputs);
        let instances = match source {
            Source::Evidence => {
                let made = self.head.map(|(id, _)| self.generator.calls_in_evidence(id));
                return made.iter().flatten().filter_map(|input| self.of_head(input)).collect();
            }
            Source::Smallest(count) => inputs.smallest(arena, count),
            Source::Boundary(count) => inputs.boundary(arena, count),
            Source::Random(count, size) => inputs.random(arena, count, size as u64, size),
        };
        instances.into_iter().filter_map(|instance| self.plain(arena, instance)).collect()
    }

    /// The call that is made from an input, as far as that fits.
    pub fn call(&self, input: &Input) -> Option<Call> {
        let arena = &Arena::new();
        self.plain(arena, self.inputs.instance(arena, input)?)
    }

    pub fn edited(&self, call: &Call, random: &mut Rng) -> Option<Call> {
        let arena = &Arena::new();
        self.plain(arena, self.inputs.edited(arena, &call.input, random)?)
    }

    /// The call that is made from an input of the head definition, which may take more arguments.
    pub fn of_head(&self, input: &Input) -> Option<Call> {
        let (arena, (id, supplied)) = (&Arena::new(), self.head?);
        let whole = self.generator.inputs(id, self.caller.checked.program.item(id).ty);
        let whole = whole.instance(arena, input)?.arguments;
        let own = self.places.iter().map(|at| whole.get(supplied + at).copied());
        let own = arena.alloc_slice_copy(&own.collect::<Option<Vec<_>>>()?);
        self.call(&Input::of_terms(&mut self.caller.machine(arena), own).ok()?)
    }

    /// A smallest call with which `fails` still holds.
    pub fn shrunk(&self, call: &Call, fails: &mut dyn FnMut(Call) -> bool) -> Option<Call> {
        let input = self.inputs.shrink(call.input.clone(), &mut |arena, terms| {
            let call = |arguments| Call { input: Input::default(), arguments };
            self.values(arena, terms).is_ok_and(|arguments| fails(call(arguments)))
        });
        self.call(&input)
    }

    fn plain(&self, arena: &Arena, instance: Instance) -> Option<Call> {
        let arguments = self.values(arena, &instance.arguments).ok()?;
        Some(Call { input: instance.input, arguments })
    }

    fn values(&self, arena: &Arena, terms: &[Term]) -> Result<Vec<Value>, CallError> {
        let machine = &mut self.caller.machine(arena);
        let passed = terms.iter().zip(&self.passed).filter(|(_, passed)| **passed);
        let value = |(term, _)| {
            let thunk = machine.delay(term, None);
            Reader { caller: self.caller, machine }.value(thunk, 0)
        };
        passed.map(value).collect()
    }
}

/// The type of a function, or that of one which takes only its parameters at these places.
fn generated_type<'s>(
    caller: &'s Caller<'s>,
    arena: &'s Arena,
    function: &'s Term<'s>,
    places: Option<&[usize]>,
) -> Option<&'s Term<'s>> {
    let mut typer = Typer::new(caller.machine(arena));
    let mut ty = typer.infer_closed(function, Mode::Spec).ok()?;
    let machine = &mut typer.machine;
    let Some(places) = places else { return Some(arena.alloc(machine.reify(ty, 0).ok()?)) };
    let mut text = String::new();
    for at in 0..places.last().map_or(0, |last| last + 1) {
        let &Head::Closure(pi, env) = machine.force(ty).ok()? else { return None };
        if places.contains(&at) {
            text += &format!("({:#}) → ", closed(machine, machine.delay(pi.domain(), env))?);
        }
        ty = machine.delay(pi.codomain(), machine.bind(env, machine.variable(0)));
    }
    Some(caller.resolve(arena, &[], parse_term(arena, arena.alloc_str(&(text + "Unit"))).ok()?))
}
