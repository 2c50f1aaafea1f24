//! Case splits: where to make one, and the match that makes it.
//!
//! A match refines nothing but its motive, so each fact about the scrutinee is passed through the
//! motive and bound anew in every arm.

use super::Search;
use super::goal::Goal;
use super::proof::{Equality, Fact};
use crate::kernel::Quantity;
use crate::order::OrderBy;
use crate::primitive::Prim;
use crate::prove::theory::{Head, Term};

/// Proves the goal of one arm, given its pattern.
pub type ArmProver<'p, 'a> =
    &'p mut dyn FnMut(&mut Search<'a>, Goal<'a>, Term<'a>) -> Option<Term<'a>>;

/// Proves the body of one arm, given its pattern and a variable for each carried fact.
type BodyProver<'p, 'a> =
    &'p mut dyn FnMut(&mut Search<'a>, Term<'a>, &[Term<'a>]) -> Option<Term<'a>>;

/// A term on which the goal waits.
#[derive(Clone, Copy)]
pub struct Blocker<'a> {
    pub term: Term<'a>,
    /// Whether a call has already matched on something else, and would unfold after this.
    pub is_next: bool,
}

impl<'a> Search<'a> {
    fn can_split(&self, term: Term<'a>) -> bool {
        self.theory.variants_of(term).is_some() && !term.is_erased()
    }

    fn has_recursive_type(&self, term: Term<'a>) -> bool {
        self.theory.type_of(term).is_some_and(|ty| self.theory.is_recursive(ty))
    }

