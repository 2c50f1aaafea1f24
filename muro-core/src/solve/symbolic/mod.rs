//! Evaluation of terms on unknown inputs.
//!
//! Both arms of a match are evaluated, and their values are merged under the condition. Whatever is
//! not computed, such as a recursive call or an octet of an unknown text, is a new unknown.
//!
//! All soundness rests on one invariant. For every real input, the inputs of the circuit can be set
//! so that each value that the program would compute stands for its real value, each of
//! [`Evaluator::facts`] holds, and no bit from [`Evaluator::equal`] is set for values that differ.
//! Values in an arm that is not taken may be anything.

mod bounds;
mod calls;
mod equality;
mod eval;
mod folds;
mod induction;
mod operations;
mod recursion;
mod streams;
mod texts;
mod unknowns;
mod values;

use rustc_hash::FxHashMap;

pub(super) use self::bounds::Bounds;
pub(super) use self::eval::Env;
use self::values::Case;
pub(super) use self::values::{Id, Tag, Value};
use super::bits::{Answer, Bit, Circuit, Model};
use crate::Arena;
use crate::book::EntryId;
use crate::kernel::program::Program;
use crate::kernel::term::Term;
use crate::recheck::Variant;
use crate::stack::deep;

/// What one step of evaluation counts as, in gates.
const WORK_PER_STEP: u64 = 4;
/// How deep evaluation may nest.
const DEPTH: u32 = 2000;

/// A budget ran out, or a term is beyond this evaluator. Nothing follows from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GaveUp;

pub type Tried<T> = Result<T, GaveUp>;

/// How far to compute before a value is left unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// Only small definitions are unfolded.
    Shallow,
    /// Every definition is unfolded, and a recursive one as far as its argument is known.
    Unfolded,
    /// Recursions and folds are also unrolled once, and folds get invariants.
    Unrolled,
    /// As `Unfolded`, with lemmas about recursion over a number, which are proved by induction.
    Inductive,
    /// Inputs are small, so everything is computed. It finds inputs, and proves nothing.
    Bounded(Bounds),
}

pub struct Evaluator<'a> {
    pub circuit: Circuit<'a>,
    pub program: &'a Program<'a>,
    /// What is true whatever the inputs.
    pub facts: Bit,
    /// Whether a word or a text was unknown.
    met_words: bool,
    /// Whether recursion on an unknown number was left unknown, so that induction might help.
    pub left_counting: bool,
    /// Whether something was left unknown only because the precision is shallow.
    pub left_folded: bool,
    /// The bounds that have ruled an input out. The others are as high as can be.
    pub binding: Bounds,
    /// Whether a value was left unknown, so that more precision might help.
    pub abstracted: bool,
    arena: &'a Arena,
    variant: Option<&'a Variant<'a>>,
    precision: Precision,
    budget: u64,
    depth: u32,
    has_solved: bool,
    store: values::Store<'a>,
    unknowns: unknowns::Unknowns<'a>,
    calls: calls::Calls<'a>,
    exclusions: bounds::Exclusions,
    comparisons: equality::Comparisons,
    texts: texts::Texts<'a>,
    folds: Vec<folds::Fold<'a>>,
    lemmas: Vec<induction::Lemma<'a>>,
    shapes: FxHashMap<EntryId, recursion::Shape>,
}

impl<'a> Evaluator<'a> {
    /// The budget is in gates. Evaluation and the solver add their steps.
    pub fn new(
        arena: &'a Arena,
        program: &'a Program<'a>,
        precision: Precision,
        budget: u64,
    ) -> Self {
        Self {
            circuit: Circuit::new(arena),
            program,
            facts: Bit::TRUE,
            met_words: false,
            left_counting: false,
            left_folded: false,
            binding: Bounds::NONE,
            abstracted: false,
            arena,
            variant: None,
            precision,
            budget,
            depth: 0,
            has_solved: false,
            store: Default::default(),
            unknowns: Default::default(),
            calls: Default::default(),
            exclusions: Default::default(),
            comparisons: Default::default(),
            texts: Default::default(),
            folds: Vec::new(),
            lemmas: Vec::new(),
            shapes: Default::default(),
        }
    }

    /// Makes calls of the changed definition mean its new body.
    pub fn with_variant(self, variant: Option<&'a Variant<'a>>) -> Self {
        Self { variant, ..self }
    }

    fn body(&self, definition: EntryId) -> &'a Term<'a> {
        match self.variant {
            Some(variant) if variant.definition == definition => variant.body.term,
            _ => self.program.bodies[definition.0 as usize].term,
        }
    }

    pub fn spent(&self) -> u64 {
        self.circuit.work
    }

    /// A search that has built with a quarter of its budget could not pay the solver, so it stops.
    pub fn is_exhausted(&self) -> bool {
        let is_building = self.is_bounded() && !self.has_solved;
        self.spent() > if is_building { self.budget / 4 } else { self.budget }
    }

    /// Whether all that was needed was to split values into their constructors.
    pub fn is_by_cases(&self) -> bool {
        !self.met_words && !self.used_induction()
    }

    pub fn used_induction(&self) -> bool {
        !self.lemmas.is_empty()
    }

    /// Runs one level of a recursion, and pays for it.
    fn step<T>(&mut self, level: impl FnOnce(&mut Self) -> Tried<T>) -> Tried<T> {
        self.circuit.work += WORK_PER_STEP;
        if self.is_exhausted() || self.depth >= DEPTH {
            return Err(GaveUp);
        }
        self.depth += 1;
        let result = deep(|| level(self));
        self.depth -= 1;
        result
    }

    fn solve(&mut self, wanted: &[Bit], budget: u64) -> Answer {
        if wanted.contains(&Bit::FALSE) {
            return Answer::Unsatisfiable;
        }
        if self.is_exhausted() {
            return Answer::OverBudget;
        }
        let wanted = [&[self.facts], wanted].concat();
        self.has_solved = true;
        self.circuit.solve(&wanted, budget.min(self.budget))
    }

    /// Whether a claim is shown to hold wherever a condition does, given the lemmas so far.
    fn follows(&mut self, condition: Bit, claim: Bit) -> bool {
        self.follows_within(self.budget, condition, claim)
    }

    fn follows_within(&mut self, work: u64, condition: Bit, claim: Bit) -> bool {
        let fails = self.circuit.and(condition, !claim);
        !self.circuit.has_sample(&[self.facts, fails])
            && matches!(self.solve(&[fails], self.spent() + work), Answer::Unsatisfiable)
    }

    /// Whether a claim is shown to hold for all inputs that meet a condition.
    pub fn proves(&mut self, condition: Bit, claim: Bit) -> Tried<bool> {
        Ok(!self.is_bounded() && self.follows(condition, claim) && self.prove_lemmas()?)
    }

    /// A setting of all bits in which these are set.
    pub fn satisfy(&mut self, wanted: &[Bit]) -> Option<Model> {
        let wanted = [wanted, &[!self.exclusions.excluded]].concat();
        let Answer::Satisfiable(model) = self.solve(&wanted, self.budget) else { return None };
        // Reading the solution takes steps too.
        self.budget += self.spent();
        Some(model)
    }
}
