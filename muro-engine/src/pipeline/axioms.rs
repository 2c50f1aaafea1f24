//! Testing the axioms of the unchanged books.

use muro_core::book::EntryId;
use muro_core::explain::AxiomTest;
use muro_core::parallel;

use super::Run;
use super::describe::counterexample;
use crate::book::OpenBook;
use crate::results::{AxiomInfo, AxiomResult, BookInfo};

impl Run {
    /// Notes in each book what testing its axioms shows.
    pub fn note_axioms(&self, books: &mut [BookInfo]) {
        for info in books {
            let listed = self.listed.iter().find(|book| book.stem == info.stem);
            if let Some(book) = listed.and_then(|book| book.opened()) {
                let axioms = book.explainer().axioms();
                info.axioms = parallel::map(axioms.len(), &|at| book.test_axiom(axioms[at]));
            }
        }
    }
}

impl OpenBook {
    /// Searches one of its axioms for a counterexample, once.
    pub fn test_axiom(&self, axiom: EntryId) -> AxiomInfo {
        let (result, inputs, found) = match self.explainer().test_axiom(axiom) {
            AxiomTest::False(found) => (AxiomResult::False, 0, Some(found)),
            AxiomTest::Tested { inputs, is_exhaustive: true } => {
                (AxiomResult::Proved, *inputs, None)
            }
            AxiomTest::Tested { inputs, .. } => (AxiomResult::Tested, *inputs, None),
            AxiomTest::Untested => (AxiomResult::Untested, 0, None),
        };
        AxiomInfo {
            name: self.name(axiom).to_owned(),
            location: self.flat().entry_location(axiom).to_string(),
            result,
            inputs: inputs as u64,
            counterexample: found.map(|found| counterexample(self, found)),
        }
    }
}
