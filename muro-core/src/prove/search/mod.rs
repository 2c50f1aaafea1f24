//! The search for a proof by induction.
//!
//! A lemma descends on one binder, so each nested induction is a lemma of its own. Every
//! conjecture is tested before a proof of it is tried.

mod agenda;
mod close;
mod difference;
mod enumerate;
mod explore;
mod generalise;
mod goal;
mod invariant;
mod lemma;
mod order;
mod patterns;
mod proof;
mod rewriter;
mod rule;
mod solve;
mod split;

use rustc_hash::{FxHashMap, FxHashSet};

use self::agenda::Task;
pub use self::difference::{Comparison, Ground};
pub use self::enumerate::{Enumeration, Operator, call_operator, operators};
pub use self::explore::called;
use self::generalise::Generalisations;
use self::goal::{Goal, Induction};
use self::order::Order;
use self::patterns::Pattern;
use self::proof::Fact;
use self::rewriter::Rewriter;
use self::rule::{Effect, Rewrite, Rule, Rules};
use self::solve::{Effort, Reach};
use super::theory::{Conjecture, Head, Statement, Term, Theory, subterms};
use crate::book::EntryId;
use crate::kernel::Quantity;
use crate::order::OrderBy;
use crate::primitive::Prim;
use crate::syntax::{Kind, Mode};

/// A proved statement.
#[derive(Clone)]
pub struct Theorem<'a> {
    pub statement: Statement<'a>,
    /// A λ for each binder, around the proof.
    pub proof: Term<'a>,
}

pub struct Search<'a> {
    pub theory: &'a Theory<'a>,
    order: Order<'a>,
    lemmas: Rules<'a>,
    /// The entries of the book that are among the lemmas, or have been found unfit.
    read: FxHashSet<EntryId>,
    /// What each [`Head::Lemma`] stands for; nothing, if its proof failed.
    pub theorems: Vec<Option<Theorem<'a>>>,
    tasks: Vec<Task<'a>>,
    /// The position of each task, by the key of its statement.
    task_of: FxHashMap<Term<'a>, usize>,
    /// The tasks that the attempt under way has called for in vain.
    wanted: Vec<usize>,
    generalisations: Generalisations<'a>,
    /// The patterns of the stuck goals, in the order in which they were met.
    patterns: Vec<Pattern<'a>>,
    /// The lemmas whose proofs are under way, outermost first.
    open: Vec<Statement<'a>>,
    /// The first goal that could be neither closed nor simplified.
    left: Option<Conjecture<'a>>,
}

impl<'a> Search<'a> {
    pub fn new(theory: &'a Theory<'a>) -> Self {
        Self {
            theory,
            order: Order::new(theory.checked),
            lemmas: Rules::default(),
            read: FxHashSet::default(),
            theorems: Vec::new(),
            tasks: Vec::new(),
            task_of: FxHashMap::default(),
            wanted: Vec::new(),
            patterns: Vec::new(),
            generalisations: Generalisations::default(),
            open: Vec::new(),
            left: None,
        }
    }

    /// Proves a statement with the steps at hand. Gives its lemma, or else the goal that was left.
    pub fn prove(&mut self, statement: Statement<'a>) -> Result<Term<'a>, Conjecture<'a>> {
        let theory = self.theory;
        let (goal, _) = self.goal_of(&statement);
        let whole = Conjecture {
            premises: goal.pending.iter().map(|it| it.proposition).collect(),
            claim: goal.claim,
        };
        self.read_evidence(&called(theory, whole.parts()));
        let root = self.task(statement);
        let lemma = self.quick_lemma(root).or_else(|| self.work_towards(root, &whole));
        lemma.ok_or_else(|| self.tasks[root].left.clone().unwrap_or(whole))
    }

