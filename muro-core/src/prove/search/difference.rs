//! Proving two bodies equal, from the place at which they differ outwards.

use std::iter;

use super::Search;
use super::goal::Goal;
use super::proof::{Equality, Step};
use super::rewriter::Rewriter;
use super::rule::{Effect, Rules};
use crate::primitive::Prim;
use crate::prove::theory::{Head, Statement, Term, Theory};
use crate::stack::deep;

/// How many statements one comparison may ask to have proved.
const MOST_REQUESTS: u32 = 3;

/// Why the two sides are equal where they differ.
#[derive(Clone, Copy)]
pub enum Ground<'a> {
    /// They compute to one term.
    Computation,
    /// The facts of the arms above contradict each other.
    Unreachable,
    /// Those facts make them equal.
    Facts,
    Lemma(Statement<'a>),
}

pub struct Comparison<'c, 'a> {
    /// Gives the lemma for a statement, if it can be proved.
    lemma: &'c mut dyn FnMut(&mut Search<'a>, &Statement<'a>) -> Option<Term<'a>>,
    requests: u32,
    /// Whether to go on with goals that are unlikely to have a proof.
    is_thorough: bool,
    pub ground: Ground<'a>,
}

impl<'c, 'a> Comparison<'c, 'a> {
    pub fn new(
        lemma: &'c mut dyn FnMut(&mut Search<'a>, &Statement<'a>) -> Option<Term<'a>>,
        is_thorough: bool,
    ) -> Self {
        Self { lemma, requests: 0, is_thorough, ground: Ground::Computation }
    }

