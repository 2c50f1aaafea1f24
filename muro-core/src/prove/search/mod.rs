//! The search for a proof by induction.
//!
//! A lemma descends on one binder, so each nested induction is a lemma of its own. Every
//! conjecture is tested before a proof of it is tried.

mod close;
mod difference;
mod enumerate;
mod explore;
mod generalise;
mod goal;
mod lemma;
mod order;
mod proof;
mod rewriter;
mod rule;
mod solve;
mod split;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::difference::{Comparison, Ground};
pub use self::enumerate::operators;
pub use self::explore::Exploration;
use self::explore::called;
use self::goal::{Goal, Induction};
use self::order::Order;
use self::proof::Fact;
use self::rule::{Rule, Rules};
use self::solve::Effort;
use super::theory::{Conjecture, Head, Statement, Term, Theory};
use crate::book::EntryId;
use crate::kernel::Quantity;
use crate::primitive::Prim;
use crate::syntax::{Kind, Mode};

/// With fewer steps than this, the enumeration of terms would not get far enough to help.
const LEAST_TO_EXPLORE: u64 = 2_000_000;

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
    /// By the keys of statements: their lemmas, and the depths at which their proofs failed.
    proved: FxHashMap<Term<'a>, Term<'a>>,
    failed: FxHashMap<Term<'a>, u32>,
    /// The lemmas whose proofs are under way, outermost first.
    open: Vec<Statement<'a>>,
    /// The first goal that could be neither closed nor simplified.
    left: Option<Conjecture<'a>>,
    speculates: bool,
}

impl<'a> Search<'a> {
    pub fn new(theory: &'a Theory<'a>) -> Self {
        Self {
            theory,
            order: Order::new(theory.checked),
            lemmas: Rules::default(),
            read: FxHashSet::default(),
            theorems: Vec::new(),
            proved: FxHashMap::default(),
            failed: FxHashMap::default(),
            open: Vec::new(),
            left: None,
            speculates: false,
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
        let budget = theory.steps_left();
        self.speculates = false;
        if let Some(lemma) = self.round(statement, 0, budget / 10) {
            return Ok(lemma);
        }
        let left = self.left.take().unwrap_or(whole.clone());
        self.deepen(statement, &whole, budget).ok_or(left)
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
            args[at] = self.solve(Goal::new(theory.eval(premise, values), []), Effort::new(0))?;
        }
        let (law, empty) =
            (theory.variable("law", ty, Quantity::Affine), theory.keyword(Prim::Empty));
        let instance = Fact {
            proposition: theory.eval(statement.claim, values),
            proof: theory.applied(law, &args),
        };
        let proof = theory.lambda(law, self.solve(Goal::new(empty, [instance]), Effort::new(0))?);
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

    /// Alternates between deeper searches and the lemmas that larger terms suggest.
    fn deepen(
        &mut self,
        statement: Statement<'a>,
        whole: &Conjecture<'a>,
        budget: u64,
    ) -> Option<Term<'a>> {
        let theory = self.theory;
        for (depth, speculates, share) in [(1, false, 40), (2, true, 16), (3, true, 12)] {
            self.speculates = speculates;
            if let Some(lemma) = self.round(statement, depth, budget / share) {
                return Some(lemma);
            }
        }
        if budget < LEAST_TO_EXPLORE {
            return None;
        }
        let mut exploration = Exploration::new(theory, self.operators_of(whole))?;
        let mut conjectures = Vec::new();
        for (size, depth) in [(5, 2), (6, 3), (7, 3)] {
            theory.within(theory.steps_left() / 3, || {
                while exploration.terms.size() < size && !theory.is_exhausted() {
                    conjectures
                        .extend(theory.within(theory.steps_left() / 2, || exploration.next_size()));
                    self.failed.clear();
                    self.learn(&mut conjectures, 0, budget / 1000);
                }
                self.learn(&mut conjectures, 2, budget / 200);
            });
            if let Some(lemma) = self.round(statement, depth, theory.steps_left() / 4) {
                return Some(lemma);
            }
        }
        self.round(statement, 4, theory.steps_left())
    }

