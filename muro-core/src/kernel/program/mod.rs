//! A book with its names resolved: read-only, and shared by every check.

mod components;
mod data;
mod graph;
mod lists;
mod resolve;
mod variant;

pub(crate) use data::{ConstructorItem, DataItem, MaybeType};
pub(crate) use graph::Graph;
pub(crate) use lists::Lists;
pub(crate) use resolve::{Corrections, MOST_CORRECTIONS, Resolver, apply_corrections};
pub(crate) use variant::Variant;

use super::term::{Form, Term};
use crate::Arena;
use crate::book::{Book, EntryId, Origin};
use crate::primitive::Prim;
use crate::syntax::{EntryKind, Mode};

pub(crate) struct Program<'a> {
    pub book: Book<'a>,
    items: Vec<Item<'a>>,
    /// Apart from the items, since evaluation reads nothing else. Holes where there is no body.
    pub bodies: Vec<Body<'a>>,
    /// The atoms of the book, sorted.
    pub atoms: Vec<&'a str>,
    pub maybe: Option<MaybeType>,
    pub graph: Graph,
}

/// What typing knows of an entry.
pub(crate) struct Item<'a> {
    pub mode: Mode,
    /// The declared type, or the kind of a data type.
    pub ty: &'a Term<'a>,
    pub data: Option<&'a DataItem<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Body<'a> {
    pub term: &'a Term<'a>,
    /// What lies under the leading λs, and how many those are.
    pub inner: &'a Term<'a>,
    pub arity: u32,
    /// The parameter on which it matches first, if that is how it begins.
    pub matched: Option<u32>,
    /// Whether it may name a member of its own block.
    pub recursive: bool,
    /// Whether a grade pair may occur in it or in its type.
    pub grades: bool,
    /// Whether an unfold may occur in it or in its type.
    pub unfolds: bool,
}

impl<'a> Body<'a> {
    fn new(term: &'a Term<'a>, grades: bool, unfolds: bool) -> Self {
        let (inner, arity) = (term.inside(Form::Lambda), term.leading(Form::Lambda).count() as u32);
        let matched = match (inner.form, inner.parts) {
            (Form::Match(_), [Term { form: Form::Local(index), .. }, ..]) => {
                arity.checked_sub(index + 1)
            }
            _ => None,
        };
        Self { term, inner, arity, matched, recursive: false, grades, unfolds }
    }
}

impl<'a> Program<'a> {
    pub fn new(arena: &'a Arena, book: Book<'a>, corrections: &[usize]) -> Self {
        static NO_BODY: Term = Term::leaf(Form::Hole);
        let mut resolver = Resolver::new(arena, &book, corrections);
        let mut items = Vec::with_capacity(book.ids().len());
        let mut bodies = Vec::with_capacity(book.ids().len());
        let mut graph = graph::Builder::default();
        for id in book.ids() {
            let mut item = Item { mode: Mode::Spec, ty: Term::keyword(Prim::Type), data: None };
            let kind = book.entry(id).kind;
            (resolver.traced, resolver.proving) = (false, true);
            (resolver.found.grades, resolver.found.unfolds) = (false, false);
            match kind {
                EntryKind::Definition(definition) => {
                    (item.mode, item.ty) = (definition.mode, resolver.resolve(&definition.ty));
                }
                EntryKind::Axiom(mode, ty) | EntryKind::Param(mode, ty) => {
                    (item.mode, item.ty) = (mode, resolver.resolve(ty));
                }
                EntryKind::Data(data) => {
                    let data = &*arena.alloc(DataItem::new(arena, &mut resolver, id, data));
                    (item.ty, item.data) = (data.kind, Some(data));
                }
                EntryKind::Protocol(_) => {}
            }
            let named_in_type = resolver.found.entries.len();
            resolver.proving = item.mode != Mode::Run;
            resolver.traced = item.mode == Mode::Run && book.file_of(id).origin == Origin::User;
            let body = book.definition(id).map_or(&NO_BODY, |def| resolver.resolve(&def.body));
            bodies.push(Body::new(body, resolver.found.grades, resolver.found.unfolds));
            items.push(item);
            let (in_type, in_body) = resolver.found.entries.split_at(named_in_type);
            graph.add(&book, in_type, in_body);
            resolver.found.entries.clear();
        }
        let mut atoms = resolver.found.atoms;
        atoms.sort_unstable();
        atoms.dedup();
        let graph = graph.finish(&book);
        for (id, body) in book.ids().zip(&mut bodies) {
            body.recursive = graph.is_recursive(id);
        }
        let maybe = MaybeType::find(&book, &items);
        Self { book, items, bodies, atoms, maybe, graph }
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
