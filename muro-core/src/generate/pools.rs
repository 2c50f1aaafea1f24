//! The numbers and texts to try, made from a book's constants.

use fastrand::Rng;

use super::constants::{Constants, distinct};
use crate::order::OrderBy;
use crate::primitive::Width;

/// How many constants of one kind come before the values that are tried whatever the book says.
const NEAREST: usize = 24;
/// The largest numeral that is made from a word or from the length of a text.
const LARGEST_DERIVED: u64 = 1 << 16;
/// Every number up to this one is tried in the end, since it may be the index of a row.
const LAST_INDEX: u64 = 256;
/// The longest text that counts as a typical one.
const LONGEST_TYPICAL: usize = 40;

impl Constants {
    /// The numerals to try, or the bits of the words, the likeliest first.
    pub fn numbers(&self, width: Option<Width>) -> &[u64] {
        self.numbers[width.map_or(0, |width| 1 + width as usize)].get_or_init(|| match width {
            None => self.numerals(),
            Some(width) => self.bit_patterns(width),
        })
    }

    /// The numbers of this type that stand in the book, nearest first.
    pub(super) fn written(&self, width: Option<Width>) -> impl Iterator<Item = u64> {
        let all = self.literals.iter().filter(move |(own, _)| *own == width);
        all.map(|&(_, number)| number)
    }

    /// The numbers of any type, and the lengths of the texts.
    fn all_numbers(&self) -> std::vec::IntoIter<u64> {
        let mut all = Vec::from_iter(self.literals.iter().map(|&(_, number)| number));
        all.extend(self.texts.iter().map(|text| text.len() as u64));
        all.into_iter()
    }

    fn numerals(&self) -> Vec<u64> {
        let derived = self.all_numbers().filter(|&number| number <= LARGEST_DERIVED);
        let known = distinct(self.written(None).chain(derived));
        let (nearest, others) = known.split_at(known.len().min(NEAREST));
        let mut all = vec![0, 1, 2, 3];
        all.extend(with_neighbours(nearest));
        all.extend(4..10);
        if self.has_operations {
            // A word that is made from a numeral wraps, or a shift ends, just below these.
            all.extend_from_slice(&[16, 33, 65, 257]);
        }
        all.extend(with_neighbours(others));
        if self.has_narrow_tests {
            all.extend(10..=LAST_INDEX);
        }
        distinct(all)
    }

    fn bit_patterns(&self, width: Width) -> Vec<u64> {
        let mut known = Vec::from_iter(self.written(Some(width)));
        known.extend(self.all_numbers());
        known.retain(|&bits| width.wrap(bits) == bits);
        if width == Width::U8 {
            known.extend(self.texts.concat().into_iter().map(u64::from));
        }
        let known = distinct(known);
        let (nearest, others) = known.split_at(known.len().min(NEAREST));
        let mut all = vec![0, 1, 2];
        all.extend(with_neighbours(nearest));
        all.push(3);
        all.extend_from_slice(&extremes(width));
        all.extend(with_neighbours(others));
        all.extend(4..12);
        nearest.iter().for_each(|bits| all.push(bits.wrapping_neg()));
        let few = &nearest[..nearest.len().min(6)];
        for &a in few {
            for &b in few {
                all.extend_from_slice(&[a.wrapping_add(b), a.wrapping_mul(b)]);
            }
        }
        for exponent in 2..width.bits() {
            all.extend_from_slice(&[1 << exponent, (1 << exponent) - 1]);
        }
        all.extend(12..=LAST_INDEX);
        all.iter_mut().for_each(|bits| *bits = width.wrap(*bits));
        distinct(all)
    }

    /// An extreme of the type, or a number at or beside one of the book's.
    pub(super) fn boundary(&self, width: Option<Width>, random: &mut Rng) -> u64 {
        let written = random.choice(&self.literals).map(|&(_, number)| number);
        match (written.filter(|&it| width.is_some() || it <= LARGEST_DERIVED), width) {
            (Some(number), _) if random.bool() => number.saturating_add_signed(random.i64(-1..=1)),
            (_, Some(width)) if random.u8(..3) > 0 => extremes(width)[random.usize(..6)],
            _ => random.u64(..3),
        }
    }

    /// A short text, most often one of the nearest in the book.
    pub(super) fn typical_text(&self, random: &mut Rng) -> &[u8] {
        let short = self.texts.iter().filter(|text| text.len() <= LONGEST_TYPICAL);
        let written = short.filter(|_| random.u8(..6) == 0).map(|text| &text[..]).next();
        let plain: [&[u8]; 4] = [b"a", b"ab", b"abc", b"12"];
        written.filter(|_| random.u8(..4) > 0).unwrap_or(plain[random.usize(..plain.len())])
    }

    /// The octets that the code names, and the marks in its texts.
    pub(super) fn octets(&self) -> &[u8] {
        self.octets.get_or_init(|| {
            let written = self.written(Some(Width::U8)).map(|bits| bits as u8);
            let in_texts = self.texts.iter().take(NEAREST).flat_map(|text| text.iter().copied());
            let marks = in_texts.filter(|octet| !octet.is_ascii_alphanumeric());
            let mut octets = distinct(written.chain(marks).chain(*b"a0"));
            octets.order_by(|octet| !(b' '..=b'~').contains(octet));
            octets
        })
    }

    /// What strings and bytes are put together from.
    pub(super) fn pieces(&self) -> &[Vec<u8>] {
        self.pieces.get_or_init(|| {
            let (nearest, others) = self.texts.split_at(self.texts.len().min(NEAREST));
            let octets = self.octets();
            let beside = octets.iter().flat_map(|it| [it.wrapping_sub(1), it.wrapping_add(1)]);
            let words =
                nearest.iter().flat_map(|text| text.split(|it| !it.is_ascii_alphanumeric()));

            let mut pieces = vec![b"a".to_vec()];
            pieces.extend(self.texts.iter().take(self.own_texts.max(4)).cloned());
            pieces.extend(octets.iter().map(|&octet| vec![octet]));
            pieces.extend(nearest.iter().cloned());
            pieces.extend(beside.chain(*b"bA\0\xff").map(|octet| vec![octet]));
            pieces.extend(words.take(2 * NEAREST).chain(["é".as_bytes()]).map(<[u8]>::to_vec));
            pieces.extend(nearest.iter().map(|text| other_case(text)));
            if self.written(Some(Width::U8)).any(|bits| (bits as u8).is_ascii_digit()) {
                let large = distinct(self.all_numbers().filter(|&it| it > 9).take(NEAREST / 2));
                pieces.extend(with_neighbours(&large).iter().map(|it| it.to_string().into_bytes()));
            }
            pieces.extend(others.iter().cloned());
            pieces.retain(|piece| !piece.is_empty());
            distinct(pieces)
        })
    }
}

fn extremes(width: Width) -> [u64; 6] {
    let top = 1 << (width.bits() - 1);
    [u64::MAX, top, top - 1, 0x0123_4567_89ab_cdef, u64::MAX - 1, top + 1]
}

/// The numbers, and then those beside them.
fn with_neighbours(numbers: &[u64]) -> Vec<u64> {
    let mut all = numbers.to_vec();
    for number in numbers {
        all.extend_from_slice(&[number.saturating_sub(1), number.saturating_add(1)]);
    }
    all
}

/// The text with capitals for small letters, and small letters for capitals.
pub(super) fn other_case(text: &[u8]) -> Vec<u8> {
    text.iter().map(|&it| if it.is_ascii_alphabetic() { it ^ 0x20 } else { it }).collect()
}
