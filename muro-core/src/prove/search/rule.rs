//! Quantified facts, prepared for use: lemmas, induction hypotheses and premises that are functions.

use super::order::Order;
use super::proof::Fact;
use crate::primitive::Prim;
use crate::prove::theory::{Head, Statement, Term, Theory};
use crate::stack::deep;

/// A statement whose claim and premises are normal, with a template for the proof of any instance.
#[derive(Clone, Copy)]
pub struct Rule<'a> {
    pub statement: Statement<'a>,
    pub proof: Term<'a>,
    /// For an induction hypothesis, what each param is where nothing else decides it.
    pub defaults: &'a [Term<'a>],
}

/// An equation's rule, read in one direction.
#[derive(Clone, Copy)]
pub struct Rewrite<'a> {
    pub rule: Rule<'a>,
    pub from: Term<'a>,
    pub to: Term<'a>,
    pub is_reversed: bool,
    pub effect: Effect,
}

/// What a rewrite does to a term, the most welcome first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// It leaves a constructor, or a part of the term.
    Collapses,
    Simplifies,
    /// That depends on the instance, as with commutativity.
    Reorders,
    Expands,
}

#[derive(Default)]
pub struct Rules<'a> {
    pub rewrites: Vec<Rewrite<'a>>,
    /// Every rule once, whatever its claim.
    pub all: Vec<Rule<'a>>,
}

/// What the params of a pattern have matched so far.
pub type Bindings<'a> = Vec<Option<Term<'a>>>;

impl<'a> Rule<'a> {
    /// The rule of a function that proves a statement.
    pub fn new(theory: &Theory<'a>, statement: Statement<'a>, function: Term<'a>) -> Self {
        let params: Vec<_> = (0..statement.binders.len()).map(|at| theory.param(at)).collect();
        let statement = theory.map_statement(&statement, &|part| theory.normal(part));
        Self { statement, proof: theory.applied(function, &params), defaults: &[] }
    }

    pub fn no_bindings(&self) -> Bindings<'a> {
        vec![None; self.statement.binders.len()]
    }

    /// The claim and its proof, from a term for each variable and a proof for each premise.
    pub fn instance(&self, theory: &Theory<'a>, args: &[Term<'a>]) -> Fact<'a> {
        Fact {
            proposition: theory.eval(self.statement.claim, args),
            proof: theory.instantiate(self.proof, args),
        }
    }
}

impl<'a> Rules<'a> {
    pub fn add(&mut self, theory: &Theory<'a>, order: &Order<'a>, rule: Rule<'a>) {
        let claim = rule.statement.claim;
        if claim.head == Head::Product {
            for at in 0..2 {
                let half = theory.half(Fact { proposition: claim, proof: rule.proof }, at);
                let statement = Statement { claim: half.proposition, ..rule.statement };
                deep(|| self.add(theory, order, Rule { statement, proof: half.proof, ..rule }));
            }
            return;
        }
        if claim.is(Prim::Unit) || claim.equation().is_some_and(|[_, left, right]| left == right) {
            return;
        }
        self.all.push(rule);
        let Some([_, left, right]) = claim.equation() else { return };
        for (from, to, is_reversed) in [(left, right, false), (right, left, true)] {
            let is_specific = !rule.defaults.is_empty() && from.has_variables;
            let only_adds = rule.defaults.is_empty() && to.contains(from);
            if !from.is_computation() && !is_specific || only_adds {
                continue;
            }
            let effect = if to.is_value
                || from.contains(to)
                || to.head.is_constructor() && order.is_greater(from, to)
            {
                Effect::Collapses
            } else if order.is_greater(from, to) {
                Effect::Simplifies
            } else if order.is_greater(to, from) {
                Effect::Expands
            } else {
                Effect::Reorders
            };
            // A symmetric equation gives the same rewrite in both directions.
            let mut renaming = rule.no_bindings();
            let is_symmetric = theory.matches(left, right, &mut renaming)
                && theory.matches(right, left, &mut renaming);
            if !(is_reversed && is_symmetric) {
                self.rewrites.push(Rewrite { rule, from, to, is_reversed, effect });
            }
        }
    }
}

impl<'a> Theory<'a> {
    /// Whether a term is an instance of a pattern. If not, the bindings are spoilt.
    pub fn matches(&self, pattern: Term<'a>, term: Term<'a>, bindings: &mut Bindings<'a>) -> bool {
        match (pattern.head, term.head) {
            (Head::Param(at), _) => *bindings[at as usize].get_or_insert(term) == term,
            _ if !pattern.has_params => pattern == term,
            (Head::Prim(Prim::Suc), Head::Number(number @ 1..)) => {
                self.matches(pattern.args[0], self.leaf(Head::Number(number - 1)), bindings)
            }
            _ => {
                let mut pairs = pattern.args.iter().zip(term.args);
                (pattern.head, pattern.args.len()) == (term.head, term.args.len())
                    && pattern.visit(|| {
                        pairs.all(|(&pattern, &term)| self.matches(pattern, term, bindings))
                    })
            }
        }
    }

    /// The bindings with those added under which a term is an instance of a pattern.
    pub fn matching(
        &self,
        pattern: Term<'a>,
        term: Term<'a>,
        bindings: &[Option<Term<'a>>],
    ) -> Option<Bindings<'a>> {
        if pattern.head != term.head && pattern.is_computation() {
            return None;
        }
        self.spend(1);
        let mut bindings = bindings.to_vec();
        self.matches(pattern, term, &mut bindings).then_some(bindings)
    }

    /// Changes the claim and the type of each binder.
    pub fn map_statement(
        &self,
        statement: &Statement<'a>,
        change: &dyn Fn(Term<'a>) -> Term<'a>,
    ) -> Statement<'a> {
        let binders = self.arena.alloc_slice_copy(statement.binders);
        binders.iter_mut().for_each(|binder| binder.ty = change(binder.ty));
        Statement { binders, claim: change(statement.claim) }
    }
}

/// Whether every param of a pattern has a binding.
pub fn is_determined(pattern: Term, bindings: &Bindings) -> bool {
    match pattern.head {
        Head::Param(at) => bindings[at as usize].is_some(),
        _ => {
            !pattern.has_params
                || pattern.visit(|| pattern.args.iter().all(|&arg| is_determined(arg, bindings)))
        }
    }
}
