//! Terms as written: with names, and with the parser's sugar expanded.

use std::ops::Range;
use std::slice;

use crate::Arena;
use crate::primitive::{Literal, Prim};
use crate::stack::deep;

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The first byte, which is the position that reports give.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    /// The same bytes as an index into the file's text.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Names a parsed node. Ids are dense, and unique among all the files of a book.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub u32);

impl NodeId {
    /// The id of every node that was built rather than parsed.
    pub const BUILT: Self = Self(0);
}

/// A term. Equality compares trees, binder names included, and ignores spans and ids.
#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    /// What the node is; each kind lists its parts.
    pub kind: Kind<'a>,
    /// The subterms.
    pub parts: &'a [Expr<'a>],
    /// Where it is written, without the parentheses around the whole of it.
    pub span: Span,
    /// Its identity in the record of what each entry reaches.
    pub id: NodeId,
}

/// The head of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind<'a> {
    /// A local or a global.
    Name(&'a str),
    /// The token `0`. Any other run of digits is a literal.
    Zero,
    /// A numeral, string, bytes or atom.
    Literal(&'a Literal<'a>),
    /// `?`
    Hole,
    /// A keyword with its operands; `s ~ t` is `bisim s t`.
    Prim(Prim),
    /// A whole spine: the head, which is never an application, then one or more arguments.
    App,
    /// `(a, b)`
    Pair,
    /// `A × B`
    Product,
    /// `{a ≡ b : T}`, with the parts T, a, b.
    Equation,
    /// The domain, then the codomain. `A → B` binds `_`.
    Pi(&'a Binder<'a>),
    /// The domain, then the body.
    Lambda(&'a Binder<'a>),
    /// The pair, then the body.
    Let(&'a [&'a str; 2]),
    /// The proof, the motive under this name, then the body.
    Rewrite(&'a str),
    /// The scrutinee, then the motive under this name.
    MatchEmpty(&'a str),
    /// The scrutinee, the motive, then the body of each arm.
    Match(&'a Match<'a>),
    /// The body of a `ν` entry, under this name. It has no term syntax.
    Nu(&'a str),
}

/// The variable of a `Π` or `λ`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binder<'a> {
    /// Its name.
    pub name: &'a str,
    /// How often it may be used.
    pub mark: Mark<'a>,
}

/// How often a variable may be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark<'a> {
    /// No mark, or `%0`.
    Affine,
    /// `+`
    Reusable,
    /// `-`
    Erased,
    /// `%1`
    Linear,
    /// The grades for computation and for types.
    Graded(&'a [Grade; 2]),
}

/// One half of a grade pair, as written: `1` and `[1, 1]` differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Grade {
    /// `n` or `ω`
    Point(Bound),
    /// `[low, high]`
    Interval(Bound, Bound),
}

/// A count in a grade.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Bound {
    /// A numeral.
    Count(u64),
    /// `ω`
    Omega,
}

/// The binders and labels of a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Match<'a> {
    /// What the first arm says is matched.
    pub sort: MatchSort,
    /// The motive's first binder.
    pub motive: &'a str,
    /// The patterns, in written order.
    pub arms: &'a [Arm<'a>],
}

/// What a match takes apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MatchSort {
    /// The arms are `0` and `suc`.
    Nat,
    /// The arms are atoms.
    Atom,
    /// The first arm is `wtrue` or `wfalse`.
    Bool,
    /// The first arm is `wsome` or `wnone`.
    Opt,
    /// A declared data type.
    Data,
}

/// The pattern of one arm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arm<'a> {
    /// `0`, `suc`, a constructor, or an atom without its colon.
    pub label: &'a str,
    /// The variables that it binds.
    pub fields: &'a [&'a str],
}

impl<'a> Expr<'a> {
    /// A built node without parts.
    #[inline]
    pub const fn leaf(kind: Kind<'a>) -> Self {
        Self { kind, parts: &[], span: Span { start: 0, end: 0 }, id: NodeId::BUILT }
    }

    /// A built node.
    #[inline]
    pub fn node(arena: &'a Arena, kind: Kind<'a>, parts: &[Self]) -> Self {
        Self { parts: arena.alloc_slice_copy(parts), ..Self::leaf(kind) }
    }

    /// A built name.
    #[inline]
    pub const fn name(name: &'a str) -> Self {
        Self::leaf(Kind::Name(name))
    }

    /// A literal as one would write it: `0` for zero, and a word as `toU8 7`.
    #[inline]
    pub fn literal(arena: &'a Arena, literal: Literal<'a>) -> Self {
        match literal {
            Literal::Nat(0) => Self::leaf(Kind::Zero),
            Literal::Word(width, bits) => {
                let bits = Self::literal(arena, Literal::Nat(bits));
                Self::node(arena, Kind::Prim(width.from_nat()), &[bits])
            }
            _ => Self::leaf(Kind::Literal(arena.alloc(literal))),
        }
    }

    /// This term applied to more arguments, as one spine.
    #[inline]
    pub fn applied(&self, arena: &'a Arena, arguments: &[Self]) -> Self {
        if arguments.is_empty() {
            return *self;
        }
        let front = if self.kind == Kind::App { self.parts } else { slice::from_ref(self) };
        let parts = arena.alloc_slice_fill_with(front.len() + arguments.len(), |at| {
            *front.get(at).unwrap_or_else(|| &arguments[at - front.len()])
        });
        Self { parts, ..Self::leaf(Kind::App) }
    }

    /// The head and the arguments; a term that is no application has none.
    #[inline]
    pub fn spine(&self) -> (&Self, &'a [Self]) {
        match (self.kind, self.parts) {
            (Kind::App, [head, arguments @ ..]) => (head, arguments),
            _ => (self, &[]),
        }
    }

    /// The names that this node binds around one of its parts, outermost first.
    #[inline]
    pub fn binders(&self, part: usize) -> &[&'a str] {
        match (&self.kind, part) {
            (Kind::Pi(binder) | Kind::Lambda(binder), 1) => slice::from_ref(&binder.name),
            (Kind::Let(names), 1) => &names[..],
            (Kind::Rewrite(name) | Kind::MatchEmpty(name), 1) | (Kind::Nu(name), 0) => {
                slice::from_ref(name)
            }
            (Kind::Match(cases), 1) => slice::from_ref(&cases.motive),
            (Kind::Match(cases), 2..) => cases.arms[part - 2].fields,
            _ => &[],
        }
    }

    /// This node and all that are below it, each before its parts.
    #[inline]
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.parts.iter().rev());
            Some(next)
        })
    }
}

impl PartialEq for Expr<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
            && self.parts.len() == other.parts.len()
            && (self.parts.is_empty() || deep(|| self.parts == other.parts))
    }
}

impl Eq for Expr<'_> {}
