//! The numbers and texts to try, made from a book's constants.

use super::constants::{Constants, KEPT, LONGEST, distinct};
use crate::primitive::Width;

impl Constants<'_> {
    /// The numerals to try, or the bits of the words, the likeliest first.
    pub fn numbers(&self, width: Option<Width>) -> &[u64] {
        self.numbers[width.map_or(0, |width| 1 + width as usize)].get_or_init(|| match width {
            None => self.numerals(),
            Some(width) => self.bit_patterns(width),
        })
    }

    fn lengths(&self) -> impl Iterator<Item = u64> {
        self.texts.iter().map(|text| text.len() as u64)
    }

    fn numerals(&self) -> Vec<u64> {
        let others = self.words.iter().copied().chain(self.lengths()).filter(|&n| n <= 1 << 16);
        let known = with_neighbours(self.naturals.iter().copied().chain(others));
        let beyond_widths = [16, 33, 65, 257].into_iter().filter(|_| self.is_sharp);
        distinct((0..4).chain(known).chain(4..=9).chain(beyond_widths))
    }

    fn bit_patterns(&self, width: Width) -> Vec<u64> {
        let (top, is_octet) = (1 << (width.bits() - 1), width == Width::U8);
        let octets = self.texts.iter().flatten().filter(|_| is_octet).map(|&octet| octet.into());
        let written = self.words.iter().chain(&self.naturals).copied();
        let written = written.filter(|&bits| width.wrap(bits) == bits);
        let known = with_neighbours(written.clone().chain(octets).chain(self.lengths()));
        let extremes = [u64::MAX, 3, top, top - 1, 0x0123_4567_89ab_cdef, u64::MAX - 1, top + 1];
        let few = || written.clone().take(6);
        let combined =
            few().flat_map(|a| few().flat_map(move |b| [a.wrapping_add(b), a.wrapping_mul(b)]));
        let negated = known.iter().take(KEPT / 2).map(|bits| bits.wrapping_neg());
        let powers =
            [4, 7, 8, 15, 16, 24, 31, 32, 48].into_iter().flat_map(|n| [1 << n, (1 << n) - 1]);
        let rest = 4..if is_octet { 256 } else { 12 };
        let all = (0..3).chain(known.iter().copied()).chain(extremes).chain(negated);
        distinct(all.chain(combined).chain(powers).chain(rest).map(|bits| width.wrap(bits)))
    }

    /// What strings and bytes are put together from.
    pub fn pieces(&self) -> &[Vec<u8>] {
        self.pieces.get_or_init(|| {
            let texts = || self.texts.iter().take(KEPT / 2);
            let written = self.words.iter().filter_map(|&bits| u8::try_from(bits).ok());
            let marks = texts().flatten().copied().filter(|octet| !octet.is_ascii_alphanumeric());
            let octets = distinct(written.chain(marks));
            let near =
                octets.iter().flat_map(|octet| [octet.wrapping_sub(1), octet.wrapping_add(1)]);
            let short = || texts().filter(|text| text.len() <= LONGEST);
            let parts = short().flat_map(|text| text.split(|octet| !octet.is_ascii_alphanumeric()));
            let lengths = with_neighbours(self.words.iter().chain(&self.naturals).copied());
            let runs = lengths.iter().filter(|&&length| length <= LONGEST as u64).take(KEPT / 4);

            let mut pieces = vec![b"a".to_vec()];
            pieces.extend(octets.iter().map(|&octet| vec![octet]));
            pieces.extend(texts().cloned());
            pieces.extend(near.chain(*b"b0\0\xff").map(|octet| vec![octet]));
            pieces.extend(parts.take(KEPT).chain(["é".as_bytes()]).map(<[u8]>::to_vec));
            pieces
                .extend(runs.map(|&length| (b'a'..=b'z').cycle().take(length as usize).collect()));
            if octets.iter().any(u8::is_ascii_digit) {
                let large = lengths.iter().filter(|&&number| number > 9).take(KEPT / 2);
                pieces.extend(large.map(|number| number.to_string().into_bytes()));
            }
            pieces.retain(|piece| !piece.is_empty());
            distinct(pieces)
        })
    }
}

fn with_neighbours(numbers: impl Iterator<Item = u64>) -> Vec<u64> {
    let near = |&number: &u64| [number.saturating_sub(1), number.saturating_add(1)];
    let numbers = distinct(numbers);
    let kept = numbers.iter().take(KEPT);
    distinct(kept.clone().copied().chain(kept.flat_map(near)))
}
