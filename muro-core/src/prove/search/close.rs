//! Closing a goal with no further split: a short search through rewrites by hypotheses and lemmas.

use super::Search;
use super::goal::Goal;
use super::proof::{Equality, Fact, Step};
use super::rewriter::Rewriter;
use super::rule::{Effect, Rewrite, Rule, Rules};
use crate::primitive::Prim;
use crate::prove::theory::{Term, subterms};

const MOST_FORMS: usize = 24;
const MOST_INSTANCES: usize = 4;
/// How many rewrites a form may be from the goal, not counting simplification.
const MOST_MOVES: u32 = 3;

/// A claim to which the goal's claim can be rewritten.
#[derive(Clone)]
pub struct Form<'a> {
    pub claim: Term<'a>,
    pub steps: Vec<Step<'a>>,
    /// How many of the steps used an induction hypothesis or a fact.
    pub hypotheses: u32,
    /// How many of them were not simplifications.
    pub moves: u32,
}

/// What was learnt of a goal that could not be closed.
#[derive(Default)]
pub struct Stuck<'a> {
    /// The claim itself comes first.
    pub forms: Vec<Form<'a>>,
    /// The instances of the induction hypotheses that bear on the goal.
    pub instances: Vec<Fact<'a>>,
    /// The premises for want of which there are no more of them.
    pub wanted: Vec<Term<'a>>,
}

impl<'a> Search<'a> {
    /// With `is_thorough`, lemmas are also tried in the directions that do not simplify.
    pub(super) fn close(
        &self,
        goal: &Goal<'a>,
        local: &Rules<'a>,
        is_thorough: bool,
    ) -> Result<Term<'a>, Stuck<'a>> {
        let theory = self.theory;
        let mut rewriter = Rewriter::new(self, &goal.facts, local, Effect::Reorders);
        let mut stuck = Stuck::default();
        if let Some(proof) = rewriter.conclude(goal.claim) {
            return Ok(proof);
        }
        for rule in &local.all {
            self.add_instances(goal, rule, &mut rewriter, &mut stuck);
        }
        let ground = self.ground_moves(goal, &mut stuck.instances);
        stuck.forms.push(Form { claim: goal.claim, steps: Vec::new(), hypotheses: 0, moves: 0 });
        let found = self.search_forms(
            &mut stuck.forms,
            &mut rewriter,
            (&local.rewrites, &ground),
            is_thorough,
        );
        let found =
            found.or_else(|| self.with_instances(goal, &stuck.instances, Effect::Collapses));
        let found = found.or_else(|| self.with_instances(goal, &stuck.instances, Effect::Reorders));
        let refuted = || {
            let contradiction = rewriter.conclude(theory.keyword(Prim::Empty))?;
            Some(theory.absurd(contradiction, goal.claim))
        };
        found.or_else(refuted).ok_or(stuck)
    }

