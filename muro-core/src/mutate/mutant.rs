//! One change to one body.

use std::ops::ControlFlow;
use std::{iter, ptr};

use super::terms::graft;
use super::{MutantId, Operator};
use crate::Arena;
use crate::book::EntryId;
use crate::syntax::Expr;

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

/// A mutant before it has a number.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub operator: Operator,
    pub site: &'a Expr<'a>,
    pub parent: Option<&'a Ancestor<'a>>,
    pub replacement: Expr<'a>,
}

/// Whether more candidates are wanted.
pub(super) type Flow = ControlFlow<()>;

/// Takes what an operator would put for a node, and may call the search off.
pub(super) type Offer<'o, 'a> = &'o mut dyn FnMut(Expr<'a>) -> Flow;

impl<'a> Candidate<'a> {
    pub fn numbered(self, def: EntryId, id: MutantId<'a>) -> Mutant<'a> {
        let Self { operator, site, parent, replacement } = self;
        Mutant { def, id, operator, site, replacement, parent }
    }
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
    pub fn body(&self, arena: &'a Arena) -> Expr<'a> {
        self.ancestors().fold(self.replacement, |new, (node, part)| graft(arena, node, part, new))
    }
}
