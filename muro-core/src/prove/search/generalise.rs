//! From a stuck goal to the most general conjecture that still passes the tests.

use rustc_hash::FxHashMap;

use super::proof::Fact;
use crate::kernel::Quantity;
use crate::order::OrderBy;
use crate::primitive::Prim;
use crate::prove::theory::{Conjecture, Head, Statement, Term, Tested, Theory, variables};

/// Tests for one step of generalisation, and for its result.
const QUICK_TESTS: usize = 20;
pub const THOROUGH_TESTS: usize = 120;
/// A term that occurs more often is not replaced in only some of its places.
const MOST_OCCURRENCES: usize = 8;

/// A statement, and the arguments at which it is the goal that it came from.
#[derive(Clone)]
pub struct Generalised<'a> {
    pub statement: Statement<'a>,
    args: Vec<Term<'a>>,
    /// Whether the sides of its equation were exchanged, to have the larger on the left.
    is_mirrored: bool,
}

impl<'a> Generalised<'a> {
    /// The goal's claim, proved by the statement's lemma.
    pub fn instance(&self, theory: &Theory<'a>, lemma: Term<'a>) -> Fact<'a> {
        let fact = Fact {
            proposition: theory.eval(self.statement.claim, &self.args),
            proof: theory.applied(lemma, &self.args),
        };
        fact.equality()
            .filter(|_| self.is_mirrored)
            .map_or(fact, |it| it.reversed(theory).fact(theory))
    }
}

/// By the key of a goal and its count of hypotheses. The arguments are templates over its binders.
#[derive(Default)]
pub struct Generalisations<'a>(FxHashMap<(Term<'a>, usize), Option<Generalised<'a>>>);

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

impl<'a> Generalisations<'a> {
    /// Generalises a claim under some facts. Nothing comes of one that fails its tests.
    ///
    /// The `hypotheses` are true anyway, so they are kept until their terms have been generalised.
    /// If the facts contradict each other, the statement's claim is `Empty`.
    pub fn of(
        &mut self,
        theory: &'a Theory<'a>,
        claim: Term<'a>,
        facts: &[Fact<'a>],
        hypotheses: &[Fact<'a>],
    ) -> Option<Generalised<'a>> {
        let facts = [&without_definitions(claim, facts, hypotheses), hypotheses].concat();
        let conjecture =
            Conjecture { premises: facts.iter().map(|it| it.proposition).collect(), claim };
        let (statement, mut binders) = theory.quantify(&conjecture);
        let key = (theory.key(&statement), hypotheses.len());
        let known = self.0.get(&key).cloned();
        let general =
            known.unwrap_or_else(|| generalise(theory, &conjecture, &binders, hypotheses.len()));
        if theory.is_exhausted() {
            return None;
        }
        let mut general = self.0.entry(key).or_insert(general).clone()?;
        binders.extend(facts.iter().map(|fact| fact.proof));
        general.args.iter_mut().for_each(|arg| *arg = theory.instantiate(*arg, &binders));
        Some(general)
    }
}

/// Whether a claim passes a few tests under some facts.
pub fn may_hold<'a>(theory: &Theory<'a>, claim: Term<'a>, facts: &[Fact<'a>]) -> bool {
    let premises = without_definitions(claim, facts, &[]).iter().map(|it| it.proposition).collect();
    matches!(
        theory.test(&theory.quantify(&Conjecture { premises, claim }).0, QUICK_TESTS),
        Tested::Held(_)
    )
}

/// Leaves out the facts that only define a variable which nothing else mentions. Samples rarely meet them.
fn without_definitions<'a>(
    claim: Term<'a>,
    facts: &[Fact<'a>],
    hypotheses: &[Fact<'a>],
) -> Vec<Fact<'a>> {
    let parts = facts.iter().chain(hypotheses).map(|it| it.proposition).chain([claim]);
    let is_lone = |it: Term<'a>| {
        it.variable().is_some()
            && parts.clone().map(|part| part.occurrences(it)).sum::<usize>() == 1
    };
    facts
        .iter()
        .copied()
        .filter(|fact| !fact.equality().is_some_and(|it| is_lone(it.from)))
        .collect()
}

