//! Notes on the slips that newcomers to the language make.

use super::{Type, Typer};
use crate::book::standard_book_with;
use crate::kernel::term::{Form, Term};
use crate::primitive::Prim;

/// Each unknown name is compared with every known one, so a larger book gets no guesses.
const MOST_NAMES: usize = 5000;

impl<'a> Typer<'a> {
    /// Names the standard book that has an unknown name, or else a name that is nearly the same.
    pub(super) fn hint_at_name(&mut self, unknown: &str) {
        if self.complaint.is_none() {
            return;
        }
        let globals = self.machine.program.book.global_names();
        let locals = self.variables.iter().rev().map(|variable| variable.name);
        let is_near = |known: &&str| is_slip_for(unknown, known);
        if let Some(book) = standard_book_with(unknown) {
            self.note(format_args!("`import \"std:{book}\"` brings in that name"));
        } else if globals.len() + locals.len() <= MOST_NAMES
            && let Some(near) = { locals }.find(is_near).or_else(|| globals.filter(is_near).min())
        {
            self.note(format_args!("did you mean `{near}`?"));
        }
    }

    /// Warns that a match may have taken the arms of one around it, or lost some to one inside it.
    pub(super) fn hint_at_nesting(&mut self, term: &Term, wanted: usize) {
        let ends_in_match = term.parts.last().is_some_and(|it| matches!(it.form, Form::Match(_)));
        let arms = term.arms().len();
        if arms > wanted || (arms < wanted && ends_in_match) {
            self.note(
                "a match takes every `|` that follows, so one inside an arm may need parentheses",
            );
        }
    }

    /// Names the operation that leads from one built-in type to the other, if there is one.
    pub(super) fn hint_at_conversion(&mut self, found: Type<'a>, expected: Type<'a>) {
        use Prim::{Bytes, I64, Nat, Slice, U8, U32, U64};
        if self.complaint.is_none() {
            return;
        }
        let (Form::Prim(from), Form::Prim(to)) =
            (self.machine.head(found), self.machine.head(expected))
        else {
            return;
        };
        let operation = match (from, to) {
            (Nat, U8 | U32 | U64 | I64) | (U8 | U32 | U64 | I64, Nat) => ["to", to.keyword()],
            (U8 | U32 | U64 | I64, U8 | U32 | U64 | I64) => ["as", to.keyword()],
            (Prim::String, Bytes | Slice) => ["str", "Bytes"],
            _ => return,
        };
        let (operation, from, to) = (operation.concat(), from.keyword(), to.keyword());
        self.note(format_args!("`{operation}` turns {from} into {to}"));
    }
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
