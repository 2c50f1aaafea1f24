//! Why a call cannot be prepared, or gives no value.

use std::fmt;
use std::ops::Range;

use super::Value;
use super::names::rust_type;
use crate::book::Book;
use crate::kernel::{Exhausted, Failure};
use crate::limits::VALUE_DEPTH;
use crate::syntax::SyntaxError;
use crate::syntax::parse_term;
use crate::text;
use crate::{Arena, spelling};

/// How much of a value or a term an error shows.
const SHOWN_CHARACTERS: usize = 200;
/// An error of this length names no further fields around its place.
const LONG_ERROR: usize = 400;

/// Why a call gives no value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CallError {
    /// The text or a value does not have the type that is needed.
    Type(String),
    /// A value is of the right kind, but the type cannot hold it.
    Range(String),
    /// The evaluation took too many steps.
    OutOfFuel,
    /// The result holds this term, which is a function, a stream or a proof, or does not compute.
    NotPlain(String),
    /// A value is nested too deeply.
    TooDeep,
}

impl CallError {
    /// A value that is not what `wanted` describes.
    pub(super) fn expected(wanted: impl fmt::Display, found: &Value) -> Self {
        let ty = match found {
            Value::Rust(rust, _) => format!(" of the Rust type `{}`", rust_type(rust)),
            _ => String::new(),
        };
        Self::Type(format!("expected {wanted}, found `{}`{ty}", clipped(found)))
    }

    pub(super) fn not_plain(term: impl fmt::Display) -> Self {
        Self::NotPlain(clipped(term))
    }

    /// Says where a value of the wrong type was met.
    pub fn within(self, place: impl fmt::Display) -> Self {
        self.map(|cause| format!("{place}: {cause}"))
    }

    /// Whether a value or a text is to blame, and not the evaluation.
    pub fn is_misfit(&self) -> bool {
        matches!(self, Self::Type(_) | Self::Range(_))
    }

    /// Says in which field, the one at `at`, a value of the wrong type was met.
    pub(super) fn in_field(self, name: &str, at: usize, constructor: Option<&str>) -> Self {
        let field = if name == "_" { (at + 1).to_string() } else { format!("`{name}`") };
        let owner = constructor.map(|name| format!(" of `{name}`")).unwrap_or_default();
        self.map(|cause| {
            if cause.len() < LONG_ERROR { format!("field {field}{owner}: {cause}") } else { cause }
        })
    }

    pub(super) fn out_of_range(self) -> Self {
        if let Self::Type(cause) = self { Self::Range(cause) } else { self }
    }

    pub(super) fn map(self, reword: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::Type(cause) => Self::Type(reword(cause)),
            Self::Range(cause) => Self::Range(reword(cause)),
            other => other,
        }
    }
}

fn clipped(shown: impl fmt::Display) -> String {
    text::clipped(&format!("{shown:#}"), SHOWN_CHARACTERS).into_owned()
}

impl From<Exhausted> for CallError {
    fn from(_: Exhausted) -> Self {
        Self::OutOfFuel
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Type(cause) | Self::Range(cause) => out.write_str(cause),
            Self::OutOfFuel => out.write_str("the call ran out of fuel"),
            Self::NotPlain(term) => write!(out, "the result is not plain data: it holds `{term}`"),
            Self::TooDeep => write!(out, "a value is nested more than {VALUE_DEPTH} deep"),
        }
    }
}

impl std::error::Error for CallError {}

/// Why a piece of Muro text does not parse or does not check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextError {
    /// The bytes of the text that are to blame.
    pub span: Range<usize>,
    /// The cause, in one line.
    pub message: String,
    /// Further lines, such as the expected and the found type.
    pub notes: Vec<String>,
    /// The variable whose type would have to be declared.
    pub untyped: Option<String>,
}

impl TextError {
    pub(super) fn new(span: Range<usize>, message: String) -> Self {
        Self { span, message, notes: Vec::new(), untyped: None }
    }

    /// The error of a text in which these names are bound.
    pub(super) fn refused(book: &Book, scope: &[&str], text: &str, failure: Failure) -> Self {
        let (mut error, arena) = (*failure.error_text.unwrap_or_default(), Arena::new());
        let hint = |term| spelling::hint(book, scope, &term, error.span);
        error.notes.extend(parse_term(&arena, text).ok().and_then(hint));
        // Unfolding can lead to a term of the book, or of none.
        let inside = text.get(error.span.range()).is_some_and(|part| !part.is_empty());
        let span = if inside { error.span.range() } else { 0..text.len() };
        Self { notes: error.notes, ..Self::new(span, error.message) }
    }
}

impl From<SyntaxError> for TextError {
    fn from(error: SyntaxError) -> Self {
        Self { notes: Vec::from_iter(error.help), ..Self::new(error.span.range(), error.message) }
    }
}

impl From<TextError> for CallError {
    fn from(error: TextError) -> Self {
        Self::Type(error.notes.iter().fold(error.message, |text, note| format!("{text}; {note}")))
    }
}
