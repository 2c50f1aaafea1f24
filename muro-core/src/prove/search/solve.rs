//! The search within one lemma: simplify, close, split, or call for another lemma.

use super::Search;
use super::goal::Goal;
use super::proof::{Equality, Fact, Step};
use super::rewriter::Rewriter;
use super::rule::{Effect, Rules};
use crate::primitive::Prim;
use crate::prove::theory::{Head, Term};
use crate::stack::deep;

const SPLITS: u32 = 3;
/// Proofs share their parts here but not as text, where they could grow without measure.
const LARGEST_PROOF: u32 = 100_000;

/// Which lemmas a proof may call for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Only those that there are.
    Known,
    /// Also generalisations of its goals.
    Generalised,
    /// Also equations that would let a hypothesis apply.
    Speculated,
}

/// What the proof of one goal may still use.
#[derive(Clone, Copy)]
pub struct Effort {
    pub reach: Reach,
    /// How many new lemmas may be called one after another.
    pub lemmas: u32,
    /// Splits on recursive types, which could go on for ever.
    pub splits: u32,
    pub may_split: bool,
    pub conditions: u32,
}

impl Effort {
    pub fn new(reach: Reach) -> Self {
        Self { reach, lemmas: 3, splits: SPLITS, may_split: true, conditions: 12 }
    }
}

impl<'a> Search<'a> {
    pub(super) fn solve(&mut self, mut goal: Goal<'a>, effort: Effort) -> Option<Term<'a>> {
        let theory = self.theory;
        goal.claim = theory.normal(goal.claim);
        let pending = goal.pending.make_contiguous();
        if let Some(proof) =
            Rewriter::new(self, pending, &Rules::default(), Effect::Collapses).known(goal.claim)
        {
            return Some(proof);
        }
        if theory.is_exhausted() {
            return None;
        }
        if let Some(contradiction) = self.absorb(&mut goal, Effect::Collapses) {
            return Some(theory.absurd(contradiction, goal.claim));
        }
        let local = self.local_rules(&goal);
        let mut rewriter = Rewriter::new(self, &goal.facts, &local, Effect::Collapses);
        if let Some(proof) = rewriter.known(goal.claim) {
            return Some(proof);
        }
        let steps;
        (steps, goal.claim) = rewriter.simplify(goal.claim);
        let known = rewriter.known(goal.claim);
        let proof = known.or_else(|| deep(|| self.take_apart(goal, &local, effort)))?;
        Some(theory.before(&steps, proof)).filter(|proof| proof.size <= LARGEST_PROOF)
    }

    /// Goes by the form of the claim.
    fn take_apart(
        &mut self,
        mut goal: Goal<'a>,
        local: &Rules<'a>,
        effort: Effort,
    ) -> Option<Term<'a>> {
        let (theory, claim) = (self.theory, goal.claim);
        if claim.head == Head::Product {
            let left = self.solve(goal.with_claim(claim.args[0]), effort)?;
            let right = self.solve(goal.with_claim(claim.args[1]), effort)?;
            return Some(theory.term(Head::Pair, &[left, right]));
        }
        if let Some(binder) = theory.domain(claim) {
            let is_premise = theory.is_proposition(binder.ty);
            let name = if is_premise { "h" } else { binder.name };
            let variable = theory.variable(name, binder.ty, binder.quantity);
            goal.pending.extend(is_premise.then(|| Fact::assumed(variable)));
            goal.claim = theory.codomain(claim, variable)?;
            return Some(theory.lambda(variable, self.solve(goal, effort)?));
        }
        let constructors = claim
            .equation()
            .filter(|[_, left, right]| left.head.is_constructor() && right.head.is_constructor());
        let Some([ty, left, right]) = constructors else { return self.search(goal, local, effort) };
        match theory.constructed(left).zip(theory.constructed(right)) {
            Some(((head, fields), (other, others)))
                if head == other && !(left.is_value && right.is_value) =>
            {
                self.by_fields(&goal, (ty, head), [fields, others], effort)
            }
            _ => {
                Some(theory.absurd(
                    self.solve(goal.with_claim(theory.keyword(Prim::Empty)), effort)?,
                    claim,
                ))
            }
        }
    }

