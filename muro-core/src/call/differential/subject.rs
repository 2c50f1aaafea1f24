//! The book's side of a comparison: a function, or the two functions of a state machine.

use super::Target;
use crate::Arena;
use crate::book::{EntryId, Global};
use crate::call::shape::{Role, Shape, visible};
use crate::call::value::spread;
use crate::call::variables::free_names;
use crate::call::{CallError, Caller, Formula, Value};
use crate::mutate::Mutator;
use crate::primitive::Prim;
use crate::syntax::parse_term;

pub(super) struct Subject {
    /// The function, or `init`.
    pub first: Formula,
    pub transition: Option<Transition>,
    /// The user's definitions that these name, directly or not.
    pub definitions: Vec<EntryId>,
}

/// The `step` of a state machine.
pub(super) struct Transition {
    pub step: Formula,
    /// The place of the state among the arguments.
    pub state_argument: usize,
    /// The place of the state among the parts of the result, and their count. If there is none,
    /// the result is the state, and is the output too.
    state_part: Option<(usize, usize)>,
    pub output: Shape,
}

impl Subject {
    pub fn new(caller: &Caller, target: &Target) -> Result<Self, String> {
        let function = |text: &String| {
            caller.function(text).map_err(|error| format!("`{text}`: {}", CallError::from(error)))
        };
        let (first, transition) = match target {
            Target::Function(text) => (function(text)?, None),
            Target::Machine { init, step } => {
                let init = function(init)?;
                let transition = Transition::new(caller, &init, function(step)?)?;
                (init, Some(transition))
            }
        };
        let formulas = [Some(&first), transition.as_ref().map(|it| &it.step)];
        let named =
            Vec::from_iter(formulas.iter().flatten().flat_map(|it| definitions_in(caller, it)));
        let mut definitions = Mutator::new(caller.checked).targets();
        definitions.retain(|&id| {
            named.iter().any(|name| *name == id || caller.checked.dependents(id).contains(name))
        });
        let subject = Self { first, transition, definitions };
        let compared = subject.transition.as_ref().map_or(&subject.first.result, |it| &it.output);
        match compared {
            Shape::Base(Prim::Unit) => {
                Err(format!("`{}` gives `Unit`, so there is nothing to compare", target.name()))
            }
            _ => Ok(subject),
        }
    }

    /// The formula of the call at this place in a case.
    pub fn formula(&self, at: usize) -> &Formula {
        self.transition.as_ref().filter(|_| at > 0).map_or(&self.first, |it| &it.step)
    }

    /// The book's arguments for a call: those that were generated, and the state if there is one.
    pub fn inputs<'v>(&self, state: Option<&'v Value>, arguments: &'v [Value]) -> Vec<&'v Value> {
        let mut inputs = Vec::from_iter(arguments);
        if let (Some(transition), Some(state)) = (&self.transition, state) {
            inputs.insert(transition.state_argument, state);
        }
        inputs
    }

    /// The state and the output in the result of the call at this place.
    pub fn split(&self, at: usize, result: Value) -> (Option<Value>, Option<Value>) {
        let Some(transition) = &self.transition else { return (None, Some(result)) };
        let (place, count) = match transition.state_part {
            _ if at == 0 => return (Some(result), None),
            None => return (Some(result.clone()), Some(result)),
            Some(part) => part,
        };
        let (Value::Tuple(parts) | Value::Constructor(_, parts)) = &result else {
            unreachable!("a value has the shape of its type")
        };
        let mut parts =
            spread(parts, count).expect("a value has the shape of its type").into_owned();
        (Some(parts.remove(place)), Some(Value::tuple(parts)))
    }

    pub fn output(&self) -> &Shape {
        self.transition.as_ref().map_or(&self.first.result, |transition| &transition.output)
    }
}

impl Transition {
    fn new(caller: &Caller, init: &Formula, step: Formula) -> Result<Self, String> {
        let state = &init.result;
        let lacks = |what| {
            let (step, init, state) = (step.text(), init.text(), state.shown(caller));
            format!("`{step}` {what} no `{state}`, which is the state that `{init}` gives")
        };
        let state_argument = visible(&step.inputs)
            .position(|(_, shape)| shape == state)
            .ok_or_else(|| lacks("takes"))?;
        if step.result == *state {
            return Ok(Self { output: state.clone(), step, state_argument, state_part: None });
        }
        let mut parts = parts(caller, &step.result, state);
        let place = parts.iter().position(|part| part == state).ok_or_else(|| lacks("gives"))?;
        let state_part = Some((place, parts.len()));
        parts.remove(place);
        Ok(Self { step, state_argument, state_part, output: Shape::product(parts) })
    }
}

/// The components of a tuple, down to the state, or the fields of a type's only constructor.
fn parts(caller: &Caller, shape: &Shape, state: &Shape) -> Vec<Shape> {
    if let Shape::Data(id, parameters) = shape
        && let layout = caller.layout(*id)
        && let (Role::Other, [only]) = (layout.role, &layout.constructors[..])
    {
        return visible(&only.slots).map(|(_, field)| field.with(parameters)).collect();
    }
    let (mut front, mut parts) = (shape, Vec::new());
    while let Shape::Pair(halves) = front
        && front != state
    {
        parts.insert(0, halves[1].clone());
        front = &halves[0];
    }
    parts.insert(0, front.clone());
    parts
}

pub(super) fn names_in(text: &str) -> Vec<String> {
    let arena = Arena::new();
    let names = parse_term(&arena, text).map(|term| free_names(&term)).unwrap_or_default();
    names.into_iter().map(|(name, _)| name.to_owned()).collect()
}

/// The definitions that a formula's text names, in order.
pub(super) fn definitions_in(caller: &Caller, formula: &Formula) -> Vec<EntryId> {
    let definition = |name: &String| match caller.checked.book().global(name)? {
        Global::Entry(id) => caller.checked.book().definition(id).map(|_| id),
        _ => None,
    };
    names_in(formula.text()).iter().filter_map(definition).collect()
}
