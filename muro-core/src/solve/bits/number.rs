//! Unsigned numbers as rows of bits.
//!
//! Each carries an upper bound, and has no bits above it. So a counter or a length costs a few
//! bits, though its type has 64.

use super::{Bit, Circuit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Number<'a> {
    /// The least bit first. The last is never the constant 0.
    bits: &'a [Bit],
    /// No inputs make it greater than this.
    pub max: u64,
}

impl Number<'_> {
    pub const ZERO: Self = Self { bits: &[], max: 0 };

    pub fn bit(self, at: usize) -> Bit {
        self.bits.get(at).copied().unwrap_or(Bit::FALSE)
    }

    /// Its lowest `count` bits.
    pub fn low_bits(self, count: usize) -> Vec<Bit> {
        (0..count).map(|at| self.bit(at)).collect()
    }

    pub fn length(self) -> usize {
        self.bits.len()
    }

    /// Its value, given that of each bit.
    pub fn value(self, is_set: &dyn Fn(Bit) -> bool) -> u64 {
        self.bits.iter().rfold(0, |high, &bit| high << 1 | u64::from(is_set(bit)))
    }

    /// No inputs make it less than this.
    pub fn min(self) -> u64 {
        self.value(&|bit| bit == Bit::TRUE)
    }

    pub fn constant(self) -> Option<u64> {
        self.bits.iter().all(|bit| bit.constant().is_some()).then_some(self.max)
    }
}

fn length_of(number: u64) -> usize {
    (u64::BITS - number.leading_zeros()) as usize
}

