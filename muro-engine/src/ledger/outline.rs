//! A body in which one can go up from a node as well as down.

use std::collections::HashMap;
use std::{iter, ptr};

use muro_core::book::{Book, EntryId};
use muro_core::syntax::{Expr, Kind};

use super::spelling::Spelling;

/// The nodes of one body, each before its parts.
pub struct Outline<'a> {
    rows: Vec<Row<'a>>,
    by_address: HashMap<usize, Node>,
}

/// A node of an outline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Node(usize);

struct Row<'a> {
    term: &'a Expr<'a>,
    /// The node above, and which of its parts this is.
    parent: Option<(Node, usize)>,
    /// The body of the innermost match arm that it is in.
    arm: Option<Node>,
    /// How many nodes it has, which tells most unequal terms apart at once.
    size: usize,
}

impl<'a> Outline<'a> {
    /// The outline of a definition's body.
    pub fn of(book: &Book<'a>, definition: EntryId) -> Self {
        let root = |term| Row { term, parent: None, arm: None, size: 1 };
        let mut rows = Vec::from_iter(book.definition(definition).map(|it| root(&it.body)));
        let mut next = 0;
        while let Some(&Row { term: above, arm, .. }) = rows.get(next) {
            for (part, term) in above.parts.iter().enumerate() {
                let is_arm = matches!(above.kind, Kind::Match(_)) && part >= 2;
                let arm = if is_arm { Some(Node(rows.len())) } else { arm };
                rows.push(Row { term, parent: Some((Node(next), part)), arm, size: 1 });
            }
            next += 1;
        }
        for at in (0..rows.len()).rev() {
            if let Some((Node(parent), _)) = rows[at].parent {
                rows[parent].size += rows[at].size;
            }
        }
        let address = |(at, row): (usize, &Row)| (ptr::from_ref(row.term).addr(), Node(at));
        let mut by_address = HashMap::with_capacity(rows.len());
        // Where sugar shares a term among several places, the first one stands for it.
        by_address.extend(rows.iter().enumerate().rev().map(address));
        Self { rows, by_address }
    }

    pub(super) fn root(&self) -> Option<&'a Expr<'a>> {
        self.rows.first().map(|row| row.term)
    }

    pub(super) fn node(&self, term: &Expr) -> Node {
        let found = self.by_address.get(&ptr::from_ref(term).addr());
        *found.expect("a mutant's site is in its own definition")
    }

    pub(super) fn term(&self, node: Node) -> &'a Expr<'a> {
        self.rows[node.0].term
    }

    pub(super) fn parent(&self, node: Node) -> Option<(Node, usize)> {
        self.rows[node.0].parent
    }

    /// Each term above a node with the part that leads to it, outermost first.
    fn path_to(&self, node: Node) -> Vec<(&'a Expr<'a>, usize)> {
        let above = iter::successors(self.parent(node), |&(parent, _)| self.parent(parent));
        let mut path: Vec<_> = above.map(|(parent, part)| (self.term(parent), part)).collect();
        path.reverse();
        path
    }

    /// The variables in scope at a node, outermost first.
    pub(super) fn scope(&self, node: Node) -> Vec<&'a str> {
        self.path_to(node)
            .into_iter()
            .flat_map(|(term, part)| term.binders(part))
            .copied()
            .collect()
    }

    /// Such as "n is suc, argument 1 of plus". Binders are not steps, so a definition may gain
    /// a parameter or a `let`.
    pub(super) fn way_to(&self, node: Node, spelling: Spelling) -> String {
        let (mut steps, mut scope) = (Vec::new(), Vec::new());
        for (term, part) in self.path_to(node) {
            steps.extend(step(term, part, spelling, &scope));
            scope.extend(term.binders(part));
        }
        steps.join(", ")
    }

    /// How far up one must look to tell a node from all of its twins, if it has any.
    pub(super) fn levels_that_tell_apart(&self, mut node: Node) -> Option<usize> {
        let others = (0..self.rows.len()).map(Node).filter(|&other| other != node);
        let mut twins: Vec<_> = others.filter(|&other| self.are_twins(node, other)).collect();
        let mut levels = None;
        while let Some((parent, part)) = self.parent(node).filter(|_| !twins.is_empty()) {
            let above = twins.iter().filter_map(|&twin| self.parent(twin));
            let alike = above.filter(|&(other, at)| at == part && self.are_equal(parent, other));
            (twins, node) = (alike.map(|(other, _)| other).collect(), parent);
            *levels.get_or_insert(0) += 1;
        }
        levels
    }

    fn are_twins(&self, a: Node, b: Node) -> bool {
        let is_alike = match (self.term(a), self.term(b)) {
            // A change to a match names only some of its arms.
            (Expr { kind: Kind::Match(_), parts, .. }, other) => {
                matches!(other.kind, Kind::Match(_)) && parts[0] == other.parts[0]
            }
            _ => self.are_equal(a, b),
        };
        is_alike && self.arms_around(a).eq(self.arms_around(b))
    }

    fn are_equal(&self, a: Node, b: Node) -> bool {
        self.rows[a.0].size == self.rows[b.0].size && self.term(a) == self.term(b)
    }

    /// The label and the scrutinee of each arm that a node is in, innermost first.
    fn arms_around(&self, node: Node) -> impl Iterator<Item = (&'a str, &'a Expr<'a>)> {
        let match_around = |node: Node| self.parent(self.rows[node.0].arm?);
        let matches = iter::successors(match_around(node), move |&(inner, _)| match_around(inner));
        matches.filter_map(|(node, part)| match self.term(node) {
            Expr { kind: Kind::Match(cases), parts, .. } => {
                Some((cases.arms[part - 2].label, &parts[0]))
            }
            _ => None,
        })
    }
}

fn step(parent: &Expr, part: usize, spelling: Spelling, scope: &[&str]) -> Option<String> {
    let first_part = || spelling.show(&parent.parts[0], scope);
    Some(match (parent.kind, part) {
        (Kind::Lambda(_) | Kind::Let(_), 1) | (Kind::Rewrite(_), 2) => return None,
        (Kind::Match(cases), 2..) => {
            format!("{} is {}", first_part(), spelling.global(cases.arms[part - 2].label))
        }
        (Kind::Match(_) | Kind::MatchEmpty(_), 0) => "the scrutinee".to_owned(),
        (Kind::Let([first, second]), _) => {
            let first = spelling.variable(first, scope.len());
            format!("the value of ({first}, {})", spelling.variable(second, scope.len() + 1))
        }
        (Kind::App, 0) => "the function".to_owned(),
        (Kind::App, _) => match parent.parts[0].kind {
            // As a term it would be printed `[]`.
            Kind::Name("nil") => format!("argument {part} of nil"),
            Kind::Name(_) => format!("argument {part} of {}", first_part()),
            _ => format!("argument {part}"),
        },
        (Kind::Prim(prim), _) => format!("argument {} of {}", part + 1, prim.keyword()),
        _ => format!("part {}", part + 1),
    })
}
