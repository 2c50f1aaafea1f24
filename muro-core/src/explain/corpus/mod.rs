//! The inputs of one entry, with what the original book does on each.
//!
//! They depend on the entry alone, so all mutants share them. They come in rounds of growing
//! size, and a round is only worked out once a mutant has got past the one before.

mod growth;

use std::ops::RangeInclusive;
use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use self::growth::Growth;
use super::choices::{Choice, Random};
use super::compare::Outline;
use super::inputs::Stop;
use crate::syntax::NodeId;

const MOST_CALLED_NODES: usize = 96;

/// Where the inputs of a round come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// All of them, in order of size.
    BySize,
    /// The calls that the book makes, and then what is nearest to them.
    Calls,
    /// Edits of earlier inputs, above all of those that reach what few others do.
    Edits,
    /// Each other number or text in one place of an input that was the first to reach some node.
    /// These find the boundary of a test that lies behind other tests.
    Sweeps,
}

/// How a round is made: from which source, with at most how many inputs.
pub(super) type Plan = (Source, usize);

/// One input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Input {
    pub start: Start,
    pub choices: Vec<Choice>,
}

/// What the choices of an input begin with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Start {
    #[default]
    Nothing,
    /// Data from the book may be used.
    Borrowing,
    /// The arguments of this call in the book.
    Call(usize),
}

/// What the original does on an input.
pub(super) struct Case {
    pub input: Input,
    /// The result of a call. An instance of a statement has an empty one.
    pub outcome: Result<Outline, Stop>,
    pub steps: i64,
    /// The nodes that were looked at. A mutant of any other node does just the same.
    pub reach: Vec<NodeId>,
    /// Whether it stands for inputs that are never tried.
    pub partial: bool,
    /// Whether its result is not yet a common one. Agreeing on the usual `false` says little.
    pub is_telling: bool,
}

#[derive(Default)]
pub(super) struct Round {
    cases: Vec<Case>,
    /// For each node that may be asked about, the cases that reach it.
    reaching: FxHashMap<NodeId, Vec<u32>>,
    /// The most nodes that one case reaches, those of other definitions too.
    widest: usize,
    /// How many of the inputs were well typed.
    pub inputs: usize,
    /// The steps that the original took, also on those that were not.
    pub steps: i64,
    /// How many inputs there are, if the rounds so far hold them all.
    pub total: Option<usize>,
    /// Whether later rounds still could hold them all.
    pub may_complete: bool,
}

impl Round {
    /// How much code it runs. What is called counts only so far, or a long chain of definitions
    /// would make each one's search longer than the last.
    pub fn nodes(&self) -> usize {
        self.reaching.len().max(self.widest.min(MOST_CALLED_NODES))
    }

    pub fn reaching(&self, node: NodeId) -> impl Iterator<Item = &Case> {
        self.reaching.get(&node).into_iter().flatten().map(|&at| &self.cases[at as usize])
    }
}

pub(super) struct Corpus {
    plans: &'static [Plan],
    rounds: Box<[OnceLock<Round>]>,
    base_cost: OnceLock<i64>,
    /// Only the round being made touches it, and rounds are made in order.
    growth: Mutex<Growth>,
}

/// Runs the original book on inputs.
pub(super) trait Original {
    /// How many closed calls of the entry the book has.
    fn calls(&self) -> usize;
    /// The nodes whose mutants are tried on these inputs.
    fn sites(&self) -> RangeInclusive<NodeId>;
    fn run(&mut self, input: &Input) -> Case;
}

impl Corpus {
    pub fn new(plans: &'static [Plan]) -> Self {
        let rounds = plans.iter().map(|_| OnceLock::new()).collect();
        Self { plans, rounds, base_cost: OnceLock::new(), growth: Mutex::default() }
    }

    /// The steps of the simplest input, which every bound grows with; none until it has been run.
    pub fn base_cost(&self) -> i64 {
        self.base_cost.get().copied().unwrap_or(0)
    }

    /// The round with this number, unless there is none. All earlier ones must have been asked for.
    pub fn round(&self, number: usize, original: &mut dyn Original) -> Option<&Round> {
        let before = number.checked_sub(1).map(|before| self.rounds.get(before)?.get());
        if before.is_some_and(|before| before.is_none_or(|round| round.total.is_some())) {
            return None;
        }
        Some(self.rounds.get(number)?.get_or_init(|| {
            let mut growth = self.growth.lock().unwrap_or_else(PoisonError::into_inner);
            growth.round(self, number, original)
        }))
    }
}

impl Input {
    pub fn edited(&self, random: &mut Random) -> Self {
        Self { start: self.start, choices: random.edit(&self.choices) }
    }
}
