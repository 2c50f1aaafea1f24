//! Naming a change without its number or its position in the text.
//!
//! A change is what it replaces, what it puts there, and the way down to it from the top of the
//! body. An edit that touches none of these leaves its name alone.
//!
//! The way down cannot tell *twins* apart, which are equal terms under the same match arms: in
//! `plus (f 0 x) (f 0 y)`, exchanging the operands puts one `0` where the other was. So a change
//! that has a twin is also pinned to the smallest term around it that differs from the twin's.

use std::hash::Hasher;
use std::ptr;

use fnv::FnvHasher;
use muro_core::Arena;
use muro_core::mutate::Mutant;
use muro_core::syntax::{Expr, Kind};
use muro_core::text::cut;

use super::outline::{Node, Outline};
use crate::record::Identity;

/// How many characters of a term are kept before a digest stands for the rest.
const WIDTH: usize = 200;
/// Marks the place of the change in the term around it.
const HOLE: &str = "□";

impl Identity {
    /// The name of a mutant of the outlined body.
    pub fn of(mutant: &Mutant, body: &Outline) -> Self {
        let change = Change::of(mutant);
        let (node, [original, mutated]) = (body.node(change.old), change.texts());
        let pinned = body.levels_that_tell_apart(node);
        let is_operand = body.parent(node).is_some_and(|(parent, _)| {
            matches!(body.term(parent).kind, Kind::App | Kind::Prim(_) | Kind::Pair)
        });
        let levels = pinned.or(is_operand.then_some(1));
        Self {
            operator: mutant.operator.name().to_owned(),
            at: fitted(body.way_to(node)),
            original,
            mutated,
            within: levels.and_then(|levels| surroundings(body, node, levels)),
            pinned,
        }
    }

    /// Whether the mutant makes this very change, in a body that may have been edited since.
    pub fn names(&self, mutant: &Mutant, body: &Outline) -> bool {
        if !Self::resembling(mutant)(self) {
            return false;
        }
        let node = body.node(Change::of(mutant).old);
        if fitted(body.way_to(node)) != self.at {
            return false;
        }
        let needed = body.levels_that_tell_apart(node);
        if needed.is_none() && self.pinned.is_none() {
            return true;
        }
        let levels = self.pinned.unwrap_or(1);
        needed <= Some(levels)
            && self.within.is_some()
            && surroundings(body, node, levels) == self.within
    }

    /// A test of whether a change is the mutant's replacement, wherever in the body.
    pub(crate) fn resembling(mutant: &Mutant) -> impl Fn(&Self) -> bool + use<> {
        let (operator, texts) = (mutant.operator.name(), Change::of(mutant).texts());
        move |other| operator == other.operator && texts == [&*other.original, &*other.mutated]
    }
}

/// The smallest term that holds every difference, and what it becomes.
pub(super) struct Change<'c> {
    old: &'c Expr<'c>,
    pub new: &'c Expr<'c>,
}

impl<'c> Change<'c> {
    pub fn of(mutant: &'c Mutant) -> Self {
        let mut change = Self { old: mutant.site, new: &mutant.replacement };
        while let [part] = change.differing_parts()[..] {
            change = Self { old: &change.old.parts[part], new: &change.new.parts[part] };
        }
        change
    }

    /// Empty if the two differ at the top.
    fn differing_parts(&self) -> Vec<usize> {
        let (old, new) = (self.old.parts, self.new.parts);
        if self.old.kind != self.new.kind || old.len() != new.len() {
            return Vec::new();
        }
        let is_shared = |a: &Expr, b: &Expr| a.kind == b.kind && ptr::eq(a.parts, b.parts);
        (0..old.len()).filter(|&at| !is_shared(&old[at], &new[at]) && old[at] != new[at]).collect()
    }

    /// Of a match, only the arms that change are shown, so that the others may be edited.
    fn texts(&self) -> [String; 2] {
        let parts = self.differing_parts();
        let show = |term: &Expr| match term.kind {
            Kind::Match(cases) if parts.first().is_some_and(|&first| first >= 2) => {
                let arm = |&part: &usize| {
                    format!(" | {} => {:#}", cases.arms[part - 2].label, term.parts[part])
                };
                let mut arms: Vec<_> = parts.iter().map(arm).collect();
                arms.sort();
                format!("match {:#}{}", term.parts[0], arms.concat())
            }
            _ => format!("{term:#}"),
        };
        [self.old, self.new].map(|term| fitted(show(term)))
    }
}

/// The term so many levels above a node, with a hole for the node.
fn surroundings(body: &Outline, mut node: Node, levels: usize) -> Option<String> {
    let arena = Arena::new();
    let mut around = Expr::name(HOLE);
    for _ in 0..levels {
        let (parent, part) = body.parent(node)?;
        let parts = arena.alloc_slice_copy(body.term(parent).parts);
        parts[part] = around;
        (node, around) = (parent, Expr { parts, ..*body.term(parent) });
    }
    Some(fitted(format!("{around:#}")))
}

fn fitted(text: String) -> String {
    match cut(&text, WIDTH) {
        Some(start) => format!("{start}… {:016x}", digest(&text)),
        None => text,
    }
}

/// The same on every platform and in every release.
pub(super) fn digest(text: &str) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish()
}
