//! Lemmas about one call within another, such as distributivity.
//!
//! Their right sides are often too large for the enumeration of all terms to reach. Here the left
//! side is taken from a goal, and the search is only for a term with the same values.

use super::Search;
use super::enumerate::{Enumeration, Operator};
use super::explore::names_for;
use super::generalise::THOROUGH_TESTS;
use super::rule::{Effect, Rewrite};
use crate::primitive::Prim;
use crate::prove::theory::{Conjecture, Head, Statement, Term, Tested, Theory, subterms};

const SAMPLES: usize = 16;
/// All terms up to the first size are kept, and those up to the second are compared with the left side.
const SIZES: [(usize, usize); 3] = [(2, 4), (3, 6), (4, 6)];

/// A call, and the position of the argument that is kept. A variable stands for all else.
#[derive(Clone, Copy)]
pub struct Pattern<'a> {
    call: Term<'a>,
    inner: Option<usize>,
}

impl<'a> Pattern<'a> {
    fn heads(self) -> (Head<'a>, Option<(usize, Head<'a>)>) {
        (self.call.head, self.inner.map(|at| (at, self.call.args[at].head)))
    }
}

impl<'a> Search<'a> {
    /// Notes the patterns of a stuck claim that have not been met before.
    pub(super) fn note_patterns(&mut self, claim: Term<'a>) {
        for call in subterms([claim]).into_iter().filter(|it| matches!(it.head, Head::Call(_))) {
            let is_compound = |&at: &usize| {
                let arg = call.args[at];
                !arg.args.is_empty()
                    && (matches!(arg.head, Head::Call(_)) || arg.head.is_constructor())
            };
            for inner in (0..call.args.len()).filter(is_compound).map(Some).chain([None]) {
                let pattern = Pattern { call, inner };
                if self.patterns.iter().all(|known| known.heads() != pattern.heads()) {
                    self.patterns.push(pattern);
                }
            }
        }
    }

    /// An equation that takes a pattern apart, if the lemmas have none and the samples suggest one.
    pub(super) fn equation_for(
        &self,
        pattern: Pattern<'a>,
        operators: &[Operator<'a>],
    ) -> Option<Statement<'a>> {
        let (theory, mut leaves) = (self.theory, Vec::new());
        let ty = theory.type_of(pattern.call).filter(|ty| !ty.is(Prim::Type))?;
        let mut left = with_variables(theory, pattern.call, ty, pattern.inner, &mut leaves)?;
        let mut operators = operators.to_vec();
        let mut avoided = left;
        if let Some(at) = pattern.inner {
            let inner_type = theory.argument_types(left, Some(ty))?[at];
            let outer = leaves.len();
            avoided = with_variables(theory, left.args[at], inner_type, None, &mut leaves)?;
            let around = |inner| {
                theory.term(left.head, &[&left.args[..at], &[inner], &left.args[at + 1..]].concat())
            };
            // The call on each part counts as one leaf, since such calls are what a right side is made of.
            let parts = leaves[outer..].iter().filter(|&&(_, ty)| ty == inner_type);
            let calls: Vec<_> = parts.map(|&(part, _)| (around(part), ty)).collect();
            leaves.extend(calls);
            left = around(avoided);
        } else {
            operators.retain(|operator| operator.head != left.head);
        }
        let is_known = |rewrite: &Rewrite<'a>| {
            rewrite.effect <= Effect::Simplifies
                && rewrite.rule.statement.premises().next().is_none()
                && theory.matching(rewrite.from, left, &rewrite.rule.no_bindings()).is_some()
        };
        if theory.normal(left) != left || self.lemmas.rewrites.iter().any(is_known) {
            return None;
        }
        let mut terms = Enumeration::new(theory, operators, &leaves, (&[], SAMPLES))?;
        let accept = |right: Term<'a>| {
            let conjecture =
                Conjecture { premises: Vec::new(), claim: theory.equation(ty, left, right) };
            let statement = (!right.contains(avoided)).then(|| theory.quantify(&conjecture).0)?;
            matches!(theory.test(&statement, THOROUGH_TESTS), Tested::Held(_)).then_some(statement)
        };
        SIZES.into_iter().find_map(|(kept, compared)| {
            (terms.size()..kept).for_each(|_| terms.grow());
            terms.find((left, ty), compared, &accept)
        })
    }
}

/// A term with a new variable for each argument, but for types and the one at `kept`.
fn with_variables<'a>(
    theory: &Theory<'a>,
    term: Term<'a>,
    ty: Term<'a>,
    kept: Option<usize>,
    leaves: &mut Vec<(Term<'a>, Term<'a>)>,
) -> Option<Term<'a>> {
    let mut args = term.args.to_vec();
    for (at, ty) in theory.argument_types(term, Some(ty))?.into_iter().enumerate() {
        if Some(at) != kept && !ty.is(Prim::Type) {
            let name = args[at].variable().map_or(names_for(theory, ty)[0], |it| it.name);
            args[at] = theory.variable(name, ty, theory.quantity_for(ty));
            leaves.push((args[at], ty));
        }
    }
    Some(theory.term(term.head, &args))
}
