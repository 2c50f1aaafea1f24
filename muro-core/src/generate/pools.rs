//! The numbers and texts to try, made from a book's constants.

use fastrand::Rng;

use super::constants::{Constants, distinct};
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
    fn all_numbers(&self) -> impl Iterator<Item = u64> + Clone {
        let lengths = self.texts.iter().map(|text| text.len() as u64);
        self.literals.iter().map(|&(_, number)| number).chain(lengths)
    }

    fn numerals(&self) -> Vec<u64> {
        let derived = self.all_numbers().filter(|&number| number <= LARGEST_DERIVED);
        let known = distinct(self.written(None).chain(derived));
        let (nearest, others) = known.split_at(known.len().min(NEAREST));
        // A word that is made from a numeral wraps, or a shift ends, just below these.
        let beyond_widths = [16, 33, 65, 257].into_iter().filter(|_| self.has_operations);
        let indices = (10..=LAST_INDEX).take_while(|_| self.has_narrow_tests);
        let early = (0..4).chain(with_neighbours(nearest)).chain(4..=9).chain(beyond_widths);
        distinct(early.chain(with_neighbours(others)).chain(indices))
    }

    fn bit_patterns(&self, width: Width) -> Vec<u64> {
        let octets = self.texts.iter().flat_map(|text| &text[..]).filter(|_| width == Width::U8);
        let fitting = self.all_numbers().filter(|&bits| width.wrap(bits) == bits);
        let known =
            distinct(self.written(Some(width)).chain(fitting).chain(octets.map(|&it| it.into())));
        let (nearest, others) = known.split_at(known.len().min(NEAREST));
        let few = || nearest.iter().take(6);
        let combined =
            few().flat_map(|a| few().flat_map(|&b| [a.wrapping_add(b), a.wrapping_mul(b)]));
        let negated = nearest.iter().map(|bits| bits.wrapping_neg());
        let powers = (2..width.bits()).flat_map(|n| [1 << n, (1 << n) - 1]);
        let early = (0..3).chain(with_neighbours(nearest)).chain([3]).chain(extremes(width));
        let late = with_neighbours(others).chain(4..12).chain(negated).chain(combined);
        let all = early.chain(late).chain(powers).chain(12..=LAST_INDEX);
        distinct(all.map(|bits| width.wrap(bits)))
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
            octets.sort_by_key(|octet| !(b' '..=b'~').contains(octet));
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
                pieces.extend(with_neighbours(&large).map(|it| it.to_string().into_bytes()));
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
fn with_neighbours(numbers: &[u64]) -> impl Iterator<Item = u64> {
    let beside = |&number: &u64| [number.saturating_sub(1), number.saturating_add(1)];
    numbers.iter().copied().chain(numbers.iter().flat_map(beside))
}

/// The text with capitals for small letters, and small letters for capitals.
pub(super) fn other_case(text: &[u8]) -> Vec<u8> {
    text.iter().map(|&it| if it.is_ascii_alphabetic() { it ^ 0x20 } else { it }).collect()
}
