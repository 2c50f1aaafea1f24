//! The declarations of a file.

use std::fmt;

use super::{Binder, Expr, Span};

/// One declaration.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    /// The name that it declares; empty for the protocol entries that declare none.
    pub name: &'a str,
    /// From its first word to its last byte.
    pub span: Span,
    /// What it is.
    pub kind: EntryKind<'a>,
}

/// The sorts of declaration.
#[derive(Clone, Copy, Debug)]
pub enum EntryKind<'a> {
    /// A `def`, or the `spec` definition that a `ν` entry stands for.
    Definition(&'a Definition<'a>),
    /// An `axiom`, with its tag and its type.
    Axiom(Mode, &'a Expr<'a>),
    /// A `param`, with its tag and its type. A loaded book has none left.
    Param(Mode, &'a Expr<'a>),
    /// A `data` declaration.
    Data(&'a Data<'a>),
    /// A protocol or host entry, which is passed over, with its tag if it has one.
    Protocol(Option<Mode>),
}

/// The tag of an entry, and the mode in which a term is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    /// Programs.
    Run,
    /// Proofs.
    Evidence,
    /// Propositions and types.
    Spec,
}

/// A name with a type and a body.
#[derive(Clone, Copy, Debug)]
pub struct Definition<'a> {
    /// Its tag.
    pub mode: Mode,
    /// Whether it is `run internal`.
    pub internal: bool,
    /// Its declared type.
    pub ty: Expr<'a>,
    /// Its body.
    pub body: Expr<'a>,
}

/// Binders with their types, outermost first.
pub type Telescope<'a> = &'a [(&'a Binder<'a>, Expr<'a>)];

/// A data type.
#[derive(Clone, Copy, Debug)]
pub struct Data<'a> {
    /// The binders before the colon.
    pub parameters: Telescope<'a>,
    /// The domains of the sort.
    pub indices: Telescope<'a>,
    /// The constructors, in written order.
    pub constructors: &'a [Constructor<'a>],
}

/// A constructor of a data type.
#[derive(Clone, Copy, Debug)]
pub struct Constructor<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its type as written, in which the data type's parameters are free.
    pub ty: Expr<'a>,
}

impl Entry<'_> {
    /// Its tag. A data type, and a host entry that has no tag, count as `spec`.
    #[inline]
    pub fn mode(&self) -> Mode {
        match self.kind {
            EntryKind::Definition(definition) => definition.mode,
            EntryKind::Axiom(mode, _) | EntryKind::Param(mode, _) => mode,
            EntryKind::Protocol(Some(mode)) => mode,
            EntryKind::Data(_) | EntryKind::Protocol(None) => Mode::Spec,
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Run => "run",
            Self::Evidence => "evidence",
            Self::Spec => "spec",
        })
    }
}
