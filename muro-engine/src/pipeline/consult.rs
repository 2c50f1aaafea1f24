//! Where the oracles come into a run.

use super::{Case, OpenBook, Run};
use crate::error::{Error, Result};
use crate::message::Message;
use crate::oracle::{Oracle, Oracles};
use crate::results::BookInfo;

impl Run {
    /// Has the oracles of `muro-mutants.toml`, and these, give their verdicts too. Otherwise none does.
    pub fn with_oracles(self, given: Vec<Oracle>) -> Result<Self> {
        Ok(Self { oracles: Oracles::new(&self.project, given, &self.listed)?, ..self })
    }

    /// Runs the baselines that verdicts on these cases need, before the thread pool is entered.
    pub(super) fn ready_oracles<'c>(&self, cases: impl Iterator<Item = &'c Case>) {
        if self.oracles.names().next().is_none() {
            return;
        }
        let mut books: Vec<_> = cases.map(|case| case.book).collect();
        books.dedup_by_key(|book| &book.stem);
        // An oracle that fails gives no verdicts, and is reported as a test of its own.
        books.into_iter().for_each(|book| drop(self.baselines(book)));
    }

    /// Runs each oracle on the unchanged book, and gives those that fail there, with the cause.
    fn baselines(&self, book: &'static OpenBook) -> Vec<(&str, Error)> {
        let failure = |name| Some((name, self.baseline(name, book).err()?));
        self.oracles.names().filter_map(failure).collect()
    }

    /// Runs an oracle on an unchanged book, and gives its failure or what it has to say.
    pub fn baseline(&self, oracle: &str, book: &'static OpenBook) -> Result<Option<Message>> {
        if !self.oracles.covers(oracle, &book.stem) {
            return Ok(None);
        }
        let applies = |book: &OpenBook| self.oracles.applies_to(oracle, book);
        // A book may lack the definition that an oracle is held to, but only if another has it.
        if !applies(book)
            && self.listed.iter().any(|other| {
                self.oracles.covers(oracle, &other.stem) && other.open().is_ok_and(applies)
            })
        {
            return Ok(None);
        }
        self.oracles.baseline(&self.project, oracle, book)
    }

    /// Notes in each book which oracles fail on it, and gives the causes.
    pub fn note_failed_oracles(&self, books: &mut [BookInfo]) -> Vec<Error> {
        let mut causes = Vec::new();
        for info in books {
            let listed = self.listed.iter().find(|book| book.stem == info.stem);
            let Some(book) = listed.and_then(|book| book.opened()) else { continue };
            for (name, cause) in self.baselines(book) {
                info.failed_oracles.push(name.to_owned());
                info.disagreements.extend(self.oracles.disagreement(&self.project, name, book));
                causes.push(cause);
            }
        }
        causes
    }
}
