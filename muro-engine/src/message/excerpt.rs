//! The lines of a file that a message shows.

use std::ops::Range;

use muro_core::text::line_after;

use super::clipped;
use crate::text::printable;

/// How many bytes are shown on each side of the marked source, and at each of its ends.
const MARGIN: usize = 160;

/// A few lines of a file, with a part of them marked.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub(super) location: String,
    pub(super) first_line: usize,
    pub(super) text: String,
    pub(super) marked: Range<usize>,
    pub(super) label: String,
}

impl Excerpt {
    /// The lines of the file `path` that hold `span`, and the line before them.
    pub fn new(path: &str, source: &[u8], span: Range<usize>) -> Self {
        let before = &source[..span.start.min(source.len())];
        let line = line_after(before);
        let column = 1 + before.rsplit(is_newline).next().unwrap_or_default().len();
        Self::located(&format!("{path}:{line}:{column}"), line, source, span)
    }

    /// The same under the heading `location`, where `span` is known to begin on `line`.
    pub fn located(location: &str, line: usize, source: &[u8], span: Range<usize>) -> Self {
        let (before, rest) = source.split_at(span.start.min(source.len()));
        let (marked, after) = rest.split_at(span.len().min(rest.len()));
        let mut earlier = before.rsplit(is_newline);
        let lead = earlier.next().unwrap_or_default();
        let context =
            earlier.next().filter(|text| text.len() <= MARGIN && !text.trim_ascii().is_empty());
        let trail = after.split(is_newline).next().unwrap_or_default().trim_ascii_end();

        let mut text = context.map(|text| show(text.trim_ascii_end()) + "\n").unwrap_or_default();
        text += &last_bytes(lead.strip_suffix(b"\r").unwrap_or(lead));
        let from = text.len();
        text += &first_bytes(marked, 3 * MARGIN);
        let to = text.len();
        if marked.len() <= 3 * MARGIN {
            text += &first_bytes(trail, MARGIN);
        }
        Self {
            location: printable(location).into_owned(),
            first_line: line.saturating_sub(usize::from(context.is_some())),
            text,
            marked: from..to,
            label: String::new(),
        }
    }

    /// Puts words beside the mark.
    pub fn label(self, label: &str) -> Self {
        Self { label: clipped(label), ..self }
    }
}

fn is_newline(byte: &u8) -> bool {
    *byte == b'\n'
}

fn show(bytes: &[u8]) -> String {
    printable(String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}')).into_owned()
}

fn first_bytes(bytes: &[u8], limit: usize) -> String {
    match bytes.get(..limit).filter(|_| bytes.len() > limit) {
        Some(head) => format!("{}…", show(head).trim_end_matches(char::REPLACEMENT_CHARACTER)),
        None => show(bytes),
    }
}

fn last_bytes(bytes: &[u8]) -> String {
    match bytes.len().saturating_sub(MARGIN) {
        0 => show(bytes),
        cut => format!("…{}", show(&bytes[cut..]).trim_start_matches(char::REPLACEMENT_CHARACTER)),
    }
}
