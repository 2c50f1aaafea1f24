//! Syntax errors, and advice on the slips that the grammar invites.

use std::fmt;

use super::Span;
use super::lexer::{Lexer, Token, Word, continues_name};

/// Why a text is not Muro.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// Where parsing stopped.
    pub span: Span,
    /// What is wrong there.
    pub message: String,
    /// The likely cause, or the way to mend it.
    pub help: Option<String>,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(out, "; {help}"))
    }
}

impl std::error::Error for SyntaxError {}

impl SyntaxError {
    #[cold]
    pub(super) fn new(span: Span, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { span, message: message.into(), help: None })
    }

    /// Adds advice, unless the error has some that is more to the point.
    #[cold]
    pub(super) fn or_help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help.get_or_insert_with(|| help.into());
        self
    }

    /// The token at `place` is not what the grammar wants.
    #[cold]
    pub(super) fn expected(place: &Lexer, wanted: &str) -> Box<Self> {
        let (span, found) = describe(place);
        let message = format!("expected {wanted}, found {found}");
        Box::new(Self { span, message, help: advice(place) })
    }
}

fn describe(place: &Lexer) -> (Span, String) {
    let span = place.span();
    match place.token {
        Token::End => {
            let at = span.start - u32::from(place.text.ends_with(b"\n"));
            (Span { start: at, end: at }, "the end of the text".into())
        }
        Token::Quote => (span, "a string".into()),
        Token::BytesQuote => (span, "a bytes literal".into()),
        Token::Stray => match first_character(place) {
            Some(found) => {
                let end = span.end.max(span.start + found.len_utf8() as u32);
                let code = format!("U+{:04X}", u32::from(found));
                let shown = match found {
                    '!'..='~' => format!("`{found}`"),
                    _ if found.escape_debug().len() > 1 => format!("the character {code}"),
                    _ => format!("`{found}` ({code})"),
                };
                (Span { end, ..span }, shown)
            }
            None => (span, format!("the byte 0x{:02X}", place.text[place.start])),
        },
        _ => (span, format!("`{:.40}`", String::from_utf8_lossy(place.bytes()))),
    }
}

fn first_character(place: &Lexer) -> Option<char> {
    place.text[place.start..].utf8_chunks().next()?.valid().chars().next()
}

fn advice(place: &Lexer) -> Option<String> {
    let before = &place.text[..place.start];
    let advice = match place.token {
        Token::Stray => match first_character(place) {
            None | Some('\0') => "a book is UTF-8 text: save the file in that encoding",
            Some('>') if before.ends_with(b"-") => "a name may end in `-`: put a space before `->`",
            Some('λ' | 'Π' | 'ν' | '~') => "put a space after it",
            Some('<' | '>') => {
                "there is no such operator: words are compared with `lti`, `lei` and `eqi`"
            }
            Some('%') => "the marks are `%0` and `%1`, with a space before the name",
            Some('#' | '/') => "a comment starts with `--` and runs to the end of the line",
            Some(';') => "entries need no separator",
            Some('\u{feff}') => "a byte order mark is allowed only at the start of a file",
            Some('“' | '”' | '\'') => "a string is written between plain double quotes",
            Some(blank) if blank.is_whitespace() => "only spaces, tabs and line ends are blank",
            Some(letter) if letter.is_alphabetic() => {
                "a name is made of ASCII letters, digits, `_`, `'` and `-`"
            }
            Some(_) => return None,
        },
        Token::Lambda | Token::Pi if ends_term(&place.text[..place.previous_end]) => {
            "as an argument, a `λ` or `Π` needs parentheses"
        }
        Token::OpenBracket => "a list is written `a :: b :: []`",
        Token::Word(Word::Name | Word::Prim(_)) if place.starts_line && place.next().is_colon() => {
            "a line that starts with a name and a colon ends the term before it"
        }
        _ => return None,
    };
    Some(advice.into())
}

fn ends_term(text: &[u8]) -> bool {
    text.last().is_some_and(|&byte| byte == b')' || continues_name(byte))
}
