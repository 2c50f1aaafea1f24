//! The inputs of one entry, with what the original book does on each.
//!
//! They depend on the entry alone, so all mutants share them. They come in rounds, and a round is
//! only worked out once a mutant has got past the one before.

mod cache;
mod growth;
mod schedule;
mod seeds;

use std::iter;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

pub(super) use cache::Corpora;
use rustc_hash::FxHashMap;

use self::growth::Growth;
use super::memory::lock;
use super::trial::Trial;
use super::witness::Example;
use crate::generate::{Hint, Input, Plan, Stop, Token};
use crate::syntax::NodeId;

/// The rounds of typical inputs, of the smallest ones and of the book's own.
pub(super) const OPENING_ROUNDS: usize = 3;

/// How many of the inputs that shrinking tries are kept for one entry.
const MOST_REPLAYS: usize = 4096;

/// What the original does on an input.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Outcome {
    /// The result of a call.
    Value(Vec<Token>),
    /// An instance of a statement that meets its hypotheses, and is not false.
    Holds,
    /// One that does not meet them, though it may under a mutant.
    Unmet,
    False,
    /// There is no such input, or it could not be built.
    Failed(Stop),
    OutOfSteps,
}

/// One input, run in the original book.
pub(super) struct Case {
    pub input: Arc<Input>,
    pub outcome: Outcome,
    pub steps: i64,
    /// Whether a person wrote it, or it was made to look so.
    pub is_natural: bool,
    /// Whether it ran the code in a way that no earlier input did.
    pub is_novel: bool,
    pub has_common_result: bool,
    /// Kept only for an input that is worth editing.
    pub hints: Vec<Hint>,
    /// Its call as text, once a mutant has differed on it.
    pub example: OnceLock<Option<Example>>,
}

impl Case {
    /// Whether a mutant can be held against it.
    pub fn is_usable(&self) -> bool {
        matches!(self.outcome, Outcome::Value(_) | Outcome::Holds | Outcome::Unmet)
    }
}

#[derive(Default)]
pub(super) struct Round {
    /// At most 64, in the order in which to try them.
    pub cases: Vec<Arc<Case>>,
    /// For each node, a bit for each case that looks at it. A mutant of the node does just the same
    /// as the original on all others.
    reach: FxHashMap<NodeId, u64>,
    /// The most nodes that one case reaches, up to a bound. Without one, a long chain of
    /// definitions would make each one's search longer than the last.
    pub widest: usize,
    /// How many of the cases are usable.
    pub tried: usize,
    /// The steps that the original took, also on inputs that were not kept.
    pub steps: i64,
    /// Whether it reached a node, or a boundary of a comparison, for the first time.
    pub has_progress: bool,
    /// How many inputs there are, if the rounds so far hold them all.
    pub total: Option<usize>,
    /// Whether later rounds still could hold them all.
    pub may_complete: bool,
    /// Whether the simplest input ran out of steps.
    pub is_too_slow: bool,
}

/// A case that is in no round, with the nodes that it looks at.
pub(super) struct Replay {
    pub case: Arc<Case>,
    pub reach: Vec<NodeId>,
}

impl Round {
    /// The usable cases that reach a node.
    pub fn reaching(&self, node: NodeId) -> impl Iterator<Item = &Arc<Case>> {
        let all = self.reach.get(&node).copied();
        let left = iter::successors(all, |bits| Some(bits & (bits - 1)).filter(|&left| left != 0));
        left.map(|bits| &self.cases[bits.trailing_zeros() as usize]).filter(|it| it.is_usable())
    }
}

#[derive(Default)]
pub(super) struct Corpus {
    rounds: Mutex<Vec<Arc<Round>>>,
    /// Held while a round is made, which does not hold up those who read the earlier ones.
    growth: Mutex<Growth>,
    /// How many edits missed a node, by that node and the counts of rounds and of edits.
    pub unreached: Mutex<FxHashMap<(NodeId, usize, usize), usize>>,
    /// By guide and bound on steps. Most mutants of an entry shrink through the same few inputs.
    replays: Mutex<FxHashMap<(Input, i64), Arc<Replay>>>,
    /// A measure of the memory that it takes.
    weight: AtomicUsize,
}

impl Corpus {
    /// What the original does on a guide, in at most so many steps.
    pub fn replay(&self, guide: &Input, steps: i64, trial: &Trial) -> Arc<Replay> {
        let key = (guide.clone(), steps);
        if let Some(known) = lock(&self.replays).get(&key) {
            return known.clone();
        }
        let run = trial.run(Plan::replay(guide), steps);
        let replay = Arc::new(Replay { case: Arc::new(run.case), reach: run.reach });
        let mut replays = lock(&self.replays);
        if replays.len() < MOST_REPLAYS {
            let weight = 1 + (replay.reach.len() + guide.octets()) / 64;
            self.weight.fetch_add(weight, Ordering::Relaxed);
            replays.insert(key, replay.clone());
        }
        replay
    }

    /// The round with this number, unless the earlier ones hold all inputs. Those must have been
    /// asked for.
    pub fn round(&self, number: usize, trial: &Trial) -> Option<Arc<Round>> {
        let made = || lock(&self.rounds).get(number).cloned();
        made().or_else(|| {
            let mut growth = lock(&self.growth);
            made().or_else(|| {
                let round = Arc::new(growth.round(number, trial)?);
                self.weight.fetch_add(round.cases.len() + round.reach.len() / 8, Ordering::Relaxed);
                lock(&self.rounds).push(round.clone());
                Some(round)
            })
        })
    }
}
