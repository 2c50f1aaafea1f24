//! Sequences of operations for a state machine.

use fastrand::Rng;

use super::Call;
use super::sampler::{Sampler, Source};
use crate::generate::{Size, Token};

/// Sequences have up to so many operations; most have the fewer.
const LENGTHS: [usize; 8] = [4, 8, 8, 16, 16, 32, 32, 96];
/// How many of the smallest operations count as common.
const COMMON: usize = 32;

pub(super) struct Sequences {
    starts: Pool,
    operations: Pool,
    random: Rng,
}

/// Small values and those of the evidence, and extreme and random ones.
struct Pool {
    common: Vec<Call>,
    rare: Vec<Call>,
}

impl Pool {
    fn new(sampler: &Sampler, smallest: usize) -> Self {
        let calls = |sources: &[Source]| sources.iter().flat_map(|&it| sampler.calls(it)).collect();
        Self {
            common: calls(&[Source::Smallest(smallest), Source::Evidence]),
            rare: calls(&[
                Source::Boundary(96),
                Source::Random(96, Size::Small),
                Source::Random(32, Size::Large),
            ]),
        }
    }

    /// A call, which is a rare one in so many cases out of four.
    fn pick(&self, random: &mut Rng, rarity: u8) -> Option<&Call> {
        let is_rare = random.u8(..4) < rarity && !self.rare.is_empty();
        random.choice(if is_rare { &self.rare } else { &self.common })
    }
}

impl Sequences {
    pub fn new(starts: &Sampler, operations: &Sampler) -> Self {
        let (starts, operations) = (Pool::new(starts, COMMON / 8), Pool::new(operations, COMMON));
        Self { starts, operations, random: Rng::with_seed(0) }
    }

    /// Each common operation alone, after the simplest start.
    pub fn shortest(&self) -> Vec<Vec<Call>> {
        let after_start =
            |call: &Call| Some(vec![self.starts.common.first()?.clone(), call.clone()]);
        self.operations.common.iter().filter_map(after_start).collect()
    }

    /// A random sequence, in which the operation `favoured` comes up often.
    pub fn random(&mut self, sampler: &Sampler, favoured: Option<&Call>) -> Vec<Call> {
        let start = self.starts.pick(&mut self.random, 1).cloned();
        start.map(|start| self.build(sampler, start, favoured)).unwrap_or_default()
    }

    pub fn starting(&mut self, sampler: &Sampler, start: &Call) -> Vec<Call> {
        self.build(sampler, start.clone(), None)
    }

    fn build(&mut self, sampler: &Sampler, start: Call, favoured: Option<&Call>) -> Vec<Call> {
        let random = &mut self.random;
        // Each sequence has its own habits: one that seldom removes is the one that fills a store.
        let (rarity, repetition, recall) = (random.u8(..=4), random.u8(..3), random.u8(..4));
        let shunned = self.operations.pick(random, 2).filter(|_| random.bool()).and_then(kind);
        let mut calls = vec![start];
        for _ in 0..LENGTHS[random.usize(..LENGTHS.len())] {
            let mut fresh = || self.operations.pick(random, rarity);
            let fresh = [fresh(), fresh(), fresh()];
            let fresh =
                fresh.iter().flatten().find(|call| kind(call) != shunned).copied().or(fresh[0]);
            let call = match (random.u8(..8), favoured, random.choice(&calls[1..])) {
                (6.., Some(favoured), _) => Some(favoured.clone()),
                (0, _, Some(earlier)) => sampler.edited(earlier, random),
                (roll, _, Some(earlier)) if roll <= repetition => Some(earlier.clone()),
                _ if random.u8(..4) < recall => {
                    fresh.and_then(|it| recalling(sampler, it, &calls, random))
                }
                _ => fresh.cloned(),
            };
            calls.extend(call);
        }
        calls
    }
}

/// The constructor of an operation.
fn kind(call: &Call) -> Option<&Token> {
    call.input.arguments.first().filter(|token| matches!(token, Token::Node(..)))
}

/// Whether two tokens are literals of one type.
fn are_alike(first: &Token, second: &Token) -> bool {
    match (first, second) {
        (Token::Number(first, _), Token::Number(second, _)) => first == second,
        (Token::Text(first, _), Token::Text(second, _)) => first == second,
        _ => false,
    }
}

/// The call with some literals from earlier ones. By chance alone, no key would come up twice.
fn recalling(sampler: &Sampler, call: &Call, earlier: &[Call], random: &mut Rng) -> Option<Call> {
    let (mut input, model) = (call.input.clone(), &random.choice(earlier)?.input.arguments);
    for (at, token) in input.arguments.iter_mut().enumerate() {
        let mut alike = model.get(at).filter(|other| are_alike(token, other));
        if alike.is_none() || random.u8(..4) == 0 {
            alike =
                random.choice(Vec::from_iter(model.iter().filter(|other| are_alike(token, other))));
        }
        if let Some(other) = alike.filter(|_| random.u8(..4) > 0) {
            *token = other.clone();
        }
    }
    sampler.call(&input)
}
