//! What is true of a term in a goal, and must be said of the variable that is to replace it.
//!
//! A law of `insert x (sort xs)` may hold of `insert x ys` only if `ys` is sorted.

use super::Search;
use super::generalise::may_hold;
use super::goal::Goal;
use super::proof::Fact;
use super::solve::{Effort, Reach};
use crate::book::{EntryId, Origin};
use crate::primitive::Prim;
use crate::prove::theory::{Head, Term, variables};
use crate::syntax::Mode;

const MOST_TERMS: usize = 3;

impl<'a> Search<'a> {
    /// Proves what it can of the calls that occur more than once in a claim.
    pub(super) fn invariants(&mut self, goal: &Goal<'a>, claim: Term<'a>) -> Vec<Fact<'a>> {
        let theory = self.theory;
        let mut common = theory.typed_subterms([claim].into_iter());
        common.retain(|&(term, ty)| {
            term.is_computation() && claim.occurrences(term) > 1 && theory.is_recursive(ty)
        });
        common.truncate(MOST_TERMS);
        let mut guesses: Vec<_> =
            common.iter().flat_map(|&(term, ty)| self.properties(term, ty)).collect();
        // A fact about some variables often holds of what is made of each of them.
        let mut made_of = |part: Term<'a>| {
            let is_made_of = |&&(term, ty): &&(Term<'a>, Term<'a>)| {
                variables([term]).last() == Some(&part) && theory.type_of(part) == Some(ty)
            };
            common.iter().find(is_made_of).map(|&(term, _)| term)
        };
        for fact in &goal.facts {
            guesses.extend(
                Some(theory.map(fact.proposition, &mut made_of))
                    .filter(|&it| it != fact.proposition),
            );
        }
        guesses.retain(|&guess| may_hold(theory, guess, &goal.facts));
        let effort = Effort { lemmas: 1, may_split: false, ..Effort::new(Reach::Generalised) };
        let prove = |proposition| {
            let proof = self.solve(goal.with_claim(proposition), effort)?;
            // Only a fact's type has to be inferred, and these proofs show none.
            let is_inferred = !proof.head.is_constructor() && !proof.is(Prim::Refl);
            is_inferred.then_some(Fact { proposition, proof })
        };
        guesses.into_iter().filter_map(prove).collect()
    }

    /// What the user's predicates and tests of one argument might say of a term.
    fn properties(&self, term: Term<'a>, ty: Term<'a>) -> Vec<Term<'a>> {
        let (theory, book) = (self.theory, self.theory.checked.book());
        let is_unary = |&entry: &EntryId| {
            book.file_of(entry).origin == Origin::User
                && book.entry(entry).mode() != Mode::Evidence
                && theory.arity(entry) == 1
        };
        let mut found = Vec::new();
        for entry in book.ids().filter(is_unary) {
            let takes_it = theory
                .signature(entry)
                .and_then(|it| theory.domain(it))
                .is_some_and(|it| theory.normal(it.ty) == ty);
            let call = theory.term(Head::Call(entry), &[term]);
            let Some(result) = takes_it.then(|| theory.type_of(call)).flatten() else { continue };
            let answers = theory
                .variants(result)
                .filter(|all| all.len() == 2 && all.iter().all(|it| it.fields.is_empty()));
            found.extend(
                answers
                    .unwrap_or_default()
                    .iter()
                    .map(|it| theory.equation(result, call, theory.leaf(it.head))),
            );
            found.extend(result.is(Prim::Type).then_some(call));
        }
        found.into_iter().map(|it| theory.normal(it)).collect()
    }
}