    /// Simplifies the instances, and gives the rewrites by them and by the facts.
    fn ground_moves(&self, goal: &Goal<'a>, instances: &mut [Fact<'a>]) -> Vec<Equality<'a>> {
        let (theory, no_rules, mut moves) = (self.theory, Rules::default(), Vec::<Equality>::new());
        let simplified = |fact: Fact<'a>, up_to| {
            let (steps, proposition) =
                Rewriter::new(self, &goal.facts, &no_rules, up_to).simplify(fact.proposition);
            Fact { proposition, proof: theory.after(&steps, fact.proof) }
        };
        let mut add = |fact: Fact<'a>, is_instance: bool| {
            for equality in fact.equality().into_iter().flat_map(|it| [it, it.reversed(theory)]) {
                let Equality { from, to, .. } = equality;
                let is_new = from != to && !moves.iter().any(|it| (it.from, it.to) == (from, to));
                let is_useful = if from.is_value {
                    is_instance && theory.is_recursive(equality.ty)
                } else {
                    is_instance || to.variable().is_none()
                };
                if is_new && is_useful {
                    moves.push(equality);
                }
            }
        };
        for instance in instances {
            *instance = simplified(*instance, Effect::Collapses);
            add(*instance, true);
            add(simplified(*instance, Effect::Reorders), true);
        }
        goal.facts.iter().for_each(|&fact| add(fact, false));
        moves
    }

    /// Instantiates a local rule so that one of its calls is a call in the goal.
    fn add_instances(
        &self,
        goal: &Goal<'a>,
        rule: &Rule<'a>,
        rewriter: &mut Rewriter<'_, 'a>,
        stuck: &mut Stuck<'a>,
    ) {
        let (theory, unbound, parts) = (self.theory, rule.no_bindings(), goal.subterms());
        let mut triggers = subterms([rule.statement.claim]);
        triggers.retain(|it| {
            it.has_params && it.is_computation() && (it.has_variables || rule.defaults.is_empty())
        });
        let pairs = triggers
            .iter()
            .rev()
            .flat_map(|&trigger| parts.iter().map(move |&part| (trigger, part)));
        let matched = pairs.filter_map(|(trigger, part)| theory.matching(trigger, part, &unbound));
        let mut tried = Vec::new();
        for args in matched
            .chain([unbound.clone()])
            .flat_map(|it| rewriter.completions(rule, it))
            .collect::<Vec<_>>()
        {
            if tried.len() == MOST_INSTANCES || tried.contains(&args) {
                continue;
            }
            tried.push(args.clone());
            match rewriter.instance(rule, args.iter().copied().map(Some).collect()) {
                Some(instance) => stuck.instances.push(instance),
                None => {
                    let premises =
                        rule.statement.premises().map(|(_, premise)| theory.eval(premise, &args));
                    stuck
                        .wanted
                        .extend(premises.filter(|&premise| rewriter.prove(premise).is_none()));
                }
            }
        }
    }

    /// Takes the instances as facts, so that they and the other facts simplify each other.
    fn with_instances(
        &self,
        goal: &Goal<'a>,
        instances: &[Fact<'a>],
        up_to: Effect,
    ) -> Option<Term<'a>> {
        if instances.is_empty() && (goal.facts.is_empty() || up_to == Effect::Collapses) {
            return None;
        }
        let mut richer = Goal::new(goal.claim, goal.facts.iter().chain(instances).copied());
        if let Some(contradiction) = self.absorb(&mut richer, up_to) {
            return Some(self.theory.absurd(contradiction, goal.claim));
        }
        Rewriter::new(self, &richer.facts, &self.local_rules(&richer), up_to).prove(goal.claim)
    }

    /// Goes breadth first through the moves by hypotheses, and then tries single moves by lemmas.
    fn search_forms(
        &self,
        forms: &mut Vec<Form<'a>>,
        rewriter: &mut Rewriter<'_, 'a>,
        (hypotheses, ground): (&[Rewrite<'a>], &[Equality<'a>]),
        is_thorough: bool,
    ) -> Option<Term<'a>> {
        let (mut by_hypothesis, mut by_lemma) = (0, 0);
        while forms.len() < MOST_FORMS && by_lemma < forms.len() && !self.theory.is_exhausted() {
            let is_hypothesis = by_hypothesis < forms.len();
            if !is_hypothesis && !is_thorough {
                break;
            }
            let next = if is_hypothesis { &mut by_hypothesis } else { &mut by_lemma };
            let form = forms[*next].clone();
            *next += 1;
            let mut successors = Vec::new();
            if form.moves < MOST_MOVES {
                let (rewrites, ground) = if is_hypothesis {
                    (hypotheses, ground)
                } else {
                    (&self.lemmas.rewrites[..], &[][..])
                };
                let (hypotheses, moves) =
                    (form.hypotheses + u32::from(is_hypothesis), form.moves + 1);
                for step in self.moves(form.claim, rewriter, rewrites, ground) {
                    successors.push(Form {
                        claim: step.result(self.theory),
                        steps: vec![step],
                        hypotheses,
                        moves,
                    });
                }
            }
            if is_hypothesis {
                let (steps, claim) = rewriter.simplify(form.claim);
                successors.push(Form { claim, steps, ..form });
            }
            for mut successor in successors {
                if forms.iter().any(|form| form.claim == successor.claim) {
                    continue;
                }
                successor.steps.splice(..0, form.steps.iter().copied());
                if let Some(proof) = rewriter.conclude(successor.claim) {
                    return Some(self.theory.before(&successor.steps, proof));
                }
                forms.push(successor);
            }
        }
        None
    }

    /// Each single rewrite of a claim. An equation changes on one side at a time.
    fn moves(
        &self,
        claim: Term<'a>,
        rewriter: &mut Rewriter<'_, 'a>,
        rewrites: &[Rewrite<'a>],
        ground: &[Equality<'a>],
    ) -> Vec<Step<'a>> {
        let (theory, mut steps) = (self.theory, Vec::new());
        let first = usize::from(claim.equation().is_some());
        for (at, &side) in claim.args.iter().enumerate().skip(first) {
            for part in subterms([side]).into_iter().filter(|&part| !part.is_value || part == side)
            {
                let fitting = rewrites.iter().filter(|rewrite| rewrite.from.head == part.head);
                let by_rule = fitting.filter_map(|rewrite| rewriter.rewrite(rewrite, part));
                for equality in by_rule.chain(ground.iter().copied().filter(|it| it.from == part)) {
                    let mut args = claim.args.to_vec();
                    args[at] = theory.replace(side, part, theory.hole());
                    steps.push(Step { equality, motive: theory.term(claim.head, &args) });
                }
            }
        }
        steps
    }
}
