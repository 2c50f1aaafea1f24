//! Terms with their names resolved. Every node has one shape, so that each walk is written once.

use std::ptr;

use crate::Arena;
use crate::book::EntryId;
use crate::primitive::{Literal, Prim};
use crate::stack::deep;
use crate::syntax::{Arm, Binder, Bound, Expr, Grade, Kind, Mark, MatchSort, NodeId};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Term<'a> {
    pub form: Form,
    /// How many variables the parent binds around this part.
    pub binds: u32,
    /// Set in the run bodies of the user's files, where a trace records what is looked at.
    pub node: NodeId,
    /// In the order of the source's parts.
    pub parts: &'a [Term<'a>],
    /// Holds the span, the literal, and the names and marks of binders.
    pub source: &'a Expr<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// Counted from the nearest binder.
    Local(u32),
    Definition(EntryId),
    Axiom(EntryId),
    Data(EntryId),
    Constructor(u16, EntryId),
    /// A name that no core entry declares.
    Unknown,
    Hole,
    Literal,
    Prim(Prim),
    App,
    Pair,
    Product,
    Equation,
    Pi,
    Lambda,
    Nu,
    Let,
    Rewrite,
    MatchEmpty,
    Match(MatchSort),
    /// The tail of a family is the rest of the proof; that of a stream is the next seed. In a term
    /// the sort is the resolver's guess: `Machine::is_family` gives the confirmed one.
    Unfold {
        family: bool,
    },
    /// Stands in for the term of a value that never had one.
    Computed,
}

/// What a mark allows, as far as the core rules go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Quantity {
    /// Only in types.
    Erased,
    /// At most once.
    Affine,
    /// Exactly once.
    Linear,
    /// Any number of times.
    Reusable,
}

impl Quantity {
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn of(mark: Mark) -> Self {
        match mark {
            Mark::Affine => Self::Affine,
            Mark::Reusable => Self::Reusable,
            Mark::Erased => Self::Erased,
            Mark::Linear => Self::Linear,
            Mark::Graded(&[computation, _]) => {
                let (Grade::Point(low @ high) | Grade::Interval(low, high)) = computation;
                match (low, high) {
                    (Bound::Count(0), Bound::Count(0)) => Self::Erased,
                    (Bound::Count(1), Bound::Count(1)) => Self::Linear,
                    (Bound::Count(0), Bound::Count(1)) => Self::Affine,
                    _ => Self::Reusable,
                }
            }
        }
    }
}

static NO_SOURCE: Expr = Expr::leaf(Kind::Hole);
pub(crate) static UNNAMED: Binder = Binder { name: "_", mark: Mark::Affine };
pub(crate) static COMPUTED: Term = Term::leaf(Form::Computed);

static KEYWORDS: [Term; Prim::ALL.len()] = {
    let mut terms = [Term::leaf(Form::Hole); Prim::ALL.len()];
    let mut at = 0;
    while at < terms.len() {
        terms[at].form = Form::Prim(Prim::ALL[at]);
        at += 1;
    }
    terms
};

static NEAREST_LOCALS: [Term; 16] = {
    let mut terms = [Term::leaf(Form::Hole); 16];
    let mut at = 0;
    while at < terms.len() {
        terms[at].form = Form::Local((terms.len() - 1 - at) as u32);
        at += 1;
    }
    terms
};

