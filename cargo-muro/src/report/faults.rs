//! What fails a run without being a mutant.

use std::collections::HashSet;

use muro_engine::message::Message;
use muro_engine::results::{AxiomResult, Disagreement, Results};

/// Each one's test and message.
pub fn all(results: &Results) -> Vec<(String, Message)> {
    let stale = results.stale().map(|stale| (stale.test_name(), stale.message()));
    stale.chain(false_axioms(results)).chain(failed_oracles(results)).collect()
}

/// The test and the message of each axiom that is false of its unchanged book.
pub fn false_axioms(results: &Results) -> impl Iterator<Item = (String, Message)> {
    let mut seen = HashSet::new();
    let axioms = results.books.iter().flat_map(|book| book.axioms.iter().map(move |it| (book, it)));
    axioms
        .filter(move |(_, it)| it.result == AxiomResult::False && seen.insert(&it.location))
        .map(|(book, axiom)| (axiom.test_name(&book.stem), axiom.message()))
}

/// The test and the message of each oracle that could give no verdicts.
pub fn failed_oracles(results: &Results) -> impl Iterator<Item = (String, Message)> {
    results.books.iter().flat_map(|book| {
        book.failed_oracles.iter().map(|name| {
            let disagreement = book.disagreements.iter().find(|it| it.oracle == *name);
            let message = Message::error(book.oracle_headline(name));
            let notes = disagreement.map(disagreement_notes).unwrap_or_default();
            (baseline(name), notes.into_iter().fold(message, Message::note))
        })
    })
}

/// The name of the test of an oracle on the unchanged book.
pub fn baseline(oracle: &str) -> String {
    format!("{oracle}::baseline")
}

fn disagreement_notes(
    Disagreement { oracle, other, trace, step, steps, .. }: &Disagreement,
) -> Vec<String> {
    let trace = trace.as_ref().map(|trace| format!(" in {trace}")).unwrap_or_default();
    let step = step.map(|step| format!(" at step {step}")).unwrap_or_default();
    let place = format!("the oracle `{oracle}` fails{trace}{step}, so it judged no mutant");
    let states = steps.last().map(|last| {
        format!(
            "`{}` gives `{}` in your book, but `{}` in {other}",
            last.call, last.book, last.other
        )
    });
    [place].into_iter().chain(states).collect()
}
