//! `accept --same` and `accept --gap`

use std::collections::HashSet;

use muro_core::explain::Decision;
use muro_engine::error::Error;
use muro_engine::finding;
use muro_engine::ledger::Entry;
use muro_engine::message::Message;
use muro_engine::pipeline::{Case, Run};
use muro_engine::record::{Accepted, Outcome, Record, Status};

use super::change;
use crate::ledger_text::LedgerText;

/// The mutants that ids name, and the present findings of the definitions that are named.
pub fn cases(run: &Run, names: &[String]) -> Result<Vec<Case>, Error> {
    let mut cases = Vec::new();
    for name in names {
        if name.contains('#') {
            cases.push(run.find(name)?);
            continue;
        }
        let judged = run.judge(&run.cases_of(name)?).into_iter();
        // Under `strict` a known gap is a finding too, and keeps the reason that it has.
        cases.extend(judged.filter(|it| it.finding && it.accepted.is_none()).map(|it| it.case));
    }
    Ok(cases)
}

/// Why some of the mutants cannot be accepted so.
pub fn refusals(run: &Run, cases: &[Case], decision: Accepted) -> Vec<Message> {
    let records = run.records(cases);
    let refusal = |at: usize| refusal(&cases[at], records[at].clone(), decision);
    muro_core::parallel::map(cases.len(), &refusal).into_iter().flatten().collect()
}

fn refusal(case: &Case, mut record: Record, decision: Accepted) -> Option<Message> {
    if record.status == Status::Killed
        || matches!(record.outcome, Outcome::Equivalent | Outcome::Discarded)
    {
        return Some(
            Message::error(finding::title(&record)).help("only a finding can be accepted"),
        );
    }
    if decision == Accepted::Gap {
        return None;
    }
    // The usual search left it undecided.
    if record.search.is_some()
        && let Decision::Differs(found) = case.book.explainer().decide_thoroughly(&case.mutant)
    {
        record.witness = Some((&found).into());
    }
    let title = format!("mutant `{}` is not the same function", record.id);
    let help = "kill it with evidence, or accept it with `--gap`";
    Some(Message::error(title).note(finding::difference(&record)?).help(help))
}

/// Adds or revises an entry for each mutant, and gives a line for each.
pub fn record(
    ledger: &mut LedgerText,
    run: &Run,
    cases: &[Case],
    decision: Accepted,
    reason: &str,
) -> Vec<String> {
    let mut added = HashSet::new();
    let accept = |case: &Case| {
        let entry = run.ledger.entry_for(case, decision, reason);
        let done = format!("accepted {} ({decision}): {}\n", case.name, change(&entry));
        // The importers of a file share one entry.
        let book = if case.is_shared_by_importers() { &entry.file } else { &entry.book };
        let is_first = added.insert(Entry { book: book.clone(), ..entry.clone() }.key());
        let keys = run.ledger.entries_of(case).into_iter().map(Entry::key).chain([entry.key()]);
        if keys.filter(|key| ledger.revise(key, decision, reason)).count() == 0 && is_first {
            ledger.add(entry);
        }
        done
    };
    cases.iter().map(accept).collect()
}
