//! Running the agreed cases on a mutant.

use super::case::{Case, ShownStep, shown, shown_steps};
use super::subject::Subject;
use crate::call::{CallError, Evaluator, Value};
use crate::syntax::NodeId;

/// After so many cases have given a mutant no answer, no more are tried.
const MOST_UNDECIDED: u32 = 8;
/// A mutant may take so many times the steps that the book took, and these few more.
const SLOWDOWN: u64 = 64;
const SPARE_STEPS: u64 = 20_000;

/// What the cases made of one mutant.
#[derive(Default)]
pub struct Replay {
    /// The cases that were run: those that reach the change, up to the first that differs.
    pub cases: u32,
    /// Those of them that gave no answer.
    pub undecided: u32,
    /// The first that differs.
    pub divergence: Option<Divergence>,
}

/// A case on which a mutant differs from the Rust code.
pub struct Divergence {
    /// The calls, up to the one with another output.
    pub steps: Vec<ShownStep>,
    /// The mutant's output there.
    pub mutant: String,
    /// An equation that holds in the book and not in the mutant.
    pub claim: Option<String>,
}

impl Replay {
    pub(super) fn of(
        subject: &Subject,
        cases: &[Case],
        mutant: &mut Evaluator,
        site: NodeId,
        wants_claim: bool,
    ) -> Self {
        let mut replay = Self::default();
        let reaches =
            |case: &&Case| case.0.iter().any(|step| step.reach.binary_search(&site).is_ok());
        for case in cases.iter().filter(reaches) {
            replay.cases += 1;
            match divergence(subject, case, mutant, site, wants_claim) {
                Ok(found) => replay.divergence = found,
                Err(_) => replay.undecided += 1,
            }
            if replay.divergence.is_some() || replay.undecided == MOST_UNDECIDED {
                break;
            }
        }
        replay
    }
}

fn divergence(
    subject: &Subject,
    Case(steps): &Case,
    mutant: &mut Evaluator,
    site: NodeId,
    wants_claim: bool,
) -> Result<Option<Divergence>, CallError> {
    let state_before = |at: usize| steps[at.checked_sub(1)?].state.as_ref();
    // The mutant's state while it is not the book's, and the step at which it left that.
    let (mut own, mut departure): (Option<Value>, _) = (None, 0);
    for (at, step) in steps.iter().enumerate() {
        if own.is_none() {
            if step.reach.binary_search(&site).is_err() {
                continue;
            }
            departure = at;
        }
        let inputs = subject.inputs(own.as_ref().or(state_before(at)), &step.arguments);
        let result =
            mutant.call_within(subject.formula(at), &inputs, SLOWDOWN * step.cost + SPARE_STEPS)?;
        let (state, output) = subject.split(at, result);
        if let Some(output) = output.filter(|output| step.output.as_ref() != Some(output)) {
            let inputs = subject.inputs(state_before(departure), &steps[departure].arguments);
            let claim =
                wants_claim.then(|| mutant.killing_claim(subject.formula(departure), &inputs));
            let steps = shown_steps(subject, &steps[..=at]);
            return Ok(Some(Divergence { steps, mutant: shown(&output), claim: claim.flatten() }));
        }
        own = state.filter(|state| step.state.as_ref() != Some(state));
    }
    Ok(None)
}
