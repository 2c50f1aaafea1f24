//! Why a book was refused.

use std::fmt;
use std::sync::Arc;

use crate::book::Location;
use crate::syntax::Span;

/// An error in loading or checking a book. It owns its parts, so it outlives the book's arena.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The entry that does not check. A syntax or load error has none.
    pub entry: Option<String>,
    /// What is wrong.
    pub message: String,
    /// Where, unless the root file itself cannot be read.
    pub place: Option<Box<Place>>,
    /// Further facts, such as the expected and the found type.
    pub notes: Vec<String>,
    /// The likely cause, or the way to mend it.
    pub help: Option<String>,
}

/// The part of a file that a diagnostic is about.
#[derive(Clone, PartialEq, Eq)]
pub struct Place {
    /// The path as messages show it.
    pub path: String,
    /// The line of the span's start, from 1.
    pub line: u32,
    /// Its column in bytes, from 1.
    pub column: u32,
    /// The whole file.
    pub source: Arc<[u8]>,
    /// The bytes to mark.
    pub span: Span,
}

impl Diagnostic {
    /// An error with no place yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self { entry: None, message: message.into(), place: None, notes: Vec::new(), help: None }
    }

    /// Sets the place.
    pub fn at(self, place: Place) -> Self {
        Self { place: Some(Box::new(place)), ..self }
    }

    /// Adds a note.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Sets the help.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// The position of the place.
    pub fn location(&self) -> Option<Location<'_>> {
        self.place.as_deref().map(Place::location)
    }
}

impl Place {
    fn location(&self) -> Location<'_> {
        Location { path: &self.path, line: self.line, column: self.column }
    }
}

/// `path:line:column: message`, then each note and the help on a line of its own.
impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.location().iter().try_for_each(|location| write!(out, "{location}: "))?;
        out.write_str(&self.message)?;
        self.notes.iter().try_for_each(|note| write!(out, "\n  note: {note}"))?;
        self.help.iter().try_for_each(|help| write!(out, "\n  help: {help}"))
    }
}

impl std::error::Error for Diagnostic {}

impl fmt::Debug for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.location())
    }
}
