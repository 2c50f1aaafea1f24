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
mod lemma;
mod order;
mod proof;
mod rewriter;
mod rule;
mod solve;
mod split;

use rustc_hash::{FxHashMap, FxHashSet};

use self::agenda::Task;
pub use self::difference::{Comparison, Ground};
pub use self::enumerate::operators;
pub use self::explore::Exploration;
use self::explore::called;
use self::generalise::Generalisations;
use self::goal::{Goal, Induction};
use self::order::Order;
use self::proof::Fact;
use self::rule::{Rule, Rules};
use self::solve::{Effort, Reach};
use super::theory::{Conjecture, Head, Statement, Term, Theory};
use crate::book::EntryId;
use crate::kernel::Quantity;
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
        self.left = None;
        if let Some(lemma) = self.quick_lemma(root) {
            return Ok(lemma);
        }
        let left = self.left.take().unwrap_or(whole.clone());
        self.work_towards(root, &whole).ok_or(left)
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

    /// Proves a statement, and adds it to the lemmas.
    fn lemma(&mut self, statement: Statement<'a>, reach: Reach) -> Option<Term<'a>> {
        let (slot, lemma) = (self.theorems.len(), self.record(None));
        self.open.push(statement);
        let proof = self.by_induction(statement, lemma, reach);
        self.open.pop();
        self.theorems[slot] = Some(Theorem { statement, proof: proof? });
        self.add_lemma(statement, lemma);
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
                    let splits = if count == 1 { 3 } else { 0 };
                    return self.solve(goal.clone(), Effort { splits, ..Effort::new(reach) });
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
