//! A book with its names resolved: read-only, and shared by every check.

mod components;
mod data;
mod graph;
mod item;
mod lists;
mod resolve;
mod unfolds;

pub(crate) use components::components;
pub(crate) use data::{ConstructorItem, DataItem, MaybeType};
pub(crate) use graph::Graph;
pub(crate) use item::{Body, Item, Sort, resolve_entry};
pub(crate) use lists::Lists;
pub(crate) use resolve::Resolver;
pub(crate) use unfolds::{FlippedUnfolds, MOST_ROUNDS};

use super::term::{Form, Term};
use crate::Arena;
use crate::book::{Book, EntryId, Origin};

pub(crate) struct Program<'a> {
    pub book: Book<'a>,
    items: Vec<Item<'a>>,
    /// Apart from the items, since evaluation reads nothing else.
    pub bodies: Vec<Body<'a>>,
    /// The atoms of the book, sorted.
    pub atoms: Vec<&'a str>,
    pub maybe: Option<MaybeType>,
    pub graph: Graph,
    pub flipped: FlippedUnfolds,
    /// Whether any rule can tell that an argument was reduced before it was substituted.
    pub reads_arguments: bool,
    /// Whether every name in the prelude and the `std:` books means what it means there.
    pub library_is_intact: bool,
}

/// The entries of a program, and any definitions that are being added after them.
#[derive(Clone, Copy)]
pub(crate) struct Entries<'a> {
    pub program: &'a Program<'a>,
    pub added: &'a [(Item<'a>, Body<'a>)],
}

impl<'a> Entries<'a> {
    #[inline]
    pub fn item(self, id: EntryId) -> &'a Item<'a> {
        let (items, at) = (&self.program.items, id.0 as usize);
        items.get(at).unwrap_or_else(|| &self.added[at - items.len()].0)
    }
}

impl<'a> Program<'a> {
    pub fn new(arena: &'a Arena, book: Book<'a>) -> Self {
        let mut resolver = Resolver::new(arena, &book);
        let mut items = Vec::with_capacity(book.ids().len());
        let mut bodies = Vec::with_capacity(book.ids().len());
        let mut graph = graph::Builder::default();
        let mut library_is_intact = true;
        for id in book.ids() {
            let origin = book.file_of(id).origin;
            let (item, body, named_in_type) =
                resolve_entry(arena, &mut resolver, (id, book.entry(id)), origin == Origin::User);
            items.push(item);
            bodies.push(body);
            let (in_type, in_body) = resolver.found.entries.split_at(named_in_type);
            graph.add(&book, in_type, in_body);
            library_is_intact &= !(origin.is_built_in() && resolver.found.outside_library);
        }
        let (mut atoms, reads_arguments) = (resolver.found.atoms, resolver.found.reads_arguments);
        atoms.sort_unstable();
        atoms.dedup();
        let graph = graph.finish(&book);
        for (id, body) in book.ids().zip(&mut bodies) {
            body.recursive = graph.is_recursive(id);
        }
        let (maybe, flipped) = (MaybeType::find(&book, &items), FlippedUnfolds::default());
        Self {
            book,
            items,
            bodies,
            atoms,
            maybe,
            graph,
            flipped,
            reads_arguments,
            library_is_intact,
        }
    }

    pub fn entries(&'a self) -> Entries<'a> {
        Entries { program: self, added: &[] }
    }

    /// Whether a term names an entry, or names one that leads to it.
    pub fn may_name(&self, term: &'a Term<'a>, entry: EntryId) -> bool {
        term.any(&mut |node, _| match node.form {
            Form::Definition(id) | Form::Axiom(id) | Form::Data(id) | Form::Constructor(_, id) => {
                id == entry || self.graph.dependents(entry).binary_search(&id).is_ok()
            }
            _ => false,
        })
    }

    pub fn item(&self, id: EntryId) -> &Item<'a> {
        &self.items[id.0 as usize]
    }

    /// The declaration behind a [`Form::Data`] or a [`Form::Constructor`].
    pub fn data(&self, id: EntryId) -> &'a DataItem<'a> {
        self.item(id).data.expect("the resolver gives data forms to data entries only")
    }

    pub fn name(&self, id: EntryId) -> &'a str {
        self.book.entry(id).name
    }
}
