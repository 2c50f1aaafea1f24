//! Reading and rebuilding terms by their names, with nothing renamed or reduced.

use std::iter;

use crate::Arena;
use crate::book::{Book, EntryId, Global};
use crate::primitive::Prim;
use crate::stack::deep;
use crate::syntax::{Binder, Constructor, Data, EntryKind, Expr, Kind, Mode};

/// A keyword without operands.
pub const fn keyword<'a>(prim: Prim) -> Expr<'a> {
    Expr::leaf(Kind::Prim(prim))
}

/// A keyword with its operands.
pub fn operation<'a>(arena: &'a Arena, prim: Prim, operands: &[Expr<'a>]) -> Expr<'a> {
    Expr::node(arena, Kind::Prim(prim), operands)
}

/// A copy of the node with another term as one of its parts.
pub fn graft<'a>(arena: &'a Arena, node: &Expr<'a>, part: usize, new: Expr<'a>) -> Expr<'a> {
    let parts = arena.alloc_slice_copy(node.parts);
    parts[part] = new;
    Expr { parts, ..*node }
}

/// A new node like this one, with another term as one of its parts.
pub fn with_part<'a>(arena: &'a Arena, node: &Expr<'a>, part: usize, new: Expr<'a>) -> Expr<'a> {
    Expr { parts: graft(arena, node, part, new).parts, ..Expr::leaf(node.kind) }
}

/// A new node like this one, with two of its parts exchanged.
pub fn swapped<'a>(arena: &'a Arena, node: &Expr<'a>, first: usize, second: usize) -> Expr<'a> {
    let parts = arena.alloc_slice_copy(node.parts);
    parts.swap(first, second);
    Expr { parts, ..Expr::leaf(node.kind) }
}

/// The name that is the term, or the head of its spine.
pub fn head_name<'a>(term: &Expr<'a>) -> Option<&'a str> {
    match term.spine().0.kind {
        Kind::Name(name) => Some(name),
        _ => None,
    }
}

/// Whether the name occurs free.
pub fn mentions(term: &Expr, name: &str) -> bool {
    occurs(term, name, |_| true)
}

/// Whether the name occurs, other than under a binder of that name in a node that `hides`.
pub fn occurs(term: &Expr, name: &str, hides: fn(Kind) -> bool) -> bool {
    if term.parts.is_empty() {
        return term.kind == Kind::Name(name);
    }
    deep(|| {
        term.parts.iter().enumerate().any(|(at, part)| {
            !(term.binders(at).contains(&name) && hides(term.kind)) && occurs(part, name, hides)
        })
    })
}

/// Puts the terms for the free names, all at once. Binders inside may capture.
pub fn substitute<'a>(arena: &'a Arena, term: &Expr<'a>, map: &[(&str, Expr<'a>)]) -> Expr<'a> {
    if term.parts.is_empty() || map.is_empty() {
        let found = map.iter().find(|(name, _)| term.kind == Kind::Name(name));
        return found.map_or(*term, |&(_, value)| value);
    }
    let parts = arena.alloc_slice_fill_with(term.parts.len(), |at| match term.binders(at) {
        [] => deep(|| substitute(arena, &term.parts[at], map)),
        bound => {
            let free: Vec<_> =
                map.iter().filter(|(name, _)| !bound.contains(name)).copied().collect();
            deep(|| substitute(arena, &term.parts[at], &free))
        }
    });
    if term.kind == Kind::App && parts[0].kind == Kind::App {
        return parts[0].applied(arena, &parts[1..]);
    }
    Expr { parts, ..Expr::leaf(term.kind) }
}

/// One `Π` of a type.
#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub binder: &'a Binder<'a>,
    pub domain: &'a Expr<'a>,
    pub codomain: &'a Expr<'a>,
}

/// The `Π`s with which a type is written, outermost first.
pub fn parameters<'a>(ty: &Expr<'a>) -> impl Iterator<Item = Parameter<'a>> + use<'a> {
    let split = |ty: &Expr<'a>| match (ty.kind, ty.parts) {
        (Kind::Pi(binder), [domain, codomain]) => Some(Parameter { binder, domain, codomain }),
        _ => None,
    };
    iter::successors(split(ty), move |parameter| split(parameter.codomain))
}

/// The entry, if it is a data type.
pub fn data<'a>(book: &Book<'a>, id: EntryId) -> Option<&'a Data<'a>> {
    match book.entry(id).kind {
        EntryKind::Data(data) => Some(data),
        _ => None,
    }
}

/// The constructor of this name, and its data type.
pub fn constructor<'a>(book: &Book<'a>, name: &str) -> Option<(&'a Constructor<'a>, &'a Data<'a>)> {
    let Global::Constructor(id, position) = book.global(name)? else { return None };
    data(book, id).map(|data| (&data.constructors[position as usize], data))
}

/// The run definition of this name, and its declared type.
pub fn run_definition<'a>(book: &Book<'a>, name: &str) -> Option<(EntryId, &'a Expr<'a>)> {
    let Global::Entry(id) = book.global(name)? else { return None };
    with_run_type(book, id)
}

/// The run definitions with their declared types, in book order.
pub fn run_definitions<'a>(book: &Book<'a>) -> impl Iterator<Item = (EntryId, &'a Expr<'a>)> {
    book.ids().filter_map(|id| with_run_type(book, id))
}

fn with_run_type<'a>(book: &Book<'a>, id: EntryId) -> Option<(EntryId, &'a Expr<'a>)> {
    let definition = book.definition(id).filter(|definition| definition.mode == Mode::Run)?;
    Some((id, &definition.ty))
}
