//! What the comparisons of one run say about the inputs that would take other branches.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::constants::LONGEST_TEXT;
use super::token::Token;
use super::{Constants, Input};
use crate::primitive::{Literal, Prim, Width};

/// How many hints are kept from one run.
const MOST: usize = 192;
/// A text of more octets than these takes much of a search's steps.
const LONG_TEXT: u64 = 4096;
/// In how many places of an input one hint is tried.
const PLACES: usize = 3;

/// A value that a run compared with another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Hint {
    Word {
        width: Width,
        seen: u64,
        wanted: u64,
    },
    Text {
        seen: Arc<[u8]>,
        wanted: Arc<[u8]>,
    },
    /// The word that was compared is the length of this text.
    Length {
        seen: Arc<[u8]>,
        wanted: u64,
    },
}

impl Hint {
    /// The hints in the operations of a run. Where one operand is a constant, that is the one wanted.
    pub fn all(operations: &[(Prim, [Literal; 2])], constants: &Constants) -> Vec<Self> {
        let (mut hints, mut known) = (Vec::new(), FxHashSet::default());
        let mut measured: FxHashMap<u64, &[u8]> = FxHashMap::default();
        for &(prim, operands) in operations {
            match (prim, operands.map(octets), operands) {
                (_, _, [Literal::Word(width, a), Literal::Word(_, b)]) => {
                    // Octets are compared so often that they must not crowd out the rest.
                    let room = if width == Width::U8 { MOST / 2 } else { MOST };
                    if hints.len() >= room || !known.insert((width, a, b)) {
                        continue;
                    }
                    for (seen, wanted) in [(a, b), (b, a)] {
                        if constants.has(seen) && !constants.has(wanted) {
                            continue;
                        }
                        hints.push(Self::Word { width, seen, wanted });
                        if let Some(&text) = measured.get(&seen).filter(|_| width == Width::U64) {
                            hints.push(Self::Length { seen: text.into(), wanted });
                        }
                    }
                }
                (Prim::SliceLen | Prim::BytesLen, [Some(text), _], _) => {
                    measured.insert(text.len() as u64, text);
                }
                (_, [Some(a), Some(b)], _) if a != b && hints.len() < MOST => {
                    let hint = |seen: &[u8], wanted: &[u8]| Self::Text {
                        seen: seen.into(),
                        wanted: wanted.into(),
                    };
                    hints.extend([hint(a, b), hint(b, a)]);
                }
                _ => {}
            }
        }
        hints
    }

    /// The constant that the run came within one of, and on which side.
    pub fn boundary(&self, constants: &Constants) -> Option<(Width, u64, u64)> {
        match *self {
            Self::Word { width, seen, wanted } if seen.abs_diff(wanted) <= 1 => {
                constants.has(wanted).then_some((width, seen, wanted))
            }
            _ => None,
        }
    }

    /// Whether what is wanted is written in the book, and not another part of the input.
    pub fn aims_at_constant(&self, constants: &Constants) -> bool {
        match self {
            Self::Word { wanted, .. } | Self::Length { wanted, .. } => constants.has(*wanted),
            Self::Text { wanted, .. } => constants.texts.iter().any(|text| **text == **wanted),
        }
    }

    /// Whether following it makes a very long text.
    pub fn is_costly(&self) -> bool {
        matches!(*self, Self::Length { wanted, .. } if wanted > LONG_TEXT)
    }

    /// The same for all hints that aim at one value.
    pub fn aim(&self) -> Self {
        match self.clone() {
            Self::Word { width, wanted, .. } => Self::Word { width, seen: 0, wanted },
            Self::Text { wanted, .. } => Self::Text { seen: Arc::default(), wanted },
            Self::Length { wanted, .. } => Self::Length { seen: Arc::default(), wanted },
        }
    }

    /// Inputs like this one in which the comparison may just hold, or just fail.
    pub fn follow(&self, input: &Input, constants: &Constants) -> Vec<Input> {
        let beside = |wanted: u64| [wanted, wanted.wrapping_add(1), wanted.wrapping_sub(1)];
        match self {
            Self::Text { seen, wanted } => replace_text(input, seen, wanted),
            &Self::Word { width, seen, wanted } => {
                let others = beside(wanted).into_iter().filter(|&other| other != seen);
                others.flat_map(|other| replace_word(input, width, seen, other)).collect()
            }
            Self::Length { seen, wanted } => {
                let lengths = beside(*wanted).into_iter().filter(|&it| it <= LONGEST_TEXT as u64);
                let texts = lengths.flat_map(|it| resized(seen, it as usize, constants.octets()));
                texts
                    .flat_map(|text| replace_text(input, seen, &text).into_iter().take(2))
                    .collect()
            }
        }
    }
}

