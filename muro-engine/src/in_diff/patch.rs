//! What the output of `git diff` or `diff -u` does to each file.

use std::path::{Path, PathBuf};

use diffy::Patch;
use diffy::patch_set::{FileOperation, ParseOptions, PatchKind, PatchSet};

use super::lines::{Refusal, UNIFIED};
use super::sections::{self, Section};
use crate::error::{Error, Result};

/// The most lines that Git writes of a file, up to and with the first of its text.
const HEADER_LINES: usize = 12;

/// What a diff does to one file.
pub struct Change<'a> {
    /// The file's path as the diff writes it: the new one, unless the file is deleted.
    pub path: PathBuf,
    /// The path of its old side.
    pub old_path: PathBuf,
    pub operation: Operation,
    /// None for a binary file.
    lines: Option<Patch<'a, [u8]>>,
    /// How Git's hashes of the old and the new text begin.
    hashes: Option<(String, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Create,
    Edit,
    Delete,
    Rename,
    /// Anything may have changed in the folder.
    Submodule,
}

/// A diff without a byte order mark, with LF at the end of every line.
pub fn normalised(bytes: &[u8]) -> Vec<u8> {
    let mut text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).to_vec();
    // A shell's `$(…)` drops the last line end.
    if !text.ends_with(b"\n") {
        text.push(b'\n');
    }
    with_line_feeds(&text)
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

/// The changes in a [`normalised`] diff, which errors call `name`.
pub fn parse<'a>(text: &'a [u8], name: &Path) -> Result<Vec<Change<'a>>> {
    let sections = sections::split(text).map_err(|Refusal { line, cause, help }| {
        Error::io("read", name, format!("line {line}: {cause}")).help(help)
    })?;
    let change = |section| match section {
        Section::Git(text) => Change::parse(text, ParseOptions::gitdiff()),
        Section::Plain(text) => Change::parse(text, ParseOptions::unidiff()),
        Section::Submodule(path) => Ok(Change {
            old_path: PathBuf::from(&path),
            path: path.into(),
            operation: Operation::Submodule,
            lines: None,
            hashes: None,
        }),
    };
    let changes = sections.into_iter().map(change).collect::<Result<_, _>>();
    changes.map_err(|cause| Error::io("read", name, cause).help(UNIFIED))
}

impl<'a> Change<'a> {
    fn parse(section: &'a [u8], options: ParseOptions) -> Result<Self, String> {
        let lines = section.split(|&byte| byte == b'\n').map(String::from_utf8_lossy);
        let header: Vec<_> = lines.take(HEADER_LINES).collect();
        let title = &*header[0];
        let index = header.iter().find_map(|line| line.strip_prefix("index "));
        let hashes = index.and_then(|index| index.split(' ').next()?.split_once(".."));
        let patch = PatchSet::parse_bytes(section, options).next().ok_or(title)?;
        let patch = patch.map_err(|cause| format!("`{title}`: {cause}"))?;

        let (old, new, mut operation) = match patch.operation() {
            FileOperation::Create(to) | FileOperation::Copy { to, .. } => {
                (to, to, Operation::Create)
            }
            FileOperation::Modify { original, modified } => (original, modified, Operation::Edit),
            FileOperation::Delete(from) => (from, from, Operation::Delete),
            FileOperation::Rename { from, to } => (from, to, Operation::Rename),
        };
        if header.iter().any(|line| {
            line.starts_with("-Subproject commit ") || line.starts_with("+Subproject commit ")
        }) {
            operation = Operation::Submodule;
        }
        let [old_path, path] =
            [old, new].map(|path| path_in_header(&String::from_utf8_lossy(path)));
        let lines = match patch.into_patch() {
            PatchKind::Text(lines) => Some(lines),
            PatchKind::Binary(_) => None,
        };
        let hashes = hashes.map(|(old, new)| (old.to_owned(), new.to_owned()));
        Ok(Self { path, old_path, operation, lines, hashes })
    }

    /// Whether either of its paths has this extension.
    pub fn is_of(&self, extension: &str) -> bool {
        [&self.path, &self.old_path].iter().any(|path| path.extension() == Some(extension.as_ref()))
    }

    pub fn is_binary(&self) -> bool {
        self.lines.is_none()
    }

    /// Whether it leaves no line, which is how `diff -N` shows a deleted file.
    pub fn empties_file(&self) -> bool {
        let hunks = self.lines.as_ref().map_or(&[][..], Patch::hunks);
        matches!(hunks, [hunk] if hunk.new_range().end() == 0)
    }

    /// The earlier text of a file, or nothing if the change does not fit `present`.
    /// That of a binary file is unknown, and taken to be empty.
    pub fn undo(&self, present: &[u8]) -> Option<Vec<u8>> {
        let Some(lines) = &self.lines else { return Some(Vec::new()) };
        diffy::apply_bytes(&with_line_feeds(present), &lines.reverse()).ok()
    }

    /// Whether Git's hashes prove that it is of this file, and yet lacks some of its changes.
    pub fn is_incomplete_for(&self, present: &[u8]) -> bool {
        let Some((old, new)) = self.hashes.as_ref() else { return false };
        let has_hash = |text: &[u8], start: &str| {
            let mut hash = sha1_smol::Sha1::from(format!("blob {}\0", text.len()));
            hash.update(text);
            hash.digest().to_string().starts_with(start)
        };
        matches!(self.operation, Operation::Edit | Operation::Rename)
            && !self.is_binary()
            && has_hash(present, new)
            && !self.undo(present).is_some_and(|earlier| has_hash(&earlier, old))
    }
}

/// The path without what follows it where an editor has padded the line, or expanded its tab.
fn path_in_header(text: &str) -> PathBuf {
    let is_date = |rest: &str| rest.trim_start().starts_with(|c: char| c.is_ascii_digit());
    match text.rsplit_once(".muro ") {
        Some((stem, rest)) if is_date(rest) && rest.contains(':') => format!("{stem}.muro").into(),
        _ => text.trim_end().into(),
    }
}
