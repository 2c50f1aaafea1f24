//! Values that have no parts.

use num_bigint::BigUint;

use super::Prim;
use crate::Arena;

/// A numeral, word, string, run of bytes or atom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
// A whole word for the tag lets the evaluator copy a literal as three words.
#[repr(u64)]
pub enum Literal<'a> {
    /// A numeral below 2^64.
    Nat(u64),
    /// A numeral from 2^64 up, in base 2^32 with the least digit first.
    Big(&'a [u32]),
    /// A word, by its bits. Only reduction makes one.
    Word(Width, u64),
    /// A string.
    String(&'a str),
    /// Bytes, or a slice.
    Bytes(&'a [u8]),
    /// An atom, without its colon.
    Atom(&'a str),
}

impl<'a> Literal<'a> {
    /// A numeral of any size.
    #[inline]
    pub fn natural(arena: &'a Arena, number: &BigUint) -> Self {
        match u64::try_from(number) {
            Ok(small) => Self::Nat(small),
            Err(_) => Self::Big(arena.alloc_slice_fill_iter(number.iter_u32_digits())),
        }
    }

    /// The number, if this is a numeral.
    #[inline]
    pub fn to_natural(self) -> Option<BigUint> {
        match self {
            Self::Nat(small) => Some(small.into()),
            Self::Big(digits) => Some(BigUint::from_slice(digits)),
            _ => None,
        }
    }

    /// The keyword of its type.
    #[inline]
    pub fn ty(self) -> Prim {
        match self {
            Self::Nat(_) | Self::Big(_) => Prim::Nat,
            Self::Word(width, _) => width.ty(),
            Self::String(_) => Prim::String,
            Self::Bytes(_) => Prim::Bytes,
            Self::Atom(_) => Prim::Atom,
        }
    }

    /// The bytes that it holds out of line.
    #[inline]
    pub fn size(self) -> usize {
        match self {
            Self::Nat(_) | Self::Word(..) => 0,
            Self::Big(digits) => size_of_val(digits),
            Self::String(text) | Self::Atom(text) => text.len(),
            Self::Bytes(octets) => octets.len(),
        }
    }
}

/// A word type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Width {
    /// 8 bits, unsigned.
    U8,
    /// 32 bits, unsigned.
    U32,
    /// 64 bits, unsigned.
    U64,
    /// 64 bits, in two's complement.
    I64,
}

impl Width {
    /// Every word type.
    pub const ALL: [Self; 4] = [Self::U8, Self::U32, Self::U64, Self::I64];

    /// The word type that a keyword names.
    #[inline]
    pub fn of(ty: Prim) -> Option<Self> {
        Self::ALL.into_iter().find(|width| width.ty() == ty)
    }

    /// The keyword of the type.
    #[inline]
    pub fn ty(self) -> Prim {
        [Prim::U8, Prim::U32, Prim::U64, Prim::I64][self as usize]
    }

    /// The keyword that makes such a word from a `Nat`.
    #[inline]
    pub fn from_nat(self) -> Prim {
        [Prim::ToU8, Prim::ToU32, Prim::ToU64, Prim::ToI64][self as usize]
    }

    /// How many bits a word has.
    #[inline]
    pub fn bits(self) -> u32 {
        [8, 32, 64, 64][self as usize]
    }

    /// The low bits that fit.
    #[inline]
    pub fn wrap(self, bits: u64) -> u64 {
        bits & (u64::MAX >> (64 - self.bits()))
    }

    /// The number that these bits stand for.
    #[inline]
    pub fn value(self, bits: u64) -> i128 {
        if self == Self::I64 { (bits as i64).into() } else { bits.into() }
    }

    /// The bits of a number, if it is in range.
    #[inline]
    pub fn fit(self, number: i128) -> Option<u64> {
        let bits = self.wrap(number as u64);
        (self.value(bits) == number).then_some(bits)
    }
}
