//! What to tell of a law that was not proved.

use muro_core::explain::{AxiomTest, Refutation};
use muro_core::prove::{Counterexample, OpenGoal, Outcome};
use muro_engine::message::Message;
use muro_engine::text::counted;

/// The message for a law. `test` tests it as an axiom, and is called only if the prover has no answer.
pub fn explain<'t>(name: &str, outcome: &Outcome, test: impl Fn() -> &'t AxiomTest) -> Message {
    let is_false = || Message::error(format!("`{name}` is false"));
    let refuted = || {
        let AxiomTest::False(Refutation { instance, claim, .. }) = test() else { return None };
        Some(is_false().note(format!("`{instance}` claims {claim}")))
    };
    match outcome {
        Outcome::Proved(_) => Message::notice(format!("`{name}` is proved")),
        Outcome::False(counterexample) => is_false().note(claimed(counterexample)),
        Outcome::Open(goal) => refuted().unwrap_or_else(|| open(name, goal, test())),
        Outcome::Unsupported(reason) => refuted()
            .unwrap_or_else(|| Message::error(format!("`{name}` was not proved")).note(reason)),
    }
}

fn claimed(Counterexample { values, claim }: &Counterexample) -> String {
    let values: Vec<_> = values.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    if values.is_empty() {
        format!("it claims {claim}")
    } else {
        format!("with {}, it claims {claim}", values.join(", "))
    }
}

fn open(name: &str, goal: &OpenGoal, test: &AxiomTest) -> Message {
    let message = Message::error(format!("`{name}` was neither proved nor refuted"))
        .note(format!("the goal that was left: {}", goal.claim));
    let message =
        goal.facts.iter().fold(message, |message, fact| message.note(format!("given {fact}")));
    let message = message.note(match *test {
        AxiomTest::Tested { is_exhaustive: true, .. } => "the law holds of every input".into(),
        AxiomTest::Tested { inputs, .. } => {
            format!("the law holds of the {} tested", counted(inputs, "input"))
        }
        _ => "the law could not be tested on any input".into(),
    });
    if goal.is_stuck_on_words && matches!(test, AxiomTest::Tested { .. }) {
        message
            .note("the goal is stuck on operations on words or slices, and Muro has no proofs about those")
            .help(format!("state it as `axiom {name} : evidence …`, which each run tests"))
    } else {
        message.help("state a lemma that would help as another `:= ?`, or raise `--effort`")
    }
}
