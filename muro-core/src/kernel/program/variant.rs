//! A program in which one node of one body is replaced.

use super::{Body, Program, Resolver};
use crate::Arena;
use crate::book::EntryId;
use crate::kernel::term::{Form, Term};
use crate::stack::deep;
use crate::syntax::{Expr, NodeId};

pub(crate) struct Variant<'a> {
    pub definition: EntryId,
    /// The new body. It shares all but the path to the change with the old one.
    pub body: Body<'a>,
    /// The blocks that the change may have joined or split; none if the definition stays alone.
    pub blocks: Vec<Vec<EntryId>>,
    /// Whether the new part depends on an axiom.
    pub assumes: bool,
}

impl<'a> Variant<'a> {
    /// Puts `replacement`, whose names are read at that place, for the node `site` of a run body.
    pub fn new(
        arena: &'a Arena,
        program: &'a Program<'a>,
        definition: EntryId,
        (site, replacement): (&Expr, &'a Expr<'a>),
        corrections: &[usize],
    ) -> Self {
        let old = program.bodies[definition.0 as usize];
        let mut resolver = Resolver::new(arena, &program.book, corrections);
        let term = splice(arena, old.term, site, &mut resolver, replacement);
        let term = &*arena.alloc(term.expect("a mutant's site lies in its definition's body"));
        let (found, graph) = (resolver.found, &program.graph);

        let leads_back = |id| graph.dependents(definition).binary_search(id).is_ok();
        let mut blocks = Vec::new();
        if graph.block(definition).len() > 1 || found.entries.iter().any(leads_back) {
            let mut callees = Vec::new();
            term.any(&mut |node, _| {
                if let Form::Definition(callee) = node.form {
                    callees.push(callee);
                }
                false
            });
            blocks = graph.blocks_after(definition, &callees);
        }
        let recursive = old.recursive || !blocks.is_empty() || found.entries.contains(&definition);
        let body = Body::new(term, old.grades || found.grades, old.unfolds || found.unfolds);
        let assumes = found.entries.iter().any(|&id| !graph.axioms(id).is_empty());
        Self { definition, body: Body { recursive, ..body }, blocks, assumes }
    }

    /// The block of an entry, if the change may have altered it.
    pub fn block(&self, id: EntryId) -> Option<&[EntryId]> {
        self.blocks.iter().map(Vec::as_slice).find(|block| block.binary_search(&id).is_ok())
    }
}

fn splice<'a>(
    arena: &'a Arena,
    term: &'a Term<'a>,
    site: &Expr,
    resolver: &mut Resolver<'a, '_>,
    replacement: &'a Expr<'a>,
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
        if let Some(new) = deep(|| splice(arena, part, site, resolver, replacement)) {
            let parts = if (term.form, at, new.form) == (Form::App, 0, Form::App) {
                arena.alloc_slice_copy(&[new.parts, &term.parts[1..]].concat())
            } else {
                let parts = arena.alloc_slice_copy(term.parts);
                parts[at] = new;
                parts
            };
            return Some(Term { parts, ..*term });
        }
        resolver.scope.truncate(outside);
    }
    None
}
