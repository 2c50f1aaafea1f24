//! Splits bytes into tokens. It never fails: what is no token is left for the parser to report.

use super::Span;
use crate::primitive::Prim;

/// The byte order mark, which a file may start with.
pub(crate) const BOM: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Word(Word),
    Number,
    /// A colon and a name.
    Atom,
    /// Only the opening quote, since a path and a string end by different rules.
    Quote,
    /// `b"`
    BytesQuote,
    Lambda,
    Pi,
    Nu,
    Omega,
    Open,
    Close,
    OpenBrace,
    CloseBrace,
    OpenBracket,
    CloseBracket,
    Nil,
    Hole,
    Comma,
    Bar,
    Colon,
    Defines,
    Equals,
    Equivalent,
    AtMost,
    FatArrow,
    Arrow,
    Tilde,
    Union,
    Times,
    Cons,
    Plus,
    Minus,
    Affine,
    Linear,
    /// A byte that starts no token.
    Stray,
    End,
}

/// What a word means where a term may start. Where something is being named, every word is a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Word {
    Name,
    /// A name that never continues an application.
    Stop,
    Prim(Prim),
    Fst,
    Snd,
    Head,
    Tail,
    Pi,
    Lambda,
    Let,
    Match,
    MatchEmpty,
    Rewrite,
}

impl Word {
    pub fn of(text: &str) -> Self {
        match text {
            _ if text.len() == 1 => Self::Name,
            "motive" | "in" | "def" | "where" | "data" | "param" => Self::Stop,
            "fst" => Self::Fst,
            "snd" => Self::Snd,
            "head" => Self::Head,
            "tail" => Self::Tail,
            "Pi" => Self::Pi,
            "lam" => Self::Lambda,
            "let" => Self::Let,
            "match" => Self::Match,
            "matchEmpty" => Self::MatchEmpty,
            "rewrite" => Self::Rewrite,
            _ => Prim::from_keyword(text).map_or(Self::Name, Self::Prim),
        }
    }
}

static NAME_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\'' | b'-');
        byte += 1;
    }
    table
};

pub(super) fn continues_name(byte: u8) -> bool {
    NAME_BYTES[usize::from(byte)]
}

/// A place in a text, with the token that starts there. Copy it to look ahead.
#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    pub text: &'a [u8],
    pub token: Token,
    pub start: usize,
    pub end: usize,
    /// The text of a word, or of an atom after its colon.
    pub name: &'a str,
    /// Where the token before this one ended.
    pub previous_end: usize,
    /// Whether a line ended since that token.
    pub starts_line: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let end = if text.starts_with(BOM) { BOM.len() } else { 0 };
        let token = Token::End;
        Self { text, token, start: end, end, name: "", previous_end: end, starts_line: true }.next()
    }

    pub fn span(&self) -> Span {
        Span { start: self.start as u32, end: self.end as u32 }
    }

    /// The bytes of the token.
    pub fn bytes(&self) -> &'a [u8] {
        &self.text[self.start..self.end]
    }

    /// The text of the token if it is a word, and otherwise nothing.
    pub fn word(&self) -> &'a str {
        if self.is_word() { self.name } else { "" }
    }

    pub fn is_word(&self) -> bool {
        matches!(self.token, Token::Word(_))
    }

    /// Whether this is a colon, perhaps with a name glued to it.
    pub fn is_colon(&self) -> bool {
        matches!(self.token, Token::Colon | Token::Atom)
    }

    /// The place of the next token.
    pub fn next(mut self) -> Self {
        self.advance();
        self
    }

    /// Lets the current token end at `end`, and moves on from there.
    pub fn resume_at(&mut self, end: usize) {
        self.end = end;
        self.advance();
    }

    pub fn advance(&mut self) {
        self.previous_end = self.end;
        self.skip_blanks();
        let (token, length) = match self.text[self.start..] {
            [] => (Token::End, 0),
            [b'b', b'"', ..] => (Token::BytesQuote, 2),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => return self.read_word(),
            [b':', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                self.name = self.name_at(self.start + 1);
                (Token::Atom, 1 + self.name.len())
            }
            [b'0'..=b'9', ref rest @ ..] => {
                (Token::Number, 1 + rest.iter().take_while(|byte| byte.is_ascii_digit()).count())
            }
            ref rest => symbol(rest),
        };
        self.token = token;
        self.end = self.start + length;
    }

    fn skip_blanks(&mut self) {
        let mut rest = &self.text[self.end..];
        self.starts_line = false;
        loop {
            rest = match rest {
                [b' ' | b'\t' | b'\r', after @ ..] => after,
                [b'\n', after @ ..] => {
                    self.starts_line = true;
                    after
                }
                [b'-', b'-', ..] => {
                    &rest[rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len())..]
                }
                _ => break,
            }
        }
        self.start = self.text.len() - rest.len();
    }

    #[inline]
    fn name_at(&self, start: usize) -> &'a str {
        let rest = &self.text[start..];
        let length = rest.iter().position(|&byte| !continues_name(byte)).unwrap_or(rest.len());
        str::from_utf8(&rest[..length]).expect("names are ASCII")
    }

    fn read_word(&mut self) {
        let mut name = self.name_at(self.start);
        // A keyword ends before `->`, where a name would swallow the hyphen.
        if self.text.get(self.start + name.len()) == Some(&b'>')
            && let Some(stem) = name.strip_suffix('-')
            && Word::of(stem) != Word::Name
        {
            name = stem;
        }
        self.name = name;
        self.token = Token::Word(Word::of(name));
        self.end = self.start + name.len();
    }
}

