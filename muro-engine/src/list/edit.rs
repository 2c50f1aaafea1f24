//! Making a row's change to a copy of a file's text.

use std::iter;

use muro_core::text::line_after;

use super::read::{Row, unquoted};
use crate::text;

/// The file with NEW for the one occurrence of OLD, or why there is no such file.
pub(super) fn apply(row: &Row, file: &[u8]) -> Result<Vec<u8>, String> {
    if row.old == row.new {
        return Err("OLD and NEW are the same".to_owned());
    }
    let source = text::of_source(file);
    let plain = source.replace("\r\n", "\n");
    let mut found = occurrences(&plain, &row.old);
    let start = found.next().ok_or_else(|| why_missing(&plain, &row.old))?;
    if let Some(second) = found.next() {
        let [first, second] = [start, second].map(|at| line_after(&plain.as_bytes()[..at]));
        return Err(format!(
            "OLD occurs more than once: on line {first}, and again on line {second}"
        ));
    }

    // Where each CRLF is in the plain text, which is a byte shorter for each.
    let crlfs = source.match_indices("\r\n").enumerate().map(|(before, (at, _))| at - before);
    let [start, end] =
        [start, start + row.old.len()].map(|at| at + crlfs.clone().filter(|&it| it < at).count());
    Ok([&file[..start], row.new.as_bytes(), &file[end..]].concat())
}

/// Those that overlap count too: `0 :: 0` occurs twice in `0 :: 0 :: 0`.
fn occurrences(text: &str, wanted: &str) -> impl Iterator<Item = usize> {
    let first_width = wanted.chars().next().map_or(1, char::len_utf8);
    iter::successors(text.find(wanted), move |at| {
        Some(at + first_width + text.get(at + first_width..)?.find(wanted)?)
    })
}

fn why_missing(text: &str, old: &str) -> String {
    let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    if unquoted(old).is_some_and(|inner| !inner.is_empty() && text.contains(&inner)) {
        "OLD occurs only with a spreadsheet's quoting undone; save the list without added quotes"
    } else if squeezed(text).contains(&squeezed(old)) {
        "OLD occurs only with other spaces or line ends"
    } else {
        "OLD does not occur"
    }
    .to_owned()
}
