//! Arithmetic at the width of a word, signed or not.

use super::{Bit, Circuit, Number};
use crate::primitive::Width;

fn sign(width: Width, word: Number) -> Bit {
    if width == Width::I64 { word.bit(63) } else { Bit::FALSE }
}

/// The value of a word in two's complement of at least its width.
fn extended(width: Width, word: Number, length: u32) -> Vec<Bit> {
    let mut bits = word.low_bits(width.bits() as usize);
    bits.resize(length as usize, sign(width, word));
    bits
}

impl<'a> Circuit<'a> {
    pub fn wrap(&self, width: Width, number: Number<'a>) -> Number<'a> {
        if number.max <= width.wrap(u64::MAX) {
            return number;
        }
        self.number(&number.low_bits(width.bits() as usize), u64::MAX)
    }

    /// Whether an exact result is in the range of a word, and its wrapped value.
    fn fit(&mut self, width: Width, exact: &[Bit]) -> (Bit, Number<'a>) {
        let (low, high) = exact.split_at(width.bits() as usize);
        let word = self.number(low, u64::MAX);
        let fits = high.iter().fold(Bit::TRUE, |fits, &bit| {
            let differs = self.xor(bit, sign(width, word));
            self.and(fits, !differs)
        });
        (fits, word)
    }

    pub fn below(&mut self, width: Width, a: Number<'a>, b: Number<'a>) -> Bit {
        let (less, signs_differ) = (self.less(a, b), self.xor(sign(width, a), sign(width, b)));
        self.xor(less, signs_differ)
    }

    pub fn bitwise(
        &mut self,
        width: Width,
        a: Number<'a>,
        b: Number<'a>,
        gate: fn(&mut Self, Bit, Bit) -> Bit,
    ) -> Number<'a> {
        let bits = (0..width.bits() as usize).map(|at| gate(self, a.bit(at), b.bit(at)));
        let bits: Vec<_> = bits.collect();
        self.number(&bits, u64::MAX)
    }

    pub fn checked_add(&mut self, width: Width, a: Number<'a>, b: Number<'a>) -> (Bit, Number<'a>) {
        let [mut sum, b] = [a, b].map(|word| extended(width, word, width.bits() + 1));
        self.add_to(&mut sum, &b, Bit::FALSE);
        self.fit(width, &sum)
    }

    pub fn checked_subtract(
        &mut self,
        width: Width,
        a: Number<'a>,
        b: Number<'a>,
    ) -> (Bit, Number<'a>) {
        let [mut difference, b] = [a, b].map(|word| extended(width, word, width.bits() + 1));
        self.subtract_from(&mut difference, &b);
        self.fit(width, &difference)
    }

    pub fn wrapping_subtract(&mut self, width: Width, a: Number<'a>, b: Number<'a>) -> Number<'a> {
        self.checked_subtract(width, a, b).1
    }

    pub fn checked_multiply(
        &mut self,
        width: Width,
        a: Number<'a>,
        b: Number<'a>,
    ) -> (Bit, Number<'a>) {
        let [a, b] = [a, b].map(|word| extended(width, word, 2 * width.bits()));
        let product = self.product(&a, &b);
        self.fit(width, &product)
    }

    pub fn wrapping_multiply(&mut self, width: Width, a: Number<'a>, b: Number<'a>) -> Number<'a> {
        let length = width.bits() as usize;
        let product = self.product(&a.low_bits(length), &b.low_bits(length));
        self.number(&product, a.max.saturating_mul(b.max))
    }

    /// Whether there is a quotient, and then it and the remainder. It is rounded toward zero.
    pub fn checked_divide(
        &mut self,
        width: Width,
        a: Number<'a>,
        b: Number<'a>,
    ) -> (Bit, [Number<'a>; 2]) {
        let magnitudes = [a, b].map(|word| self.negate_if(sign(width, word), word));
        let [quotient, remainder] = self.divide(magnitudes[0], magnitudes[1]);
        let negative = self.xor(sign(width, a), sign(width, b));
        let overflows = self.and(!negative, sign(width, quotient));
        let by_zero = self.equal(b, Number::ZERO);
        let results =
            [self.negate_if(negative, quotient), self.negate_if(sign(width, a), remainder)];
        (self.and(!by_zero, !overflows), results)
    }

    fn negate_if(&mut self, negative: Bit, word: Number<'a>) -> Number<'a> {
        if negative == Bit::FALSE {
            return word;
        }
        let negated = self.wrapping_subtract(Width::I64, Number::ZERO, word);
        self.choose(negative, negated, word)
    }

    /// One stage for each bit of the count, which is never masked.
    pub fn shift(
        &mut self,
        width: Width,
        word: Number<'a>,
        count: Number<'a>,
        left: bool,
    ) -> Number<'a> {
        let mut bits = word.low_bits(width.bits() as usize);
        let fill = if left { Bit::FALSE } else { sign(width, word) };
        for stage in 0..count.length() {
            let by = 1 << stage.min(6);
            let moved = |at: usize| {
                let from = if left { at.checked_sub(by) } else { Some(at + by) };
                from.and_then(|from| bits.get(from)).copied().unwrap_or(fill)
            };
            bits = (0..bits.len())
                .map(|at| self.select(count.bit(stage), moved(at), bits[at]))
                .collect();
        }
        self.number(&bits, u64::MAX)
    }
}
