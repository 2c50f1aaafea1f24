//! Making the next round of an entry's inputs from the rounds before it.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Case, Corpus, Input, Original, Round, Source, Start};
use crate::explain::choices::{Frontier, Random};
use crate::explain::inputs::Stop;
use crate::syntax::NodeId;

/// The steps that a round may take for each input that it may hold.
const STEPS_PER_INPUT: i64 = 600;
/// The options that a sweep goes through, and the fewest that make a choice worth one.
const SWEPT: u16 = 40;
const WORTH_A_SWEEP: u16 = 12;
/// A result is common once it has come up so often.
const COMMON: u32 = 64;
/// How many nodes of other definitions steer the edits.
const MOST_GUIDES: usize = 512;
/// The most that the cost of the simplest input counts for.
const DEAREST: i64 = 100_000;

#[derive(Default)]
pub(super) struct Growth {
    by_size: Frontier,
    /// How many well-typed inputs that has given.
    counted: usize,
    by_call: Vec<Frontier>,
    partial: bool,
    /// The inputs worth editing, each with a way through the code of its own.
    seeds: Vec<Input>,
    ways: FxHashSet<u64>,
    /// For each node that was reached, in order of discovery, the seeds that reach it.
    seeds_by_node: Vec<Vec<u32>>,
    nodes: FxHashMap<NodeId, usize>,
    /// The inputs so far, which an edit need not repeat.
    seen: FxHashSet<u64>,
    /// Seeds that are still to be swept, with the place and the option to go on from.
    sweeps: VecDeque<(usize, usize, u16)>,
    /// How often each result has come up.
    results: FxHashMap<u64, u32>,
}

impl Growth {
    pub fn round(&mut self, corpus: &Corpus, number: usize, original: &mut dyn Original) -> Round {
        let ((source, most), mut random) = (corpus.plans[number], Random(number as u64));
        let (mut round, sites) = (Round::default(), original.sites());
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
                Source::Sweeps => self.sweep(original),
            };
            let Some(case) = case else { continue };
            self.seen.insert(FxBuildHasher.hash_one(&case.input));
            round.steps += case.steps;
            let base_cost = *corpus.base_cost.get_or_init(|| case.steps.min(DEAREST));
            self.partial |= case.partial || case.outcome == Err(Stop::Unknown);
            if case.outcome.is_ok() {
                self.add(&mut round, case, &sites);
            }
            let each_call_ran = source != Source::Calls || turn >= self.by_call.len();
            if round.steps > (STEPS_PER_INPUT + base_cost / 8) * most as i64 && each_call_ran {
                break;
            }
        }
        round.may_complete = !self.partial;
        self.counted += if source == Source::BySize { round.inputs } else { 0 };
        round.total = (round.may_complete && self.by_size.is_empty()).then_some(self.counted);
        round
    }

    fn add(&mut self, round: &mut Round, mut case: Case, sites: &RangeInclusive<NodeId>) {
        let mut reach = std::mem::take(&mut case.reach);
        reach.sort_unstable();
        let result = FxBuildHasher.hash_one(case.outcome.as_ref().ok());
        let times = self.results.entry(result).and_modify(|times| *times += 1).or_insert(1);
        case.is_telling = *times <= COMMON;
        let way = FxBuildHasher.hash_one((&reach, case.steps.max(1).ilog2()));
        let is_seed = self.ways.insert(way) || *times == 2;
        round.widest = round.widest.max(reach.len());
        let known_nodes = self.nodes.len();
        for &node in &reach {
            let is_site = sites.contains(&node);
            if is_site {
                round.reaching.entry(node).or_default().push(round.cases.len() as u32);
            }
            if is_seed
                && (is_site || self.nodes.len() < MOST_GUIDES || self.nodes.contains_key(&node))
            {
                let at = *self.nodes.entry(node).or_insert(self.seeds_by_node.len());
                self.seeds_by_node.resize_with(self.nodes.len(), Vec::new);
                self.seeds_by_node[at].push(self.seeds.len() as u32);
            }
        }
        if self.nodes.len() > known_nodes {
            let places = case.input.choices.iter().enumerate();
            let wide = places.filter(|(_, choice)| choice.of >= WORTH_A_SWEEP);
            self.sweeps.extend(wide.map(|(at, _)| (self.seeds.len(), at, 0)));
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
        self.run_once(&input.edited(random), original)
    }

    fn sweep(&mut self, original: &mut dyn Original) -> Option<Case> {
        let (seed, at, pick) = self.sweeps.pop_front()?;
        let mut input = self.seeds[seed].clone();
        input.choices[at].pick = pick;
        if pick + 1 < input.choices[at].of.min(SWEPT) {
            self.sweeps.push_back((seed, at, pick + 1));
        }
        self.run_once(&input, original)
    }

    fn run_once(&mut self, input: &Input, original: &mut dyn Original) -> Option<Case> {
        let case = original.run(input);
        (!self.seen.contains(&FxBuildHasher.hash_one(&case.input))).then_some(case)
    }
}

fn next(frontier: &mut Frontier, start: Start, original: &mut dyn Original) -> Option<Case> {
    let plan = Input { start, choices: frontier.next()? };
    let case = original.run(&plan);
    frontier.extend(plan.choices.len(), &case.input.choices);
    Some(case)
}
