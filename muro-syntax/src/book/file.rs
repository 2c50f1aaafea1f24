//! Source files, and places in them.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::Place;
use crate::syntax::{BOM, Entry, Span};

/// The place of a file in its book.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

/// Where a file comes from. Only the user's files are mutated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The root file, or one imported by path.
    User,
    /// A file under `muro_deps/`.
    Package,
    /// A `std:` import.
    Std,
    /// The prelude.
    Prelude,
}

/// One source file.
#[derive(Clone, Debug)]
pub struct File<'a> {
    /// The path as messages show it.
    pub shown: String,
    /// The path by which its [`Sources`](super::Sources) know it: on disk, an absolute one.
    pub path: PathBuf,
    /// Where it comes from.
    pub origin: Origin,
    /// Its bytes, which spans index.
    pub text: &'a [u8],
    /// Each import as written, with the file that it names.
    pub imports: Vec<(&'a str, FileId)>,
    pub(super) entries: &'a [Entry<'a>],
    line_starts: OnceLock<Vec<u32>>,
    /// One copy of the text for all the diagnostics that outlive the arena.
    shared_text: OnceLock<Arc<[u8]>>,
}

/// A position, shown as `path:line:column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'f> {
    /// The path as messages show it.
    pub path: &'f str,
    /// The line, from 1.
    pub line: u32,
    /// The column in bytes, from 1. A byte order mark takes none.
    pub column: u32,
}

impl Origin {
    /// Whether the file is part of this crate.
    #[inline]
    pub fn is_built_in(self) -> bool {
        matches!(self, Self::Std | Self::Prelude)
    }
}

impl<'a> File<'a> {
    pub(super) fn new(shown: String, path: PathBuf, origin: Origin, text: &'a [u8]) -> Self {
        let (line_starts, shared_text) = Default::default();
        Self { shown, path, origin, text, imports: vec![], entries: &[], line_starts, shared_text }
    }

    /// The position of the byte at an offset.
    pub fn location(&self, offset: u32) -> Location<'_> {
        let starts = self.line_starts.get_or_init(|| {
            let first = if self.text.starts_with(BOM) { BOM.len() as u32 } else { 0 };
            let mut starts = vec![first];
            starts.extend(
                (1..).zip(self.text).filter_map(|(at, &byte)| (byte == b'\n').then_some(at)),
            );
            starts
        });
        let line = starts.partition_point(|&start| start <= offset).max(1);
        let column = 1 + offset.saturating_sub(starts[line - 1]);
        Location { path: &self.shown, line: line as u32, column }
    }

    /// Where a name is written. Parsed names are slices of the text, so their address tells.
    pub fn span_of(&self, name: &str) -> Option<Span> {
        let start = name.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?;
        let end = start + name.len();
        (end <= self.text.len()).then_some(Span { start: start as u32, end: end as u32 })
    }

    /// A span of this file, as a diagnostic holds it.
    pub fn place(&self, span: Span) -> Place {
        let Location { path, line, column } = self.location(span.start);
        let source = self.shared_text.get_or_init(|| self.text.into()).clone();
        Place { path: path.into(), line, column, source, span }
    }
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}:{}", self.path, self.line, self.column)
    }
}
