//! Reads the output of `git diff` or `diff -u`.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use diffy::Patch;
use diffy::patch_set::{FileOperation, FilePatch, ParseOptions, PatchKind, PatchSet};

use crate::error::{Error, Result};
use crate::files;

/// What a diff does to one file.
pub struct Change<'a> {
    /// The file's path as the diff writes it: the new one, unless the file is deleted.
    pub path: PathBuf,
    pub operation: Operation,
    /// None for a binary file.
    lines: Option<Patch<'a, [u8]>>,
}

#[derive(PartialEq)]
pub enum Operation {
    Create,
    Edit,
    Delete,
    RenameFrom(PathBuf),
}

/// The bytes of a diff, which holds files of any encoding.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = if path == Path::new("-") {
        files::read_bytes_from(io::stdin(), path)?
    } else {
        files::read_bytes_from(files::open(path)?, path)?
    };
    // A shell's `$(…)` drops the last line end.
    if !bytes.ends_with(b"\n") {
        bytes.push(b'\n');
    }
    Ok(with_line_feeds(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes)))
}

/// The text with LF for each CRLF, since Git may convert either the diff or the checkout.
pub fn with_line_feeds(text: &[u8]) -> Vec<u8> {
    let mut converted = Vec::with_capacity(text.len());
    for &byte in text {
        while byte == b'\n' && converted.pop_if(|last| *last == b'\r').is_some() {}
        converted.push(byte);
    }
    converted
}

/// The changes in a diff, which errors call `name`.
pub fn parse<'a>(text: &'a [u8], name: &Path) -> Result<Vec<Change<'a>>> {
    if text.trim_ascii().is_empty() {
        return Ok(Vec::new());
    }
    let refuse = |cause: &dyn Display| {
        Error::io("read", name, format!("it is no unified diff: {cause}"))
            .help("write it with `git diff --no-color --output=FILE`, which never gives UTF-16")
    };
    if !text.trim_ascii().contains(&b'\n') {
        return Err(refuse(&"it has only one line"));
    }
    let from_git = text.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"diff --git "));
    let options = if from_git { ParseOptions::gitdiff() } else { ParseOptions::unidiff() };
    let changes = PatchSet::parse_bytes(text, options).map(|patch| patch.map(Change::from));
    changes.collect::<Result<_, _>>().map_err(|cause| refuse(&cause))
}

impl<'a> From<FilePatch<'a, [u8]>> for Change<'a> {
    fn from(patch: FilePatch<'a, [u8]>) -> Self {
        let path = |bytes: &[u8]| PathBuf::from(&*String::from_utf8_lossy(bytes));
        let (path, operation) = match patch.operation() {
            FileOperation::Create(to) | FileOperation::Copy { to, .. } => {
                (path(to), Operation::Create)
            }
            FileOperation::Modify { modified, .. } => (path(modified), Operation::Edit),
            FileOperation::Delete(from) => (path(from), Operation::Delete),
            FileOperation::Rename { from, to } => (path(to), Operation::RenameFrom(path(from))),
        };
        let lines = match patch.into_patch() {
            PatchKind::Text(lines) => Some(lines),
            PatchKind::Binary(_) => None,
        };
        Self { path, operation, lines }
    }
}

impl Change<'_> {
    pub fn is_of(&self, extension: &str) -> bool {
        self.path.extension().is_some_and(|own| own == extension)
    }

    pub fn is_binary(&self) -> bool {
        self.lines.is_none()
    }

    /// The earlier text of a file, or nothing if the change does not fit `present`.
    /// That of a binary file is unknown, and taken to be empty.
    pub fn undo(&self, present: &[u8]) -> Option<Vec<u8>> {
        let Some(lines) = &self.lines else { return Some(Vec::new()) };
        diffy::apply_bytes(&with_line_feeds(present), &lines.reverse()).ok()
    }
}
