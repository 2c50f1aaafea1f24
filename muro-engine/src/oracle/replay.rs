//! Replaying traces through a mapping: once on the book, and then on each mutant.

use std::collections::HashMap;

use muro_core::call::{CallError, Caller, Evaluator, Value};
use muro_core::order::OrderBy;
use muro_core::syntax::NodeId;

use super::failure::{self, KEPT_STEPS, Place, Side};
use super::judge::{Finding, MOST_UNDECIDED};
use super::mapping::{Mapping, view_call};
use super::trace::{Trace, shown};
use crate::error::{Error, Result};
use crate::message::Message;
use crate::results::ComparedStep;

/// The bytes of states that are kept where the model does not give them. A step whose state is
/// not kept is replayed for each mutant that the trace reaches, instead of being skipped.
const KEPT_BYTES: usize = 64 << 20;

/// What the unchanged book did on every trace.
pub(super) struct Baseline {
    mapping: Mapping,
    /// By trace, then by step.
    steps: Vec<Vec<Expected>>,
    /// The distinct sets of nodes that a step reaches, each sorted.
    reaches: Vec<Vec<NodeId>>,
}

struct Expected {
    state: Option<Value>,
    views: Vec<Value>,
    /// An index into [`Baseline::reaches`].
    reach: usize,
}

/// Something that the model and the book give differently.
struct Difference {
    /// "the state", or a variable in backticks.
    what: String,
    model: String,
    found: String,
}

/// The first step of a trace at which a mutant fails.
struct Failure {
    step: usize,
    difference: Difference,
    state: Value,
    /// The step at which the mutant's state left the book's, with the state before it.
    departure: Option<(usize, Option<Value>)>,
}

impl Baseline {
    /// Replays every trace on the book, or says where the first fails.
    pub fn new(
        mapping: Mapping,
        caller: &Caller,
        traces: &[Trace],
    ) -> Result<Self, failure::Failure> {
        let mut book = Evaluator::original(caller);
        let (mut steps, mut reaches, mut kept) = (Vec::new(), HashMap::new(), 0);
        for trace in traces {
            let (mut before, mut expectations) = (None, Vec::with_capacity(trace.steps.len()));
            for (at, step) in trace.steps.iter().enumerate() {
                let place = || format!("{}, step {at} ({})", trace.name, step.describe());
                let fail = |cause: String| {
                    let message = Message::error(format!("{}: {cause}", place()));
                    before.iter().fold(message, |message, state| {
                        message.note(format!("before the step, the state was `{}`", shown(state)))
                    })
                };
                let stopped = |fault: CallError| {
                    let error = Error::from(fail(fault.to_string()));
                    if fault == CallError::OutOfFuel {
                        error.help("give it more with `--fuel N`")
                    } else {
                        error
                    }
                };
                let state = mapping.model_state(&mut book, step).map_err(stopped)?;
                let views = mapping.model_views(&mut book, step).map_err(stopped)?;
                // The model's side is never mutated, so what it reaches does not count.
                book.take_reach();
                let mut expected = Expected { state, views, reach: 0 };
                let (after, difference) =
                    advance(&mapping, &mut book, (trace, at), before.as_ref(), &expected)
                        .map_err(stopped)?;
                if let Some(Difference { what, model, found }) = difference {
                    let differs = fail(format!("they differ in {what}"))
                        .note(format!("the model has `{model}`"))
                        .note(format!("the book has  `{found}`"));
                    expectations.push(expected);
                    return Err(failure::Failure::Differs {
                        side: Side::Model,
                        place: Place { trace: Some(trace.name.clone()), step: Some(at) },
                        steps: compared_steps(&mapping, &mut book, trace, &expectations, &after),
                        detail: differs.into(),
                    });
                }
                if expected.state.is_none() && kept < KEPT_BYTES {
                    kept += after.size();
                    expected.state = Some(after.clone());
                }
                let next = reaches.len();
                expected.reach = *reaches.entry(book.take_reach()).or_insert(next);
                expectations.push(expected);
                before = Some(after);
            }
            steps.push(expectations);
        }
        let mut reaches: Vec<_> = reaches.into_iter().collect();
        reaches.order_by(|&(_, index)| index);
        Ok(Self { mapping, steps, reaches: reaches.into_iter().map(|(nodes, _)| nodes).collect() })
    }

    /// Whether any replay reaches a node.
    pub fn reaches(&self, site: NodeId) -> bool {
        self.reaches.iter().any(|nodes| nodes.binary_search(&site).is_ok())
    }

