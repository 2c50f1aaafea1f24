//! The Muro text of an `[[oracle]]` table, checked against one book.

use std::collections::BTreeMap;
use std::path::Path;

use muro_core::call::{CallError, Caller, Evaluator, Formula, Names, TextError, Value};

use super::table::{Table, Text, locate, locate_inside};
use super::trace::{Step, Trace};
use crate::error::Result;
use crate::message::Message;
use crate::text::listed;

/// The name of the book's state in an action or a view.
const STATE: &str = "state";

pub(super) struct Mapping {
    init: Formula,
    actions: BTreeMap<String, Formula>,
    /// Builds the whole state from the model's variables.
    state: Option<Formula>,
    /// Each gives one variable of the model from the state.
    pub views: Vec<(String, Formula)>,
}

/// A formula with a value for each of its inputs.
pub(super) type Call<'a> = (&'a Formula, Vec<&'a Value>);

impl Mapping {
    pub fn new(table: &Table, caller: &Caller, traces: &[Trace], root: &Path) -> Result<Self> {
        let refuse = |text: &Text, error: TextError| {
            let mut message =
                error.notes.into_iter().fold(Message::error(error.message), Message::note);
            if let Some(name) = error.untyped {
                message = message
                    .help(format!("declare it in this oracle, as in `types.{name} = \"Nat\"`"));
            }
            locate_inside(root, message, text, error.span)
        };
        if table.state.is_none() && table.views.is_empty() {
            let idle =
                Message::error("this oracle compares nothing").help("give it a `state` or `views`");
            return Err(locate(root, idle, table.name.span()));
        }
        for ty in table.types.values() {
            caller.check_type(ty.get_ref()).map_err(|error| refuse(ty, error))?;
        }
        let declared = |name: &str| table.types.get(name).map(|ty| ty.get_ref().clone());
        let compile = |text: &Text, names, expected| {
            caller.formula(text.get_ref(), names, expected).map_err(|error| refuse(text, error))
        };
        let first = &traces[0].steps[0];

        let is_initial = |name: &str| initial(first, name).is_ok();
        let state_type = declared(STATE);
        let init = compile(
            &table.init,
            Names { is_variable: &is_initial, declared: &declared },
            state_type.as_deref(),
        )
        .map_err(|error| {
            if state_type.is_some() {
                error
            } else {
                error.help("the state's type may be declared, as in `types.state = \"List Nat\"`")
            }
        })?;
        let Some(state_type) = init.result_type().map(str::to_owned) else {
            let cause = Message::error("the type of the state depends on a value of the trace");
            return Err(locate(root, cause, table.init.span()));
        };
        let with_state =
            |name: &str| if name == STATE { Some(state_type.clone()) } else { declared(name) };

        let mut actions = BTreeMap::new();
        for (action, text) in &table.actions {
            let taken = || {
                traces
                    .iter()
                    .flat_map(|trace| &trace.steps)
                    .filter(|step| step.action() == Some(action))
            };
            let is_variable = |name: &str| name == STATE || taken().any(|step| step.has_pick(name));
            let formula = caller.formula(
                text.get_ref(),
                Names { is_variable: &is_variable, declared: &with_state },
                Some(&state_type),
            );
            actions.insert(action.clone(), formula.map_err(|error| refuse(text, error))?);
        }

        let is_model_variable = |name: &str| first.variable(name).is_ok();
        let names = Names { is_variable: &is_model_variable, declared: &with_state };
        let state =
            table.state.as_ref().map(|text| compile(text, names, Some(&state_type))).transpose()?;

        let is_state = |name: &str| name == STATE;
        let mut views = Vec::new();
        for (variable, text) in &table.views {
            let names = Names { is_variable: &is_state, declared: &with_state };
            let view = caller
                .formula(text.get_ref(), names, declared(variable).as_deref())
                .map_err(|error| refuse(text, error))?;
            if let Some(other) = view.inputs().find(|name| *name != STATE) {
                let unknown =
                    Message::error(format!("unknown name `{other}`: a view sees only `{STATE}`"));
                return Err(locate(root, unknown, text.span()));
            }
            views.push((variable.clone(), view));
        }
        Ok(Self { init, actions, state, views })
    }

    /// Whether the model decides all of the state, so that any change to it is a failure.
    pub fn is_total(&self) -> bool {
        self.state.is_some()
    }

    /// The call that a step stands for. Only the first step has no state before it.
    pub fn call<'a>(
        &'a self,
        step: &'a Step,
        before: Option<&'a Value>,
    ) -> Result<Call<'a>, CallError> {
        let Some(before) = before else { return fill(&self.init, |name| initial(step, name)) };
        let action = step.action().ok_or_else(|| {
            CallError::Type(
                "the trace names no action; make it with `--mbt`, or set `action-variable`".into(),
            )
        })?;
        let formula = self.actions.get(action).ok_or_else(|| {
            let known = listed(self.actions.keys());
            CallError::Type(format!("the action `{action}` is not mapped; `actions` has {known}"))
        })?;
        fill(formula, |name| if name == STATE { Ok(before) } else { step.picked(name) })
    }

    /// The state that the model has at a step, if the mapping gives all of it.
    pub fn model_state(
        &self,
        book: &mut Evaluator,
        step: &Step,
    ) -> Result<Option<Value>, CallError> {
        let Some(formula) = &self.state else { return Ok(None) };
        book.call(formula, &fill(formula, |name| step.variable(name))?.1).map(Some)
    }

    /// What the views must give at a step.
    pub fn model_views(&self, book: &mut Evaluator, step: &Step) -> Result<Vec<Value>, CallError> {
        self.each_view(step, |view, variable| book.as_result(view, variable))
    }

    /// What the views give of a state.
    pub fn views_of(
        &self,
        book: &mut Evaluator,
        step: &Step,
        state: &Value,
    ) -> Result<Vec<Value>, CallError> {
        self.each_view(step, |view, _| book.call(view, &view_call(view, state).1))
    }

    fn each_view(
        &self,
        step: &Step,
        mut value: impl FnMut(&Formula, &Value) -> Result<Value, CallError>,
    ) -> Result<Vec<Value>, CallError> {
        let one = |(name, view): &(String, Formula)| {
            let variable = step.variable(name)?;
            let mut value =
                value(view, variable).map_err(|fault| fault.within(format_args!("`{name}`")))?;
            if let (Value::Set(_) | Value::Map(_), Value::List(elements)) = (variable, &mut value) {
                elements.sort_unstable();
            }
            Ok(value)
        };
        self.views.iter().map(one).collect()
    }
}

/// A view applied to a state.
pub(super) fn view_call<'a>(view: &'a Formula, state: &'a Value) -> Call<'a> {
    (view, view.inputs().map(|_| state).collect())
}

/// A model may begin in one of several states, so `init` sees the picks and variables of the first.
fn initial<'a>(first: &'a Step, name: &str) -> Result<&'a Value, CallError> {
    first.picked(name).or_else(|_| first.variable(name))
}

fn fill<'a>(
    formula: &'a Formula,
    value: impl Fn(&str) -> Result<&'a Value, CallError>,
) -> Result<Call<'a>, CallError> {
    Ok((formula, formula.inputs().map(value).collect::<Result<_, _>>()?))
}