macro_rules! named_parts {
    ($($(#[$doc:meta])* $name:ident: $at:literal of $forms:pat,)*) => {$(
        $(#[$doc])*
        #[cfg_attr(optimised, inline(always))]
        pub fn $name(&self) -> &'a Self {
            debug_assert!(matches!(self.form, $forms));
            &self.parts[$at]
        }
    )*};
}

impl<'a> Term<'a> {
    pub const fn leaf(form: Form) -> Self {
        Self { form, binds: 0, node: NodeId::BUILT, parts: &[], source: &NO_SOURCE }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn keyword(prim: Prim) -> &'a Self {
        &KEYWORDS[prim as usize]
    }

    pub fn node(arena: &'a Arena, form: Form, parts: &[Self]) -> Self {
        Self { parts: arena.alloc_slice_copy(parts), ..Self::leaf(form) }
    }

    /// The `count` nearest variables, outermost first.
    pub fn locals(arena: &'a Arena, count: usize) -> &'a [Self] {
        match NEAREST_LOCALS.len().checked_sub(count) {
            Some(skipped) => &NEAREST_LOCALS[skipped..],
            None => arena.alloc_slice_fill_with(count, |at| {
                Self::leaf(Form::Local((count - 1 - at) as u32))
            }),
        }
    }

    pub fn pi(arena: &'a Arena, binder: &'a Binder<'a>, domain: Self, codomain: Self) -> Self {
        let pi = Self::node(arena, Form::Pi, &[domain.under(0), codomain.under(1)]);
        Self { source: arena.alloc(Expr::leaf(Kind::Pi(binder))), ..pi }
    }

    pub fn lambda(arena: &'a Arena, binder: &'a Binder<'a>, domain: Self, body: Self) -> Self {
        let lambda = Self::node(arena, Form::Lambda, &[domain.under(0), body.under(1)]);
        Self { source: arena.alloc(Expr::leaf(Kind::Lambda(binder))), ..lambda }
    }

    pub fn of_literal(arena: &'a Arena, literal: Literal<'a>) -> Self {
        let source = arena.alloc(Expr::leaf(Kind::Literal(arena.alloc(literal))));
        Self { source, ..Self::leaf(Form::Literal) }
    }

    pub fn under(self, binds: u32) -> Self {
        Self { binds, ..self }
    }

    /// The binder of a Π or a λ.
    #[cfg_attr(optimised, inline(always))]
    pub fn binder(&self) -> &'a Binder<'a> {
        match self.source.kind {
            Kind::Pi(binder) | Kind::Lambda(binder) => binder,
            _ => unreachable!("only a Π or a λ has a binder"),
        }
    }

    /// The grades of a Π or a λ that is written with them.
    pub fn grades(&self) -> Option<&'a [Grade; 2]> {
        match self.source.kind {
            Kind::Pi(&Binder { mark: Mark::Graded(grades), .. })
            | Kind::Lambda(&Binder { mark: Mark::Graded(grades), .. }) => Some(grades),
            _ => None,
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn quantity(&self) -> Quantity {
        Quantity::of(self.binder().mark)
    }

    /// The value of a [`Form::Literal`].
    #[cfg_attr(optimised, inline(always))]
    pub fn literal(&self) -> Literal<'a> {
        match self.source.kind {
            Kind::Literal(literal) => *literal,
            Kind::Zero => Literal::Nat(0),
            _ => unreachable!("only a literal has a value"),
        }
    }

    /// The patterns of a match; `matchEmpty` has none.
    pub fn arms(&self) -> &'a [Arm<'a>] {
        match self.source.kind {
            Kind::Match(cases) => cases.arms,
            Kind::MatchEmpty(_) => &[],
            _ => unreachable!("only a match has arms"),
        }
    }

    named_parts! {
        /// The type of the variable of a Π or a λ.
        domain: 0 of Form::Pi | Form::Lambda,
        /// What lies under the binder of a Π.
        codomain: 1 of Form::Pi,
        /// What lies under the binders of a λ or a let.
        body: 1 of Form::Lambda | Form::Let,
        /// What a match or a let takes apart.
        scrutinee: 0 of Form::Match(_) | Form::MatchEmpty | Form::Let,
        /// The type of a match or a rewrite, under one binder.
        motive: 1 of Form::Match(_) | Form::MatchEmpty | Form::Rewrite,
        /// The first state of an unfold.
        seed: 0 of Form::Unfold { .. },
        /// The function that gives an unfold's next layer.
        step: 1 of Form::Unfold { .. },
        /// The λs and the layer of a ν, under the binder of the family itself.
        family_body: 0 of Form::Nu,
    }

    /// The bodies of the arms of a match, in the order of [`Self::arms`].
    #[cfg_attr(optimised, inline(always))]
    pub fn arm_bodies(&self) -> &'a [Self] {
        debug_assert!(matches!(self.form, Form::Match(_) | Form::MatchEmpty));
        &self.parts[2..]
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn spine(&'a self) -> (&'a Self, &'a [Self]) {
        match (self.form, self.parts) {
            (Form::App, [head, arguments @ ..]) => (head, arguments),
            _ => (self, &[]),
        }
    }

    /// The leading binders of one form, outermost first.
    pub fn leading(&'a self, form: Form) -> impl Iterator<Item = &'a Self> {
        let binder = move |term: &&Self| term.form == form;
        std::iter::successors(Some(self).filter(binder), move |term| {
            term.parts.get(1).filter(binder)
        })
    }

    /// What lies under the leading binders of one form.
    pub fn inside(&'a self, form: Form) -> &'a Self {
        self.leading(form).last().map_or(self, |binder| &binder.parts[1])
    }

    /// Whether both are copies of one node, and so the same all the way down.
    #[cfg_attr(optimised, inline(always))]
    pub fn shares(&self, other: &Self) -> bool {
        ptr::eq(self.parts, other.parts)
            && ptr::eq(self.source, other.source)
            && self.form == other.form
    }

    /// Whether the two nodes agree in all but their parts and the names of their binders.
    #[cfg_attr(optimised, inline(always))]
    pub fn same_head(&self, other: &Self) -> bool {
        self.form == other.form
            && self.parts.len() == other.parts.len()
            && (ptr::eq(self.source, other.source) || self.same_labels(other))
    }

    fn same_labels(&self, other: &Self) -> bool {
        let pattern = |arm: &Arm<'a>| (arm.label, arm.fields.len());
        match self.form {
            Form::Pi | Form::Lambda => self.binder().mark == other.binder().mark,
            Form::Literal => self.literal() == other.literal(),
            Form::Unknown => self.source.kind == other.source.kind,
            Form::Match(_) => self.arms().iter().map(pattern).eq(other.arms().iter().map(pattern)),
            _ => true,
        }
    }

    /// Whether any node passes the test, which is also told how many binders were crossed.
    pub fn any(&'a self, test: &mut dyn FnMut(&'a Self, u32) -> bool) -> bool {
        self.any_under(0, test)
    }

    fn any_under(&'a self, bound: u32, test: &mut dyn FnMut(&'a Self, u32) -> bool) -> bool {
        test(self, bound)
            || !self.parts.is_empty()
                && deep(|| self.parts.iter().any(|part| part.any_under(bound + part.binds, test)))
    }

    /// Whether the variable with this index is free in the term.
    pub fn has_local(&'a self, index: u32) -> bool {
        self.any(&mut |term, bound| term.form == Form::Local(index + bound))
    }

    /// Whether the term names one of these definitions, which are in book order.
    pub fn mentions(&'a self, block: &[EntryId]) -> bool {
        self.any(&mut |term, _| term.is_member(block))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn is_member(&self, block: &[EntryId]) -> bool {
        matches!(self.form, Form::Definition(id) if block.binary_search(&id).is_ok())
    }

    pub fn has_grades(&'a self) -> bool {
        self.any(&mut |term, _| term.grades().is_some())
    }
}
