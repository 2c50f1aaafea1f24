//! What a re-check of a proof can skip.
//!
//! An entry is *plain* if its rules never had to compute a type to see its shape. Typing it then
//! takes the same course under every mutant, and only a conversion can end differently, and only
//! one that computes. So the first check notes the terms in which no conversion computed.

use super::uses::Uses;
use super::{Checking, Type, Typer};
use crate::kernel::term::{Form, Term};
use crate::syntax::NodeId;

/// What is known not to depend on any run body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Inert {
    /// The conversion of a term's inferred type with the expected one.
    Conversion = 1,
    /// The whole check of a term.
    Check = 2,
}

/// For each rule that ran on a node, whether it was inert there.
pub(crate) type Notes = Vec<(NodeId, Inert, bool)>;

/// The table for [`Shortcuts::Taking`]. A node that was typed twice must have been inert twice.
pub(crate) fn inert_table<'n>(
    node_count: usize,
    notes: impl Iterator<Item = &'n Notes> + Clone,
) -> Vec<u8> {
    let mut table = vec![0; node_count];
    for &(node, what, _) in notes.clone().flatten() {
        table[node.0 as usize] |= what as u8;
    }
    for &(node, what, _) in
        notes.flatten().filter(|&&(node, _, inert)| !inert || node == NodeId::BUILT)
    {
        table[node.0 as usize] &= !(what as u8);
    }
    table
}

#[derive(Default)]
pub(crate) enum Shortcuts<'a> {
    #[default]
    None,
    /// The first check, as long as the entry is plain.
    Noting(Notes),
    /// A re-check, with a set of [`Inert`] for each node.
    Taking(&'a [u8]),
}

impl<'a> Typer<'a> {
    /// Runs a rule on a term, unless it is known to pass. Uses are then not counted, nor tested.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn unless_inert(
        &mut self,
        term: &Term,
        what: Inert,
        rule: impl FnOnce(&mut Self) -> Checking<Uses<'a>>,
    ) -> Checking<Uses<'a>> {
        let node = term.source.id;
        let noted = match &self.shortcuts {
            Shortcuts::Taking(table) if table[node.0 as usize] & what as u8 != 0 => return Ok(&[]),
            Shortcuts::Noting(notes) => Some((notes.len(), self.events())),
            _ => None,
        };
        let uses = rule(self)?;
        if let Some((earlier, events)) = noted {
            let inert = events == self.events();
            if let Shortcuts::Noting(notes) = &mut self.shortcuts {
                notes.truncate(if inert { earlier } else { notes.len() });
                notes.push((node, what, inert));
            }
        }
        Ok(uses)
    }

    /// Recursive calls count too, since the kind of an error depends on the calls before it.
    fn events(&self) -> u64 {
        self.machine.computations() + self.calls.len() as u64
    }

    /// Called by a rule that can end differently under a mutant although no conversion does.
    pub(super) fn not_plain(&mut self) {
        self.shortcuts = Shortcuts::None;
    }

    /// Called before a rule reduces a type to see its shape.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn note_shape(&mut self, ty: Type<'a>) {
        if matches!(self.shortcuts, Shortcuts::Noting(_)) && !self.shows_its_shape(ty) {
            self.not_plain();
        }
    }

    fn shows_its_shape(&mut self, ty: Type<'a>) -> bool {
        let ty = self.machine.peel(ty);
        match self.machine.head(ty) {
            // The motive of a match on data, applied.
            Form::Lambda if ty.term.form == Form::App => {
                let motive = self.machine.part(ty, 0).term;
                let saturated = motive.leading(Form::Lambda).count() + 1 == ty.term.parts.len();
                saturated && motive.inside(Form::Lambda).spine().0.form.is_rigid()
            }
            head => head.is_rigid(),
        }
    }
}