    /// Finds the earliest step at which a mutant of the node `site` fails, in any trace.
    pub fn judge(
        &self,
        mutant: &mut Evaluator,
        site: NodeId,
        traces: &[Trace],
        wants_claim: bool,
    ) -> Finding {
        let hits: Vec<_> =
            self.reaches.iter().map(|nodes| nodes.binary_search(&site).is_ok()).collect();
        let mut finding = Finding::default();
        let mut shortest: Option<(&Trace, Failure)> = None;
        for (trace, expected) in traces.iter().zip(&self.steps) {
            let end = shortest.as_ref().map_or(usize::MAX, |(_, failure)| failure.step);
            let expected = &expected[..end.min(expected.len())];
            if finding.undecided == MOST_UNDECIDED || !expected.iter().any(|step| hits[step.reach])
            {
                continue;
            }
            finding.replays += 1;
            match self.replay(mutant, trace, expected, &hits) {
                Ok(Some(failure)) => shortest = Some((trace, failure)),
                Ok(None) => {}
                Err(_) => finding.undecided += 1,
            }
        }
        if let Some((trace, failure)) = shortest {
            let Difference { what, model, found } = &failure.difference;
            let action = trace.steps[failure.step].describe();
            finding.failure = Some(format!(
                "after {action}, {what} is `{model}` in the model, but `{found}` in the mutant"
            ));
            (finding.trace, finding.step) = (Some(trace.name.clone()), Some(failure.step));
            finding.claim = wants_claim.then(|| self.claim(mutant, trace, &failure)).flatten();
        }
        finding
    }

    fn replay(
        &self,
        mutant: &mut Evaluator,
        trace: &Trace,
        expected: &[Expected],
        hits: &[bool],
    ) -> Result<Option<Failure>, CallError> {
        // The mutant's state, while it is not known to be the book's.
        let (mut own, mut departure): (Option<Value>, _) = (None, None);
        for (at, now) in expected.iter().enumerate() {
            if own.is_none() && !hits[now.reach] && now.state.is_some() {
                continue;
            }
            let before = own.as_ref().or_else(|| expected[at.checked_sub(1)?].state.as_ref());
            let (state, difference) = advance(&self.mapping, mutant, (trace, at), before, now)?;
            let agrees = now.state.as_ref() == Some(&state);
            if agrees || own.is_none() {
                departure = (!agrees).then(|| (at, before.cloned()));
            }
            if let Some(difference) = difference {
                return Ok(Some(Failure { step: at, difference, state, departure }));
            }
            own = (!agrees).then_some(state);
        }
        Ok(None)
    }

    /// The step at which the mutant went astray, or else a view, as an equation that kills it.
    fn claim(&self, mutant: &Evaluator, trace: &Trace, failure: &Failure) -> Option<String> {
        let departure = failure.departure.as_ref();
        let step = departure
            .and_then(|(at, before)| self.mapping.call(&trace.steps[*at], before.as_ref()).ok());
        let views = self.mapping.views.iter().map(|(_, view)| view_call(view, &failure.state));
        step.into_iter()
            .chain(views)
            .find_map(|(formula, inputs)| mutant.killing_claim(formula, &inputs))
    }
}

/// The last steps of a trace on the book, which has this state after the last, beside the model.
fn compared_steps(
    mapping: &Mapping,
    book: &mut Evaluator,
    trace: &Trace,
    expected: &[Expected],
    last_state: &Value,
) -> Vec<ComparedStep> {
    let describe = |state: Option<&Value>, views: &[Value]| {
        let views = mapping
            .views
            .iter()
            .zip(views)
            .map(|((name, _), it)| format!("{name} = {}", shown(it)));
        Vec::from_iter(state.filter(|_| mapping.is_total()).map(shown).into_iter().chain(views))
            .join(", ")
    };
    let steps = trace.steps.iter().zip(expected).skip(expected.len().saturating_sub(KEPT_STEPS));
    let mut steps = Vec::from_iter(steps.map(|(step, expected)| {
        let model = describe(expected.state.as_ref(), &expected.views);
        ComparedStep { call: step.describe().replace('`', ""), book: model.clone(), other: model }
    }));
    if let Some(last) = steps.last_mut() {
        let views = mapping.views_of(book, &trace.steps[expected.len() - 1], last_state);
        last.book = describe(Some(last_state), &views.unwrap_or_default());
    }
    steps
}

/// Takes one step, and compares the new state with the model's.
fn advance(
    mapping: &Mapping,
    book: &mut Evaluator,
    (trace, at): (&Trace, usize),
    before: Option<&Value>,
    expected: &Expected,
) -> Result<(Value, Option<Difference>), CallError> {
    let differ = |what, model: &Value, found: &Value| Difference {
        what,
        model: shown(model),
        found: shown(found),
    };
    let (formula, inputs) = mapping.call(&trace.steps[at], before)?;
    let state = book.call(formula, &inputs)?;
    if let Some(model) =
        expected.state.as_ref().filter(|model| mapping.is_total() && **model != state)
    {
        let difference = differ("the state".into(), model, &state);
        return Ok((state, Some(difference)));
    }
    let views = mapping.views_of(book, &trace.steps[at], &state)?;
    let wrong = (0..views.len()).find(|&view| views[view] != expected.views[view]);
    Ok((
        state,
        wrong.map(|view| {
            differ(format!("`{}`", mapping.views[view].0), &expected.views[view], &views[view])
        }),
    ))
}
