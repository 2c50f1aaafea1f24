//! Running a case on the book beside the Rust code.

use super::subject::Subject;
use super::{Answer, Counts, Implementation};
use crate::call::shape::{Shape, visible};
use crate::call::{CallError, Caller, Decoder, Evaluator, Value};
use crate::generate::Input;
use crate::syntax::NodeId;
use crate::text::clipped;

/// How much of a call or a value is shown.
const SHOWN_CHARACTERS: usize = 600;

/// The generated arguments of a call, which leave out the state.
#[derive(Clone)]
pub(super) struct Call {
    pub input: Input,
    pub arguments: Vec<Value>,
}

/// A call of a function, or `init` and some steps, on which the Rust code and the book agree.
pub(super) struct Case(pub Vec<Step>);

pub(super) struct Step {
    pub arguments: Vec<Value>,
    pub state: Option<Value>,
    pub output: Option<Value>,
    /// The nodes that the call reached, sorted.
    pub reach: Vec<NodeId>,
    pub cost: u64,
}

/// One call, in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShownStep {
    /// The call. A machine's state is written `state`.
    pub call: String,
    /// The book's output, which `init` does not have.
    pub book: Option<String>,
    /// That of the Rust code, or else its panic.
    pub rust: Result<Option<String>, String>,
    /// The book's state after the call.
    pub state: Option<String>,
}

/// A case that fails at its last call.
pub(super) struct Failure {
    pub calls: Vec<Call>,
    pub steps: Vec<ShownStep>,
    /// Why the last call could not be compared, unless it was.
    pub misfit: Option<CallError>,
}

/// Runs cases on the unchanged book and the Rust code.
pub(super) struct Runner<'r> {
    pub caller: &'r Caller<'r>,
    pub subject: &'r Subject,
    rust: &'r dyn Implementation,
    book: Evaluator<'r>,
    pub counts: Counts,
    /// Why the first call that was skipped was.
    pub first_skip: Option<String>,
}

impl Case {
    pub fn cost(&self) -> u64 {
        self.0.iter().map(|step| step.cost).sum()
    }

    pub fn costliest_call(&self) -> u64 {
        self.0.iter().map(|step| step.cost).max().unwrap_or(0)
    }

    pub fn reach(&self) -> impl Iterator<Item = NodeId> {
        self.0.iter().flat_map(|step| &step.reach).copied()
    }

    pub fn compares(&self) -> bool {
        self.0.iter().any(|step| step.output.is_some())
    }
}

impl<'r> Runner<'r> {
    pub fn new(caller: &'r Caller<'r>, subject: &'r Subject, rust: &'r dyn Implementation) -> Self {
        let book = Evaluator::original(caller);
        Self { caller, subject, rust, book, counts: Counts::default(), first_skip: None }
    }

    pub fn steps(&self) -> u64 {
        self.book.steps()
    }

    /// Makes the calls, each within so many steps, and leaves out those that cannot be made.
    pub fn run(&mut self, calls: &[Call], allowed: u64) -> Result<Case, Box<Failure>> {
        let (subject, mut rust) = (self.subject, self.rust.start());
        let (mut steps, mut made) = (Vec::<Step>::new(), Vec::new());
        for (at, call) in calls.iter().enumerate() {
            if at > 0 && steps.is_empty() {
                break;
            }
            // The book goes first, since its bound keeps from Rust an input that would take for ever.
            let inputs =
                subject.inputs(steps.last().and_then(|last| last.state.as_ref()), &call.arguments);
            let before = self.book.steps();
            let result = self.book.call_within(subject.formula(at), &inputs, allowed);
            let (reach, cost) = (self.book.take_reach(), self.book.steps() - before);
            let (state, output) = match result {
                Ok(result) => subject.split(at, result),
                Err(cause) => {
                    self.counts.uncomputed += 1;
                    self.note_skip(at, call, &cause);
                    continue;
                }
            };
            let (misfit, rust_output) = match (rust(self.typed(at, &call.arguments)), &output) {
                (Answer::Unconverted(cause @ CallError::Range(_)), _) => {
                    self.counts.out_of_range += 1;
                    self.note_skip(at, call, &cause);
                    continue;
                }
                (Answer::Unconverted(cause), _) => (Some(cause), Ok(None)),
                (Answer::Panicked(panic), _) => (None, Err(panic)),
                (Answer::Returned(_), None) => (None, Ok(None)),
                (Answer::Returned(value), Some(_)) => {
                    match self.book.as_type(subject.output(), &value) {
                        Ok(value) => (None, Ok(Some(value))),
                        Err(CallError::Range(_)) => (None, Ok(Some(value))),
                        Err(cause) => (Some(cause.within("the result")), Ok(Some(value))),
                    }
                }
            };
            let agrees = misfit.is_none() && rust_output.as_ref() == Ok(&output);
            self.counts.compared += usize::from(agrees && output.is_some());
            made.push(call);
            steps.push(Step { arguments: call.arguments.clone(), state, output, reach, cost });
            if !agrees {
                let mut steps = shown_steps(subject, &steps);
                if let Some(last) = steps.last_mut() {
                    last.rust = rust_output.map(|output| output.as_ref().map(shown));
                }
                return Err(Box::new(Failure {
                    calls: made.into_iter().cloned().collect(),
                    steps,
                    misfit,
                }));
            }
        }
        Ok(Case(steps))
    }

    fn note_skip(&mut self, at: usize, call: &Call, cause: &CallError) {
        let call = || shown_call(self.subject, at, &call.arguments);
        self.first_skip.get_or_insert_with(|| format!("`{}`: {cause}", call()));
    }

    /// The arguments for Rust. A step takes all of its as one.
    fn typed(&self, at: usize, arguments: &[Value]) -> Vec<Decoder<'r>> {
        let mut shapes =
            Vec::from_iter(visible(&self.subject.formula(at).inputs).map(|(_, it)| it.clone()));
        let typed = |(shape, value)| Decoder::new(self.caller, &shape, value).lossless();
        let Some(transition) = self.subject.transition.as_ref().filter(|_| at > 0) else {
            return shapes.into_iter().zip(arguments.iter().cloned()).map(typed).collect();
        };
        shapes.remove(transition.state_argument);
        vec![typed((Shape::product(shapes), Value::tuple(arguments.to_vec())))]
    }
}

pub(super) fn shown(value: &Value) -> String {
    clipped(&value.to_string(), SHOWN_CHARACTERS).into_owned()
}

fn shown_call(subject: &Subject, at: usize, arguments: &[Value]) -> String {
    let state = (at > 0).then(|| Value::Constructor("state".into(), Vec::new()));
    let inputs = subject.inputs(state.as_ref(), arguments).into_iter().cloned().collect();
    shown(&Value::Constructor(subject.formula(at).text().into(), inputs))
}

pub(super) fn shown_steps(subject: &Subject, steps: &[Step]) -> Vec<ShownStep> {
    let in_words = |(at, step): (usize, &Step)| ShownStep {
        call: shown_call(subject, at, &step.arguments),
        book: step.output.as_ref().map(shown),
        rust: Ok(step.output.as_ref().map(shown)),
        state: step.state.as_ref().map(shown),
    };
    steps.iter().enumerate().map(in_words).collect()
}
