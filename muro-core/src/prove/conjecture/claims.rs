//! What holds of a subject on the samples: an equation, a bound or a property, perhaps under a condition.

use super::subjects::Subject;
use super::vocabulary::{Sampled, Set, Vocabulary, set_of};
use super::{inner_call, is_call, operands, weight};
use crate::order::OrderBy;
use crate::primitive::Prim;
use crate::prove::search::Operator;
use crate::prove::theory::{Conjecture, Head, Term, Theory, subterms, variables};

/// How many laws of each kind one subject may give.
const MOST_OF_A_KIND: usize = 2;
/// The fewest samples that must meet a condition, and the fewest that must not.
const FEWEST_MEETING: u32 = 7;
const FEWEST_FAILING: u32 = 3;
/// The heaviest term that may serve as a bound.
const HEAVIEST_BOUND: u32 = 3;

/// A premise about variables, with the samples that meet it.
struct Condition<'a> {
    proposition: Term<'a>,
    met: Set,
    variables: Set,
}

pub struct Claims<'c, 'a> {
    theory: &'a Theory<'a>,
    vocabulary: &'c Vocabulary<'a>,
    /// The simplest first.
    conditions: Vec<Condition<'a>>,
    /// The subjects that equal something simpler, as patterns. No law is sought for an instance.
    settled: Vec<Term<'a>>,
}

impl<'c, 'a> Claims<'c, 'a> {
    pub fn new(vocabulary: &'c Vocabulary<'a>) -> Self {
        let theory = vocabulary.theory;
        let mut claims = Self { theory, vocabulary, conditions: Vec::new(), settled: Vec::new() };
        theory.within(theory.steps_left() / 8, || claims.add_conditions());
        claims
    }

    /// Each test of variables with each of its outcomes, and each relation with a measure.
    fn add_conditions(&mut self) {
        let (theory, vocabulary) = (self.theory, self.vocabulary);
        let mut all = Vec::new();
        for operator in vocabulary.operators.iter().filter(|it| matches!(it.head, Head::Call(_))) {
            let (ty, calls) = (operator.result, vocabulary.on_variables(operator));
            let outcomes =
                if theory.is_recursive(ty) { Vec::new() } else { vocabulary.constants(ty) };
            for call in calls.into_iter().filter(|&call| is_call(call)) {
                all.extend(ty.is(Prim::Type).then_some(call));
                let plain = outcomes.iter().filter(|outcome| outcome.is_value);
                all.extend(plain.map(|&outcome| theory.equation(ty, call, outcome)));
            }
        }
        let measures = vocabulary.flat.iter().filter(|it| is_call(it.term) && weight(it.term) == 2);
        for measure in measures.filter(|it| theory.type_of(operands(it.term)[0]) != Some(it.ty)) {
            for relation in self.relations(measure.ty) {
                for variable in vocabulary.variables_of(measure.ty) {
                    all.push(self.related(relation, [measure.term, variable]));
                }
            }
        }
        // The plainest way to say a thing comes first, and other ways are left out.
        all.order_by(|&it| vocabulary.cost_of_premise(it));
        for proposition in all {
            let (met, variables) =
                (vocabulary.samples_where(proposition, true), vocabulary.variable_set(proposition));
            let is_new =
                self.conditions.iter().all(|it| (it.met, it.variables) != (met, variables));
            if is_new && met.count_ones() >= FEWEST_MEETING && met.count_zeros() >= FEWEST_FAILING {
                self.conditions.push(Condition { proposition, met, variables });
            }
        }
    }

