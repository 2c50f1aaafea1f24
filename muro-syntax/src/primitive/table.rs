//! The table of keywords.

use super::Rule::{self, BaseType, Constant, Fold, Form, Operation};
use super::Sort::{self, MaybeSplit, OptOctet, OptWord, Plain, Word};
use super::{Answer, Literal, Width, operations as op};
use crate::Arena;

macro_rules! primitives {
    ($($variant:ident $keyword:literal $rule:expr;)*) => {
        /// A keyword that takes a fixed number of operands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Prim {
            $(#[doc = concat!("`", $keyword, "`")] $variant,)*
        }

        impl Prim {
            /// Every primitive.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The primitive that is spelled so.
            #[inline]
            pub fn from_keyword(word: &str) -> Option<Self> {
                // Unoptimised, a `match` would call a comparison for each keyword.
                let (length, first) = (word.len(), *word.as_bytes().first()?);
                $(if length == const { $keyword.len() }
                    && first == const { $keyword.as_bytes()[0] }
                    && word == $keyword
                {
                    return Some(Self::$variant);
                })*
                None
            }

            /// How it is spelled.
            #[inline]
            pub fn keyword(self) -> &'static str {
                [$($keyword),*][self as usize]
            }

            /// Whether it has a rule of reduction; if not, it is a value as it stands.
            #[inline(always)]
            pub fn reduces(self) -> bool {
                static REDUCES: &[bool] = &[$(matches!($rule, Operation(..) | Fold(_))),*];
                REDUCES[self as usize] || self == Self::Uncons
            }

            /// The answer of an operation. Each row is inlined, which a call through it would not be.
            #[inline(always)]
            pub fn compute<'a>(self, operands: &[Literal<'a>], arena: &'a Arena) -> Option<Answer<'a>> {
                match self {
                    $(Self::$variant => match const { $rule } {
                        Operation(_, _, compute) => compute(operands, arena),
                        _ => None,
                    },)*
                }
            }

            /// How it is typed and reduced.
            #[inline(always)]
            pub fn rule(self) -> &'static Rule {
                static RULES: &[Rule] = &[$($rule),*];
                &RULES[self as usize]
            }
        }
    };
}

const NAT: Sort = Plain(Prim::Nat);
const U8: Sort = Plain(Prim::U8);
const U32: Sort = Plain(Prim::U32);
const U64: Sort = Plain(Prim::U64);
const I64: Sort = Plain(Prim::I64);
const BOOL: Sort = Plain(Prim::WBool);
const STRING: Sort = Plain(Prim::String);
const BYTES: Sort = Plain(Prim::Bytes);
const SLICE: Sort = Plain(Prim::Slice);

