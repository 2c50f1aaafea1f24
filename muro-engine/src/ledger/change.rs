//! A mutant's change, narrowed and placed in its body, and the texts that describe it.

use std::hash::Hasher;
use std::ptr;

use fnv::FnvHasher;
use muro_core::Arena;
use muro_core::mutate::Mutant;
use muro_core::syntax::{Expr, Kind};
use muro_core::text::cut;

use super::outline::{Node, Outline};
use super::spelling::Spelling;

/// How many characters of a term are kept before a digest stands for the rest.
const WIDTH: usize = 200;
/// Marks the place of the change in the term around it.
const HOLE: &str = "□";

/// The smallest term that holds every difference, and what it becomes.
pub(super) struct Change<'c> {
    pub body: &'c Outline<'c>,
    pub node: Node,
    pub new: &'c Expr<'c>,
    /// The parts in which the two differ; none if they differ at the top.
    parts: Vec<usize>,
    scope: Vec<&'c str>,
}

/// A change in words. Ledgers hold these, so their spelling is part of the format.
pub(super) struct Texts {
    pub at: String,
    pub original: String,
    pub mutated: String,
}

impl<'c> Change<'c> {
    pub fn of(mutant: &'c Mutant, body: &'c Outline) -> Self {
        let (mut old, mut new) = (mutant.site, &mutant.replacement);
        let mut parts = differing_parts(old, new);
        while let [part] = parts[..] {
            (old, new) = (&old.parts[part], &new.parts[part]);
            parts = differing_parts(old, new);
        }
        let node = body.node(old);
        Self { body, node, new, parts, scope: body.scope(node) }
    }

    /// How many variables are in scope.
    pub fn depth(&self) -> usize {
        self.scope.len()
    }

    pub fn texts(&self, spelling: Spelling) -> Texts {
        Texts {
            at: fitted(self.body.way_to(self.node, spelling)),
            original: fitted(self.show(self.body.term(self.node), spelling)),
            mutated: fitted(self.show(self.new, spelling)),
        }
    }

    /// Of a match, only the arms that change are shown, so that the others may be edited.
    fn show(&self, term: &Expr, spelling: Spelling) -> String {
        let (Kind::Match(cases), Some(2..)) = (term.kind, self.parts.first()) else {
            return spelling.show(term, &self.scope);
        };
        let arm = |&part: &usize| {
            let body =
                spelling.show(&term.parts[part], &[&self.scope, term.binders(part)].concat());
            format!(" | {} => {body}", spelling.global(cases.arms[part - 2].label))
        };
        let mut arms: Vec<_> = self.parts.iter().map(arm).collect();
        arms.sort();
        format!("match {}{}", spelling.show(&term.parts[0], &self.scope), arms.concat())
    }

    /// The term so many levels above, with a hole for the change.
    pub fn surroundings(&self, levels: usize, spelling: Spelling) -> Option<String> {
        let (arena, body) = (Arena::new(), self.body);
        let (mut node, mut around) = (self.node, Expr::name(HOLE));
        for _ in 0..levels {
            let (parent, part) = body.parent(node)?;
            let parts = arena.alloc_slice_copy(body.term(parent).parts);
            parts[part] = around;
            (node, around) = (parent, Expr { parts, ..*body.term(parent) });
        }
        Some(fitted(spelling.show(&around, &body.scope(node))))
    }

    /// Whether this is the change that was pinned so, rather than a twin of it. `is_within` tells
    /// whether a text is that of the term that was around it.
    pub fn is_no_twin(
        &self,
        pinned: Option<usize>,
        spelling: Spelling,
        is_within: impl FnOnce(&str) -> bool,
    ) -> bool {
        let (needed, levels) = (self.body.levels_that_tell_apart(self.node), pinned.unwrap_or(1));
        if needed.is_none() && pinned.is_none() {
            return true;
        }
        needed <= Some(levels)
            && self.surroundings(levels, spelling).is_some_and(|it| is_within(&it))
    }
}

fn differing_parts(old: &Expr, new: &Expr) -> Vec<usize> {
    if old.kind != new.kind || old.parts.len() != new.parts.len() {
        return Vec::new();
    }
    let (old, new) = (old.parts, new.parts);
    let is_shared = |a: &Expr, b: &Expr| a.kind == b.kind && ptr::eq(a.parts, b.parts);
    (0..old.len()).filter(|&at| !is_shared(&old[at], &new[at]) && old[at] != new[at]).collect()
}

fn fitted(text: String) -> String {
    match cut(&text, WIDTH) {
        Some(start) => format!("{start}… {:016x}", digest(&[&text])),
        None => text,
    }
}

/// A hash of some lines that is the same on every platform and in every release.
pub(super) fn digest(lines: &[&str]) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(lines.join("\n").as_bytes());
    hasher.finish()
}
