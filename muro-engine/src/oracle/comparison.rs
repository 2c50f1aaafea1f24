//! The words for a comparison of Rust code with a definition.

use muro_core::call::differential::{Counts, Divergence, Mismatch, Replay, ShownStep};

use super::failure::{Failure, Place, Side};
use super::judge::Finding;
use crate::error::Error;
use crate::message::Message;
use crate::results::ComparedStep;
use crate::text::counted;

/// How many of the calls before the failing one a mutant's verdict lists.
const LISTED_CALLS: usize = 12;

impl From<Mismatch> for Failure {
    fn from(mismatch: Mismatch) -> Self {
        match mismatch {
            Mismatch::Incomparable(cause) => Error::new(cause).into(),
            Mismatch::Disagrees(steps) => Self::Differs {
                side: Side::Rust,
                place: Place { trace: None, step: Some(steps.len() - 1).filter(|&last| last > 0) },
                detail: describe(&steps).into(),
                steps: steps.iter().map(compared).collect(),
            },
        }
    }
}

fn describe(steps: &[ShownStep]) -> Message {
    let (last, earlier) = steps.split_last().expect("a disagreement has a call");
    let mut message = Message::error(format!("they differ on `{}`", last.call));
    if let Some(state) = earlier.last().and_then(|step| step.state.as_ref()) {
        let line = |step: &ShownStep| match &step.book {
            Some(output) => format!("\n  {}  gives  {output}", step.call),
            None => format!("\n  {}", step.call),
        };
        let calls = String::from_iter(earlier.iter().map(line));
        message = message.note(format!("before that, they agreed on:{calls}"));
        message = message.note(format!("the book's state was then `{state}`"));
    }
    let book = last.book.as_ref().or(last.state.as_ref()).map_or("", String::as_str);
    let message = message.note(format!("the book gives      `{book}`"));
    let message = match &last.rust {
        Ok(output) => {
            message.note(format!("the Rust code gives `{}`", output.as_deref().unwrap_or_default()))
        }
        Err(panic) => message.note(format!("the Rust code {panic}")),
    };
    message.help("mend whichever is wrong, and state this call as evidence")
}

fn compared(step: &ShownStep) -> ComparedStep {
    ComparedStep {
        call: step.call.clone(),
        book: step.book.clone().unwrap_or_default(),
        other: step.rust.clone().map_or_else(|panic| panic, Option::unwrap_or_default),
    }
}

impl From<Replay> for Finding {
    fn from(Replay { cases, undecided, divergence }: Replay) -> Self {
        let failure = divergence.as_ref().map(difference);
        let claim = divergence.and_then(|divergence| divergence.claim);
        Self { replays: cases, undecided, failure, claim, ..Self::default() }
    }
}

fn difference(Divergence { steps, mutant, .. }: &Divergence) -> String {
    let (last, earlier) = steps.split_last().expect("a divergence has a call");
    let (call, rust) = (&last.call, last.book.as_deref().unwrap_or_default());
    let text = format!("`{call}` is `{rust}` in the Rust code, but `{mutant}` in the mutant");
    match earlier.len() {
        0 => text,
        1..=LISTED_CALLS => {
            let calls = Vec::from_iter(earlier.iter().map(|step| format!("`{}`", step.call)));
            format!("{text}, after {}", calls.join(", "))
        }
        count => format!("{text}, after {}", counted(count, "call")),
    }
}

/// How much was compared, and how much was skipped.
pub(super) fn summary(oracle: &str, book: &str, counts: Counts) -> Message {
    let skipped = [
        (counts.out_of_range, "the Rust types cannot hold"),
        (counts.uncomputed, "the book does not compute within the bound"),
    ];
    let skipped = skipped.iter().filter(|(count, _)| *count > 0);
    let skipped =
        String::from_iter(skipped.map(|(count, cause)| format!("; skipped {count} that {cause}")));
    let calls = counted(counts.compared, "call");
    Message::notice(format!("`{oracle}` and {book} agree on {calls}{skipped}"))
}
