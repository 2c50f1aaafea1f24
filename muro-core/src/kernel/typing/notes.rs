//! Notes on the slips that newcomers to the language make.

use super::{Type, Typer};
use crate::kernel::term::{Form, Term};
use crate::primitive::Prim;

impl<'a> Typer<'a> {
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
        if self.error_text.is_none() {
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