    pub fn about(&mut self, subject: &Subject<'a>) -> Vec<Conjecture<'a>> {
        let (theory, vocabulary, term) = (self.theory, self.vocabulary, subject.term);
        if self.is_settled(term) {
            return Vec::new();
        }
        let mut laws = Vec::new();
        if subject.ty.is(Prim::Type) {
            let holds = !vocabulary.samples_where(term, false);
            self.add_laws(subject, &[(term, holds)], &mut laws);
        } else if let Some(sampled) = vocabulary.sampled(term, subject.ty) {
            let is_settled = self.add_laws(subject, &self.equations(&sampled), &mut laws);
            if !is_settled && !subject.has_pattern {
                let others = (subject.repeats == 0).then(|| vocabulary.rearranged(&sampled));
                let others = others.unwrap_or_default().into_iter().flatten();
                let claims = others.map(|other| theory.equation(subject.ty, term, other));
                let claims = claims.chain(self.bounds(&sampled));
                laws.extend(claims.map(|claim| Conjecture { premises: Vec::new(), claim }));
            }
        }
        laws.retain(|law| !is_by_computation(theory, law));
        laws
    }

    fn is_settled(&self, subject: Term<'a>) -> bool {
        let unbound = vec![None; subject.size as usize + Set::BITS as usize];
        let is_instance = |part: Term<'a>| {
            let mut rivals = self.settled.iter().filter(|pattern| pattern.head == part.head);
            rivals.any(|&pattern| self.theory.matching(pattern, part, &unbound).is_some())
        };
        is_instance(subject) || inner_call(subject).is_some_and(|(_, inner)| is_instance(inner))
    }

