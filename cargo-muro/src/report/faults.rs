//! What fails a run without being a mutant.

use std::collections::HashSet;

use muro_engine::message::Message;
use muro_engine::results::{AxiomResult, Disagreement, Results, Stale};
use muro_engine::text::counted;

/// A failing test that is no mutant's.
pub struct Fault<'a> {
    pub test: String,
    /// A file, with a line if one is known.
    pub location: &'a str,
    pub message: Message,
}

/// One for each failing test.
pub fn each(results: &Results) -> Vec<Fault<'_>> {
    let stale = results.stale().map(|stale| of_stale(stale, 1));
    stale.chain(false_axioms(results)).chain(failed_oracles(results)).collect()
}

/// The same, with one for all the ledger entries of a missing definition.
pub fn grouped(results: &Results) -> Vec<Fault<'_>> {
    let mut groups: Vec<(&Stale, usize)> = Vec::new();
    for stale in results.stale() {
        match groups.iter_mut().find(|(first, _)| first.shares_cause_with(stale)) {
            Some((_, count)) => *count += 1,
            None => groups.push((stale, 1)),
        }
    }
    let stale = groups.into_iter().map(|(first, count)| of_stale(first, count));
    stale.chain(false_axioms(results)).chain(failed_oracles(results)).collect()
}

/// A few words for each kind of fault that the run has. No limit tolerates these.
pub fn objections(results: &Results) -> Vec<String> {
    let (stale, axioms) = (results.stale().count(), false_axioms(results).count());
    let stale = (stale > 0).then(|| format!("the ledger has {}", counted(stale, "stale entry")));
    let axioms = (axioms > 0).then(|| format!("{} found false", counted(axioms, "axiom")));
    let oracles = failed_oracles(results).map(|fault| fault.message.texts().take(1).collect());
    stale.into_iter().chain(axioms).chain(oracles).collect()
}

fn of_stale(stale: &Stale, count: usize) -> Fault<'_> {
    Fault { test: stale.test_name(), location: &stale.location, message: stale.message_for(count) }
}

/// The axioms that are false of their unchanged books.
fn false_axioms(results: &Results) -> impl Iterator<Item = Fault<'_>> {
    let mut seen = HashSet::new();
    let axioms = results.books.iter().flat_map(|book| book.axioms.iter().map(move |it| (book, it)));
    axioms.filter(move |(_, it)| it.result == AxiomResult::False && seen.insert(&it.location)).map(
        |(book, axiom)| Fault {
            test: axiom.test_name(&book.stem),
            location: &axiom.location,
            message: axiom.message(),
        },
    )
}

/// The oracles that could give no verdicts.
fn failed_oracles(results: &Results) -> impl Iterator<Item = Fault<'_>> {
    results.books.iter().flat_map(|book| {
        book.failed_oracles.iter().map(|name| {
            let disagreement = book.disagreements.iter().find(|it| it.oracle == *name);
            let notes = disagreement.map(disagreement_notes).unwrap_or_default();
            let message = Message::error(book.oracle_headline(name));
            let message = notes.into_iter().fold(message, Message::note);
            Fault { test: baseline(name), location: &book.path, message }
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
