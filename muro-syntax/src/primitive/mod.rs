//! The built-in keywords. One table gives each its name, arity, type and reduction.

mod literal;
mod operations;
mod table;

pub use literal::{Literal, Width};
pub use table::Prim;

use crate::Arena;

/// The type of an operand or of a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// The type with this keyword.
    Plain(Prim),
    /// Any one word type, fixed by the first operand.
    Word,
    /// `Opt` of that word type.
    OptWord,
    /// `Opt U8`
    OptOctet,
    /// `Maybe (U8 × Slice)`, in the book's own `Maybe`.
    MaybeSplit,
}

/// What an operation gives for literal operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer<'a> {
    /// A literal.
    Literal(Literal<'a>),
    /// `wtrue` or `wfalse`.
    Bool(bool),
    /// `wsome` of a word, or `wnone`.
    Opt(Width, Option<u64>),
    /// `just` the first octet and the rest, or `nothing`.
    Split(Option<(u8, &'a [u8])>),
}

/// Computes an operation. Operands of the wrong sort, in an ill-typed term, give `None`.
pub type Compute = for<'a> fn(&[Literal<'a>], &'a Arena) -> Option<Answer<'a>>;

/// How a keyword is typed and reduced.
#[derive(Clone, Copy, Debug)]
pub enum Rule {
    /// A type of programs. Those that are Data may be copied.
    BaseType {
        /// Whether it is Data.
        data: bool,
    },
    /// The one value, or one of the two, of this type.
    Constant(Prim),
    /// A function on literals: its operands, its result, and how it computes.
    Operation(&'static [Sort], Sort, Compute),
    /// A fold over the octets of this type.
    Fold(Prim),
    /// A form of the language with this many operands and a typing rule of its own.
    Form(usize),
}

impl Prim {
    /// Whether it computes on words, texts or numerals: an operation or a fold.
    #[inline]
    pub fn is_operation(self) -> bool {
        matches!(self.rule(), Rule::Operation(..) | Rule::Fold(_))
    }

    /// How many operands follow the keyword.
    #[inline]
    pub fn arity(self) -> usize {
        match *self.rule() {
            Rule::BaseType { .. } | Rule::Constant(_) => 0,
            Rule::Operation(operands, ..) => operands.len(),
            Rule::Fold(_) => 4,
            Rule::Form(arity) => arity,
        }
    }
}
