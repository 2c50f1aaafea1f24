//! Telling whether two changes give the same body, though they are made at different nodes.

use std::ptr;

use rustc_hash::FxHashMap;

use crate::Arena;
use crate::book::EntryId;
use crate::mutate::classic;
use crate::mutate::index::Index;
use crate::mutate::mutant::Flow;
use crate::primitive::{Literal, Prim};
use crate::stack::deep;
use crate::syntax::{Expr, Kind, NodeId};

/// The classic candidates are compared until they come to this many nodes, since there may be
/// billions. It is not the cap, on which no id may depend.
const CLASSIC_NODES: usize = 1 << 16;

/// The changes made so far, each as the smallest node that holds all of it.
#[derive(Default)]
pub struct Seen<'a>(FxHashMap<NodeId, Vec<Expr<'a>>>);

impl<'a> Seen<'a> {
    /// Starts from the classic operators' changes.
    pub fn classic(index: &Index<'a>, arena: &'a Arena, def: EntryId) -> Self {
        let (mut seen, mut nodes) = (Self::default(), 0);
        let _ = classic::walk(index, arena, def, &mut |draft| {
            let candidate = draft.build();
            if let Some((old, new)) = narrow(candidate.site, &candidate.replacement) {
                seen.0.entry(old).or_default().push(new);
            }
            nodes += 1 + candidate.replacement.parts.len();
            if nodes < CLASSIC_NODES { Flow::Continue(()) } else { Flow::Break(()) }
        });
        seen
    }

    /// Records a change, and tells whether it is one, and is new.
    pub fn insert(&mut self, old: &Expr<'a>, new: &Expr<'a>) -> bool {
        let Some((old, new)) = narrow(old, new) else { return false };
        let known = self.0.entry(old).or_default();
        let is_new = !known.iter().any(|other| narrow(other, &new).is_none());
        if is_new {
            known.push(new);
        }
        is_new
    }
}

/// The smallest node that holds every difference, and what it becomes; none if there is none.
fn narrow<'a>(old: &Expr<'a>, new: &Expr<'a>) -> Option<(NodeId, Expr<'a>)> {
    if old.kind != new.kind || old.parts.len() != new.parts.len() {
        return (!(is_one(old) && is_one(new))).then_some((old.id, *new));
    }
    if ptr::eq(old.parts, new.parts) {
        return None;
    }
    let mut parts = old.parts.iter().zip(new.parts);
    let first = parts.find_map(|(old, new)| deep(|| narrow(old, new)))?;
    Some(if parts.any(|(old, new)| old != new) { (old.id, *new) } else { first })
}

/// The classic operators spell it `suc(0)`, and ours `1`.
fn is_one(term: &Expr) -> bool {
    match term.kind {
        Kind::Prim(Prim::Suc) => term.parts[0].kind == Kind::Zero,
        kind => kind == Kind::Literal(&Literal::Nat(1)),
    }
}