impl<'a> Circuit<'a> {
    /// The number with these bits, which the caller knows to be at most `max`.
    pub fn number(&self, bits: &[Bit], max: u64) -> Number<'a> {
        let bits = &bits[..bits.len().min(length_of(max))];
        let length = bits.iter().rposition(|&bit| bit != Bit::FALSE).map_or(0, |top| top + 1);
        let number = Number { bits: self.arena.alloc_slice_copy(&bits[..length]), max };
        Number { max: max.min(number.value(&|bit| bit != Bit::FALSE)), ..number }
    }

    /// The same number, which the caller knows to be at most `max`.
    pub fn bounded(&self, number: Number, max: u64) -> Number<'a> {
        self.number(number.bits, max.min(number.max))
    }

    pub fn constant(&self, value: u64) -> Number<'a> {
        let bit = |at| Bit::from(value >> at & 1 == 1);
        Number { bits: self.arena.alloc_slice_fill_with(length_of(value), bit), max: value }
    }

    /// A number that the solver may choose, from 0 to `max`.
    pub fn any_number(&mut self, max: u64) -> Number<'a> {
        self.any_number_like(0, max)
    }

    /// Such a number, with its value in the example.
    pub fn any_number_like(&mut self, example: u64, max: u64) -> Number<'a> {
        let digits = (0..length_of(max)).map(|at| self.digit(at, example >> at & 1 == 1));
        let bits: Vec<_> = digits.collect();
        self.minimum(self.number(&bits, u64::MAX), self.constant(max))
    }

    pub fn minimum(&mut self, a: Number<'a>, b: Number<'a>) -> Number<'a> {
        let exceeds = self.less(b, a);
        let least = self.choose(exceeds, b, a);
        self.bounded(least, a.max.min(b.max))
    }

    pub fn choose(&mut self, condition: Bit, yes: Number<'a>, no: Number<'a>) -> Number<'a> {
        if let Some(holds) = condition.constant() {
            return if holds { yes } else { no };
        }
        let bits: Vec<_> = (0..yes.length().max(no.length()))
            .map(|at| self.select(condition, yes.bit(at), no.bit(at)))
            .collect();
        self.number(&bits, yes.max.max(no.max))
    }

    pub fn equal(&mut self, a: Number, b: Number) -> Bit {
        if a.max < b.min() || b.max < a.min() {
            return Bit::FALSE;
        }
        // From the top, so that comparisons with small constants share their gates.
        (0..a.length().max(b.length())).rfold(Bit::TRUE, |so_far, at| {
            let differs = self.xor(a.bit(at), b.bit(at));
            self.and(so_far, !differs)
        })
    }

    pub fn less(&mut self, a: Number, b: Number) -> Bit {
        if a.max < b.min() || b.max <= a.min() {
            return Bit::from(a.max < b.min());
        }
        // Two unknowns are compared one way round only, so that `<` and `>` share their gates.
        if b < a && a.constant().or(b.constant()).is_none() {
            let (greater, equal) = (self.less(b, a), self.equal(a, b));
            return self.and(!greater, !equal);
        }
        (0..a.length().max(b.length())).fold(Bit::FALSE, |below, at| {
            let differs = self.xor(a.bit(at), b.bit(at));
            self.select(differs, b.bit(at), below)
        })
    }

    /// Adds `b` and a carry to `a`, modulo the length of `a`.
    pub fn add_to(&mut self, a: &mut [Bit], b: &[Bit], mut carry: Bit) {
        for (a, &b) in a.iter_mut().zip(b) {
            // The operands are ordered, so that a sum has the same gates both ways round.
            let (differs, either) = (self.xor(*a, b), b.min(*a));
            (*a, carry) = (self.xor(differs, carry), self.select(differs, carry, either));
        }
    }

    pub fn subtract_from(&mut self, a: &mut [Bit], b: &[Bit]) {
        let complement: Vec<_> = b.iter().map(|&bit| !bit).collect();
        self.add_to(a, &complement, Bit::TRUE);
    }

    /// The product of two rows of one length, modulo that length.
    pub fn product(&mut self, a: &[Bit], b: &[Bit]) -> Vec<Bit> {
        let rank = |row: &[Bit]| row.iter().filter(|&&bit| bit != Bit::FALSE).count();
        let (sparse, dense) = if (rank(a), a) <= (rank(b), b) { (a, b) } else { (b, a) };
        let mut sum = vec![Bit::FALSE; a.len()];
        for (at, &bit) in sparse.iter().enumerate().filter(|(_, bit)| **bit != Bit::FALSE) {
            let row: Vec<_> = dense[..a.len() - at].iter().map(|&b| self.and(bit, b)).collect();
            self.add_to(&mut sum[at..], &row, Bit::FALSE);
        }
        sum
    }

    /// The sum modulo 2^64.
    pub fn add(&mut self, a: Number<'a>, b: Number<'a>) -> Number<'a> {
        let max = a.max.saturating_add(b.max);
        let mut sum = a.low_bits(length_of(max));
        self.add_to(&mut sum, &b.low_bits(length_of(max)), Bit::FALSE);
        self.number(&sum, max)
    }

    /// The difference, or 0 if `b` is the greater.
    pub fn monus(&mut self, a: Number<'a>, b: Number<'a>) -> Number<'a> {
        let mut difference = a.low_bits(a.length());
        self.subtract_from(&mut difference, &b.low_bits(a.length()));
        let negative = self.less(a, b);
        let difference = self.choose(negative, Number::ZERO, self.number(&difference, u64::MAX));
        self.bounded(difference, a.max.saturating_sub(b.min()))
    }

    /// The quotient and the remainder, by long division. They mean nothing if `b` is 0.
    pub fn divide(&mut self, a: Number<'a>, b: Number<'a>) -> [Number<'a>; 2] {
        let mut quotient = vec![Bit::FALSE; a.length()];
        let mut remainder = vec![Bit::FALSE; b.length()];
        let divisor = b.low_bits(b.length() + 2);
        for at in (0..a.length()).rev() {
            let shifted = [&[a.bit(at)], &remainder[..], &[Bit::FALSE]].concat();
            let mut reduced = shifted.clone();
            self.subtract_from(&mut reduced, &divisor);
            quotient[at] = !reduced[b.length() + 1];
            for (place, bit) in remainder.iter_mut().enumerate() {
                *bit = self.select(quotient[at], reduced[place], shifted[place]);
            }
        }
        [self.number(&quotient, u64::MAX), self.number(&remainder, u64::MAX)]
    }
}
