//! One change to one body.

use std::{iter, ptr};

use super::{MutantId, Operator};
use crate::Arena;
use crate::book::{Book, EntryId};
use crate::syntax::{Expr, Kind};

/// A definition with one node of its body replaced.
#[derive(Clone, Copy, Debug)]
pub struct Mutant<'a> {
    /// The mutated definition.
    pub def: EntryId,
    /// Its name.
    pub id: MutantId<'a>,
    /// The operator that made it.
    pub operator: Operator,
    /// The node on which the operator fired, in the book.
    pub site: &'a Expr<'a>,
    /// What stands there instead. Subterms taken from the book keep their spans and ids.
    pub replacement: Expr<'a>,
    pub(super) parent: Option<&'a Ancestor<'a>>,
}

/// A node on the way from a site up to the root of its body.
#[derive(Debug)]
pub(super) struct Ancestor<'a> {
    pub node: &'a Expr<'a>,
    pub parent: Option<&'a Ancestor<'a>>,
}

/// The mutants of one definition.
#[derive(Clone, Debug, Default)]
pub struct Mutants<'a> {
    /// The classic ones, then the extra ones, each in the order of their numbers.
    pub list: Vec<Mutant<'a>>,
    /// Whether a higher cap would find more.
    pub capped: bool,
}

impl<'a> Mutant<'a> {
    /// The nodes above the site, innermost first, each with the part that leads to the site.
    pub fn ancestors(&self) -> impl Iterator<Item = (&'a Expr<'a>, usize)> + use<'a> {
        let mut below = self.site;
        iter::successors(self.parent, |ancestor| ancestor.parent).map(move |ancestor| {
            let part = ancestor.node.parts.iter().take_while(|&part| !ptr::eq(part, below)).count();
            below = ancestor.node;
            (ancestor.node, part)
        })
    }

    /// The definition's whole new body.
    ///
    /// Only the nodes above the site are copied, and they keep their spans and ids.
    pub fn body(&self, arena: &'a Arena, _book: &Book<'a>) -> Expr<'a> {
        self.ancestors().fold(self.replacement, |new, (node, part)| graft(arena, node, part, new))
    }
}

/// A copy of the node with another term as one of its parts.
pub(super) fn graft<'a>(arena: &'a Arena, node: &Expr<'a>, part: usize, new: Expr<'a>) -> Expr<'a> {
    if (node.kind, part, new.kind) == (Kind::App, 0, Kind::App) {
        return Expr { parts: new.applied(arena, &node.parts[1..]).parts, ..*node };
    }
    let parts = arena.alloc_slice_copy(node.parts);
    parts[part] = new;
    Expr { parts, ..*node }
}
