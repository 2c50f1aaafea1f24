//! One edit as a unified diff that `git apply` takes.

use std::fmt::Write;
use std::ops::Range;

use super::Case;
use crate::error::{Error, Result};

const CONTEXT: usize = 3;
/// The most that the lines of a run's mutants may come to, since a diff holds whole lines.
const MOST_MEBIBYTES: usize = 128;

/// Refuses a run whose diffs would fill the memory.
pub(super) fn require_room(cases: &[Case]) -> Result<()> {
    let mut total = 0;
    for Case { book, mutant, .. } in cases {
        let start = mutant.site.span.start;
        total += lines_around(book.text_of(mutant.def), start as usize..start as usize).len();
        if total > MOST_MEBIBYTES << 20 {
            let place = book.flat().location(mutant.def, mutant.site.span);
            let message = format!(
                "{place}: the mutants' lines come to more than the limit of {MOST_MEBIBYTES} MiB"
            );
            return Err(Error::new(message)
                .help("each mutant's diff holds its whole line, so break the long lines"));
        }
    }
    Ok(())
}

fn lines_around(source: &str, span: Range<usize>) -> Range<usize> {
    let start = source[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
    let end = source[span.end..].find('\n').map_or(source.len(), |newline| span.end + newline + 1);
    start..end
}

/// The diff that puts `new` for the bytes `span` of a file, which begin on `line`.
pub(super) fn unified(
    path: &str,
    source: &str,
    line: usize,
    span: Range<usize>,
    new: &str,
) -> String {
    let Range { start, end } = lines_around(source, span.clone());
    let changed = [&source[start..span.start], new, &source[span.end..end]].concat();

    let mut before: Vec<_> = source[..start].split_inclusive('\n').rev().take(CONTEXT).collect();
    before.reverse();
    let after: Vec<_> = source[end..].split_inclusive('\n').take(CONTEXT).collect();
    let removed: Vec<_> = source[start..end].split_inclusive('\n').collect();
    let added: Vec<_> = changed.split_inclusive('\n').collect();

    let (first, context) = (line - before.len(), before.len() + after.len());
    let mut diff = format!("--- {}\n+++ {}\n", file_name("a", path), file_name("b", path));
    let _ = writeln!(
        diff,
        "@@ -{first},{} +{first},{} @@",
        context + removed.len(),
        context + added.len()
    );
    for (sign, lines) in [(' ', before), ('-', removed), ('+', added), (' ', after)] {
        for line in lines {
            diff.push(sign);
            diff += line;
            if !line.ends_with('\n') {
                diff += "\n\\ No newline at end of file\n";
            }
        }
    }
    diff
}

/// A name as git writes it: in C quotes if need be, and ended by a tab if it holds a space.
fn file_name(side: &str, path: &str) -> String {
    let needs_escape = |c: char| c.is_ascii_control() || c == '"' || c == '\\';
    if !path.contains(needs_escape) {
        return format!("{side}/{path}{}", if path.contains(' ') { "\t" } else { "" });
    }
    let escape = |c: char| if needs_escape(c) { format!("\\{:03o}", c as u32) } else { c.into() };
    format!("\"{side}/{}\"", path.chars().map(escape).collect::<String>())
}