fn generalise<'a>(
    theory: &'a Theory<'a>,
    conjecture: &Conjecture<'a>,
    variables: &[Term<'a>],
    hypotheses: usize,
) -> Option<Generalised<'a>> {
    let weight = |side: Term| (side.is_computation(), side.size);
    for tests in [QUICK_TESTS, THOROUGH_TESTS] {
        let proofs =
            (0..conjecture.premises.len()).map(|at| theory.param(variables.len() + at)).collect();
        let conjecture = conjecture.clone();
        let mut work = Generaliser {
            theory,
            conjecture,
            proofs,
            origins: Vec::new(),
            tests,
            is_vacuous: true,
        };
        work.run(hypotheses)?;
        let mirrored = work
            .conjecture
            .claim
            .equation()
            .filter(|[_, left, right]| weight(*left) < weight(*right));
        if let Some([ty, left, right]) = mirrored {
            work.conjecture.claim = theory.equation(ty, right, left);
        }
        let (statement, free) = theory.quantify(&work.conjecture);
        if matches!(theory.test(&statement, THOROUGH_TESTS), Tested::Held(_)) {
            let args = free.into_iter().map(|it| theory.template(work.original(it), variables));
            // A hypothesis that has become a definition says no more than rewriting with it does.
            if hypotheses > 0 && work.conjecture.premises.iter().any(|&it| is_definition(it)) {
                return None;
            }
            return Some(Generalised {
                statement,
                args: args.chain(work.proofs.iter().copied()).collect(),
                is_mirrored: mirrored.is_some(),
            });
        }
    }
    None
}

fn is_definition<'a>(premise: Term<'a>) -> bool {
    let defines =
        |side: Term<'a>, other: Term<'a>| side.variable().is_some() && !other.contains(side);
    premise.equation().is_some_and(|[_, left, right]| defines(left, right) || defines(right, left))
}

impl<'a> Generaliser<'a> {
    fn run(&mut self, hypotheses: usize) -> Option<()> {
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
        self.replace_terms();
        if hypotheses > 0 || !self.origins.is_empty() {
            self.drop_premises(0);
        }
        self.separate_terms();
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

    /// The terms with their types, but for the results of conditions and of contradictory premises.
    fn replaceable(&self) -> Vec<(Term<'a>, Term<'a>)> {
        let mut terms = self.theory.typed_subterms(self.conjecture.parts());
        let is_result = |term| {
            self.conjecture.parts().any(|part| part.equation().is_some_and(|it| it[2] == term))
        };
        let is_kept = |term: Term<'a>, ty| {
            term.is_value && is_result(term) && (self.is_vacuous || !self.theory.is_recursive(ty))
        };
        // A variable that is a whole side, and occurs nowhere else, says nothing.
        let is_side = |term| {
            self.conjecture.parts().any(|part| part.equation().is_some_and(|it| it.contains(&term)))
        };
        terms.retain(|&(term, ty)| {
            !is_kept(term, ty) && (self.occurrences(term) > 1 || !is_side(term))
        });
        terms
    }

    /// Puts a variable for all the occurrences of each term for which that works, the largest first.
    fn replace_terms(&mut self) {
        let mut tried = Vec::new();
        loop {
            let terms = self.replaceable().into_iter();
            let untried =
                terms.filter(|(term, _)| term.variable().is_none() && !tried.contains(term));
            let mut terms: Vec<_> = untried.collect();
            terms.order_by(|&(term, _)| (self.occurrences(term) < 2, u32::MAX - term.size));
            let is_replaced = |(term, ty)| {
                tried.push(term);
                self.replace(term, ty, u32::MAX)
            };
            if !terms.into_iter().any(is_replaced) {
                return;
            }
        }
    }

    /// Puts a variable for one or two of the occurrences of a term or a variable.
    fn separate_terms(&mut self) {
        let mut terms = self.replaceable();
        terms.order_by(|(term, _)| u32::MAX - term.size);
        for (term, ty) in terms {
            // Renaming some occurrences of a variable is the same as renaming the others.
            let least = if term.variable().is_some() { 2 } else { 1 };
            while let count @ 2..=MOST_OCCURRENCES = self.occurrences(term) {
                let pairs = (0..count)
                    .flat_map(|first| (0..first).map(move |second| 1 << first | 1 << second));
                let pairs = pairs.filter(|choice| {
                    count > 2 * least || count > least + 1 && (least == 1 || choice & 1 == 1)
                });
                let singles =
                    (0..count).map(|only| 1 << only).take(if count == least { 1 } else { count });
                if !pairs.chain(singles).any(|choice| self.replace(term, ty, choice)) {
                    break;
                }
                self.drop_premises(0);
            }
        }
    }

    /// Tries a new variable in the occurrences whose bits are set.
    fn replace(&mut self, term: Term<'a>, ty: Term<'a>, mut choice: u32) -> bool {
        let theory = self.theory;
        let quantity = if term.is_erased() { Quantity::Erased } else { theory.quantity_for(ty) };
        let variable = theory.variable(self.name_for(term, ty), ty, quantity);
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
