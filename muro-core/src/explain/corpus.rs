//! The inputs of one entry, with what the original book does on each.
//!
//! They depend on the entry alone, so all mutants share them. They come in rounds of growing
//! size, and a round is only worked out once a mutant has got past the one before.

use std::hash::BuildHasher;
use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::choices::{Choice, Frontier, Random};
use super::compare::Outline;
use super::inputs::Stop;
use crate::syntax::NodeId;

/// Where the inputs of a round come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// All of them, in order of size.
    BySize,
    /// The calls that the book makes, and then what is nearest to them.
    Calls,
    /// Edits of earlier inputs, above all of those that reach what few others do.
    Edits,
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
}

#[derive(Default)]
pub(super) struct Round {
    cases: Vec<Case>,
    /// For each node, the cases that reach it.
    reaching: FxHashMap<NodeId, Vec<u32>>,
    /// How many of the inputs were well typed.
    pub inputs: usize,
    /// Whether the rounds so far hold every input that there is.
    pub is_complete: bool,
}

impl Round {
    pub fn reaching(&self, node: NodeId) -> impl Iterator<Item = &Case> {
        self.reaching.get(&node).into_iter().flatten().map(|&at| &self.cases[at as usize])
    }
}

/// The steps that a round may take for each input that it may hold.
const STEPS_PER_INPUT: i64 = 600;
/// The most that the cost of the simplest input counts for.
const DEAREST: i64 = 100_000;

pub(super) struct Corpus {
    plans: &'static [Plan],
    rounds: Box<[OnceLock<Round>]>,
    base_cost: OnceLock<i64>,
    /// Only the round being made touches it, and rounds are made in order.
    growth: Mutex<Growth>,
}

#[derive(Default)]
struct Growth {
    by_size: Frontier,
    by_call: Vec<Frontier>,
    partial: bool,
    /// The inputs worth editing, each with a way through the code of its own.
    seeds: Vec<Input>,
    ways: FxHashSet<u64>,
    /// For each node that was reached, in order of discovery, the seeds that reach it.
    seeds_by_node: Vec<Vec<u32>>,
    nodes: FxHashMap<NodeId, usize>,
    edited: FxHashSet<u64>,
}

/// Runs the original book on inputs.
pub(super) trait Original {
    /// How many closed calls of the entry the book has.
    fn calls(&self) -> usize;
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
        if before.is_some_and(|before| before.is_none_or(|round| round.is_complete)) {
            return None;
        }
        Some(self.rounds.get(number)?.get_or_init(|| {
            let mut growth = self.growth.lock().unwrap_or_else(PoisonError::into_inner);
            growth.round(self, number, original)
        }))
    }
}

impl Growth {
    fn round(&mut self, corpus: &Corpus, number: usize, original: &mut dyn Original) -> Round {
        let ((source, most), mut random) = (corpus.plans[number], Random(number as u64));
        let (mut round, mut steps) = (Round::default(), 0);
        if source == Source::Calls {
            self.by_call.resize_with(original.calls(), Frontier::default);
        }
        for turn in 0..most {
            let case = match source {
                Source::BySize => next(&mut self.by_size, Start::Nothing, original),
                Source::Calls => turn
                    .checked_rem(self.by_call.len())
                    .and_then(|call| next(&mut self.by_call[call], Start::Call(call), original)),
                Source::Edits => self.edit(&mut random, original),
            };
            let Some(case) = case else { continue };
            steps += case.steps;
            let base_cost = *corpus.base_cost.get_or_init(|| case.steps.min(DEAREST));
            self.partial |= case.partial || case.outcome == Err(Stop::Unknown);
            if case.outcome.is_ok() {
                self.add(&mut round, case);
            }
            let each_call_ran = source != Source::Calls || turn >= self.by_call.len();
            if steps > (STEPS_PER_INPUT + base_cost / 8) * most as i64 && each_call_ran {
                break;
            }
        }
        round.is_complete = self.by_size.is_empty() && !self.partial;
        round
    }

    fn add(&mut self, round: &mut Round, mut case: Case) {
        let mut reach = std::mem::take(&mut case.reach);
        reach.sort_unstable();
        let is_seed = self.ways.insert(FxBuildHasher.hash_one((&reach, case.steps.max(1).ilog2())));
        for &node in &reach {
            round.reaching.entry(node).or_default().push(round.cases.len() as u32);
            if is_seed {
                let at = *self.nodes.entry(node).or_insert(self.seeds_by_node.len());
                self.seeds_by_node.resize_with(self.nodes.len(), Vec::new);
                self.seeds_by_node[at].push(self.seeds.len() as u32);
            }
        }
        self.seeds.extend(is_seed.then(|| case.input.clone()));
        round.inputs += 1;
        round.cases.push(case);
    }

    fn edit(&mut self, random: &mut Random, original: &mut dyn Original) -> Option<Case> {
        let mut input = Input::default();
        if !self.seeds_by_node.is_empty() {
            let mut any_node = || &self.seeds_by_node[random.below(self.seeds_by_node.len())];
            let seeds = std::cmp::min_by_key(any_node(), any_node(), |seeds| seeds.len());
            input.clone_from(&self.seeds[seeds[random.below(seeds.len())] as usize]);
        }
        if input.start == Start::Nothing && random.below(8) == 0 {
            input.start = Start::Borrowing;
        }
        let case = original.run(&input.edited(random));
        self.edited.insert(FxBuildHasher.hash_one(&case.input)).then_some(case)
    }
}

impl Input {
    pub fn edited(&self, random: &mut Random) -> Self {
        Self { start: self.start, choices: random.edit(&self.choices) }
    }
}

fn next(frontier: &mut Frontier, start: Start, original: &mut dyn Original) -> Option<Case> {
    let plan = Input { start, choices: frontier.next()? };
    let case = original.run(&plan);
    frontier.extend(plan.choices.len(), &case.input.choices);
    Some(case)
}
