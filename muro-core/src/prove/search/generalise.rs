//! From a stuck goal to the most general conjecture that still passes the tests.

use super::proof::Fact;
use crate::primitive::Prim;
use crate::prove::theory::{Conjecture, Head, Statement, Term, Tested, Theory, variables};

/// Tests for one step of generalisation, and for its result.
const QUICK_TESTS: usize = 40;
pub const THOROUGH_TESTS: usize = 250;
/// A term that occurs more often is not replaced in only some of its places.
const MOST_OCCURRENCES: usize = 7;

/// A statement, and the arguments at which it is the goal that it came from.
#[derive(Clone)]
pub struct Generalised<'a> {
    pub statement: Statement<'a>,
    pub args: Vec<Term<'a>>,
    pub size: u32,
}

struct Generaliser<'a> {
    theory: &'a Theory<'a>,
    conjecture: Conjecture<'a>,
    /// The proof of each premise.
    proofs: Vec<Term<'a>>,
    /// What each new variable stands for.
    origins: Vec<(Term<'a>, Term<'a>)>,
    tests: usize,
    /// Whether no sample has met the premises.
    is_vacuous: bool,
}

/// Generalises a claim under some facts. Nothing comes of one that fails its tests.
///
/// The `hypotheses` are true anyway, so they are kept until their terms have been generalised.
/// If the facts contradict each other, the statement's claim is `Empty`.
pub fn generalise<'a>(
    theory: &'a Theory<'a>,
    claim: Term<'a>,
    facts: &[Fact<'a>],
    hypotheses: &[Fact<'a>],
) -> Option<Generalised<'a>> {
    let (premises, proofs): (Vec<_>, Vec<_>) =
        facts.iter().chain(hypotheses).map(|it| (it.proposition, it.proof)).unzip();
    let conjecture = Conjecture { premises, claim };
    for tests in [QUICK_TESTS, THOROUGH_TESTS] {
        let (conjecture, proofs) = (conjecture.clone(), proofs.clone());
        let mut work = Generaliser {
            theory,
            conjecture,
            proofs,
            origins: Vec::new(),
            tests,
            is_vacuous: true,
        };
        work.run(hypotheses.len())?;
        let (statement, free) = theory.quantify(&work.conjecture);
        if matches!(theory.test(&statement, THOROUGH_TESTS), Tested::Held(_)) {
            let args =
                free.into_iter().map(|it| work.original(it)).chain(work.proofs.iter().copied());
            return Some(Generalised {
                statement,
                args: args.collect(),
                size: work.conjecture.size(),
            });
        }
    }
    None
}

impl<'a> Generaliser<'a> {
    fn run(&mut self, hypotheses: usize) -> Option<()> {
        self.drop_definitions(hypotheses);
        if !self.accept(self.conjecture.clone()) {
            return None;
        }
        self.drop_premises(hypotheses);
        if self.is_vacuous {
            self.accept(Conjecture {
                claim: self.theory.keyword(Prim::Empty),
                ..self.conjecture.clone()
            });
            self.drop_premises(hypotheses);
        }
        while self.replace_a_term() {}
        self.drop_premises(0);
        while self.separate_a_term() {
            self.drop_premises(0);
        }
        Some(())
    }

    /// Goes on from this conjecture if it passes the tests.
    fn accept(&mut self, conjecture: Conjecture<'a>) -> bool {
        match self.theory.test(&self.theory.quantify(&conjecture).0, self.tests) {
            Tested::Held(count)
                if (count > 0 || self.is_vacuous) && !self.theory.is_exhausted() =>
            {
                (self.conjecture, self.is_vacuous) = (conjecture, count == 0);
                true
            }
            _ => false,
        }
    }

    /// Drops the premises that only define a variable which nothing else mentions. Samples rarely meet them.
    fn drop_definitions(&mut self, kept: usize) {
        for at in (0..self.proofs.len() - kept).rev() {
            let defined = self.conjecture.premises[at].equation().map(|[_, left, _]| left);
            if defined.is_some_and(|it| it.variable().is_some() && self.occurrences(it) == 1) {
                self.conjecture.premises.remove(at);
                self.proofs.remove(at);
            }
        }
    }

    /// Drops each premise that is not needed, but for the last `kept`.
    fn drop_premises(&mut self, kept: usize) {
        for at in (0..self.proofs.len() - kept).rev() {
            let mut without = self.conjecture.clone();
            without.premises.remove(at);
            if self.accept(without) {
                self.proofs.remove(at);
            }
        }
    }

    fn occurrences(&self, term: Term<'a>) -> usize {
        self.conjecture.parts().map(|part| part.occurrences(term)).sum()
    }

    /// Puts a variable for all the occurrences of a term, the largest for which that works.
    fn replace_a_term(&mut self) -> bool {
        let mut terms = self.theory.typed_subterms(self.conjecture.parts());
        terms.retain(|(term, _)| term.variable().is_none());
        terms.sort_by_key(|&(term, _)| (self.occurrences(term) < 2, u32::MAX - term.size));
        terms.into_iter().any(|(term, ty)| self.replace(term, ty, u32::MAX))
    }

    /// Puts a variable for a few of the occurrences of a term or a variable.
    fn separate_a_term(&mut self) -> bool {
        let mut terms = self.theory.typed_subterms(self.conjecture.parts());
        terms.sort_by_key(|(term, _)| u32::MAX - term.size);
        terms.into_iter().any(|(term, ty)| {
            let count = self.occurrences(term);
            if count > MOST_OCCURRENCES {
                return false;
            }
            // Renaming some occurrences of a variable is the same as renaming the others.
            let end = 1_u32 << (count - usize::from(term.variable().is_some()));
            let mut choices: Vec<_> = (1..end).collect();
            choices.sort_by_key(|choice| choice.count_ones().abs_diff(2));
            choices.into_iter().any(|choice| self.replace(term, ty, choice))
        })
    }

    /// Tries a new variable in the occurrences whose bits are set.
    fn replace(&mut self, term: Term<'a>, ty: Term<'a>, mut choice: u32) -> bool {
        let theory = self.theory;
        let variable = theory.variable(self.name_for(term, ty), ty, theory.quantity_for(ty));
        let conjecture = self.conjecture.map(&mut |part| {
            theory.map(part, &mut |inner| {
                if inner != term {
                    return (inner.id < term.id).then_some(inner);
                }
                let is_chosen = choice & 1 == 1;
                choice = choice.rotate_right(1);
                Some(if is_chosen { variable } else { term })
            })
        });
        let is_accepted = self.accept(conjecture);
        if is_accepted {
            self.origins.push((variable, self.original(term)));
        }
        is_accepted
    }

    /// The name of a variable of the same type, from within the term if it has one.
    fn name_for(&self, term: Term<'a>, ty: Term<'a>) -> &'a str {
        let near = variables([term].into_iter().chain(self.conjecture.parts()));
        let named = near.iter().filter_map(|it| it.variable()).find(|it| it.ty == ty);
        named.map_or(if ty.head == Head::Prim(Prim::Nat) { "n" } else { "x" }, |it| it.name)
    }

    fn original(&self, term: Term<'a>) -> Term<'a> {
        self.theory
            .map(term, &mut |part| self.origins.iter().find(|it| it.0 == part).map(|it| it.1))
    }
}
