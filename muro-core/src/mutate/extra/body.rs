//! A body with the checker's types, and what they allow at each node.

use std::ptr;

use rustc_hash::FxHashMap;

use super::node_types::{NodeType, node_types};
use crate::Arena;
use crate::book::{Book, EntryId};
use crate::kernel::Quantity;
use crate::mutate::index::Index;
use crate::mutate::mutant::Ancestor;
use crate::mutate::terms::{self, head_name, mentions, parameters};
use crate::primitive::Prim;
use crate::stack::deep;
use crate::syntax::{Constructor, Data, Expr, Kind, Mode, NodeId};

pub struct Body<'b, 'a> {
    pub index: &'b Index<'a>,
    pub arena: &'a Arena,
    /// The definition being mutated.
    pub def: EntryId,
    scratch: Arena,
    types: FxHashMap<NodeId, NodeType<'a>>,
}

/// A node that runs.
pub struct Site<'s, 'a> {
    pub node: &'a Expr<'a>,
    pub parent: Option<&'a Ancestor<'a>>,
    pub typed: &'s NodeType<'a>,
}

impl<'b, 'a> Body<'b, 'a> {
    pub fn new(index: &'b Index<'a>, arena: &'a Arena, def: EntryId) -> Self {
        Self {
            index,
            arena,
            def,
            scratch: Arena::new(),
            types: node_types(index.checked, arena, def),
        }
    }

    pub fn book(&self) -> &'a Book<'a> {
        self.index.checked.book()
    }

    /// What the checker knows of a node, if the node runs.
    pub fn typed(&self, node: &Expr) -> Option<&NodeType<'a>> {
        self.types.get(&node.id).filter(|typed| typed.mode == Mode::Run)
    }

    /// Whether two types convert at the site.
    pub fn converts(&self, site: &Site, a: &Expr, b: &Expr) -> bool {
        a == b || {
            let mut scope: Vec<_> = site.typed.scope().map(|local| local.name).collect();
            scope.reverse();
            self.index.checked.converts(&self.scratch, &scope, a, b)
        }
    }

    /// Whether both nodes run, and have one type.
    pub fn have_one_type(&self, site: &Site, a: &Expr, b: &Expr) -> bool {
        let types = self.typed(a).zip(self.typed(b));
        types.is_some_and(|(a, b)| self.converts(site, &a.ty, &b.ty))
    }

    /// The constructor that heads a term at the site, and its data type.
    pub fn constructor(
        &self,
        site: &Site,
        term: &Expr,
    ) -> Option<(&'a Constructor<'a>, &'a Data<'a>)> {
        let name = head_name(term)?;
        terms::constructor(self.book(), name).filter(|_| !site.binds(name))
    }

    /// The parts of a node on whose values no type depends, with their places.
    pub fn free_parts(
        &self,
        node: &Expr<'a>,
    ) -> impl Iterator<Item = (usize, &'a Expr<'a>)> + use<'a> {
        let pinned: Vec<bool> = match node.kind {
            Kind::Match(cases) => vec![mentions(&node.parts[1], cases.motive)],
            Kind::App => {
                let signature = self.signature(&node.parts[0]).into_iter().flat_map(parameters);
                let named = signature
                    .map(|pi| pi.binder.name != "_" && mentions(pi.codomain, pi.binder.name));
                [false].into_iter().chain(named).collect()
            }
            _ => Vec::new(),
        };
        let parts = node.parts.iter().enumerate();
        parts.filter(move |&(at, _)| pinned.get(at) != Some(&true))
    }

    /// The type of the head of a spine.
    fn signature(&self, head: &Expr) -> Option<&Expr<'a>> {
        let declared = || Some(&terms::constructor(self.book(), head_name(head)?)?.0.ty);
        self.typed(head).map(|typed| &typed.ty).or_else(declared)
    }

    /// Whether a term of the site's type may stand there: it infers if it must, and it keeps
    /// the variables that have to be used.
    pub fn suits(&self, site: &Site, new: &Expr) -> bool {
        let mut needed = site.typed.scope().filter(|local| local.quantity == Quantity::Linear);
        (!site.typed.inferred || self.infers(site, new))
            && needed.all(|local| mentions(new, local.name) || !mentions(site.node, local.name))
    }

    fn infers(&self, site: &Site, term: &Expr) -> bool {
        match term.kind {
            Kind::Prim(Prim::WNone) => false,
            Kind::Pair => term.parts.iter().all(|part| deep(|| self.infers(site, part))),
            Kind::Lambda(_) | Kind::Let(_) => deep(|| self.infers(site, &term.parts[1])),
            _ => self.constructor(site, term).is_none(),
        }
    }
}

impl<'a> Site<'_, 'a> {
    /// The node above, if this is its head, scrutinee or first operand.
    pub fn first_part_of(&self) -> Option<Kind<'a>> {
        let parent = self.parent?.node;
        ptr::eq(&parent.parts[0], self.node).then_some(parent.kind)
    }

    pub fn is_scrutinee(&self) -> bool {
        matches!(self.first_part_of(), Some(Kind::Match(_)))
    }

    /// Whether a binder in scope has this name.
    pub fn binds(&self, name: &str) -> bool {
        self.typed.scope().any(|local| local.name == name)
    }
}