primitives! {
    Type "Type" Form(0);
    Nat "Nat" BaseType { data: true };
    Unit "Unit" BaseType { data: true };
    Empty "Empty" BaseType { data: true };
    Atom "Atom" BaseType { data: false };
    String "String" BaseType { data: true };
    Bytes "Bytes" BaseType { data: true };
    Slice "Slice" BaseType { data: true };
    U8 "U8" BaseType { data: true };
    U32 "U32" BaseType { data: true };
    U64 "U64" BaseType { data: true };
    I64 "I64" BaseType { data: true };
    F32 "F32" BaseType { data: true };
    WBool "WBool" BaseType { data: true };

    Tt "tt" Constant(Prim::Unit);
    WTrue "wtrue" Constant(Prim::WBool);
    WFalse "wfalse" Constant(Prim::WBool);

    Suc "suc" Form(1);
    Refl "refl" Form(0);
    Opt "Opt" Form(1);
    WSome "wsome" Form(1);
    WNone "wnone" Form(0);
    WLink "wlink" Form(1);
    Stream "Stream" Form(1);
    Always "Always" Form(3);
    Bisim "bisim" Form(2);
    Unfold "unfold" Form(2);
    Uncons "uncons" Form(1);
    Tensor "Tensor" Form(2);
    PackI "packI" Form(2);
    AddT "addt" Form(2);

    ToU8 "toU8" Operation(&[NAT], U8, |x, _| op::convert(x, Width::U8));
    ToU32 "toU32" Operation(&[NAT], U32, |x, _| op::convert(x, Width::U32));
    ToU64 "toU64" Operation(&[NAT], U64, |x, _| op::convert(x, Width::U64));
    ToI64 "toI64" Operation(&[NAT], I64, |x, _| op::convert(x, Width::I64));
    ToNat "toNat" Operation(&[Word], NAT, |x, _| op::to_nat(x));
    AsU8 "asU8" Operation(&[Word], U8, |x, _| op::convert(x, Width::U8));
    AsU32 "asU32" Operation(&[Word], U32, |x, _| op::convert(x, Width::U32));
    AsU64 "asU64" Operation(&[Word], U64, |x, _| op::convert(x, Width::U64));
    AsI64 "asI64" Operation(&[Word], I64, |x, _| op::convert(x, Width::I64));

    Addi "addi" Operation(&[Word, Word], Word, |x, _| op::wrapping(x, u64::wrapping_add));
    Subi "subi" Operation(&[Word, Word], Word, |x, _| op::wrapping(x, u64::wrapping_sub));
    Muli "muli" Operation(&[Word, Word], Word, |x, _| op::wrapping(x, u64::wrapping_mul));
    Addc "addc" Operation(&[Word, Word], OptWord, |x, _| op::checked(x, i128::checked_add));
    Subc "subc" Operation(&[Word, Word], OptWord, |x, _| op::checked(x, i128::checked_sub));
    Mulc "mulc" Operation(&[Word, Word], OptWord, |x, _| op::checked(x, i128::checked_mul));
    Divi "divi" Operation(&[Word, Word], OptWord, |x, _| op::checked(x, i128::checked_div));
    Remi "remi" Operation(&[Word, Word], OptWord, |x, _| op::remainder(x));
    Eqi "eqi" Operation(&[Word, Word], BOOL, |x, _| op::compare(x, i128::eq));
    Lti "lti" Operation(&[Word, Word], BOOL, |x, _| op::compare(x, i128::lt));
    Lei "lei" Operation(&[Word, Word], BOOL, |x, _| op::compare(x, i128::le));
    Andi "andi" Operation(&[Word, Word], Word, |x, _| op::wrapping(x, |a, b| a & b));
    Ori "ori" Operation(&[Word, Word], Word, |x, _| op::wrapping(x, |a, b| a | b));
    Xori "xori" Operation(&[Word, Word], Word, |x, _| op::wrapping(x, |a, b| a ^ b));
    Noti "noti" Operation(&[Word], Word, |x, _| op::complement(x));
    Shli "shli" Operation(&[Word, NAT], Word, |x, _| op::shift(x, |value, by| value << by));
    Shri "shri" Operation(&[Word, NAT], Word, |x, _| op::shift(x, |value, by| value >> by));

    StrCat "strCat" Operation(&[STRING, STRING], STRING, op::concatenate);
    StrLen "strLen" Operation(&[STRING], NAT, |x, _| op::length(x));
    StrEq "strEq" Operation(&[STRING, STRING], BOOL, |x, _| op::equal(x));
    StrBytes "strBytes" Operation(&[STRING], BYTES, |x, _| op::encode(x));
    BytesCat "bytesCat" Operation(&[BYTES, BYTES], BYTES, op::concatenate);
    BytesLen "bytesLen" Operation(&[BYTES], U64, |x, _| op::length(x));
    SliceLen "sliceLen" Operation(&[SLICE], U64, |x, _| op::length(x));
    BytesEq "bytesEq" Operation(&[BYTES, BYTES], BOOL, |x, _| op::equal(x));
    SliceEq "sliceEq" Operation(&[SLICE, SLICE], BOOL, |x, _| op::equal(x));
    BytesGet "bytesGet" Operation(&[BYTES, U64], OptOctet, |x, _| op::get(x));
    SliceGet "sliceGet" Operation(&[SLICE, U64], OptOctet, |x, _| op::get(x));
    SliceOf "slice" Operation(&[SLICE, U64, U64], SLICE, |x, _| op::window(x));
    SliceUntil "sliceUntil" Operation(&[SLICE, U8], SLICE, |x, _| op::split(x, |until, _| until));
    SliceAfter "sliceAfter" Operation(&[SLICE, U8], SLICE, |x, _| op::split(x, |_, after| after));
    SliceUncons "sliceUncons" Operation(&[SLICE], MaybeSplit, |x, _| op::split_first(x));
    SliceFold "sliceFold" Fold(Prim::Slice);
    BytesFold "bytesFold" Fold(Prim::Bytes);
}

impl Prim {
    /// The steps that an operation takes beyond its first, for the bytes that it copies or scans.
    #[inline(always)]
    pub fn cost(self, operands: &[Literal]) -> usize {
        let bytes_per_step = match self {
            Self::StrCat | Self::BytesCat => 32,
            Self::StrLen | Self::StrEq | Self::BytesEq | Self::SliceEq => 256,
            Self::SliceUntil | Self::SliceAfter => 256,
            _ => return 0,
        };
        operands.iter().map(|operand| operand.size()).sum::<usize>() / bytes_per_step
    }
}
