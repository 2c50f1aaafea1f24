//! Evaluation of terms on unknown inputs.
//!
//! Both arms of a match are evaluated, and their values are merged under the condition. Whatever is
//! not computed, such as a recursive call or an octet of an unknown text, is a new unknown.
//!
//! All soundness rests on one invariant. For every real input, the inputs of the circuit can be set
//! so that each value that the program would compute stands for its real value, each of
//! [`Evaluator::facts`] holds, and no bit from [`Evaluator::equal`] is set for values that differ.
//! Values in an arm that is not taken may be anything.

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

pub(super) use self::eval::Env;
use self::values::Case;
pub(super) use self::values::{Id, Tag, Value};
use super::bits::{Answer, Bit, Circuit, Sat};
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    Bounded {
        /// The most octets in a text.
        octets: usize,
        /// The most levels in a recursive value.
        depth: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Gates and steps.
    pub work: u64,
    pub conflicts: u64,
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
    /// Whether a value was left unknown or an input bounded, so that more precision might help.
    pub abstracted: bool,
    arena: &'a Arena,
    variant: Option<&'a Variant<'a>>,
    precision: Precision,
    budget: Budget,
    depth: u32,
    sat: Option<Box<Sat>>,
    store: values::Store<'a>,
    unknowns: unknowns::Unknowns<'a>,
    calls: calls::Calls<'a>,
    comparisons: equality::Comparisons,
    texts: texts::Texts<'a>,
    folds: Vec<folds::Fold<'a>>,
    lemmas: Vec<induction::Lemma<'a>>,
    shapes: FxHashMap<EntryId, recursion::Shape>,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        arena: &'a Arena,
        program: &'a Program<'a>,
        precision: Precision,
        budget: Budget,
    ) -> Self {
        Self {
            circuit: Circuit::new(arena),
            program,
            facts: Bit::TRUE,
            met_words: false,
            left_counting: false,
            abstracted: false,
            arena,
            variant: None,
            precision,
            budget,
            depth: 0,
            sat: None,
            store: Default::default(),
            unknowns: Default::default(),
            calls: Default::default(),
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

    fn is_bounded(&self) -> bool {
        matches!(self.precision, Precision::Bounded { .. })
    }

    pub fn is_exhausted(&self) -> bool {
        self.circuit.work > self.budget.work
            || self.sat.as_ref().is_some_and(|it| it.is_exhausted())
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
        if self.circuit.work > self.budget.work || self.depth >= DEPTH {
            return Err(GaveUp);
        }
        self.depth += 1;
        let result = deep(|| level(self));
        self.depth -= 1;
        result
    }

    fn solve(&mut self, wanted: &[Bit]) -> Answer {
        if wanted.contains(&Bit::FALSE) {
            return Answer::Unsatisfiable;
        }
        let sat = self.sat.get_or_insert_with(|| Box::new(Sat::new(self.budget.conflicts)));
        sat.solve(&self.circuit, &[&[self.facts], wanted].concat())
    }

    /// Whether a claim is shown to hold wherever a condition does, given the lemmas so far.
    fn follows(&mut self, condition: Bit, claim: Bit) -> bool {
        let fails = self.circuit.and(condition, !claim);
        fails != Bit::TRUE && self.solve(&[fails]) == Answer::Unsatisfiable
    }

    /// Whether a claim is shown to hold for all inputs that meet a condition.
    pub fn proves(&mut self, condition: Bit, claim: Bit) -> Tried<bool> {
        Ok(!self.is_bounded() && self.follows(condition, claim) && self.prove_lemmas()?)
    }

    /// A setting of all bits in which these are set.
    pub fn satisfy(&mut self, wanted: &[Bit]) -> Option<impl Fn(Bit) -> bool + use<>> {
        (self.solve(wanted) == Answer::Satisfiable).then_some(())?;
        Some(self.sat.as_ref()?.model(&self.circuit))
    }
}
