//! Literals as text.

use std::fmt::{self, Display, Formatter, Write};

use num_bigint::BigUint;

use crate::primitive::Literal;

impl Display for Literal<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            // A lone `0` would read back as the constructor.
            Self::Nat(0) => out.write_str("00"),
            Self::Nat(number) => write!(out, "{number}"),
            Self::Big(digits) => write!(out, "{}", BigUint::from_slice(digits)),
            Self::Word(width, bits) => write!(out, "{} {bits}", width.from_nat().keyword()),
            Self::Atom(name) => write!(out, ":{name}"),
            Self::String(text) => {
                out.write_char('"')?;
                text.chars().try_for_each(|character| match character {
                    '\\' | '"' | '\n' => write!(out, "{}", character.escape_default()),
                    '\0'..' ' | '\x7f' => write!(out, "\\u{{{:X}}}", u32::from(character)),
                    _ => out.write_char(character),
                })?;
                out.write_char('"')
            }
            Self::Bytes(octets) => {
                out.write_str("b\"")?;
                octets.iter().try_for_each(|&octet| match octet {
                    b'\'' => out.write_char('\''),
                    _ => write!(out, "{}", octet.escape_ascii()),
                })?;
                out.write_char('"')
            }
        }
    }
}