    /// Proves that a type has no proof, given values of which its statement is false.
    pub fn refute(
        &mut self,
        ty: Term<'a>,
        statement: &Statement<'a>,
        values: &[Term<'a>],
    ) -> Option<Term<'a>> {
        let (theory, mut args) = (self.theory, values.to_vec());
        for (at, premise) in statement.premises() {
            args[at] =
                self.solve(Goal::new(theory.eval(premise, values), []), Effort::new(Reach::Known))?;
        }
        let (law, empty) =
            (theory.variable("law", ty, Quantity::Affine), theory.keyword(Prim::Empty));
        let instance = Fact {
            proposition: theory.eval(statement.claim, values),
            proof: theory.applied(law, &args),
        };
        let proof = theory
            .lambda(law, self.solve(Goal::new(empty, [instance]), Effort::new(Reach::Known))?);
        Some(
            self.record(Some(Theorem {
                statement: theory.statement(theory.arrow(ty, empty)),
                proof,
            })),
        )
    }

    /// A new lemma that stands for this theorem, or for one that is proved elsewhere.
    pub fn record(&mut self, theorem: Option<Theorem<'a>>) -> Term<'a> {
        self.theorems.push(theorem);
        self.theory.leaf(Head::Lemma(self.theorems.len() as u32 - 1))
    }

    /// Takes the book's evidence about these definitions as lemmas, unless it rests on an axiom.
    fn read_evidence(&mut self, definitions: &[EntryId]) {
        let (theory, book, graph) =
            (self.theory, self.theory.checked.book(), &self.theory.checked.program.graph);
        let mut users: Vec<_> =
            definitions.iter().flat_map(|&it| graph.users(it)).copied().collect();
        users.order_by(|&entry| entry);
        for entry in users {
            let Some(definition) = book.definition(entry).filter(|it| it.mode == Mode::Evidence)
            else {
                continue;
            };
            // Evidence with no variables says nothing that evaluation does not.
            if !matches!(definition.ty.kind, Kind::Pi(_))
                || !graph.axioms(entry).is_empty()
                || !self.read.insert(entry)
            {
                continue;
            }
            if let Some(ty) = theory.signature(entry).filter(|&ty| theory.is_proposition(ty)) {
                self.add_lemma(theory.statement(ty), theory.leaf(Head::Call(entry)));
            }
        }
    }

    fn add_lemma(&mut self, statement: Statement<'a>, lemma: Term<'a>) {
        self.lemmas.add(self.theory, &self.order, Rule::new(self.theory, statement, lemma));
    }

    /// Stops rewriting with the lemmas that the others have come to imply, which would only widen the search.
    fn drop_redundant_rewrites(&mut self) {
        for at in (0..self.lemmas.all.len().saturating_sub(1)).rev() {
            let rule = self.lemmas.all[at];
            let is_own = |rewrite: &Rewrite<'a>| rewrite.rule.proof == rule.proof;
            let is_dispensable =
                |rewrite: &Rewrite<'a>| is_own(rewrite) && rewrite.effect != Effect::Collapses;
            let own = self.lemmas.rewrites.iter().filter(|it| is_own(it));
            if matches!(rule.proof.head, Head::Lemma(_))
                && own.clone().next().is_some()
                && own.clone().all(is_dispensable)
            {
                let before = self.lemmas.rewrites.clone();
                self.lemmas.rewrites.retain(|it| !is_own(it));
                if !self.follows(&rule.statement) {
                    self.lemmas.rewrites = before;
                }
            }
        }
    }

    /// Whether the rewrites prove a statement. Laws of a single function never count as following,
    /// since sorting its operands takes all of them.
    fn follows(&self, statement: &Statement<'a>) -> bool {
        const STEPS: u64 = 2000;
        let (theory, no_rules) = (self.theory, Rules::default());
        let mut calls = subterms(statement.claim.args.iter().skip(1).copied())
            .into_iter()
            .filter(|it| !it.args.is_empty() || it.is_value);
        let first = calls.next();
        if calls.all(|call| Some(call.head) == first.map(|it| it.head)) {
            return false;
        }
        let claim = theory.eval(statement.claim, &theory.variables_for(statement));
        let (_, claim) = theory.within(STEPS, || {
            Rewriter::new(self, &[], &no_rules, Effect::Reorders).simplify(claim)
        });
        claim.equation().is_some_and(|[_, left, right]| left == right)
    }

    /// The goal under a statement's binders, and the variables for them.
    fn goal_of(&self, statement: &Statement<'a>) -> (Goal<'a>, Vec<Term<'a>>) {
        let theory = self.theory;
        let variables = theory.variables_for(statement);
        let fact = |(at, premise)| Fact {
            proposition: theory.eval(premise, &variables),
            proof: variables[at],
        };
        (
            Goal::new(theory.eval(statement.claim, &variables), statement.premises().map(fact)),
            variables,
        )
    }

    /// Whether a statement is no more than an instance of one whose proof is under way.
    fn repeats_an_open_lemma(&self, statement: &Statement<'a>) -> bool {
        let theory = self.theory;
        self.open.iter().any(|open| {
            let mirrored = statement
                .claim
                .equation()
                .map(|[ty, left, right]| theory.equation(ty, right, left));
            let unbound = vec![None; open.binders.len()];
            let mut matches = mirrored
                .into_iter()
                .chain([statement.claim])
                .filter_map(|claim| theory.matching(theory.normal(open.claim), claim, &unbound));
            matches.any(|bindings| {
                let is_kept = |premise| {
                    statement
                        .premises()
                        .any(|(_, it)| theory.matching(premise, it, &bindings).is_some())
                };
                open.premises().all(|(_, premise)| is_kept(premise))
            })
        })
    }

    /// Proves a statement, and adds it to the lemmas.
    fn lemma(&mut self, statement: Statement<'a>, reach: Reach) -> Option<Term<'a>> {
        let (slot, lemma) = (self.theorems.len(), self.record(None));
        self.open.push(statement);
        let proof = self.by_induction(statement, lemma, reach);
        self.open.pop();
        self.theorems[slot] = Some(Theorem { statement, proof: proof? });
        self.add_lemma(statement, lemma);
        self.drop_redundant_rewrites();
        Some(lemma)
    }

    /// Tries a proof without induction, and then induction on each variable on which the goal waits.
    fn by_induction(
        &mut self,
        statement: Statement<'a>,
        lemma: Term<'a>,
        reach: Reach,
    ) -> Option<Term<'a>> {
        let theory = self.theory;
        let (goal, variables) = self.goal_of(&statement);
        let mut inspected = goal.clone();
        inspected.facts.extend(&goal.pending);
        let blockers = self.blockers(&inspected).into_iter().map(|it| it.term);
        // A variable that stands alone in an equation may need induction though nothing waits on it.
        let sides =
            inspected.facts.iter().filter_map(|it| it.equality()).flat_map(|it| [it.from, it.to]);
        let mut positions = vec![None];
        for term in blockers.chain(sides) {
            let position = variables.iter().position(|&variable| variable == term);
            if !positions.contains(&position)
                && theory.type_of(term).is_some_and(|ty| theory.is_recursive(ty))
            {
                positions.push(position);
            }
        }
        let (count, left) = (positions.len() as u64, self.left.clone());
        let mut first_left = None;
        let proof = (0..).zip(positions).find_map(|(tried, position)| {
            let steps = theory.steps_left().saturating_mul(2) / (count - tried + 1);
            self.left = left.clone();
            let proof = theory.within(steps, || {
                let Some(position) = position else {
                    return self.solve(
                        goal.clone(),
                        Effort { may_split: count == 1, ..Effort::new(reach) },
                    );
                };
                let (arguments, smaller) = (variables.clone(), Vec::new());
                let induction = Some(Induction { lemma, statement, position, arguments, smaller });
                let arm = &mut |search: &mut Self, goal, _| search.solve(goal, Effort::new(reach));
                self.split(&Goal { induction, ..goal.clone() }, variables[position], arm)
            });
            if tried < 2 {
                first_left = self.left.clone();
            }
            proof
        });
        self.left = if proof.is_some() { left } else { first_left };
        Some(variables.iter().rfold(proof?, |body, &variable| theory.lambda(variable, body)))
    }
}