    /// Proves an equation whose sides are as written, not normal.
    pub fn prove(&mut self, search: &mut Search<'a>, equation: Term<'a>) -> Option<Term<'a>> {
        self.compare(search, &Goal::new(equation, []))
    }

    fn compare(&mut self, search: &mut Search<'a>, goal: &Goal<'a>) -> Option<Term<'a>> {
        let [_, old, new] = goal.claim.equation()?;
        if old == new {
            return Some(search.theory.keyword(Prim::Refl));
        }
        let inside =
            deep(|| self.in_the_arms(search, goal).or_else(|| self.in_an_argument(search, goal)));
        inside.or_else(|| self.settle(search, goal))
    }

    /// Follows two matches on one scrutinee into their arms.
    fn in_the_arms(&mut self, search: &mut Search<'a>, goal: &Goal<'a>) -> Option<Term<'a>> {
        let (theory, [ty, old, new]) = (search.theory, goal.claim.equation()?);
        let is_match =
            |side: Term<'a>| matches!(side.head, Head::Closure(it) if it.head == Head::Match);
        if !is_match(old) || !is_match(new) || old.args[0] != new.args[0] {
            return None;
        }
        let with = |side: Term<'a>, scrutinee| [&[scrutinee], &side.args[1..]].concat();
        let [left, right] =
            [old, new].map(|side| theory.term(side.head, &with(side, theory.hole())));
        search.split_keeping(
            goal,
            old.args[0],
            theory.equation(ty, left, right),
            &mut |search, goal, pattern| {
                let arm = |side: Term<'a>| {
                    let Head::Closure(template) = side.head else { return None };
                    theory
                        .arm(template, &with(side, pattern))
                        .map(|(arm, env)| theory.instantiate(arm, &env))
                };
                self.compare(search, &goal.with_claim(theory.equation(ty, arm(old)?, arm(new)?)))
            },
        )
    }

    /// Follows two terms into the one argument in which they differ.
    fn in_an_argument(&mut self, search: &mut Search<'a>, goal: &Goal<'a>) -> Option<Term<'a>> {
        let (theory, [outer, old, new]) = (search.theory, goal.claim.equation()?);
        if (old.head, old.args.len()) != (new.head, new.args.len()) {
            return None;
        }
        let mut differing = (0..old.args.len()).filter(|&at| old.args[at] != new.args[at]);
        let at = differing.next().filter(|_| differing.next().is_none())?;
        let (from, to) = (old.args[at], new.args[at]);
        let ty = theory
            .argument_types(old, Some(outer))
            .map(|types| types[at])
            .or_else(|| theory.type_of(from))?;
        let proof = self.compare(search, &goal.with_claim(theory.equation(ty, from, to)))?;
        if proof.is(Prim::Refl) {
            return Some(proof);
        }
        let around = [&old.args[..at], &[theory.hole()], &old.args[at + 1..]].concat();
        let motive = theory.equation(outer, theory.term(old.head, &around), new);
        Some(theory.before(
            &[Step { equality: Equality { ty, from, to, proof }, motive }],
            theory.keyword(Prim::Refl),
        ))
    }

    /// Proves the goal as a whole: by its facts, by a lemma that needs none, or by one that does.
    fn settle(&mut self, search: &mut Search<'a>, goal: &Goal<'a>) -> Option<Term<'a>> {
        let (theory, no_rules, mut known) = (search.theory, Rules::default(), goal.clone());
        if theory.is_exhausted() || self.requests == MOST_REQUESTS {
            return None;
        }
        if let Some(contradiction) = search.absorb(&mut known, Effect::Collapses) {
            self.ground = Ground::Unreachable;
            return Some(theory.absurd(contradiction, goal.claim));
        }
        let mut rewriter = Rewriter::new(search, &known.facts, &no_rules, Effect::Collapses);
        let (steps, claim) = rewriter.simplify(theory.normal(goal.claim));
        if let Some(proof) = rewriter.known(claim) {
            self.ground = if steps.is_empty() { self.ground } else { Ground::Facts };
            return Some(theory.before(&steps, proof));
        }
        let is_word = |side: &Term| {
            matches!(side.head, Head::Literal(_))
                || matches!(side.head, Head::Prim(it) if it.is_operation())
        };
        if claim.args.iter().any(is_word) || !self.is_thorough && needs_words(theory, claim, &known)
        {
            // Words are the solver's. A wider goal would only hide that.
            self.requests = MOST_REQUESTS;
            return None;
        }
        if let Some(proof) = self.by_lemma(search, &Goal::new(goal.claim, [])) {
            return Some(proof);
        }
        known.claim = claim;
        let proof = Some(&known)
            .filter(|it| !it.facts.is_empty())
            .and_then(|it| self.by_lemma(search, it))?;
        Some(theory.before(&steps, proof))
    }

    fn by_lemma(&mut self, search: &mut Search<'a>, goal: &Goal<'a>) -> Option<Term<'a>> {
        let theory = search.theory;
        if self.requests == MOST_REQUESTS {
            return None;
        }
        let general = search.generalisations.of(theory, goal.claim, &goal.facts, &[])?;
        self.requests += 1;
        let lemma = (self.lemma)(search, &general.statement);
        if lemma.is_none() && !self.is_thorough && general.statement.premises().next().is_none() {
            // It seems to be true, so a wider goal would come down to it again.
            self.requests = MOST_REQUESTS;
        }
        let proof = general.instance(theory, lemma?).proof;
        let is_absurd = general.statement.claim.is(Prim::Empty);
        self.ground =
            if is_absurd { Ground::Unreachable } else { Ground::Lemma(general.statement) };
        Some(if is_absurd { theory.absurd(proof, goal.claim) } else { proof })
    }
}

/// Whether the sides of an equation wait on different operations, as `eqi a b` and `eqi b a` are.
/// One within a term that the other side or a fact has too can be treated as a variable.
fn needs_words<'a>(theory: &Theory<'a>, claim: Term<'a>, goal: &Goal<'a>) -> bool {
    let operation = |side, other: Term<'a>| {
        let is_shared = |&it: &Term<'a>| {
            other.contains(it) || goal.facts.iter().any(|fact| fact.proposition.contains(it))
        };
        iter::successors(Some(side), |&it| theory.blocker(it))
            .take_while(|it| !is_shared(it))
            .find(|it| matches!(it.head, Head::Prim(prim) if prim.is_operation()))
    };
    claim
        .equation()
        .is_some_and(|[_, left, right]| operation(left, right) != operation(right, left))
}
