//! Which inputs ran the code in a new way, and so are worth editing.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::hash::BuildHasher;
use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Case, Outcome};
use crate::explain::trial::Run;
use crate::generate::{Constants, Editor, Hint, Input, Token};
use crate::primitive::Width;
use crate::syntax::NodeId;

/// A result is common once it has come up so often.
const COMMON: u32 = 64;
/// How many tokens of a result tell its kind, such as which error it is.
const KIND_TOKENS: usize = 3;
/// How many tokens of one input are swept.
const SWEPT_TOKENS: usize = 24;
/// How many of the nodes that a seed reaches can lead to its being edited.
const MOST_NODES: usize = 1024;

/// What an input can be the first to do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Feature {
    Node(NodeId),
    /// A word at or beside the constant that it is compared with, on the way to a kind of result.
    Boundary((Width, u64, u64), u64),
}

#[derive(Default)]
pub(super) struct Seeds {
    all: Vec<Arc<Case>>,
    /// The place of each feature in `by_feature`, which lists the seeds that have it.
    features: FxHashMap<Feature, usize>,
    by_feature: Vec<Vec<u32>>,
    /// Digests of the sets of nodes that were reached together, each with a rough count of steps.
    paths: FxHashSet<u64>,
    /// How often each result has come up.
    results: FxHashMap<u64, u32>,
    /// What hints have aimed at, for each kind of result.
    aims: FxHashSet<(Hint, u64)>,
    /// The hints that are still to be followed. Those about single octets are many, and come last.
    pub hints: [VecDeque<(Arc<Case>, Hint)>; 2],
    /// Those that wait until the cheap sources have had their turn.
    pub costly_hints: VecDeque<(Arc<Case>, Hint)>,
    sweeps: BinaryHeap<Reverse<Sweep>>,
    /// The most nodes that a seed reaches.
    widest: usize,
}

/// A token of a seed that is still to take its options from one on.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Sweep {
    /// The turn at which it is due, which moves on by `period`.
    due: usize,
    period: usize,
    seed: usize,
    at: usize,
    option: usize,
}

impl Seeds {
    /// Takes note of a run, and says whether it has a new feature.
    pub fn add(&mut self, run: Run, constants: &Constants) -> (Arc<Case>, bool) {
        let Run { mut case, reach, .. } = run;
        let result = if let Outcome::Value(result) = &case.outcome { &result[..] } else { &[] };
        let kind = kind_of(result, constants) ^ u64::from(case.outcome == Outcome::Holds);
        let times = self.results.entry(FxBuildHasher.hash_one((result, kind))).or_default();
        *times += 1;
        case.has_common_result = *times > COMMON && case.outcome != Outcome::Holds;
        let is_second = *times == 2;

        let mix = |node: &NodeId| FxBuildHasher.hash_one(node).wrapping_pow(3);
        let nodes = reach.iter().map(mix).fold(0, u64::wrapping_add);
        let is_new_path = self.paths.insert(nodes ^ kind ^ u64::from(case.steps.max(1).ilog2()));
        let boundaries = case.hints.iter().filter_map(|hint| hint.boundary(constants));
        let mut features: Vec<_> = boundaries.map(|it| Feature::Boundary(it, kind)).collect();
        let is_at_new_boundary = features.iter().any(|it| !self.features.contains_key(it));
        case.is_novel = is_new_path || is_at_new_boundary;
        if case.outcome == Outcome::OutOfSteps || !(case.is_novel || is_second) {
            case.hints = Vec::new();
            return (Arc::new(case), false);
        }

        let (case, known) = (Arc::new(case), self.features.len());
        let has_new_node = reach
            .iter()
            .take(MOST_NODES)
            .any(|&it| !self.features.contains_key(&Feature::Node(it)));
        features.extend(reach.iter().take(MOST_NODES).map(|&node| Feature::Node(node)));
        for feature in features {
            let at = *self.features.entry(feature).or_insert(self.by_feature.len());
            self.by_feature.resize_with(self.features.len(), Vec::new);
            self.by_feature[at].push(self.all.len() as u32);
        }
        let has_new_feature = self.features.len() > known;
        if has_new_feature {
            // The input that gets furthest has the most code just beyond it.
            let period = match (has_new_node, reach.len() >= self.widest) {
                (true, true) => 1,
                (true, false) => 2,
                (false, _) => 24,
            };
            let (seed, tokens) = (self.all.len(), 0..case.input.arguments.len().min(SWEPT_TOKENS));
            let sweep = |at| Reverse(Sweep { due: period, period, seed, at, option: 0 });
            self.sweeps.extend(tokens.map(sweep));
            self.widest = self.widest.max(reach.len());
        }
        for hint in &case.hints {
            let is_of_octet = matches!(hint, Hint::Word { width: Width::U8, .. });
            let is_new_aim =
                hint.aims_at_constant(constants) && self.aims.insert((hint.aim(), kind));
            if hint.is_costly() {
                self.costly_hints.extend(is_new_aim.then(|| (case.clone(), hint.clone())));
            } else if is_new_aim || has_new_feature && case.input.octets() == 0 {
                self.hints[usize::from(is_of_octet)].push_back((case.clone(), hint.clone()));
            }
        }
        self.all.push(case.clone());
        (case, has_new_feature)
    }

    pub fn first(&self) -> Option<&Arc<Case>> {
        self.all.first()
    }

    /// A seed with another option for one of its tokens.
    pub fn next_swept(&mut self, editor: Editor) -> Option<(Arc<Case>, Input)> {
        loop {
            let Reverse(sweep @ Sweep { due, period, seed, at, option }) = self.sweeps.pop()?;
            if let Some(input) = editor.option(&self.all[seed].input, at, option) {
                self.sweeps.push(Reverse(Sweep { due: due + period, option: option + 1, ..sweep }));
                return Some((self.all[seed].clone(), input));
            }
        }
    }

    /// A seed, more often one with a feature that few others have, and more often a quick one.
    pub fn pick(&self, random: &mut Rng) -> Option<&Arc<Case>> {
        let features = (0..3).filter_map(|_| random.choice(&self.by_feature));
        let Some(seeds) = features.min_by_key(|seeds| seeds.len()) else {
            return random.choice(&self.all);
        };
        let two = (0..2).filter_map(|_| random.choice(seeds)).map(|&at| &self.all[at as usize]);
        two.min_by_key(|seed| seed.steps.max(1).ilog2() / 2)
    }
}

/// A digest of the first constructors of a result, and of the book's constants among them.
fn kind_of(result: &[Token], constants: &Constants) -> u64 {
    let telling = result.iter().take(KIND_TOKENS).map(|token| match *token {
        Token::Node(..) => Some(token),
        Token::Number(_, number) => constants.has(number).then_some(token),
        _ => token.text().is_none().then_some(token),
    });
    telling.fold(0, |digest, token| FxBuildHasher.hash_one((digest, token)))
}