    /// Proves two uses of one constructor equal, field by field.
    fn by_fields(
        &mut self,
        goal: &Goal<'a>,
        (ty, head): (Term<'a>, Head<'a>),
        [mut fields, others]: [Vec<Term<'a>>; 2],
        effort: Effort,
    ) -> Option<Term<'a>> {
        let (theory, mut steps) = (self.theory, Vec::new());
        for (at, field_type) in theory.field_types(ty, head)?.into_iter().enumerate() {
            let (from, to) = (fields[at], others[at]);
            if from != to {
                let proof =
                    self.solve(goal.with_claim(theory.equation(field_type, from, to)), effort)?;
                fields[at] = theory.hole();
                let motive = theory.equation(ty, theory.term(head, &fields), goal.claim.args[2]);
                steps.push(Step { equality: Equality { ty: field_type, from, to, proof }, motive });
                fields[at] = to;
            }
        }
        Some(theory.before(&steps, theory.keyword(Prim::Refl)))
    }

    fn search(&mut self, goal: Goal<'a>, local: &Rules<'a>, effort: Effort) -> Option<Term<'a>> {
        let stuck = match self.close(&goal, local, effort.splits == SPLITS) {
            Ok(proof) => return Some(proof),
            Err(stuck) => stuck,
        };
        if let Some(conditions) = effort.conditions.checked_sub(1) {
            let arm = &mut |search: &mut Self, goal, _| {
                search.solve(goal, Effort { conditions, ..effort })
            };
            if let Some(condition) = self.condition(&goal) {
                return self.split(&goal, condition, arm);
            }
            let is_data = |fact: &Fact<'a>| self.theory.variants(fact.proposition).is_some();
            if let Some(at) = goal.facts.iter().position(is_data) {
                return self.split_fact(&goal, at, arm);
            }
            if let Some(proof) = self.by_constructor(&goal, Effort { conditions, ..effort }) {
                return Some(proof);
            }
        }
        let outermost = self.left.is_none();
        if outermost {
            self.left = Some(goal.conjecture());
        }
        let mut proof = self.by_split(&goal, Effort { reach: Reach::Known, ..effort });
        if effort.reach > Reach::Known && effort.lemmas > 0 {
            let wanted = self.wanted.len();
            proof = proof.or_else(|| self.by_lemma(&goal, &stuck, effort));
            proof = proof.or_else(|| self.by_split(&goal, effort));
            if proof.is_some() {
                self.wanted.truncate(wanted);
            }
        }
        if outermost && proof.is_some() {
            self.left = None;
        }
        proof
    }

    /// Proves a claim that is data, such as a disjunction, by one of its constructors.
    fn by_constructor(&mut self, goal: &Goal<'a>, effort: Effort) -> Option<Term<'a>> {
        let theory = self.theory;
        let variants = theory.variants(goal.claim).filter(|_| !theory.is_recursive(goal.claim))?;
        variants.iter().find_map(|variant| {
            let proofs =
                variant.fields.iter().map(|field| self.solve(goal.with_claim(field.ty), effort));
            Some(theory.term(variant.head, &proofs.collect::<Option<Vec<_>>>()?))
        })
    }

    fn by_split(&mut self, goal: &Goal<'a>, effort: Effort) -> Option<Term<'a>> {
        const MOST_TRIED: usize = 3;
        self.blockers(goal)
            .into_iter()
            .take(if effort.may_split { MOST_TRIED } else { 0 })
            .find_map(|blocker| {
                // A split that no call is about to make is a long shot, and so is one that needs lemmas too.
                let cost = if blocker.is_next && blocker.term.variable().is_some() { 1 } else { 2 };
                let splits = effort
                    .splits
                    .checked_sub(cost)
                    .filter(|_| blocker.is_next || effort.reach == Reach::Known)?;
                self.split(goal, blocker.term, &mut |search, goal, _| {
                    search.solve(goal, Effort { splits, ..effort })
                })
            })
    }
}
