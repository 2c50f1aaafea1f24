//! Lemmas that no generalisation of a goal gives, conjectured from the enumeration of small terms.

use super::Search;
use super::close::Stuck;
use super::enumerate::{Enumeration, Operator, operators};
use super::generalise::THOROUGH_TESTS;
use super::goal::Goal;

use crate::book::EntryId;
use crate::order::OrderBy;
use crate::primitive::Prim;
use crate::prove::theory::{
    Conjecture, Head, Statement, Term, Tested, Theory, subterms, variables,
};

const SAMPLES: usize = 32;

/// The equations among small terms, a size at a time.
pub struct Exploration<'a> {
    theory: &'a Theory<'a>,
    pub terms: Enumeration<'a>,
    /// The statements that have been given out, of which no instance is given again.
    given: Vec<Statement<'a>>,
}

impl<'a> Exploration<'a> {
    pub fn new(theory: &'a Theory<'a>, operators: Vec<Operator<'a>>) -> Option<Self> {
        let mut leaves: Vec<(Term<'a>, Term<'a>)> = Vec::new();
        for &ty in operators.iter().flat_map(|operator| &operator.operands) {
            if leaves.iter().all(|&(_, other)| other != ty) {
                let variable = |&name| (theory.variable(name, ty, theory.quantity_for(ty)), ty);
                leaves.extend(names_for(theory, ty).iter().map(variable));
            }
        }
        leaves.retain(|&leaf| Enumeration::new(theory, Vec::new(), &[leaf], (&[], 1)).is_some());
        let terms = Enumeration::new(theory, operators, &leaves, (&[], SAMPLES))?;
        Some(Self { theory, terms, given: Vec::new() })
    }

    /// The conjectures that the terms of the next size add, the more general first.
    pub fn next_size(&mut self) -> Vec<Statement<'a>> {
        let theory = self.theory;
        self.terms.grow();
        let mut equations = std::mem::take(&mut self.terms.equations);
        equations.order_by(|&[_, left, right]| {
            (usize::MAX - variables([left, right]).len(), right.size)
        });
        let first = self.given.len();
        for [ty, left, right] in equations {
            let [claim, mirrored] =
                [[left, right], [right, left]].map(|[a, b]| theory.equation(ty, a, b));
            let covers = |given: &Statement<'a>| {
                let unbound = vec![None; given.binders.len()];
                [claim, mirrored]
                    .into_iter()
                    .any(|it| theory.matching(given.claim, it, &unbound).is_some())
            };
            if theory.is_exhausted()
                || theory.normal(left) == theory.normal(right)
                || self.given.iter().any(covers)
            {
                continue;
            }
            let (statement, _) = theory.quantify(&Conjecture { premises: Vec::new(), claim });
            if matches!(theory.test(&statement, THOROUGH_TESTS), Tested::Held(_)) {
                self.given.push(statement);
            }
        }
        self.given[first..].to_vec()
    }
}

pub fn names_for<'a>(theory: &Theory<'a>, ty: Term<'a>) -> &'static [&'static str] {
    match ty.head {
        Head::Arrow(_) => &["f"],
        Head::Data(_) if theory.is_recursive(ty) => &["xs", "ys", "zs"],
        Head::Data(_) | Head::Prim(Prim::WBool) => &["a", "b"],
        _ => &["x", "y", "z"],
    }
}

/// The definitions that some terms call, directly or through each other, callees first.
pub fn called<'a>(theory: &Theory<'a>, terms: impl Iterator<Item = Term<'a>>) -> Vec<EntryId> {
    let (mut pending, mut found) = (subterms(terms), Vec::new());
    while let Some(term) = pending.pop() {
        match term.head {
            Head::Call(entry) if !found.contains(&entry) => {
                found.push(entry);
                pending.extend(subterms(theory.body(entry).map(|body| body.template)));
            }
            Head::Closure(template) => pending.extend(subterms([template])),
            _ => {}
        }
    }
    found.order_by(|&entry| entry);
    found
}

impl<'a> Search<'a> {
    /// The operators for all that a conjecture calls.
    pub(super) fn operators_of(&self, conjecture: &Conjecture<'a>) -> Vec<Operator<'a>> {
        let theory = self.theory;
        let is_type_argument = |call: &Term<'a>| {
            theory
                .argument_types(*call, None)
                .is_some_and(|types| types.first().is_some_and(|it| it.is(Prim::Type)))
        };
        let polymorphic = subterms(conjecture.parts())
            .into_iter()
            .filter(|it| matches!(it.head, Head::Call(_)))
            .find(is_type_argument);
        let element = polymorphic.map_or(theory.keyword(Prim::Nat), |call| call.args[0]);
        operators(theory, &called(theory, conjecture.parts()), element)
    }

    /// Equations that would bring a part of the claim into a form to which a hypothesis applies.
    pub(super) fn speculations(&self, goal: &Goal<'a>, stuck: &Stuck<'a>) -> Vec<Term<'a>> {
        const STEPS: u64 = 20_000;
        let (theory, own, conjecture) = (self.theory, stuck.forms[0].claim, goal.conjecture());
        let mut known = theory.typed_subterms(stuck.instances.iter().map(|it| it.proposition));
        known.retain(|&(term, _)| term.is_computation() && !own.contains(term));
        let parts = theory.typed_subterms([own].into_iter());
        let leaves: Vec<_> = parts
            .iter()
            .filter(|(term, _)| term.variable().is_some())
            .chain(&known)
            .copied()
            .collect();
        let search = || {
            let mut terms = Enumeration::new(
                theory,
                self.operators_of(&conjecture),
                &leaves,
                (&conjecture.premises, SAMPLES / 2),
            )?;
            terms.grow();
            let is_progress =
                |other: &Term<'a>| known.iter().any(|&(term, _)| other.contains(term));
            let calls = parts.iter().rev().filter(|(part, _)| part.is_computation());
            let equation = |&(part, ty)| {
                terms.find((part, ty), 5, &|other| {
                    is_progress(&other).then(|| theory.equation(ty, part, other))
                })
            };
            Some(calls.filter_map(equation).collect())
        };
        if known.is_empty() { Vec::new() } else { theory.within(STEPS, search).unwrap_or_default() }
    }
}
