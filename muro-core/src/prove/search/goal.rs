//! A claim with all that is known at one point of a proof.

use std::collections::VecDeque;

use super::Search;
use super::proof::{Equality, Fact, Step};
use super::rewriter::Rewriter;
use super::rule::{Effect, Rule, Rules};
use crate::primitive::Prim;
use crate::prove::theory::{Conjecture, Head, Statement, Term, subterms};

#[derive(Clone)]
pub struct Goal<'a> {
    pub claim: Term<'a>,
    /// Each is simplified by the others. An equation has its simpler side on the right.
    pub facts: Vec<Fact<'a>>,
    /// Facts that are not yet in that form.
    pub pending: VecDeque<Fact<'a>>,
    pub induction: Option<Induction<'a>>,
}

/// The lemma that is being proved, as far as it may be assumed.
#[derive(Clone)]
pub struct Induction<'a> {
    pub lemma: Term<'a>,
    pub statement: Statement<'a>,
    /// The binder on which the lemma descends.
    pub position: usize,
    /// What the matches so far have made of each binder.
    pub arguments: Vec<Term<'a>>,
    /// Each variable below that binder, and what later matches have made of it.
    pub smaller: Vec<Equality<'a>>,
}

impl<'a> Goal<'a> {
    pub fn new(claim: Term<'a>, facts: impl IntoIterator<Item = Fact<'a>>) -> Self {
        Self { claim, facts: Vec::new(), pending: facts.into_iter().collect(), induction: None }
    }

    pub fn with_claim(&self, claim: Term<'a>) -> Self {
        Self { claim, ..self.clone() }
    }

    pub fn conjecture(&self) -> Conjecture<'a> {
        Conjecture {
            premises: self.facts.iter().map(|fact| fact.proposition).collect(),
            claim: self.claim,
        }
    }

    /// The subterms of the claim, then those of the facts.
    pub fn subterms(&self) -> Vec<Term<'a>> {
        subterms(self.conjecture().parts())
    }
}

impl<'a> Search<'a> {
    /// Takes in the pending facts. Gives a proof of `Empty` if they contradict each other.
    pub(super) fn absorb(&self, goal: &mut Goal<'a>, up_to: Effect) -> Option<Term<'a>> {
        const MOST_ROUNDS: usize = 400;
        let (theory, no_rules) = (self.theory, Rules::default());
        for _ in 0..MOST_ROUNDS {
            let fact = goal.pending.pop_front().or_else(|| self.equal_terms(&goal.facts))?;
            let mut rewriter = Rewriter::new(self, &goal.facts, &no_rules, up_to);
            let (steps, proposition) = rewriter.simplify(theory.normal(fact.proposition));
            if rewriter.known(proposition).is_some() {
                continue;
            }
            let fact = Fact { proposition, proof: theory.after(&steps, fact.proof) };
            if proposition.is(Prim::Empty) {
                return Some(fact.proof);
            } else if proposition.head == Head::Product {
                goal.pending.extend([0, 1].map(|at| theory.half(fact, at)));
            } else if let Some(equality) = fact.equality() {
                if let Some(contradiction) = theory.clash(equality) {
                    return Some(contradiction);
                }
                match theory.injection(equality) {
                    Some(fields) => goal.pending.extend(fields),
                    None => self.add_equation(goal, equality),
                }
            } else {
                goal.facts.push(fact);
            }
        }
        goal.pending.clear();
        None
    }

    /// Two terms that the facts show to be equal, by a lemma such as antisymmetry.
    fn equal_terms(&self, facts: &[Fact<'a>]) -> Option<Fact<'a>> {
        let (no_rules, is_param) =
            (Rules::default(), |side: Term| matches!(side.head, Head::Param(_)));
        let mut rewriter = Rewriter::new(self, facts, &no_rules, Effect::Collapses);
        let identifies = |rule: &&Rule<'a>| {
            rule.statement
                .claim
                .equation()
                .is_some_and(|[_, left, right]| is_param(left) && is_param(right))
        };
        self.lemmas.all.iter().filter(|_| !facts.is_empty()).filter(identifies).find_map(|rule| {
            rewriter.completions(rule, rule.no_bindings()).into_iter().find_map(|args| {
                let fact = rewriter.instance(rule, args.into_iter().map(Some).collect())?;
                let Equality { from, to, .. } = fact.equality()?;
                (!from.contains(to) && !to.contains(from)).then_some(fact)
            })
        })
    }

    fn add_equation(&self, goal: &mut Goal<'a>, equality: Equality<'a>) {
        let theory = self.theory;
        let is_smaller =
            |side| goal.induction.iter().flat_map(|it| &it.smaller).any(|it| it.to == side);
        // The side to be rid of: a variable if possible, and a constructor never.
        let urgency = |side: Term<'a>, other: Term<'a>| match side.head {
            _ if other.contains(side) => 0,
            head if head.is_constructor() => 1,
            Head::Variable(_) => 3 + u8::from(!is_smaller(side)),
            _ => 2,
        };
        let Equality { from, to, .. } = equality;
        let is_backwards = urgency(to, from)
            .cmp(&urgency(from, to))
            .then_with(|| self.order.is_greater(to, from).cmp(&false));
        let equality = if is_backwards.is_gt() { equality.reversed(theory) } else { equality };
        let is_affected = |fact: &mut Fact<'a>| {
            let waits = |part| theory.blocker(part).is_some_and(|it| it.contains(equality.from));
            fact.proposition.contains(equality.from)
                || subterms([fact.proposition]).into_iter().any(waits)
        };
        // What waits on a term is helped only by a constructor.
        let is_helped = |fact: &mut Fact<'a>| {
            is_affected(fact)
                && (equality.to.head.is_constructor() || fact.proposition.contains(equality.from))
        };
        goal.pending.extend(goal.facts.extract_if(.., is_helped));
        goal.facts.push(equality.fact(theory));
    }

    /// The induction hypotheses, and the facts that are functions.
    pub(super) fn local_rules(&self, goal: &Goal<'a>) -> Rules<'a> {
        let (theory, mut rules) = (self.theory, Rules::default());
        for fact in goal.facts.iter().filter(|fact| theory.domain(fact.proposition).is_some()) {
            rules.add(
                theory,
                &self.order,
                Rule::new(theory, theory.statement(fact.proposition), fact.proof),
            );
        }
        if let Some(induction) = &goal.induction {
            for &smaller in &induction.smaller {
                rules.add(theory, &self.order, self.hypothesis(induction, smaller));
            }
        }
        rules
    }

    /// Only a variable descends, so the lemma is called on that and then moved to the variable's value.
    fn hypothesis(&self, induction: &Induction<'a>, smaller: Equality<'a>) -> Rule<'a> {
        let (theory, statement) = (self.theory, induction.statement);
        let descending = theory.param(induction.position);
        let steps = |part: Term<'a>| {
            let motive = theory.replace(part, descending, theory.hole());
            Vec::from_iter(
                (smaller.from != smaller.to && motive != part)
                    .then_some(Step { equality: smaller, motive }),
            )
        };
        let mut args: Vec<_> = (0..statement.binders.len()).map(|at| theory.param(at)).collect();
        args[induction.position] = smaller.from;
        for (at, premise) in statement.premises() {
            args[at] = theory.before(&steps(premise), args[at]);
        }
        let at_value = |part| theory.normal(theory.replace(part, descending, smaller.to));
        Rule {
            statement: theory.map_statement(&statement, &at_value),
            proof: theory.after(&steps(statement.claim), theory.applied(induction.lemma, &args)),
            defaults: theory.arena.alloc_slice_copy(&induction.arguments),
        }
    }
}
