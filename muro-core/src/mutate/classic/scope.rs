//! The binders around a node, and what can fill a type there.
//!
//! To conversion a variable is as opaque as an undeclared name. So only the binders that shadow
//! a global matter to it, and what is known of types holds until those change.

use crate::Arena;
use crate::book::{Book, EntryId};
use crate::mutate::index::{Constant, Index};
use crate::mutate::terms::mentions;
use crate::syntax::Expr;

pub struct Scope<'s, 'a> {
    pub index: &'s Index<'a>,
    pub arena: &'a Arena,
    /// The definition being mutated.
    pub def: EntryId,
    scratch: Arena,
    locals: Vec<Local<'a>>,
    shadowed: Vec<&'a str>,
    /// The types met so far, each with its place in `classes`.
    types: Vec<(&'a Expr<'a>, usize)>,
    classes: Vec<Class<'a>>,
}

pub struct Local<'a> {
    name: &'a str,
    /// Its type as written, where the text tells it.
    pub ty: Option<&'a Expr<'a>>,
    class: Option<usize>,
    shadows: bool,
}

/// Types that convert with each other.
struct Class<'a> {
    member: &'a Expr<'a>,
    hash: u64,
    constants: Option<&'a [Expr<'a>]>,
}

impl<'s, 'a> Scope<'s, 'a> {
    pub fn new(index: &'s Index<'a>, arena: &'a Arena, def: EntryId) -> Self {
        let (locals, shadowed, types, classes) = Default::default();
        Self { index, arena, def, scratch: Arena::new(), locals, shadowed, types, classes }
    }

    pub fn book(&self) -> &'a Book<'a> {
        self.index.checked.book()
    }

    pub fn depth(&self) -> usize {
        self.locals.len()
    }

    pub fn bind(&mut self, name: &'a str, ty: Option<&'a Expr<'a>>) {
        let shadows = self.book().global(name).is_some() && !self.shadowed.contains(&name);
        self.locals.push(Local { name, ty, class: None, shadows });
        if shadows {
            self.shadowed.push(name);
            self.forget_types();
        }
    }

    pub fn unbind_to(&mut self, depth: usize) {
        let shadowing = self.locals.drain(depth..).filter(|local| local.shadows).count();
        if shadowing > 0 {
            self.shadowed.truncate(self.shadowed.len() - shadowing);
            self.forget_types();
        }
    }

    /// The innermost binder of this name.
    pub fn local(&self, name: &str) -> Option<&Local<'a>> {
        self.locals.iter().rfind(|local| local.name == name)
    }

    /// Whether a binder hides the global of this name.
    pub fn hides(&self, name: &str) -> bool {
        self.shadowed.contains(&name)
    }

    /// The pairs of domains of a function type whose arguments may change places.
    pub fn interchangeable(&mut self, ty: &Expr, arguments: usize) -> Vec<(usize, usize)> {
        self.scratch.reset();
        self.index.checked.interchangeable(&self.scratch, &self.shadowed, ty, arguments)
    }

    /// A number that is the same for types that convert, until the scope changes.
    pub fn class(&mut self, ty: &'a Expr<'a>) -> usize {
        if let Some(&(_, class)) = self.types.iter().find(|(known, _)| *known == ty) {
            return class;
        }
        self.scratch.reset();
        let hash = self.index.checked.head_hash(&self.scratch, &self.shadowed, ty);
        let found = self
            .classes
            .iter()
            .position(|class| class.hash == hash && self.converts(class.member, ty));
        let class = found.unwrap_or_else(|| {
            self.classes.push(Class { member: ty, hash, constants: None });
            self.classes.len() - 1
        });
        self.types.push((ty, class));
        class
    }

    /// The variables of this type, outermost first, then its constants.
    pub fn fillers(&mut self, ty: &'a Expr<'a>) -> impl Iterator<Item = Expr<'a>> {
        let class = self.class(ty);
        for at in 0..self.locals.len() {
            if let Local { ty: Some(ty), class: None, .. } = self.locals[at] {
                self.locals[at].class = Some(self.class(ty));
            }
        }
        let constants = self.classes[class].constants.unwrap_or_else(|| self.constants(class));
        self.classes[class].constants = Some(constants);
        let variables = self.locals.iter().filter(move |local| local.class == Some(class));
        variables.map(|local| Expr::name(local.name)).chain(constants.iter().copied())
    }

    fn constants(&self, class: usize) -> &'a [Expr<'a>] {
        let Class { member, hash, .. } = self.classes[class];
        let (book, constants) = (self.book(), self.index.constants());
        let fills = |constant: &Constant| {
            let (term, ty) = constant.typed(book);
            self.converts(ty, member).then_some(term)
        };
        let is_shadowed = |ty| self.shadowed.iter().any(|name| mentions(ty, name));
        let mut found = bumpalo::collections::Vec::new_in(self.arena);
        if is_shadowed(member) {
            // A constructor's type is read in this scope too, where its hash may be another.
            let may_fill =
                |(one, its): &&(Constant, u64)| *its == hash || is_shadowed(one.typed(book).1);
            found.extend(constants.all.iter().filter(may_fill).filter_map(|(one, _)| fills(one)));
        } else {
            found.extend(constants.by_hash.get(&hash).into_iter().flatten().filter_map(fills));
        }
        found.into_bump_slice()
    }

    fn converts(&self, a: &Expr, b: &Expr) -> bool {
        self.index.converts(&self.scratch, &self.shadowed, a, b)
    }

    fn forget_types(&mut self) {
        self.types.clear();
        self.classes.clear();
        self.locals.iter_mut().for_each(|local| local.class = None);
    }
}
