//! The lemmas that a stuck goal calls for, and their use once they are proved.

use super::Search;
use super::close::{Form, Stuck};
use super::generalise::may_hold;
use super::goal::Goal;
use super::proof::{Fact, Step};
use super::solve::{Effort, Reach};
use crate::order::OrderBy;
use crate::primitive::Prim;
use crate::prove::theory::{Head, Term};

/// How many forms of the claim are generalised.
const MOST_FORMS: usize = 3;

/// A claim that would help if it were true.
struct Candidate<'s, 'a> {
    claim: Term<'a>,
    /// What it may assume besides the goal's facts.
    hypotheses: &'s [Fact<'a>],
    /// The form of the goal's claim that it helps with.
    form: &'s Form<'a>,
    purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// It is the claim.
    Conclude,
    /// It changes a part of the claim.
    Rewrite,
    /// It is one more fact.
    Assume,
}

impl<'a> Search<'a> {
    /// Proves a goal with the first lemma that comes at once. The others are left on the agenda.
    pub(super) fn by_lemma(
        &mut self,
        goal: &Goal<'a>,
        stuck: &Stuck<'a>,
        effort: Effort,
    ) -> Option<Term<'a>> {
        if !may_hold(self.theory, goal.claim, &goal.facts) {
            return None;
        }
        stuck.forms.iter().take(MOST_FORMS).for_each(|form| self.note_patterns(form.claim));
        let tried = &mut Vec::new();
        let proof = self.first_to_help(goal, self.candidates(goal, stuck), tried, effort);
        if proof.is_some() || effort.reach < Reach::Speculated {
            return proof;
        }
        let form = best_forms(stuck)[0];
        let hypotheses = &self.invariants(goal, form.claim);
        let conditional =
            Candidate { claim: form.claim, hypotheses, form, purpose: Purpose::Conclude };
        let speculated = |claim| Candidate {
            claim,
            hypotheses: &[],
            form: &stuck.forms[0],
            purpose: Purpose::Rewrite,
        };
        let candidates = [conditional]
            .into_iter()
            .chain(self.speculations(goal, stuck).into_iter().map(speculated));
        self.first_to_help(goal, candidates.collect(), tried, effort)
    }

    fn first_to_help(
        &mut self,
        goal: &Goal<'a>,
        candidates: Vec<Candidate<'_, 'a>>,
        tried: &mut Vec<usize>,
        effort: Effort,
    ) -> Option<Term<'a>> {
        candidates.into_iter().find_map(|candidate| {
            let general = self.generalisations.of(
                self.theory,
                candidate.claim,
                &goal.facts,
                candidate.hypotheses,
            )?;
            let task = self.task(general.statement);
            if tried.contains(&task) || self.repeats_an_open_lemma(&general.statement) {
                return None;
            }
            tried.push(task);
            let lemma = self.quick_lemma(task);
            self.wanted.extend(lemma.is_none().then_some(task));
            self.with_lemma(goal, &candidate, general.instance(self.theory, lemma?), effort)
        })
    }

    fn with_lemma(
        &mut self,
        goal: &Goal<'a>,
        candidate: &Candidate<'_, 'a>,
        fact: Fact<'a>,
        effort: Effort,
    ) -> Option<Term<'a>> {
        let (theory, form) = (self.theory, candidate.form);
        if fact.proposition.is(Prim::Empty) {
            return Some(theory.absurd(fact.proof, goal.claim));
        }
        let (mut steps, mut rest) = (form.steps.clone(), goal.with_claim(form.claim));
        match candidate.purpose {
            Purpose::Conclude => return Some(theory.before(&steps, fact.proof)),
            Purpose::Assume => rest.pending.push_back(fact),
            Purpose::Rewrite => {
                let step = Step::everywhere(theory, form.claim, fact.equality()?);
                rest.claim = step.result(theory);
                steps.push(step);
            }
        }
        let proof = self.solve(rest, Effort { lemmas: effort.lemmas - 1, ..effort })?;
        Some(theory.before(&steps, proof))
    }

    /// The goal and its parts, first in the forms in which a hypothesis has been used.
    fn candidates<'s>(&self, goal: &Goal<'a>, stuck: &'s Stuck<'a>) -> Vec<Candidate<'s, 'a>> {
        let (own, mut candidates) = (&stuck.forms[0], Vec::new());
        let mut offer = |form, claim, hypotheses, purpose| {
            candidates.push(Candidate { claim, hypotheses, form, purpose })
        };
        self.implied_equations(goal)
            .into_iter()
            .for_each(|claim| offer(own, claim, &[], Purpose::Assume));
        for form in best_forms(stuck) {
            let part = self
                .differences(form.claim)
                .into_iter()
                .find(|&it| may_hold(self.theory, it, &goal.facts));
            offer(
                form,
                part.unwrap_or(form.claim),
                &[],
                part.map_or(Purpose::Conclude, |_| Purpose::Rewrite),
            );
        }
        if !stuck.instances.is_empty() {
            offer(own, own.claim, &stuck.instances, Purpose::Conclude);
        }
        offer(own, self.unfolded(own.claim), &[], Purpose::Conclude);
        stuck
            .wanted
            .iter()
            .take(MOST_FORMS)
            .for_each(|&claim| offer(own, claim, &[], Purpose::Assume));
        candidates
    }

    /// The claim with each call unfolded that waits on a larger call out of sight, which can then be generalised.
    fn unfolded(&self, claim: Term<'a>) -> Term<'a> {
        let theory = self.theory;
        theory.map(claim, &mut |part| {
            theory
                .hidden_blocker(part)
                .filter(|it| it.is_computation())
                .and_then(|_| theory.stuck_match(part))
        })
    }

    /// The equations between the places at which the two sides of a claim differ, innermost first.
    fn differences(&self, claim: Term<'a>) -> Vec<Term<'a>> {
        let (mut found, mut at) = (vec![claim], 0);
        while let Some([ty, left, right]) = found.get(at).and_then(|it| it.equation()) {
            at += 1;
            if left.head == right.head {
                let types = self.theory.argument_types(left, Some(ty)).unwrap_or_default();
                let pairs = left
                    .args
                    .iter()
                    .zip(right.args)
                    .zip(types)
                    .filter(|((left, right), _)| left != right);
                found.extend(
                    pairs.map(|((&left, &right), ty)| self.theory.equation(ty, left, right)),
                );
            }
        }
        found.into_iter().skip(1).rev().collect()
    }

    /// Where a fact gives the result of comparing two terms, the guess that they are equal.
    fn implied_equations(&self, goal: &Goal<'a>) -> Vec<Term<'a>> {
        let compared = |fact: &Fact<'a>| {
            let equality = fact
                .equality()
                .filter(|it| it.to.is_value && matches!(it.from.head, Head::Call(_)))?;
            let &[.., left, right] = equality.from.args else { return None };
            let ty =
                self.theory.type_of(left).filter(|&ty| self.theory.type_of(right) == Some(ty))?;
            (left != right).then(|| self.theory.equation(ty, left, right))
        };
        goal.facts.iter().filter_map(compared).collect()
    }
}

/// The smallest forms of the claim in which a hypothesis has been used, and last the claim itself.
fn best_forms<'s, 'a>(stuck: &'s Stuck<'a>) -> Vec<&'s Form<'a>> {
    let mut forms: Vec<_> =
        stuck.forms[1..].iter().filter(|form| form.hypotheses > 0 || form.moves == 0).collect();
    forms.order_by(|form| (form.hypotheses == 0, form.claim.size));
    forms.truncate(MOST_FORMS);
    forms.push(&stuck.forms[0]);
    forms
}
