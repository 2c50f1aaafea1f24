//! A program in which one node of one body is replaced.

use bumpalo::collections::Vec as ArenaVec;
use rustc_hash::FxHashMap;

use crate::Arena;
use crate::book::EntryId;
use crate::kernel::machine::Machine;
use crate::kernel::program::{Body, FlippedUnfolds, Graph, Lists, Program, Resolver, components};
use crate::kernel::term::{Form, Term};
use crate::stack::deep;
use crate::syntax::{Expr, NodeId};

pub(crate) struct Variant<'a> {
    pub definition: EntryId,
    /// The node that is replaced.
    pub(super) site: NodeId,
    /// The new body. It shares all but the path to the change with the old one.
    pub body: Body<'a>,
    /// The old body, and the parts that lead from its root to the change.
    old: &'a Term<'a>,
    path: &'a [u32],
    /// The blocks that the change may have joined or split; none if the definition stays alone.
    pub blocks: Vec<Vec<EntryId>>,
    /// Whether the new part names an entry outside the old block that leads back to it.
    pub(super) joins_block: bool,
    /// Whether the new part depends on an axiom.
    pub assumes: bool,
    pub(super) flipped: FlippedUnfolds,
}

/// A node above the change, in the old body and in the new, with the part that leads down.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub old: &'a Term<'a>,
    pub new: &'a Term<'a>,
    pub part: usize,
}

impl Step<'_> {
    pub fn enters_arm(&self) -> bool {
        matches!(self.old.form, Form::Match(_)) && self.part > 1
    }
}

impl<'a> Variant<'a> {
    /// Puts `replacement`, whose names are read at that place, for the node `site` of a run body.
    ///
    /// Its blocks and the sorts of its unfolds are left for `Change` to settle.
    pub(super) fn new(
        arena: &'a Arena,
        program: &'a Program<'a>,
        resolver: &mut Resolver<'a, '_>,
        definition: EntryId,
        (site, replacement): (&Expr, &'a Expr<'a>),
    ) -> Self {
        let old = program.bodies[definition.0 as usize];
        resolver.scope.clear();
        resolver.found.entries.clear();
        (resolver.found.grades, resolver.found.unfolds) = (false, false);
        let mut path = ArenaVec::with_capacity_in(16, arena);
        let term = splice(arena, old.term, (site, replacement), resolver, &mut path);
        let term = &*arena.alloc(term.expect("a mutant's site lies in its definition's body"));
        let (found, graph) = (&resolver.found, &program.graph);

        let leads_back = |id: &&EntryId| graph.dependents(definition).binary_search(id).is_ok();
        let joins_block = found
            .entries
            .iter()
            .filter(leads_back)
            .any(|id| graph.block(definition).binary_search(id).is_err());
        let recursive = old.recursive || joins_block || found.entries.contains(&definition);
        let body = Body::new(term, old.grades || found.grades, old.unfolds || found.unfolds);
        let assumes = found.entries.iter().any(|&id| !graph.axioms(id).is_empty());
        let (body, flipped) = (Body { recursive, ..body }, program.flipped.clone());
        let (old, path) = (old.term, path.into_bump_slice());
        let site = site.id;
        Self {
            definition,
            site,
            body,
            old,
            path,
            blocks: Vec::new(),
            joins_block,
            assumes,
            flipped,
        }
    }

    /// The nodes above the change, outermost first.
    pub(super) fn path(&self) -> impl Iterator<Item = Step<'a>> + use<'a> {
        let (mut old, mut new) = (self.old, self.body.term);
        self.path.iter().map(move |&part| {
            let step = Step { old, new, part: part as usize };
            (old, new) = (&old.parts[step.part], &new.parts[step.part]);
            step
        })
    }

    /// Fills in [`Self::blocks`].
    pub(super) fn regroup(&mut self, graph: &Graph) {
        if graph.block(self.definition).len() > 1 || self.joins_block {
            let mut callees = Vec::new();
            self.body.term.any(&mut |node, _| {
                if let Form::Definition(callee) = node.form {
                    callees.push(callee);
                }
                false
            });
            self.blocks = blocks_after(graph, self.definition, &callees);
        }
    }

    /// The block of an entry, if the change may have altered it.
    pub fn block(&self, id: EntryId) -> Option<&[EntryId]> {
        self.blocks.iter().map(Vec::as_slice).find(|block| block.binary_search(&id).is_ok())
    }
}

impl<'a> Machine<'a> {
    /// Makes the machine evaluate the variant in place of the book.
    pub fn with_variant(self, variant: &'a Variant<'a>) -> Self {
        self.with_body(variant.definition, &variant.body).with_flipped(&variant.flipped)
    }
}

/// The blocks that differ or may differ once the body of `changed` calls `callees` instead.
fn blocks_after(graph: &Graph, changed: EntryId, callees: &[EntryId]) -> Vec<Vec<EntryId>> {
    let dependents = graph.dependents(changed);
    let calls = |id: EntryId| if id == changed { callees } else { graph.calls(id) };
    // Only an entry that leads back to the changed one can share a block with it.
    let mut nodes = graph.block(changed).to_vec();
    let mut places: FxHashMap<_, _> = nodes.iter().copied().zip(0..).collect();
    let (mut edges, mut scratch) = (Lists::default(), Vec::new());
    while let Some(&caller) = nodes.get(edges.count()) {
        let inside = |id: &&EntryId| **id == changed || dependents.binary_search(id).is_ok();
        let targets = calls(caller).iter().filter(inside).map(|&callee| {
            EntryId(*places.entry(callee).or_insert_with(|| {
                nodes.push(callee);
                nodes.len() as u32 - 1
            }))
        });
        edges.push_sorted(targets, &mut scratch);
    }
    let component = components(nodes.len(), |node| edges.get(node));
    let mut blocks = vec![Vec::new(); nodes.len()];
    nodes.iter().zip(component).for_each(|(&id, block)| blocks[block as usize].push(id));
    let old = graph.block(changed);
    blocks.retain(|block| block.iter().any(|id| old.binary_search(id).is_ok()));
    blocks.iter_mut().for_each(|block| block.sort_unstable());
    blocks
}

fn splice<'a>(
    arena: &'a Arena,
    term: &'a Term<'a>,
    (site, replacement): (&Expr, &'a Expr<'a>),
    resolver: &mut Resolver<'a, '_>,
    path: &mut ArenaVec<u32>,
) -> Option<Term<'a>> {
    if term.node == site.id {
        return Some(resolver.term(replacement).under(term.binds));
    }
    let around_site = |part: &Term| {
        let span = part.source.span;
        span.start <= site.span.start && site.span.end <= span.end || part.node == NodeId::BUILT
    };
    for (at, part) in term.parts.iter().enumerate().filter(|(_, part)| around_site(part)) {
        let outside = resolver.scope.len();
        resolver.scope.extend(term.source.binders(at));
        path.push(at as u32);
        if let Some(new) = deep(|| splice(arena, part, (site, replacement), resolver, path)) {
            let parts = if (term.form, at, new.form) == (Form::App, 0, Form::App) {
                arena.alloc_slice_copy(&[new.parts, &term.parts[1..]].concat())
            } else {
                let parts = arena.alloc_slice_copy(term.parts);
                parts[at] = new;
                parts
            };
            return Some(Term { parts, ..*term });
        }
        path.pop();
        resolver.scope.truncate(outside);
    }
    None
}
