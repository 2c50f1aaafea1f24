//! The words of errors. Most checks only want the kind of an error, so words are made on request.

use std::fmt::Display;

use super::{Type, Typer};
use crate::kernel::machine::Machine;
use crate::kernel::refusal::{ErrorText, Fault};
use crate::kernel::term::Term;

/// Steps for showing one term, which also bounds its size.
const SHOWING_STEPS: i64 = 200_000;
const MOST_CHARACTERS: usize = 600;

impl<'a> Typer<'a> {
    #[cold]
    pub(super) fn refuse_as(&mut self, fault: Fault, at: &Term, message: impl Display) -> Fault {
        if self.with_messages {
            let (span, message) = (at.source.span, message.to_string());
            self.error_text = Some(Box::new(ErrorText { span, message, ..ErrorText::default() }));
        }
        fault
    }

    pub(super) fn refuse(&mut self, at: &Term, message: impl Display) -> Fault {
        self.refuse_as(Fault::Type, at, message)
    }

    /// Adds a line to the latest error.
    pub(super) fn note(&mut self, line: impl Display) {
        if let Some(error_text) = &mut self.error_text {
            error_text.notes.push(line.to_string());
        }
    }

    /// Adds a line that shows a term, and what it computes to if that reads differently.
    pub(super) fn note_term(&mut self, label: &str, term: Type<'a>) {
        if self.error_text.is_none() {
            return;
        }
        let written = self.show(term, false).unwrap_or_else(|| "(too large to show)".into());
        match self.show(term, true).filter(|computed| *computed != written) {
            Some(computed) => self.note(format_args!("{label}: {written}, which is {computed}")),
            None => self.note(format_args!("{label}: {written}")),
        }
    }

    fn show(&mut self, thunk: Type<'a>, computed: bool) -> Option<String> {
        let quote = if computed { Machine::normal_form } else { Machine::reify };
        let depth = self.variables.len();
        let term = self.machine.on_the_side(SHOWING_STEPS, |machine| quote(machine, thunk, depth));
        let mut scope = self.variables.iter().map(|variable| variable.name).collect();
        let mut text = format!("{:#}", self.machine.named(&term.ok()?, &mut scope));
        if let Some((end, _)) = text.char_indices().nth(MOST_CHARACTERS) {
            text.replace_range(end.., " …");
        }
        Some(text)
    }

    #[cold]
    pub(super) fn mismatch(&mut self, at: &Term, found: Type<'a>, expected: Type<'a>) -> Fault {
        let fault = self.refuse(at, "mismatched types");
        self.note_term("expected", expected);
        self.note_term("found", found);
        self.hint_at_conversion(found, expected);
        fault
    }

    #[cold]
    pub(super) fn unexpected(&mut self, at: &Term, what: &str, ty: Type<'a>) -> Fault {
        let fault = self.refuse(at, format_args!("expected {what}"));
        self.note_term("found the type", ty);
        fault
    }

    /// A term whose form does not suit the type that is expected of it.
    #[cold]
    pub(super) fn misplaced(
        &mut self,
        at: &Term,
        found: impl Display,
        expected: Type<'a>,
    ) -> Fault {
        let fault = self.refuse(at, "mismatched types");
        self.note_term("expected", expected);
        self.note(format_args!("found: {found}"));
        fault
    }

    #[cold]
    pub(super) fn hole(&mut self, at: &Term, expected: Option<Type<'a>>) -> Fault {
        let fault = self.refuse(at, "unsolved hole");
        match expected {
            Some(expected) => self.note_term("expected", expected),
            None => self.note("its type has to be inferred here, so none is expected"),
        }
        for level in 0..self.variables.len() {
            let variable = self.variables[level];
            self.note_term(variable.name, variable.ty);
        }
        fault
    }

    pub(super) fn out_of_fuel(&mut self) {
        let at = self.at;
        if self.machine.found_endless() {
            self.refuse(at, "out of fuel: two recursive calls unfold without end, and never agree");
            self.note("conversion cannot show them equal; that takes a proof by induction");
        } else {
            self.refuse(at, "out of fuel: this takes too many steps to compute");
            self.note("if it is meant to compute this much, raise `--fuel`");
        }
    }
}
