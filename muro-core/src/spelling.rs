//! Guesses at what was meant by a name that nothing declares.

use crate::book::{Book, standard_book_with};
use crate::syntax::{Expr, Kind, Span};

/// Each unknown name is compared with every known one, so a larger book gets no guesses.
const MOST_NAMES: usize = 5000;

/// A note for an error at `span` of a term, if an unknown name stands there. `scope` holds the
/// names that are bound around the term.
pub fn hint<'a>(book: &Book<'a>, scope: &[&'a str], term: &Expr<'a>, span: Span) -> Option<String> {
    let (mut scope, mut node) = (scope.to_vec(), term);
    let holds = |part: &Expr| part.span.start <= span.start && span.end <= part.span.end;
    while let Some(at) = node.parts.iter().position(holds) {
        scope.extend(node.binders(at));
        node = &node.parts[at];
    }
    let Kind::Name(unknown) = node.kind else { return None };
    if node.span != span || scope.contains(&unknown) || book.global(unknown).is_some() {
        return None;
    }
    if let Some(home) = standard_book_with(unknown) {
        return Some(format!("`import \"std:{home}\"` brings in that name"));
    }
    let globals = book.global_names();
    if globals.len() + scope.len() > MOST_NAMES {
        return None;
    }
    let is_near = |known: &&str| is_slip_for(unknown, known);
    let near = scope.into_iter().rev().find(is_near).or_else(|| globals.filter(is_near).min())?;
    Some(format!("did you mean `{near}`?"))
}

/// Whether two names differ only in case, in one letter, or in the order of two neighbours.
fn is_slip_for(written: &str, known: &str) -> bool {
    let (written, known) = (written.as_bytes(), known.as_bytes());
    let alike = written.iter().zip(known).take_while(|(a, b)| a == b).count();
    let (left, right) = (&written[alike..], &known[alike..]);
    let is_swap =
        matches!((left, right), ([a, b, x @ ..], [c, d, y @ ..]) if (a, b, x) == (d, c, y));
    let is_one_letter = [(1, 1), (1, 0), (0, 1)]
        .into_iter()
        .any(|(a, b)| left.get(a..).is_some_and(|rest| Some(rest) == right.get(b..)));
    // Most short names are one letter apart.
    written.eq_ignore_ascii_case(known) || (written.len() > 2 && (is_swap || is_one_letter))
}
