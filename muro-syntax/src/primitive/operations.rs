//! The arithmetic that rows of the table share.

use super::Literal::{self, Big, Bytes, Nat, String, Word};
use super::{Answer, Width};
use crate::Arena;

type Computed<'a> = Option<Answer<'a>>;

#[inline(always)]
fn word<'a>(width: Width, bits: u64) -> Computed<'a> {
    Some(Answer::Literal(Word(width, width.wrap(bits))))
}

#[inline]
fn bytes(octets: &[u8]) -> Computed<'_> {
    Some(Answer::Literal(Bytes(octets)))
}

#[inline(always)]
fn two_words(operands: &[Literal]) -> Option<(Width, u64, u64)> {
    match *operands {
        [Word(width, a), Word(other, b)] if width == other => Some((width, a, b)),
        _ => None,
    }
}

#[inline(always)]
pub fn convert<'a>(operands: &[Literal], to: Width) -> Computed<'a> {
    match *operands {
        [Nat(bits) | Word(_, bits)] => word(to, bits),
        [Big(&[low, high, ..])] => word(to, u64::from(high) << 32 | u64::from(low)),
        _ => None,
    }
}

#[inline]
pub fn to_nat<'a>(operands: &[Literal]) -> Computed<'a> {
    let [Word(_, bits)] = *operands else { return None };
    Some(Answer::Literal(Nat(bits)))
}

#[inline(always)]
pub fn wrapping<'a>(operands: &[Literal], operation: fn(u64, u64) -> u64) -> Computed<'a> {
    let (width, a, b) = two_words(operands)?;
    word(width, operation(a, b))
}

#[inline]
pub fn checked<'a>(operands: &[Literal], exact: fn(i128, i128) -> Option<i128>) -> Computed<'a> {
    let (width, a, b) = two_words(operands)?;
    let number = exact(width.value(a), width.value(b));
    Some(Answer::Opt(width, number.and_then(|number| width.fit(number))))
}

/// There is a remainder only where there is a quotient, so not for the least `I64` by −1.
#[inline]
pub fn remainder<'a>(operands: &[Literal]) -> Computed<'a> {
    match checked(operands, i128::checked_div)? {
        Answer::Opt(_, Some(_)) => checked(operands, i128::checked_rem),
        none => Some(none),
    }
}

#[inline(always)]
pub fn compare<'a>(operands: &[Literal], holds: fn(&i128, &i128) -> bool) -> Computed<'a> {
    let (width, a, b) = two_words(operands)?;
    Some(Answer::Bool(holds(&width.value(a), &width.value(b))))
}

#[inline]
pub fn complement<'a>(operands: &[Literal]) -> Computed<'a> {
    let [Word(width, bits)] = *operands else { return None };
    word(width, !bits)
}

/// A count is never masked: from 64 up, every count shifts all the bits out.
#[inline]
pub fn shift<'a>(operands: &[Literal], operation: fn(i128, u64) -> i128) -> Computed<'a> {
    let (width, bits, count) = match *operands {
        [Word(width, bits), Nat(count)] => (width, bits, count.min(64)),
        [Word(width, bits), Big(_)] => (width, bits, 64),
        _ => return None,
    };
    word(width, operation(width.value(bits), count) as u64)
}

#[inline]
pub fn concatenate<'a>(operands: &[Literal<'a>], arena: &'a Arena) -> Computed<'a> {
    let join = |front: &[u8], back: &[u8]| -> &'a [u8] {
        let joined = arena.alloc_slice_fill_copy(front.len() + back.len(), 0);
        joined[..front.len()].copy_from_slice(front);
        joined[front.len()..].copy_from_slice(back);
        joined
    };
    match *operands {
        [Bytes(front), Bytes(back)] => bytes(join(front, back)),
        [String(front), String(back)] => {
            let text = str::from_utf8(join(front.as_bytes(), back.as_bytes())).ok()?;
            Some(Answer::Literal(String(text)))
        }
        _ => None,
    }
}

#[inline(always)]
pub fn length<'a>(operands: &[Literal]) -> Computed<'a> {
    match *operands {
        [String(text)] => Some(Answer::Literal(Nat(text.chars().count() as u64))),
        [Bytes(octets)] => word(Width::U64, octets.len() as u64),
        _ => None,
    }
}

#[inline]
pub fn equal<'a>(operands: &[Literal]) -> Computed<'a> {
    let [a, b] = operands else { return None };
    Some(Answer::Bool(a == b))
}

#[inline]
pub fn encode<'a>(operands: &[Literal<'a>]) -> Computed<'a> {
    let [String(text)] = *operands else { return None };
    bytes(text.as_bytes())
}

#[inline(always)]
pub fn get<'a>(operands: &[Literal]) -> Computed<'a> {
    let [Bytes(octets), Word(_, index)] = *operands else { return None };
    let octet = usize::try_from(index).ok().and_then(|index| octets.get(index));
    Some(Answer::Opt(Width::U8, octet.map(|&octet| octet.into())))
}

/// A window that does not fit is empty, not clamped.
#[inline]
pub fn window<'a>(operands: &[Literal<'a>]) -> Computed<'a> {
    let [Bytes(octets), Word(_, offset), Word(_, length)] = *operands else { return None };
    let inside = || octets.get(offset.try_into().ok()?..)?.get(..length.try_into().ok()?);
    bytes(inside().unwrap_or_default())
}

#[inline]
pub fn split<'a>(
    operands: &[Literal<'a>],
    pick: fn(&'a [u8], &'a [u8]) -> &'a [u8],
) -> Computed<'a> {
    let [Bytes(octets), Word(_, mark)] = *operands else { return None };
    match octets.iter().position(|&octet| u64::from(octet) == mark) {
        Some(at) => bytes(pick(&octets[..at], &octets[at + 1..])),
        None => bytes(pick(octets, &[])),
    }
}

#[inline]
pub fn split_first<'a>(operands: &[Literal<'a>]) -> Computed<'a> {
    let [Bytes(octets)] = *operands else { return None };
    Some(Answer::Split(octets.split_first().map(|(&first, rest)| (first, rest))))
}
