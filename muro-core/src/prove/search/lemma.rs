//! The lemmas that a stuck goal calls for, and their use once they are proved.

use super::Search;
use super::close::{Form, Stuck};
use super::generalise::{Generalised, generalise};
use super::goal::Goal;
use super::proof::{Fact, Step};
use super::solve::Effort;
use crate::primitive::Prim;
use crate::prove::theory::{Head, Term};

/// How many forms of the claim are generalised, and how many of the results are tried.
const MOST_FORMS: usize = 4;
const MOST_TRIED: usize = 5;

struct Candidate<'a> {
    general: Generalised<'a>,
    /// The form of the claim that it helps with.
    form: Form<'a>,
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
    pub(super) fn by_lemma(
        &mut self,
        goal: &Goal<'a>,
        stuck: &Stuck<'a>,
        effort: Effort,
    ) -> Option<Term<'a>> {
        let mut candidates = self.candidates(goal, stuck);
        candidates.sort_by_key(|it| it.general.size + if it.form.hypotheses > 0 { 0 } else { 2 });
        let mut tried = Vec::new();
        for candidate in candidates {
            let key = self.theory.key(&candidate.general.statement);
            if tried.len() == MOST_TRIED
                || tried.contains(&key)
                || self.repeats_an_open_lemma(&candidate.general.statement)
            {
                continue;
            }
            tried.push(key);
            let steps = self.theory.steps_left() / 2;
            let lemma = self
                .theory
                .within(steps, || self.lemma(candidate.general.statement, effort.depth - 1));
            if let Some(proof) =
                lemma.and_then(|lemma| self.with_lemma(goal, &candidate, lemma, effort))
            {
                return Some(proof);
            }
        }
        None
    }

    fn with_lemma(
        &mut self,
        goal: &Goal<'a>,
        candidate: &Candidate<'a>,
        lemma: Term<'a>,
        effort: Effort,
    ) -> Option<Term<'a>> {
        let (theory, Candidate { general, form, .. }) = (self.theory, candidate);
        let proposition = theory.eval(general.statement.claim, &general.args);
        let fact = Fact { proposition, proof: theory.applied(lemma, &general.args) };
        if proposition.is(Prim::Empty) {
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

    fn candidates(&self, goal: &Goal<'a>, stuck: &Stuck<'a>) -> Vec<Candidate<'a>> {
        let (theory, mut candidates) = (self.theory, Vec::new());
        let mut offer = |form: &Form<'a>, claim, hypotheses: &[Fact<'a>], purpose| {
            let general = generalise(theory, claim, &goal.facts, hypotheses);
            let is_true = general.is_some();
            candidates.extend(general.map(|general| Candidate {
                general,
                form: form.clone(),
                purpose,
            }));
            is_true
        };
        let own = &stuck.forms[0];
        if !offer(own, own.claim, &[], Purpose::Conclude) {
            return Vec::new();
        }
        let mut forms: Vec<_> = stuck.forms[1..].iter().collect();
        forms.sort_by_key(|form| (form.hypotheses == 0, form.claim.size));
        forms.truncate(MOST_FORMS);
        for form in forms.iter().copied() {
            offer(form, form.claim, &[], Purpose::Conclude);
        }
        for form in forms.into_iter().chain([own]) {
            self.differences(form.claim)
                .into_iter()
                .any(|part| offer(form, part, &[], Purpose::Rewrite));
        }
        if !stuck.instances.is_empty() {
            offer(own, own.claim, &stuck.instances, Purpose::Conclude);
        }
        for &claim in stuck.wanted.iter().take(MOST_FORMS).chain(&self.implied_equations(goal)) {
            offer(own, claim, &[], Purpose::Assume);
        }
        for (form, claim) in self.speculations(goal, stuck) {
            offer(form, claim, &[], Purpose::Rewrite);
        }
        candidates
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
