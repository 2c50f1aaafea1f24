//! Gates, with constants folded and equal gates shared. That alone settles most goals.

use std::ops::Not;

use rustc_hash::FxHashMap;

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

    pub(super) fn gate(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub(super) fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    fn negated_if(self, negate: bool) -> Self {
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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Gate {
    False,
    Input,
    And(Bit, Bit),
    /// If the first, then the second, else the third.
    Select(Bit, Bit, Bit),
}

pub struct Circuit<'a> {
    pub arena: &'a Arena,
    pub(super) gates: Vec<Gate>,
    shared: FxHashMap<Gate, Bit>,
    /// How many gates were asked for that did not fold away.
    pub work: u64,
}

impl<'a> Circuit<'a> {
    pub fn new(arena: &'a Arena) -> Self {
        Self { arena, gates: vec![Gate::False], shared: FxHashMap::default(), work: 0 }
    }

    pub fn input(&mut self) -> Bit {
        self.gates.push(Gate::Input);
        Bit((self.gates.len() as u32 - 1) << 1)
    }

    fn share(&mut self, gate: Gate) -> Bit {
        self.work += 1;
        *self.shared.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            Bit((self.gates.len() as u32 - 1) << 1)
        })
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        match (a.min(b), a.max(b)) {
            (Bit::FALSE, _) => Bit::FALSE,
            (Bit::TRUE, other) => other,
            _ if a == b => a,
            _ if a == !b => Bit::FALSE,
            (a, b) => self.share(Gate::And(a, b)),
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
                let gate = Gate::Select(condition, yes.negated_if(flip), no.negated_if(flip));
                self.share(gate).negated_if(flip)
            }
        }
    }
}
