//! Simplification by facts and rules, and the proofs that need no more than that.

use rustc_hash::FxHashSet;

use super::Search;
use super::proof::{Equality, Fact, Step};
use super::rule::{Bindings, Effect, Rewrite, Rule, Rules, is_determined};
use crate::kernel::Quantity;
use crate::primitive::Prim;
use crate::prove::theory::{Head, Term, Theory};
use crate::stack::deep;

const MOST_STEPS: usize = 60;
/// How deep the premises of rules may be proved by further rules with premises.
const DEEPEST_PREMISE: u32 = 2;

pub struct Rewriter<'r, 'a> {
    search: &'r Search<'a>,
    theory: &'a Theory<'a>,
    facts: &'r [Fact<'a>],
    /// The rules that hold in this goal alone. Only those that give a constant simplify.
    local: &'r Rules<'a>,
    /// The least welcome effect for which a lemma is used.
    up_to: Effect,
    irreducible: FxHashSet<Term<'a>>,
    depth: u32,
}

impl<'r, 'a> Rewriter<'r, 'a> {
    pub fn new(
        search: &'r Search<'a>,
        facts: &'r [Fact<'a>],
        local: &'r Rules<'a>,
        up_to: Effect,
    ) -> Self {
        Self {
            search,
            theory: search.theory,
            facts,
            local,
            up_to,
            irreducible: FxHashSet::default(),
            depth: 0,
        }
    }

    /// Rewrites a normal term for as long as that simplifies it.
    pub fn simplify(&mut self, mut term: Term<'a>) -> (Vec<Step<'a>>, Term<'a>) {
        let (mut steps, mut seen) = (Vec::new(), Vec::new());
        while steps.len() < MOST_STEPS
            && !term.equation().is_some_and(|[_, left, right]| left == right)
        {
            let Some(equality) = self.redex(term) else { break };
            let step = Step::everywhere(self.theory, term, equality);
            seen.push(term);
            let result = step.result(self.theory);
            if seen.contains(&result) {
                break;
            }
            steps.push(step);
            term = result;
        }
        (steps, term)
    }

    fn redex(&mut self, term: Term<'a>) -> Option<Equality<'a>> {
        if term.is_value || self.theory.is_exhausted() || self.irreducible.contains(&term) {
            return None;
        }
        self.theory.spend(1);
        let mut known = self.facts.iter().filter_map(|fact| fact.equality());
        let found = known.find(|it| it.from == term && !it.to.contains(term)).or_else(|| {
            deep(|| {
                let inside = term.args.iter().find_map(|&arg| self.redex(arg));
                inside.or_else(|| self.by_rule(term)).or_else(|| self.unblocked(term))
            })
        });
        if found.is_none() && self.depth == 0 {
            self.irreducible.insert(term);
        }
        found
    }

    fn by_rule(&mut self, term: Term<'a>) -> Option<Equality<'a>> {
        if !term.is_computation() {
            return None;
        }
        let (search, up_to) = (self.search, self.up_to);
        let local = self.local.rewrites.iter().filter(|rewrite| rewrite.to.is_value);
        let lemmas = search.lemmas.rewrites.iter().filter(|rewrite| rewrite.effect <= up_to);
        let theory = self.theory;
        local.chain(lemmas).filter(|rewrite| rewrite.from.head == term.head).find_map(|rewrite| {
            if rewrite.effect == Effect::Reorders {
                let bindings = theory.matching(rewrite.from, term, &rewrite.rule.no_bindings())?;
                let args: Vec<_> = bindings.iter().map(|it| it.unwrap_or(term)).collect();
                search.order.is_greater(term, theory.eval(rewrite.to, &args)).then_some(())?;
            }
            self.rewrite(rewrite, term)
        })
    }

    /// Finds the constructor for which a call waits, where its scrutinee is not in sight.
    fn unblocked(&mut self, term: Term<'a>) -> Option<Equality<'a>> {
        let theory = self.theory;
        let from = theory.hidden_blocker(term)?;
        let (mut steps, to) = self.simplify(from);
        if steps.is_empty() || !to.head.is_constructor() {
            return None;
        }
        let ty = theory.type_of(from)?;
        steps.iter_mut().for_each(|step| step.motive = theory.equation(ty, step.motive, to));
        Some(Equality { ty, from, to, proof: theory.before(&steps, theory.keyword(Prim::Refl)) })
    }

    /// Applies a rewrite to the whole of a term.
    pub fn rewrite(&mut self, rewrite: &Rewrite<'a>, term: Term<'a>) -> Option<Equality<'a>> {
        let bindings = self.theory.matching(rewrite.from, term, &rewrite.rule.no_bindings())?;
        let equality = self.instance(&rewrite.rule, bindings)?.equality()?;
        let equality = if rewrite.is_reversed { equality.reversed(self.theory) } else { equality };
        (equality.to != term).then_some(Equality { from: term, ..equality })
    }

    /// An instance of a rule that extends the bindings, and whose premises hold.
    pub fn instance(&mut self, rule: &Rule<'a>, bindings: Bindings<'a>) -> Option<Fact<'a>> {
        self.completions(rule, bindings).into_iter().find_map(|mut args| {
            for (at, premise) in rule.statement.premises() {
                self.depth += 1;
                let may_go_on = self.depth <= DEEPEST_PREMISE;
                let proof = may_go_on.then(|| self.prove(self.theory.eval(premise, &args)));
                self.depth -= 1;
                args[at] = proof??;
            }
            Some(rule.instance(self.theory, &args))
        })
    }

    /// The ways to give all variables a term, by matching premises with facts and else by default.
    pub fn completions(&self, rule: &Rule<'a>, bindings: Bindings<'a>) -> Vec<Vec<Term<'a>>> {
        const MOST: usize = 6;
        let mut partial = vec![bindings];
        for (_, premise) in rule.statement.premises() {
            let mut extended = Vec::new();
            for bindings in partial {
                if !is_determined(premise, &bindings) {
                    let matching = |fact: &Fact<'a>| {
                        self.theory.matching(premise, fact.proposition, &bindings)
                    };
                    extended.extend(self.facts.iter().filter_map(matching));
                }
                extended.push(bindings);
            }
            extended.truncate(MOST);
            partial = extended;
        }
        let complete = |bindings: Bindings<'a>| {
            let arg = |(at, binding): (usize, Option<Term<'a>>)| {
                let binder = &rule.statement.binders[at];
                binding
                    .or(rule.defaults.get(at).copied())
                    .or(binder.is_premise.then_some(binder.ty))
            };
            bindings.into_iter().enumerate().map(arg).collect()
        };
        let may_be_passed = |args: &Vec<Term<'a>>| {
            let mut pairs = rule.statement.binders.iter().zip(args);
            pairs.all(|(binder, arg)| {
                binder.is_premise || binder.quantity == Quantity::Erased || !arg.is_erased()
            })
        };
        partial.into_iter().filter_map(complete).filter(may_be_passed).collect()
    }

    /// Proves a normal claim by simplifying it, and by the rules that end in it.
    pub fn prove(&mut self, claim: Term<'a>) -> Option<Term<'a>> {
        if let Some(proof) = self.known(claim) {
            return Some(proof);
        }
        let (steps, claim) = self.simplify(claim);
        let proof = deep(|| self.conclude(claim))?;
        Some(self.theory.before(&steps, proof))
    }

    /// Proves a claim as it stands.
    pub fn conclude(&mut self, claim: Term<'a>) -> Option<Term<'a>> {
        if claim.head == Head::Product {
            let halves = [self.prove(claim.args[0])?, self.prove(claim.args[1])?];
            return Some(self.theory.term(Head::Pair, &halves));
        }
        self.known(claim).or_else(|| {
            let mut rules = self.local.all.iter().chain(&self.search.lemmas.all);
            rules.find_map(|rule| {
                let bindings = self.matching_claim(rule, claim)?;
                Some(self.instance(rule, bindings)?.proof)
            })
        })
    }

    fn matching_claim(&self, rule: &Rule<'a>, claim: Term<'a>) -> Option<Bindings<'a>> {
        let pattern = rule.statement.claim;
        let sides = pattern.equation().zip(claim.equation());
        let differs = |(ours, theirs): ([Term<'a>; 3], [Term<'a>; 3])| {
            ours[1].is_computation() && ours[1].head != theirs[1].head
        };
        if pattern.head != claim.head || sides.is_some_and(differs) {
            return None;
        }
        self.theory.matching(pattern, claim, &rule.no_bindings())
    }

    /// Proves a claim that is trivial or one of the facts.
    pub fn known(&self, claim: Term<'a>) -> Option<Term<'a>> {
        match claim.equation() {
            Some([_, left, right]) if left == right => Some(self.theory.keyword(Prim::Refl)),
            _ if claim.is(Prim::Unit) => Some(self.theory.keyword(Prim::Tt)),
            _ => self.facts.iter().find(|fact| fact.proposition == claim).map(|fact| fact.proof),
        }
    }
}
