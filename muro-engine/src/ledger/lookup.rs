//! Finding the mutants that the entries of one definition name.
//!
//! An entry is read in two ways: by its texts, which outlast a new parameter, and by its
//! fingerprint, which outlasts renamed variables. If the two name different mutants, as they may
//! after variables have traded names, the fingerprint counts as long as nothing else was edited.
//! Otherwise the entry names neither.

use std::collections::HashMap;
use std::ops::ControlFlow;

use muro_core::book::EntryId;
use muro_core::mutate::{Mutant, Operator};

use super::Entry;
use super::change::{Change, Texts, digest};
use super::identity::Fingerprint;
use super::named_arms::NamedArms;
use super::outline::Outline;
use super::spelling::{OldNames, Spelling};
use crate::book::{OpenBook, lasting_arena};

/// What has become of an entry's change.
#[derive(Clone, Copy)]
pub(crate) enum Sighting {
    Found(Mutant<'static>),
    /// It is gone. The mutant, if any, makes the same replacement in another place.
    Lost(Option<Mutant<'static>>),
}

impl Sighting {
    pub fn found(self) -> Option<Mutant<'static>> {
        if let Self::Found(mutant) = self { Some(mutant) } else { None }
    }
}

/// A sighting for each entry. Each operator's mutants are gone through once, and only until its
/// entries are found.
pub(super) fn look_up(
    book: &'static OpenBook,
    def: EntryId,
    entries: &[&Entry],
    old_names: &OldNames,
) -> Vec<Sighting> {
    let body = Outline::of(book.flat(), def);
    let mut lookup = Lookup::new(entries, &body, old_names);
    let mut wanted: Vec<(Operator, usize)> = Vec::new();
    for operator in entries.iter().filter_map(|entry| entry.change.operator.parse().ok()) {
        match wanted.iter_mut().find(|(known, _)| *known == operator) {
            Some((_, count)) => *count += 1,
            None => wanted.push((operator, 1)),
        }
    }
    let arms = NamedArms::of(entries);
    let spelling = lookup.written;
    let may_swap = |labels: [&str; 2]| arms.has(labels.map(|label| spelling.global(label)));
    for (operator, mut left) in wanted {
        book.mutator().visit(lasting_arena(), (def, operator), &may_swap, &mut |mutant| {
            left -= lookup.offer(mutant);
            if left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    }
    (0..entries.len()).map(|at| lookup.sighting(at)).collect()
}

struct Lookup<'l> {
    entries: &'l [&'l Entry],
    body: &'l Outline<'l>,
    written: Spelling<'l>,
    nameless: Spelling<'l>,
    body_digest: u32,
    /// The positions of the entries, by the digest of their texts and by that of the fingerprint.
    by_texts: HashMap<u64, Vec<usize>>,
    by_fingerprint: HashMap<u64, Vec<usize>>,
    /// For the digest of each entry's replacement, the last mutant that made it unnamed.
    alike: HashMap<u64, Option<Mutant<'static>>>,
    readings: Vec<Readings>,
}

#[derive(Clone, Copy, Default)]
struct Readings {
    by_texts: Option<Mutant<'static>>,
    by_fingerprint: Option<Mutant<'static>>,
    /// Whether no later mutant can change the answer.
    is_settled: bool,
}

impl<'l> Lookup<'l> {
    fn new(entries: &'l [&'l Entry], body: &'l Outline, old_names: &'l OldNames) -> Self {
        let [written, nameless] = [false, true].map(|nameless| Spelling { old_names, nameless });
        let mut lookup = Self {
            entries,
            body,
            written,
            nameless,
            body_digest: Fingerprint::of_body(body, nameless),
            by_texts: HashMap::new(),
            by_fingerprint: HashMap::new(),
            alike: entries.iter().map(|it| (replacement(it.change.texts()), None)).collect(),
            readings: vec![Readings::default(); entries.len()],
        };
        for (at, entry) in entries.iter().enumerate() {
            lookup.by_texts.entry(digest(&entry.change.texts())).or_default().push(at);
            if let Some(fingerprint) = entry.fingerprint {
                lookup.by_fingerprint.entry(fingerprint.change).or_default().push(at);
            }
        }
        lookup
    }

    /// Notes the entries that name a mutant, and tells how many that settles.
    fn offer(&mut self, mutant: Mutant<'static>) -> usize {
        let (change, operator) = (Change::of(&mutant, self.body), mutant.operator.name());
        let mut settled = 0;
        let mut is_named = false;
        let key = Fingerprint::of_change(operator, &change, self.nameless);
        for &at in self.by_fingerprint.get(&key).into_iter().flatten() {
            let (entry, readings) = (self.entries[at], &mut self.readings[at]);
            let Some(fingerprint) = entry.fingerprint.filter(|_| !readings.is_settled) else {
                continue;
            };
            if fingerprint.body == self.body_digest {
                *readings =
                    Readings { by_texts: None, by_fingerprint: Some(mutant), is_settled: true };
                (settled, is_named) = (settled + 1, true);
            } else if fingerprint.is_no_twin(&change, entry.change.pinned, self.nameless) {
                readings.by_fingerprint.get_or_insert(mutant);
                is_named = true;
            }
        }

        let Texts { at, original, mutated } = change.texts(self.written);
        let texts = [operator, &at, &original, &mutated];
        for &at in self.by_texts.get(&digest(&texts)).into_iter().flatten() {
            let (entry, readings) = (self.entries[at], &mut self.readings[at]);
            if !readings.is_settled && entry.change.is_no_twin(&change, self.written) {
                readings.by_texts.get_or_insert(mutant);
                readings.is_settled = entry.fingerprint.is_none()
                    || readings.by_fingerprint.is_some_and(|other| other.id == mutant.id);
                (settled, is_named) = (settled + usize::from(readings.is_settled), true);
            }
        }
        if let Some(alike) = self.alike.get_mut(&replacement(texts)).filter(|_| !is_named) {
            *alike = Some(mutant);
        }
        settled
    }

    fn sighting(&self, at: usize) -> Sighting {
        match (self.readings[at].by_texts, self.readings[at].by_fingerprint) {
            (Some(one), Some(other)) if one.id != other.id => Sighting::Lost(Some(one)),
            (Some(mutant), _) | (_, Some(mutant)) => Sighting::Found(mutant),
            _ => Sighting::Lost(self.alike[&replacement(self.entries[at].change.texts())]),
        }
    }
}

/// The digest of a change's texts without the way down to it.
fn replacement([operator, _, original, mutated]: [&str; 4]) -> u64 {
    digest(&[operator, original, mutated])
}