    /// The small terms in a subject's own variables.
    fn small_terms<'s>(
        &'s self,
        subject: &'s Sampled<'a>,
    ) -> impl Iterator<Item = &'c Sampled<'a>> + 's {
        self.theory.spend(self.vocabulary.small.len() / 16);
        self.vocabulary.small.iter().filter(|it| {
            it.ty == subject.ty
                && it.variables & !subject.variables == 0
                && !it.term.contains(subject.term)
        })
    }

    /// Equations with lighter terms and with constructors, and the samples that do not refute each.
    fn equations(&self, subject: &Sampled<'a>) -> Vec<(Term<'a>, Set)> {
        let heaviest = weight(subject.term) - u32::from(inner_call(subject.term).is_some());
        let others = self.small_terms(subject).take_while(|it| weight(it.term) <= heaviest + 2);
        let others =
            others.filter(|it| weight(it.term) <= heaviest || it.term.head.is_constructor());
        let agreeing = others.map(|other| (other.term, self.agreement(subject, other)));
        let likely = agreeing.filter(|(_, samples)| samples.count_ones() >= FEWEST_MEETING);
        likely
            .map(|(other, it)| (self.theory.equation(subject.ty, subject.term, other), it))
            .collect()
    }

    fn agreement(&self, one: &Sampled<'a>, other: &Sampled<'a>) -> Set {
        let hole = self.theory.hole();
        self.theory.spend(2);
        let pairs = one.values.iter().zip(&other.values);
        set_of(&mut pairs.map(|(&left, &right)| left == right || left == hole || right == hole))
    }

    /// Adds the first claims that always hold, and else the first that hold under a condition.
    /// Says whether one settles the subject.
    fn add_laws(
        &mut self,
        subject: &Subject<'a>,
        claims: &[(Term<'a>, Set)],
        laws: &mut Vec<Conjecture<'a>>,
    ) -> bool {
        let (theory, term) = (self.theory, subject.term);
        for &(claim, _) in claims.iter().filter(|it| it.1 == Set::MAX).take(MOST_OF_A_KIND) {
            laws.push(Conjecture { premises: Vec::new(), claim });
            let is_simpler =
                |other: Term| weight(other) < weight(term) || other.head.is_constructor();
            if claim.equation().is_none_or(|[_, _, other]| is_simpler(other)) {
                self.settled.push(theory.template(term, &variables([term])));
                return true;
            }
        }
        if subject.has_pattern && inner_call(term).is_some() {
            return false;
        }
        let (free, trivial) = (self.vocabulary.variable_set(term), self.trivial_cases(term));
        let mut conditions: Vec<_> =
            self.conditions.iter().filter(|it| it.variables & !free == 0).collect();
        conditions.retain(|it| {
            trivial.iter().all(|case| it.met & !case != 0) && !it.proposition.contains(term)
        });
        theory.spend(claims.len() * conditions.len() / 16);
        let mut covered: Vec<Set> = Vec::new();
        for &(claim, holds) in claims.iter().filter(|it| it.1 != Set::MAX) {
            let is_new = |it: &Condition| covered.iter().all(|known| it.met & !known != 0);
            let sufficient = conditions.iter().filter(|it| it.met & !holds == 0 && is_new(it));
            let Some(weakest) = sufficient.min_by_key(|it| it.met.count_zeros()) else { continue };
            laws.push(Conjecture { premises: vec![weakest.proposition], claim });
            covered.push(holds);
            if covered.len() == MOST_OF_A_KIND {
                break;
            }
        }
        false
    }

    /// The sets of samples in which a part of a subject is only a variable or a constant.
    fn trivial_cases(&self, subject: Term<'a>) -> Vec<Set> {
        let mut parts = subterms([subject]);
        parts.retain(|&part| part != subject && part.has_variables);
        let mut cases = Vec::new();
        for part in self.vocabulary.small.iter().filter(|it| parts.contains(&it.term)) {
            let leaves = self.vocabulary.small.iter().take_while(|it| weight(it.term) == 1);
            let others = leaves.filter(|it| it.ty == part.ty && it.term != part.term);
            cases.extend(others.map(|leaf| self.agreement(part, leaf)));
        }
        cases
    }

    /// The predicates and tests of two values of a type, such as `Le`.
    fn relations(&self, ty: Term<'a>) -> Vec<&'c Operator<'a>> {
        let vocabulary = self.vocabulary;
        let is_relation = |it: &&Operator<'a>| {
            let is_test = it.result != ty && vocabulary.answers(it.result).is_some();
            it.operands == [ty, ty] && (it.result.is(Prim::Type) || is_test)
        };
        let mut all = Vec::from_iter(vocabulary.operators.iter().filter(is_relation));
        all.order_by(|relation| !relation.result.is(Prim::Type));
        all
    }

    fn related(&self, relation: &Operator<'a>, sides: [Term<'a>; 2]) -> Term<'a> {
        let call = self.vocabulary.apply(relation, &sides);
        let answers = self.vocabulary.answers(relation.result);
        answers.map_or(call, |[yes, _]| self.theory.equation(relation.result, call, yes))
    }

    /// For a measure of a call, the simplest term above it and the simplest below it.
    fn bounds(&self, subject: &Sampled<'a>) -> Vec<Term<'a>> {
        let (theory, mut bounds) = (self.theory, Vec::new());
        let Some((_, inner)) = inner_call(subject.term) else { return bounds };
        if theory.type_of(inner) == Some(subject.ty) {
            return bounds;
        }
        for relation in self.relations(subject.ty).into_iter().take(1) {
            for order in [[0, 1], [1, 0]] {
                let template = self.related(relation, order.map(|at| theory.param(at)));
                let holds = |other: &&Sampled<'a>| {
                    let mut pairs = subject.values.iter().zip(&other.values);
                    other.variables != 0
                        && pairs.all(|(&own, &its)| {
                            self.vocabulary.truth(template, &[own, its]) != Some(false)
                        })
                };
                let mut others =
                    self.small_terms(subject).take_while(|it| weight(it.term) <= HEAVIEST_BOUND);
                bounds.extend(
                    others
                        .find(holds)
                        .map(|it| theory.instantiate(template, &[subject.term, it.term])),
                );
            }
        }
        bounds
    }
}

/// Whether `refl` or `tt` proves a law, or its premise does.
fn is_by_computation<'a>(theory: &Theory<'a>, law: &Conjecture<'a>) -> bool {
    let claim = theory.normal(law.claim);
    claim.is(Prim::Unit)
        || claim.equation().is_some_and(|[_, left, right]| left == right)
        || law.premises.iter().any(|&premise| theory.normal(premise) == claim)
}
