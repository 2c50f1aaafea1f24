//! What a count of mutants leaves unsaid.

use std::collections::{BTreeMap, HashSet};

use crate::message::Message;
use crate::record::{Accepted, Record, Status};
use crate::results::{AxiomResult, BookInfo};
use crate::text::listed;

/// What the notices need to know of a mutant, whether or not it has a record.
pub struct Brief<'a> {
    /// Its name as a test.
    pub id: &'a str,
    /// The path of its book.
    pub book: &'a str,
    /// The mutated definition.
    pub def: &'a str,
    /// Its status.
    pub status: Status,
    /// What the ledger says of it.
    pub accepted: Option<Accepted>,
    /// The other book thanks to which it passes.
    pub killed_in: Option<&'a str>,
}

impl<'a> From<&'a Record> for Brief<'a> {
    fn from(record: &'a Record) -> Self {
        let Record { id, book, def, .. } = record;
        let other = record.killed_elsewhere.as_ref().filter(|_| record.standing.is_killed());
        let killed_in = other.map(|other| &*other.book);
        Self { id, book, def, status: record.status, accepted: record.accepted, killed_in }
    }
}

/// What belongs beside the score, if some definitions had more mutants than were judged.
pub fn sample_caveat(books: &[BookInfo]) -> Option<String> {
    let definitions = books.iter().flat_map(|book| &book.definitions);
    let mut seen = HashSet::new();
    let capped = definitions.filter(|def| def.capped && seen.insert(&def.name));
    let names: Vec<_> = capped.map(|def| &def.name).collect();
    (!names.is_empty()).then(|| format!("only a sample was judged of {}", listed(names)))
}

/// Notices of what was not put to the test: mutants, definitions and axioms.
pub fn blind_spots(books: &[BookInfo], mutants: &[Brief]) -> Vec<Message> {
    let viable = mutants.iter().filter(|mutant| mutant.status.is_viable());
    let tested: HashSet<_> = viable.map(|mutant| (mutant.book, mutant.def)).collect();
    // A definition that several books import is named once.
    let mut seen = HashSet::new();
    let mut notices = Vec::new();
    for BookInfo { path, partial, definitions, axioms, .. } in books {
        if *partial {
            notices.push(Message::warning(format!("{path}: the run left some of its mutants out")));
            continue;
        }
        let own: Vec<_> = definitions.iter().filter(|def| seen.insert(&def.location)).collect();
        let capped: Vec<_> = own.iter().filter(|def| def.capped).map(|def| &def.name).collect();
        if !capped.is_empty() {
            let title = format!("{path}: the cap left out mutants of {}", listed(capped));
            notices.push(Message::notice(title).help("raise `max-mutants-per-def` to judge them"));
        }
        let untested = own.iter().filter(|def| !tested.contains(&(&**path, &*def.name)));
        let untested: Vec<_> = untested.map(|def| format!("`{}`", def.name)).collect();
        if !untested.is_empty() {
            let names = untested.join(", ");
            let title = format!("{path}: no viable mutant tests the evidence for {names}");
            notices.push(Message::notice(title));
        }
        let idle = axioms.iter().filter(|axiom| axiom.result == AxiomResult::Untested);
        notices.extend(idle.filter(|axiom| seen.insert(&axiom.location)).map(|it| it.message()));
    }
    notices
}

/// Notices of the mutants that pass thanks to another book, and of unneeded ledger entries.
pub fn remarks(mutants: &[Brief]) -> Vec<Message> {
    let mut by_book: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut unneeded = Vec::new();
    for mutant in mutants {
        if let Some(other) = mutant.killed_in {
            by_book.entry(other).or_default().push(mutant.id);
        }
        if mutant.status == Status::Equivalent && mutant.accepted.is_some() {
            unneeded.push(mutant.id);
        }
    }
    let notice =
        |(book, ids)| Message::notice(format!("{book} kills the same change as {}", listed(ids)));
    let unneeded = (!unneeded.is_empty()).then(|| {
        let ids = listed(unneeded);
        Message::notice(format!("shown to be the same function, so no entry is needed: {ids}"))
            .help("to take them out of the ledger: cargo muro accept --prune")
    });
    by_book.into_iter().map(notice).chain(unneeded).collect()
}
