//! Carrying ledger entries over to today's names and paths.

use std::collections::BTreeMap;

use super::Run;
use super::trace::Trace;
use crate::book::Case;
use crate::ledger::{Entry, OldNames};

/// An entry as it should now be written.
pub struct Carried {
    /// Its position among the ledger's entries.
    pub position: usize,
    /// The same decision and reason, with today's names and paths.
    pub entry: Entry,
    /// The name of its mutant, if the entry had lost it.
    pub found_again: Option<String>,
}

impl Run {
    /// The entries that must be rewritten to fit the books as they are now, and those that
    /// still have no mutant.
    pub fn carry_entries(&self, given: &OldNames) -> (Vec<Carried>, Vec<&Entry>) {
        let ledger = &self.ledger;
        let mut cases: BTreeMap<usize, (Case, bool)> = BTreeMap::new();
        let mut lost: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (position, (entry, trace)) in ledger.entries.iter().zip(self.trace_all()).enumerate() {
            match trace {
                Trace::Found(case) => drop(cases.insert(position, (case, false))),
                Trace::Orphaned(_) | Trace::Gone(..) => {
                    lost.entry((&entry.file, &entry.def, &entry.book)).or_default().push(position);
                }
                Trace::OutOfSight => {}
            }
        }
        // One definition's new name may be what finds the entries of its callers.
        let mut old_names = given.clone();
        loop {
            let known = old_names.len();
            for positions in lost.values().filter(|it| !it.is_empty()) {
                let entries: Vec<_> = positions.iter().map(|&at| &ledger.entries[at]).collect();
                let found =
                    ledger.find_again(self.books().collect(), &entries, given, &mut old_names);
                let found = positions.iter().zip(found);
                for (&at, (book, mutant)) in found.filter_map(|(at, found)| Some((at, found?))) {
                    cases.insert(at, (self.case(book, mutant), true));
                }
            }
            lost.values_mut().for_each(|it| it.retain(|at| !cases.contains_key(at)));
            if old_names.len() == known {
                break;
            }
        }
        let rewritten = |(position, (case, was_lost)): (usize, (Case, bool))| {
            let old = &ledger.entries[position];
            let entry =
                Entry { line: old.line, ..ledger.entry_for(&case, old.decision, &old.reason) };
            let found_again = was_lost.then_some(case.name);
            (entry != *old).then_some(Carried { position, entry, found_again })
        };
        let lost = lost.into_values().flatten().map(|at| &ledger.entries[at]);
        (cases.into_iter().filter_map(rewritten).collect(), lost.collect())
    }
}
