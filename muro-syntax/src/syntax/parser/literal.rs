//! Numerals, strings, bytes and paths.

use bumpalo::collections::Vec as ArenaVec;
use num_bigint::BigUint;

use super::{Parsed, Parser};
use crate::limits;
use crate::primitive::Literal;
use crate::syntax::lexer::Token;
use crate::syntax::{Span, SyntaxError};

const STRING_ESCAPES: &str = r#"a string has the escapes `\\`, `\"`, `\n` and `\u{1F}`"#;
const BYTES_ESCAPES: &str = r#"bytes have the escapes `\\`, `\"`, `\n`, `\r`, `\t` and `\x1f`"#;

impl<'a> Parser<'a> {
    /// The value of the current digits, if it fits.
    pub(super) fn small_numeral(&self) -> Option<u64> {
        let append =
            |value: u64, digit: &u8| value.checked_mul(10)?.checked_add((digit - b'0').into());
        self.at.bytes().iter().try_fold(0, append)
    }

    pub(super) fn numeral(&self) -> Parsed<Literal<'a>> {
        if let Some(small) = self.small_numeral() {
            return Ok(Literal::Nat(small));
        }
        let (digits, limit) = (self.at.bytes(), limits::NUMERAL_DIGITS);
        if digits.len() > limit {
            let message = format!("this numeral is longer than the limit of {limit} digits");
            return Err(error_at(self.at.start, message));
        }
        let number = BigUint::parse_bytes(digits, 10).expect("the token is a run of digits");
        Ok(Literal::natural(self.arena, &number))
    }

    /// Reads a string or bytes literal, and stretches the current token over it.
    pub(super) fn quoted(&mut self) -> Parsed<Literal<'a>> {
        let is_bytes = self.at.token == Token::BytesQuote;
        let mut value = ArenaVec::new_in(self.arena);
        let mut from = self.at.end;
        loop {
            let stop = self.find(from, |byte| matches!(byte, b'"' | b'\\'))?;
            value.extend_from_slice_copy(&self.at.text[from..stop]);
            from = stop + 1;
            if self.at.text[stop] == b'"' {
                break;
            }
            from += unescape(&self.at.text[from..], is_bytes, &mut value).ok_or_else(|| {
                let help = if is_bytes { BYTES_ESCAPES } else { STRING_ESCAPES };
                error_at(stop, "this is not a valid escape").or_help(help)
            })?;
        }
        self.at.end = from;
        let value = value.into_bump_slice();
        Ok(if is_bytes { Literal::Bytes(value) } else { Literal::String(self.utf8(value)?) })
    }

    /// Reads a quoted text that has no escapes.
    pub(super) fn path(&mut self) -> Parsed<&'a str> {
        if !matches!(self.at.token, Token::Quote | Token::BytesQuote) {
            return Err(self.expected("a path in double quotes"));
        }
        let stop = self.find(self.at.end, |byte| byte == b'"')?;
        let path = self.utf8(&self.at.text[self.at.end..stop])?;
        self.at.resume_at(stop + 1);
        Ok(path)
    }

    /// The position of the next wanted byte, which must be on this line.
    fn find(&self, from: usize, wanted: impl Fn(u8) -> bool) -> Parsed<usize> {
        let rest = &self.at.text[from..];
        match rest.iter().position(|&byte| byte == b'\n' || wanted(byte)) {
            Some(offset) if rest[offset] != b'\n' => Ok(from + offset),
            _ => Err(SyntaxError::new(self.at.span(), "this quote is not closed on its line")),
        }
    }

    fn utf8(&self, value: &'a [u8]) -> Parsed<&'a str> {
        str::from_utf8(value).map_err(|_| {
            SyntaxError::new(self.at.span(), "this text is not valid UTF-8")
                .or_help("save the file as UTF-8")
        })
    }
}

fn error_at(byte: usize, message: impl Into<String>) -> Box<SyntaxError> {
    SyntaxError::new(Span { start: byte as u32, end: byte as u32 + 1 }, message)
}

/// Appends what the escape after a backslash stands for, and gives the escape's length.
fn unescape(escape: &[u8], is_bytes: bool, value: &mut ArenaVec<u8>) -> Option<usize> {
    let (byte, length) = match *escape {
        [byte @ (b'\\' | b'"'), ..] => (byte, 1),
        [b'n', ..] => (b'\n', 1),
        [b'r', ..] if is_bytes => (b'\r', 1),
        [b't', ..] if is_bytes => (b'\t', 1),
        [b'x', high, low, ..] if is_bytes => (hexadecimal(&[high, low])? as u8, 3),
        [b'u', b'{', ref rest @ ..] if !is_bytes => {
            let digits = rest.iter().take(7).position(|&byte| byte == b'}').filter(|&n| n > 0)?;
            let character = char::from_u32(hexadecimal(&rest[..digits])?)?;
            value.extend_from_slice_copy(character.encode_utf8(&mut [0; 4]).as_bytes());
            return Some(digits + "u{}".len());
        }
        _ => return None,
    };
    value.push(byte);
    Some(length)
}

fn hexadecimal(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0, |value, &digit| Some(value << 4 | char::from(digit).to_digit(16)?))
}
