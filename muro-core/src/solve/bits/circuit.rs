//! Gates, with constants folded and equal gates shared. That alone settles most goals.

use std::ops::Not;

use fastrand::Rng;

use crate::Arena;

/// The output of a gate, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bit(u32);

impl Bit {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn constant(self) -> Option<bool> {
        (self.gate() == 0).then_some(self.is_negated())
    }

    /// The output of a gate.
    pub(super) fn of(gate: usize) -> Self {
        Self((gate as u32) << 1)
    }

    /// A number below twice the count of gates.
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) fn gate(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub(super) fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub(super) fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }
}

impl From<bool> for Bit {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gate {
    False,
    Input,
    And(Bit, Bit),
    /// If the first, then the second, else the third.
    Select(Bit, Bit, Bit),
}

/// Over how many buckets the gates with one newest operand are spread.
const SPREAD: usize = 256;

pub struct Circuit<'a> {
    pub arena: &'a Arena,
    pub(super) gates: Vec<Gate>,
    /// The value of each gate on 64 sample inputs, of which the first is the example.
    samples: Vec<u64>,
    random: Rng,
    /// A hash table of the gates: the latest in each bucket, and for each gate the one before it.
    /// A gate's bucket lies near its newest operand, so the table grows without rehashing, and
    /// the part in use stays in the processor's cache.
    buckets: Vec<u32>,
    earlier: Vec<u32>,
    /// The work so far, in gates. Evaluation and the solver add theirs.
    pub work: u64,
}

impl<'a> Circuit<'a> {
    pub fn new(arena: &'a Arena) -> Self {
        let (gates, samples) = (vec![Gate::False], vec![0]);
        let (buckets, earlier) = (vec![0; SPREAD], vec![0]);
        Self { arena, gates, samples, random: Rng::with_seed(0), buckets, earlier, work: 0 }
    }

    pub fn input(&mut self) -> Bit {
        self.digit(0, false)
    }

    /// An input that is a digit of a number. Most samples leave the high digits 0.
    pub(super) fn digit(&mut self, position: usize, example: bool) -> Bit {
        let samples = self.random.u64(..) << (6 * position).min(56);
        self.push(Gate::Input, samples & !1 | u64::from(example), 0)
    }

    fn push(&mut self, gate: Gate, samples: u64, earlier: u32) -> Bit {
        self.buckets.push(0);
        self.earlier.push(earlier);
        self.gates.push(gate);
        self.samples.push(samples);
        Bit::of(self.gates.len() - 1)
    }

    fn share(&mut self, gate: Gate, [a, b, c]: [Bit; 3], samples: u64) -> Bit {
        self.work += 1;
        let hash = (a.0 ^ b.0.rotate_left(11) ^ c.0.rotate_left(22)).wrapping_mul(0x9e37_79b9);
        let bucket = a.max(b).max(c).gate() + (hash >> (u32::BITS - SPREAD.ilog2())) as usize;
        let mut at = self.buckets[bucket];
        while at != 0 {
            if self.gates[at as usize] == gate {
                return Bit::of(at as usize);
            }
            at = self.earlier[at as usize];
        }
        let earlier = std::mem::replace(&mut self.buckets[bucket], self.gates.len() as u32);
        self.push(gate, samples, earlier)
    }

    pub(super) fn samples(&self, bit: Bit) -> u64 {
        if bit.is_negated() { !self.samples[bit.gate()] } else { self.samples[bit.gate()] }
    }

    pub fn in_example(&self, bit: Bit) -> bool {
        self.samples(bit) & 1 == 1
    }

    /// Whether a sample sets all these bits, which spares the solver most false claims.
    pub fn has_sample(&self, bits: &[Bit]) -> bool {
        bits.iter().fold(u64::MAX, |all, &bit| all & self.samples(bit)) != 0
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        match (a.min(b), a.max(b)) {
            (Bit::FALSE, _) => Bit::FALSE,
            (Bit::TRUE, other) => other,
            _ if a == b => a,
            _ if a == !b => Bit::FALSE,
            (a, b) => {
                self.share(Gate::And(a, b), [a, b, Bit::FALSE], self.samples(a) & self.samples(b))
            }
        }
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    pub fn implies(&mut self, a: Bit, b: Bit) -> Bit {
        self.or(!a, b)
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        self.select(a.min(b), !a.max(b), a.max(b))
    }

    pub fn select(&mut self, condition: Bit, yes: Bit, no: Bit) -> Bit {
        if condition.is_negated() {
            return self.select(!condition, no, yes);
        }
        let given = |bit: Bit, holds: bool| match bit.gate() == condition.gate() {
            true => Bit::from(holds != bit.is_negated()),
            false => bit,
        };
        if condition == Bit::FALSE {
            return no;
        }
        match (given(yes, true), given(no, false)) {
            (yes, no) if yes == no => yes,
            (Bit::TRUE, no) => self.or(condition, no),
            (Bit::FALSE, no) => self.and(!condition, no),
            (yes, Bit::TRUE) => self.implies(condition, yes),
            (yes, Bit::FALSE) => self.and(condition, yes),
            (yes, no) => {
                let flip = no.is_negated();
                let (yes, no) = (yes.negated_if(flip), no.negated_if(flip));
                let holds = self.samples(condition);
                let samples = holds & self.samples(yes) | !holds & self.samples(no);
                let gate = Gate::Select(condition, yes, no);
                self.share(gate, [condition, yes, no], samples).negated_if(flip)
            }
        }
    }
}
