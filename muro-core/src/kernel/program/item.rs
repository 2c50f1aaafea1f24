//! One entry with its names resolved.

use super::{DataItem, Resolver};
use crate::Arena;
use crate::book::EntryId;
use crate::kernel::term::{Form, Term};
use crate::primitive::Prim;
use crate::syntax::{Entry, EntryKind, Mode};

/// What typing knows of an entry.
#[derive(Clone, Copy)]
pub(crate) struct Item<'a> {
    pub name: &'a str,
    pub sort: Sort,
    pub mode: Mode,
    /// The declared type, or the kind of a data type.
    pub ty: &'a Term<'a>,
    pub data: Option<&'a DataItem<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sort {
    Definition,
    /// An axiom or a param.
    Assumption,
    Data,
    Protocol,
}

/// What evaluation knows of an entry. One that is no definition has a hole.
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
    /// Whether a grade pair may occur in the entry.
    pub grades: bool,
    /// Whether an unfold may occur in the entry.
    pub unfolds: bool,
}

impl<'a> Body<'a> {
    pub fn new(term: &'a Term<'a>, grades: bool, unfolds: bool) -> Self {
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

/// Resolves an entry, and also gives how many of `resolver.found.entries` its type names.
pub(crate) fn resolve_entry<'a>(
    arena: &'a Arena,
    resolver: &mut Resolver<'a, '_>,
    (id, entry): (EntryId, &Entry<'a>),
    traced: bool,
) -> (Item<'a>, Body<'a>, usize) {
    static NO_BODY: Term = Term::leaf(Form::Hole);
    (resolver.traced, resolver.proving) = (false, true);
    let found = &mut resolver.found;
    (found.grades, found.unfolds, found.outside_library) = (false, false, false);
    found.entries.clear();
    let (sort, mode, ty, data) = match entry.kind {
        EntryKind::Definition(def) => (Sort::Definition, def.mode, resolver.resolve(&def.ty), None),
        EntryKind::Axiom(mode, ty) | EntryKind::Param(mode, ty) => {
            (Sort::Assumption, mode, resolver.resolve(ty), None)
        }
        EntryKind::Data(data) => {
            let data = &*arena.alloc(DataItem::new(arena, resolver, id, data));
            (Sort::Data, Mode::Spec, data.kind, Some(data))
        }
        EntryKind::Protocol(_) => (Sort::Protocol, Mode::Spec, Term::keyword(Prim::Type), None),
    };
    let named_in_type = resolver.found.entries.len();
    (resolver.traced, resolver.proving) = (traced && mode == Mode::Run, mode != Mode::Run);
    let term = match entry.kind {
        EntryKind::Definition(definition) => resolver.resolve(&definition.body),
        _ => &NO_BODY,
    };
    let body = Body::new(term, resolver.found.grades, resolver.found.unfolds);
    (Item { name: entry.name, sort, mode, ty, data }, body, named_in_type)
}
