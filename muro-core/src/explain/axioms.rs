//! Testing axioms, so that a law which nobody can prove still specifies the program.

use std::sync::OnceLock;

use super::budget::{Budget, Effort};
use super::corpus::{OPENING_ROUNDS, Outcome};
use super::refutation::in_turns;
use super::searcher::Searcher;
use super::trial::{Check, Pass, Trial};
use super::{Explainer, Refutation};
use crate::book::{EntryId, Origin};
use crate::generate::{Input, Plan, shrink};
use crate::mutate::Mutant;
use crate::solve;
use crate::syntax::{EntryKind, Mode};

/// How many smaller instances are tried on the way to the smallest false one.
const SHRINKS: usize = 1000;

/// What testing an axiom in the unchanged book showed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AxiomTest {
    /// It is false, at this smallest instance that was found.
    False(Refutation),
    /// No instance is false.
    Tested {
        /// How many were tried that meet its hypotheses.
        inputs: usize,
        /// Whether those are all that there are.
        is_exhaustive: bool,
    },
    /// No input met its hypotheses.
    Untested,
}

/// The axioms of the user's files, each with its test once that has been run.
pub(super) struct Axioms {
    ids: Vec<EntryId>,
    tests: Vec<OnceLock<AxiomTest>>,
}

impl Explainer<'_> {
    fn all_axioms(&self) -> &Axioms {
        self.axioms.get_or_init(|| {
            let book = self.checked.book();
            let is_claim = |&id: &EntryId| {
                matches!(book.entry(id).kind, EntryKind::Axiom(Mode::Evidence, _))
                    && book.file_of(id).origin == Origin::User
            };
            let ids = Vec::from_iter(book.ids().filter(is_claim));
            Axioms { tests: ids.iter().map(|_| OnceLock::new()).collect(), ids }
        })
    }

    /// The axioms of the user's files that are evidence, in book order.
    pub fn axioms(&self) -> &[EntryId] {
        &self.all_axioms().ids
    }

    /// Searches one of [`Self::axioms`] for a counterexample in the unchanged book.
    pub fn test_axiom(&self, axiom: EntryId) -> &AxiomTest {
        let Axioms { ids, tests } = self.all_axioms();
        match ids.binary_search(&axiom) {
            Ok(at) => tests[at].get_or_init(|| self.statement(axiom).test()),
            Err(_) => &AxiomTest::Untested,
        }
    }

    /// An instance of an axiom that is false of a mutant. One that is false of the book too is
    /// left out.
    pub fn refuted_axiom(&self, mutant: &Mutant) -> Option<Refutation> {
        let graph = &self.checked.program.graph;
        let is_affected = |id: &EntryId| {
            *id == mutant.def || graph.dependents(mutant.def).binary_search(id).is_ok()
        };
        let mut axioms = self.axioms().to_vec();
        axioms.retain(|&id| {
            graph.names(id).iter().any(is_affected)
                && !matches!(self.test_axiom(id), AxiomTest::False(_))
        });
        if axioms.is_empty() {
            return None;
        }
        self.with_variant(mutant, |variant| {
            let searcher = |&axiom| Searcher::new(self.statement(axiom), mutant, variant);
            let mut searchers: Vec<_> = axioms.iter().map(searcher).collect();
            in_turns(&mut searchers, OPENING_ROUNDS, Pass::First).or_else(|| {
                self.differs(mutant).then_some(())?;
                searchers.iter_mut().find_map(|searcher| {
                    let found = searcher.run(Effort::LONG).or_else(|| searcher.solve())?;
                    Some(Refutation::new(searcher.trial.entry, found.failure))
                })
            })
        })
    }
}

impl Trial<'_, '_> {
    fn test(self) -> AxiomTest {
        let corpus = self.explainer.corpora.get(self.entry, self.question);
        let mut budget = Budget::new(Effort::AXIOM, self.constants());
        let (mut inputs, mut is_exhaustive) = (0, false);
        while let Some(round) =
            budget.wants_round().then(|| corpus.round(budget.rounds, &self)).flatten()
        {
            budget.begin(&round);
            let mut false_ones = round.cases.iter().filter(|case| case.outcome == Outcome::False);
            if let Some(found) =
                false_ones.find_map(|case| self.smallest_false(&case.input, case.steps))
            {
                return AxiomTest::False(found);
            }
            inputs += round.cases.iter().filter(|case| case.outcome == Outcome::Holds).count();
            is_exhaustive = round.total.is_some();
        }
        if let Some(found) = (!is_exhaustive).then(|| self.solve()).flatten() {
            return AxiomTest::False(found);
        }
        if inputs == 0 { AxiomTest::Untested } else { AxiomTest::Tested { inputs, is_exhaustive } }
    }

    /// Asks the solver for a false instance.
    fn solve(self) -> Option<Refutation> {
        let mut found = None;
        solve::find_counterexample(self.explainer.checked, self.entry, None, &mut |arguments| {
            found = self.input_of(arguments).and_then(|guide| {
                let case = self.run(Plan::replay(&guide), i64::MAX).case;
                (case.outcome == Outcome::False)
                    .then(|| self.smallest_false(&case.input, case.steps))?
            });
            found.is_some()
        });
        found
    }

    /// Shrinks an instance that is false, and took so many steps, and puts it into words.
    fn smallest_false(self, input: &Input, steps: i64) -> Option<Refutation> {
        let smallest = shrink(input.clone(), SHRINKS, &mut |guide| {
            let case = self.run(Plan::replay(guide), self.steps() + 2 * steps).case;
            (case.outcome == Outcome::False).then(|| Input::clone(&case.input))
        });
        match self.refute(Plan::replay(&smallest), None, i64::MAX, Pass::First).0 {
            Check::Fails(failure) => Some(Refutation::new(self.entry, failure)),
            _ => None,
        }
    }
}
