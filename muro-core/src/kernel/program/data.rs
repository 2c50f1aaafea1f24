//! Data declarations, resolved.

use super::{Item, Resolver};
use crate::Arena;
use crate::book::{Book, EntryId, Global};
use crate::kernel::term::{Form, Term, UNNAMED};
use crate::primitive::Prim;
use crate::syntax::{Binder, Data};

pub(crate) struct DataItem<'a> {
    pub parameters: usize,
    /// The type of each index; these see no variables.
    pub indices: &'a [Term<'a>],
    pub kind: &'a Term<'a>,
    /// What the motive of an indexed match must be, under the parameters and the first index.
    pub motive_kind: &'a Term<'a>,
    pub constructors: &'a [ConstructorItem<'a>],
}

pub(crate) struct ConstructorItem<'a> {
    pub name: &'a str,
    /// Its type under the parameters.
    pub ty: &'a Term<'a>,
    /// That type with a Π for each parameter.
    pub full_type: &'a Term<'a>,
    /// How many Πs are written.
    pub fields: usize,
}

impl<'a> DataItem<'a> {
    pub fn new(
        arena: &'a Arena,
        resolver: &mut Resolver<'a, '_>,
        id: EntryId,
        data: &'a Data<'a>,
    ) -> Self {
        let mut closed = |binders: &'a [(&'a Binder<'a>, _)]| -> Vec<(&'a Binder<'a>, Term<'a>)> {
            binders.iter().map(|(binder, ty)| (*binder, resolver.term(ty))).collect()
        };
        let (parameters, indices) = (closed(data.parameters), closed(data.indices));
        let wrap = |binders: &[(&'a Binder<'a>, Term<'a>)], end: Term<'a>| -> Term<'a> {
            binders.iter().rfold(end, |rest, &(binder, ty)| Term::pi(arena, binder, ty, rest))
        };
        let sort = *Term::keyword(Prim::Type);
        let as_types: Vec<_> = parameters.iter().map(|&(binder, _)| (binder, sort)).collect();

        let mut applied = vec![Term::leaf(Form::Data(id))];
        applied.extend(Term::locals(arena, parameters.len() + indices.len()));
        let of_scrutinee = Term::pi(arena, &UNNAMED, Term::node(arena, Form::App, &applied), sort);

        resolver.scope.extend(parameters.iter().map(|(binder, _)| binder.name));
        let constructors = arena.alloc_slice_fill_iter(data.constructors.iter().map(|written| {
            let ty = resolver.resolve(&written.ty);
            let full_type = arena.alloc(wrap(&parameters, *ty));
            let fields = ty.leading(Form::Pi).count();
            ConstructorItem { name: written.name, ty, full_type, fields }
        }));
        resolver.scope.clear();
        Self {
            parameters: parameters.len(),
            indices: arena.alloc_slice_fill_iter(indices.iter().map(|&(_, ty)| ty)),
            kind: arena.alloc(wrap(&as_types, wrap(&indices, sort))),
            motive_kind: arena.alloc(wrap(indices.get(1..).unwrap_or_default(), of_scrutinee)),
            constructors,
        }
    }

    /// How many arguments the type takes.
    pub fn arity(&self) -> usize {
        self.parameters + self.indices.len()
    }
}

/// The book's `Maybe`, if it is an option type; `sliceUncons` answers in it.
#[derive(Clone, Copy)]
pub(crate) struct MaybeType {
    pub ty: Form,
    pub nothing: Form,
    pub just: Form,
}

impl MaybeType {
    pub(super) fn find(book: &Book, items: &[Item]) -> Option<Self> {
        let Global::Entry(id) = book.global("Maybe")? else { return None };
        let data = items[id.0 as usize].data?;
        if (data.parameters, data.indices.len(), data.constructors.len()) != (1, 0, 2) {
            return None;
        }
        let constructor = |name, fields: usize| {
            let position = data.constructors.iter().position(|written| written.name == name)?;
            let written = &data.constructors[position];
            let target = written.ty.inside(Form::Pi).parts.iter().map(|part| part.form);
            let fits = written.fields == fields
                && written.ty.leading(Form::Pi).all(|field| field.domain().form == Form::Local(0))
                && target.eq([Form::Data(id), Form::Local(fields as u32)]);
            fits.then_some(Form::Constructor(position as u16, id))
        };
        let (nothing, just) = (constructor("nothing", 0)?, constructor("just", 1)?);
        Some(Self { ty: Form::Data(id), nothing, just })
    }
}