    /// A scrutinee whose type is not recursive. A split on it loses nothing and cannot go on for ever.
    pub(super) fn condition(&self, goal: &Goal<'a>) -> Option<Term<'a>> {
        let mut blockers = goal.subterms().into_iter().filter_map(|part| self.theory.blocker(part));
        blockers.find(|&blocker| !self.has_recursive_type(blocker) && self.can_split(blocker))
    }

    /// The scrutinees of recursive types on which the goal waits, the most promising first.
    pub(super) fn blockers(&self, goal: &Goal<'a>) -> Vec<Blocker<'a>> {
        let (theory, mut found) = (self.theory, Vec::<(Blocker<'a>, usize)>::new());
        for part in goal.subterms() {
            let is_next =
                part.args.iter().any(|arg| arg.head.is_constructor()) && self.has_matched(part);
            let chain = std::iter::successors(theory.blocker(part), |&term| theory.blocker(term));
            for term in chain.take(16).filter(|term| is_next || term.variable().is_some()) {
                match found.iter_mut().find(|(blocker, _)| blocker.term == term) {
                    Some((blocker, count)) => {
                        (blocker.is_next, *count) = (blocker.is_next | is_next, *count + 1)
                    }
                    None if self.can_split(term) => found.push((Blocker { term, is_next }, 1)),
                    None => {}
                }
            }
        }
        found.order_by(|&(it, count)| {
            (it.term.variable().is_none(), !it.is_next, usize::MAX - count)
        });
        found.into_iter().map(|(blocker, _)| blocker).collect()
    }

    /// Whether a stuck call has got past the first match of its definition.
    fn has_matched(&self, call: Term<'a>) -> bool {
        let Head::Call(entry) = call.head else { return true };
        let first = self.theory.body(entry).map(|body| body.template.head);
        self.theory.stuck_match(call).map(|stuck| stuck.head) != first
    }

    /// Splits on a variable, which its pattern replaces, or on a term, which then equals its pattern.
    pub(super) fn split(
        &mut self,
        goal: &Goal<'a>,
        on: Term<'a>,
        arm: ArmProver<'_, 'a>,
    ) -> Option<Term<'a>> {
        let theory = self.theory;
        if on.variable().is_none() {
            return self.split_keeping(goal, on, theory.motive(goal.claim, on), arm);
        }
        let over = |part| theory.replace(part, on, theory.hole());
        let (mut carried, mut rest) = (Vec::new(), goal.with_claim(over(goal.claim)));
        let mentions = |fact: &Fact<'a>| fact.proposition.contains(on);
        for fact in goal.facts.iter().chain(&goal.pending).filter(|fact| mentions(fact)) {
            carried.push(Fact { proposition: over(fact.proposition), ..*fact });
        }
        rest.facts.retain(|fact| !mentions(fact));
        rest.pending.retain(|fact| !mentions(fact));
        let facts = carried.len();
        for smaller in
            goal.induction.iter().flat_map(|it| &it.smaller).filter(|it| it.to.contains(on))
        {
            carried.push(Equality { to: over(smaller.to), ..*smaller }.fact(theory));
        }
        self.match_on(on, rest.claim, &carried, &mut |search, pattern, assumed| {
            let mut goal = rest.with_claim(theory.fill(rest.claim, pattern));
            goal.pending.extend(assumed[..facts].iter().map(|&it| Fact::assumed(it)));
            search.descend(&mut goal, on, pattern, &assumed[facts..]);
            arm(search, goal, pattern)
        })
    }

    /// Splits on a term that only the hole of `motive` stands for. Elsewhere it stays as it is.
    pub(super) fn split_keeping(
        &mut self,
        goal: &Goal<'a>,
        on: Term<'a>,
        motive: Term<'a>,
        arm: ArmProver<'_, 'a>,
    ) -> Option<Term<'a>> {
        let theory = self.theory;
        let proposition = theory.equation(theory.type_of(on)?, on, theory.hole());
        let carried = [Fact { proposition, proof: theory.keyword(Prim::Refl) }];
        self.match_on(on, motive, &carried, &mut |search, pattern, assumed| {
            let mut goal = goal.with_claim(theory.fill(motive, pattern));
            goal.pending.push_back(Fact::assumed(assumed[0]));
            arm(search, goal, pattern)
        })
    }

    /// Brings the induction up to date in an arm. `equations` prove the new values of smaller variables.
    fn descend(
        &self,
        goal: &mut Goal<'a>,
        on: Term<'a>,
        pattern: Term<'a>,
        equations: &[Term<'a>],
    ) {
        let (theory, Some(induction)) = (self.theory, &mut goal.induction) else { return };
        let is_below = induction.arguments[induction.position] == on
            || induction.smaller.iter().any(|it| it.to == on);
        for (smaller, &proof) in
            induction.smaller.iter_mut().filter(|it| it.to.contains(on)).zip(equations)
        {
            (smaller.to, smaller.proof) = (theory.replace(smaller.to, on, pattern), proof);
        }
        induction.arguments.iter_mut().for_each(|it| *it = theory.replace(*it, on, pattern));
        let Some(ty) = theory.type_of(on).filter(|_| is_below) else { return };
        for &field in pattern.args.iter().filter(|&&field| theory.type_of(field) == Some(ty)) {
            induction.smaller.push(Equality {
                ty,
                from: field,
                to: field,
                proof: theory.keyword(Prim::Refl),
            });
        }
    }

    /// Splits on a proof whose type is data, such as a disjunction.
    pub(super) fn split_fact(
        &mut self,
        goal: &Goal<'a>,
        at: usize,
        arm: ArmProver<'_, 'a>,
    ) -> Option<Term<'a>> {
        let (theory, mut rest) = (self.theory, goal.clone());
        let (fact, mut arms) = (rest.facts.remove(at), Vec::new());
        for variant in theory.variants(fact.proposition)? {
            let (pattern, mut goal) = (theory.pattern(variant, fact.proof), rest.clone());
            let proofs =
                pattern.args.iter().zip(variant.fields).filter(|(_, field)| field.is_premise);
            goal.pending.extend(proofs.map(|(&proof, _)| Fact::assumed(proof)));
            arms.push([pattern, arm(self, goal, pattern)?]);
        }
        Some(theory.cases(fact.proof, goal.claim, &arms))
    }

    /// Builds the match. Of the carried facts, which have holes, it keeps those that some arm uses.
    fn match_on(
        &mut self,
        on: Term<'a>,
        motive: Term<'a>,
        carried: &[Fact<'a>],
        arm: BodyProver<'_, 'a>,
    ) -> Option<Term<'a>> {
        let (theory, mut arms) = (self.theory, Vec::new());
        for variant in theory.variants_of(on).filter(|_| self.can_split(on))? {
            let pattern = theory.pattern(variant, on);
            let assume = |fact: &Fact<'a>| {
                theory.variable("h", theory.fill(fact.proposition, pattern), Quantity::Affine)
            };
            let assumed: Vec<_> = carried.iter().map(assume).collect();
            arms.push((pattern, arm(self, pattern, &assumed)?, assumed));
        }
        let is_used =
            |&at: &usize| arms.iter().any(|(_, proof, assumed)| proof.contains(assumed[at]));
        let used: Vec<_> = (0..carried.len()).filter(is_used).collect();
        let motive =
            used.iter().rfold(motive, |rest, &at| theory.arrow(carried[at].proposition, rest));
        let bound = |(pattern, proof, assumed): &(Term<'a>, Term<'a>, Vec<Term<'a>>)| {
            [*pattern, used.iter().rfold(*proof, |body, &at| theory.lambda(assumed[at], body))]
        };
        let cases = theory.cases(on, motive, &arms.iter().map(bound).collect::<Vec<_>>());
        Some(theory.applied(cases, &used.iter().map(|&at| carried[at].proof).collect::<Vec<_>>()))
    }
}
