//! Finding the ledger entries that excuse nothing any more.

use super::trace::Trace;
use super::{Judged, Run};
use crate::ledger::{Entry, Ledger};
use crate::record::{Accepted, Identity, Status};
use crate::results::{BookInfo, Stale};
use crate::{files, finding, text};

/// The entries that excuse nothing.
#[derive(Default)]
pub struct Review {
    /// Those that fail the run.
    pub stale: Vec<Stale>,
    /// The keys of those whose mutants are settled without them. A better release can bring that
    /// about, so it fails nothing.
    pub unneeded: Vec<String>,
}

impl Run {
    /// Notes every stale entry in what will be stored of the run.
    pub fn note_stale_entries(&self, books: &mut [BookInfo]) {
        if let Some(first) = books.first_mut() {
            first.stale = self.stale_entries(|_| true);
        }
    }

    /// The stale entries, among those whose test's name is wanted.
    pub fn stale_entries(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Stale> {
        self.review_ledger(is_wanted).stale
    }

    /// Judges the mutants of the entries whose test's name is wanted.
    pub fn review_ledger(&self, is_wanted: impl Fn(&str) -> bool) -> Review {
        let (ledger, mut review) = (&self.ledger, Review::default());
        let is_wanted = |&at: &usize| is_wanted(&Stale::test_name_for(&ledger.entries[at].key()));
        let positions: Vec<_> = (0..ledger.entries.len()).filter(is_wanted).collect();
        let traces = self.trace(&positions);
        let found = traces.iter().filter_map(|trace| match trace {
            Trace::Found(case) => Some(case.clone()),
            _ => None,
        });
        let mut judged = self.judge(&found.collect::<Vec<_>>()).into_iter();
        for (entry, trace) in positions.iter().map(|&at| &ledger.entries[at]).zip(traces) {
            match trace {
                Trace::OutOfSight => {}
                Trace::Orphaned(cause) => {
                    let [carry, prune] =
                        ["--carry", "--prune"].map(|it| Some(ledger.command(&[it])));
                    review.stale.push(Stale { carry, prune, ..ledger.stale(entry, cause, None) });
                }
                Trace::Gone(cause, hint) => {
                    let carry = Some(ledger.command(&["--carry"]));
                    review.stale.push(Stale { carry, ..ledger.stale(entry, cause, hint) });
                }
                Trace::Found(_) => {
                    let judged = judged.next().expect("each mutant was judged");
                    if is_unneeded(entry, &judged) {
                        review.unneeded.push(entry.key());
                    } else if let Some((cause, note)) = self.objection(entry, &judged) {
                        review.stale.push(ledger.stale(entry, cause, note));
                    }
                }
            }
        }
        review
    }

    /// Why the entry is wrong about a mutant that still exists, if it is.
    fn objection(&self, entry: &Entry, judged: &Judged) -> Option<(String, Option<String>)> {
        let id = &judged.case.name;
        match (judged.status, entry.decision) {
            (Status::Killed, _) => Some((format!("`{id}` is now killed"), None)),
            (Status::Discarded, _) => Some((format!("`{id}` is now discarded"), None)),
            (_, Accepted::Gap) => None,
            (_, Accepted::Same) => {
                let difference = finding::difference(&self.describe(&[judged])[0])?;
                Some((format!("`{id}` is not the same function"), Some(difference)))
            }
        }
    }
}

fn is_unneeded(entry: &Entry, judged: &Judged) -> bool {
    let only_an_axiom_kills = judged.status == Status::Killed
        && judged.kill.as_ref().is_some_and(|it| it.broken.is_empty());
    judged.status == Status::Equivalent || (only_an_axiom_kills && entry.decision == Accepted::Gap)
}

impl Ledger {
    fn stale(&self, entry: &Entry, cause: String, note: Option<String>) -> Stale {
        let Entry { def, decision, reason, line, .. } = entry;
        let (Identity { original, mutated, .. }, key) = (&entry.change, entry.key());
        let says = format!(
            "it accepts `{original}` becoming `{mutated}` in `{def}` ({decision}: {reason})"
        );
        Stale {
            command: self.command(&["--remove", &key]),
            carry: None,
            prune: None,
            location: format!("{}:{line}", files::relative(&self.path)),
            notes: [says].into_iter().chain(note).collect(),
            key,
            cause,
        }
    }

    /// `cargo muro accept` with these words, for this ledger.
    fn command(&self, words: &[&str]) -> String {
        let flags = self.flags.iter().map(String::as_str);
        text::command(["cargo", "muro", "accept"].iter().chain(words).copied().chain(flags))
    }
}