/// The token at the start of `rest` that is neither a word nor a number, and its length.
#[inline]
fn symbol(rest: &[u8]) -> (Token, usize) {
    let unless_glued = |token, length: usize| match rest.get(length) {
        Some(&byte) if continues_name(byte) => (Token::Stray, length),
        _ => (token, length),
    };
    match rest {
        [b'(', ..] => (Token::Open, 1),
        [b')', ..] => (Token::Close, 1),
        [b'{', ..] => (Token::OpenBrace, 1),
        [b'}', ..] => (Token::CloseBrace, 1),
        [b'[', b']', ..] => (Token::Nil, 2),
        [b'[', ..] => (Token::OpenBracket, 1),
        [b']', ..] => (Token::CloseBracket, 1),
        [b'"', ..] => (Token::Quote, 1),
        [b'?', ..] => (Token::Hole, 1),
        [b',', ..] => (Token::Comma, 1),
        [b'|', ..] => (Token::Bar, 1),
        [b':', b'=', ..] => (Token::Defines, 2),
        [b':', b':', ..] => (Token::Cons, 2),
        [b':', ..] => (Token::Colon, 1),
        [b'=', b'>', ..] => (Token::FatArrow, 2),
        [b'=', b'=', ..] => (Token::Equivalent, 2),
        [b'=', ..] => (Token::Equals, 1),
        [b'<', b'=', ..] => (Token::AtMost, 2),
        [b'-', b'>', ..] => (Token::Arrow, 2),
        [b'-', ..] => (Token::Minus, 1),
        [b'+', ..] => (Token::Plus, 1),
        [b'*', ..] => (Token::Times, 1),
        [b'~', ..] => unless_glued(Token::Tilde, 1),
        [b'%', b'0', ..] => unless_glued(Token::Affine, 2),
        [b'%', b'1', ..] => unless_glued(Token::Linear, 2),
        [0xc3, 0x97, ..] => (Token::Times, "×".len()),
        [0xce, 0xa0, ..] => unless_glued(Token::Pi, "Π".len()),
        [0xce, 0xbb, ..] => unless_glued(Token::Lambda, "λ".len()),
        [0xce, 0xbd, ..] => unless_glued(Token::Nu, "ν".len()),
        [0xcf, 0x89, ..] => (Token::Omega, "ω".len()),
        [0xe2, 0x86, 0x92, ..] => (Token::Arrow, "→".len()),
        [0xe2, 0x89, 0xa1, ..] => (Token::Equivalent, "≡".len()),
        [0xe2, 0x89, 0xa4, ..] => (Token::AtMost, "≤".len()),
        [0xe2, 0x8a, 0x8e, ..] => (Token::Union, "⊎".len()),
        _ => (Token::Stray, 1),
    }
}