fn octets(literal: Literal<'_>) -> Option<&[u8]> {
    match literal {
        Literal::String(text) => Some(text.as_bytes()),
        Literal::Bytes(octets) => Some(octets),
        _ => None,
    }
}

/// A text cut to a length, or filled up to it in each of a few ways that may keep it valid.
fn resized(text: &[u8], length: usize, octets: &[u8]) -> Vec<Vec<u8>> {
    let Some(more) = length.checked_sub(text.len()) else {
        return vec![text[..length].to_vec(), text[text.len() - length..].to_vec()];
    };
    let filled = |at: usize, octet| [&text[..at], &vec![octet; more], &text[at..]].concat();
    let letters = || (0..text.len()).filter(|&at| text[at].is_ascii_alphanumeric());
    let places = [letters().next(), letters().next_back(), text.len().checked_sub(1)];
    let own = places.into_iter().flatten().map(|at| filled(at, text[at]));
    let others = b"a0".iter().chain(octets.iter().take(2)).map(|&octet| filled(0, octet));
    super::constants::distinct(own.chain(others))
}

/// The first, the last and a middle one.
fn spread<T: Copy>(all: &[T]) -> impl Iterator<Item = T> {
    let places = [0, all.len().saturating_sub(1), all.len() / 2];
    places.into_iter().take(all.len().min(PLACES)).map(|at| all[at])
}

/// Each text of an input, with the place of its token.
fn texts(input: &Input) -> impl Iterator<Item = (usize, &[u8])> {
    input.arguments.iter().enumerate().filter_map(|(at, token)| Some((at, token.text()?)))
}

fn splice(input: &Input, (at, start): (usize, usize), length: usize, new: &[u8]) -> Input {
    let token = &input.arguments[at];
    let text = token.text().unwrap_or_default();
    input.with(at, &[token.with_text(&[&text[..start], new, &text[start + length..]].concat())])
}

fn replace_text(input: &Input, seen: &[u8], wanted: &[u8]) -> Vec<Input> {
    let places = texts(input).flat_map(|(at, text)| {
        let starts = (0..(text.len() + 1).saturating_sub(seen.len())).filter(move |&start| {
            seen.first().is_none_or(|&first| first == text[start])
                && text[start..].starts_with(seen)
        });
        starts.map(move |start| (at, start))
    });
    spread(&Vec::from_iter(places)).map(|place| splice(input, place, seen.len(), wanted)).collect()
}

fn replace_word(input: &Input, width: Width, seen: u64, wanted: u64) -> Vec<Input> {
    let shift = wanted.wrapping_sub(seen);
    let numbers = input.arguments.iter().enumerate().filter_map(|(at, token)| match *token {
        Token::Number(own, number) => Some((at, own, number)),
        _ => None,
    });
    // A number that is not found was computed, and may move in step with one that is there.
    let mut places: Vec<_> = numbers.clone().filter(|&(.., number)| number == seen).collect();
    if places.is_empty() {
        places.extend(numbers.filter(|&(_, own, _)| own == Some(width)));
    }
    let mut inputs: Vec<_> = spread(&places)
        .filter(|&(_, own, _)| own.is_some() || wanted <= LONGEST_TEXT as u64)
        .map(|(at, own, number)| input.with(at, &[Token::Number(own, number.wrapping_add(shift))]))
        .collect();
    if let (Ok(seen), Ok(_)) = (u8::try_from(seen), u8::try_from(wanted)) {
        // The octet may have been folded to the other case, or read as a digit or a letter's rank.
        let offsets: &[u8] =
            if width == Width::U8 { &[0, 32, 224, b'0', b'A', b'a'] } else { &[0] };
        let found = offsets.iter().find_map(|offset| {
            let octet = seen.wrapping_add(*offset);
            let places = texts(input).flat_map(|(at, text)| {
                (0..text.len()).filter(move |&it| text[it] == octet).map(move |it| (at, it))
            });
            Some((octet, Vec::from_iter(places))).filter(|(_, places)| !places.is_empty())
        });
        if let Some((octet, places)) = found {
            let new = [octet.wrapping_add(shift as u8)];
            inputs.extend(spread(&places).map(|place| splice(input, place, 1, &new)));
        }
    }
    if width != Width::U8 && input.octets() > 0 {
        let [seen, wanted] = [seen, wanted].map(|number| number.to_string().into_bytes());
        inputs.extend(replace_text(input, &seen, &wanted));
    }
    inputs
}