    fn round(&mut self, statement: Statement<'a>, depth: u32, steps: u64) -> Option<Term<'a>> {
        self.failed.clear();
        self.theory.within(steps, || self.lemma(statement, depth))
    }

    /// Takes the book's evidence about these definitions as lemmas, unless it rests on an axiom.
    fn read_evidence(&mut self, definitions: &[EntryId]) {
        let (theory, book, graph) =
            (self.theory, self.theory.checked.book(), &self.theory.checked.program.graph);
        let mut users: Vec<_> =
            definitions.iter().flat_map(|&it| graph.users(it)).copied().collect();
        users.sort_unstable();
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
        self.open.iter().any(|open| {
            let bindings =
                self.theory.matching(open.claim, statement.claim, &vec![None; open.binders.len()]);
            bindings.is_some_and(|bindings| {
                let is_kept = |premise| {
                    statement
                        .premises()
                        .any(|(_, it)| self.theory.matching(premise, it, &bindings).is_some())
                };
                open.premises().all(|(_, premise)| is_kept(premise))
            })
        })
    }

    /// Proves a statement as a lemma, whose own lemmas nest at most so deep.
    fn lemma(&mut self, statement: Statement<'a>, depth: u32) -> Option<Term<'a>> {
        let key = self.theory.key(&statement);
        if let Some(&lemma) = self.proved.get(&key) {
            return Some(lemma);
        }
        let failed_at = self.failed.get(&key).copied();
        let (slot, lemma) = (self.theorems.len(), self.record(None));
        self.open.push(statement);
        let mut depths = vec![0, depth];
        depths.dedup();
        depths.retain(|&depth| Some(depth) > failed_at);
        let proof = depths.into_iter().find_map(|depth| self.by_induction(statement, lemma, depth));
        self.open.pop();
        let Some(proof) = proof else {
            self.failed.insert(key, depth.max(failed_at.unwrap_or(0)));
            return None;
        };
        self.theorems[slot] = Some(Theorem { statement, proof });
        self.proved.insert(key, lemma);
        self.add_lemma(statement, lemma);
        Some(lemma)
    }

    /// Tries a proof without induction, and then induction on each variable on which the goal waits.
    fn by_induction(
        &mut self,
        statement: Statement<'a>,
        lemma: Term<'a>,
        depth: u32,
    ) -> Option<Term<'a>> {
        let theory = self.theory;
        let (goal, variables) = self.goal_of(&statement);
        let mut inspected = goal.clone();
        inspected.facts.extend(&goal.pending);
        let blockers = self.blockers(&inspected).into_iter();
        let mut positions: Vec<_> = blockers
            .filter_map(|it| variables.iter().position(|&variable| variable == it.term))
            .map(Some)
            .collect();
        positions.retain(|&at| {
            at.and_then(|at| theory.type_of(variables[at]))
                .is_some_and(|ty| theory.is_recursive(ty))
        });
        positions.insert(0, None);
        let (count, left) = (positions.len() as u64, self.left.clone());
        let mut first_left = None;
        let proof = (0..).zip(positions).find_map(|(tried, position)| {
            let steps = theory.steps_left().saturating_mul(2) / (count - tried + 1);
            self.left = left.clone();
            let proof = theory.within(steps, || {
                let Some(position) = position else {
                    let splits = if count == 1 { 3 } else { 0 };
                    return self.solve(goal.clone(), Effort { splits, ..Effort::new(depth) });
                };
                let (arguments, smaller) = (variables.clone(), Vec::new());
                let induction = Some(Induction { lemma, statement, position, arguments, smaller });
                let arm = &mut |search: &mut Self, goal, _| search.solve(goal, Effort::new(depth));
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
