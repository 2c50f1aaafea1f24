//! The prover's terms: first order, and stored once, so that equal terms are one pointer.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::ptr;

use crate::book::EntryId;
use crate::kernel::Quantity;
use crate::primitive::{Literal, Prim};
use crate::stack::deep;

/// A value, a type, a proposition or a proof.
#[derive(Clone, Copy)]
pub struct Term<'a>(pub(super) &'a Node<'a>);

pub struct Node<'a> {
    pub head: Head<'a>,
    pub args: &'a [Term<'a>],
    /// Counts up in the order in which terms are made. Hashing uses it, never an address.
    pub id: u32,
    /// How many nodes the tree has.
    pub size: u32,
    pub has_variables: bool,
    pub has_params: bool,
    /// Whether it consists of constructors and literals alone.
    pub is_value: bool,
    pub(super) hash: u32,
    /// The term after it in its bucket of the table.
    pub(super) next: Cell<Option<Term<'a>>>,
    pub(super) normal: Cell<Option<Term<'a>>>,
    /// For a call that is kept folded, the match at which it stops.
    pub(super) unfolded: Cell<Option<Term<'a>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Head<'a> {
    Variable(&'a Variable<'a>),
    /// A place for an argument in a template, or a variable of a pattern.
    Param(u32),
    /// What the nearest motive binds.
    Hole,
    Number(u64),
    Literal(&'a Literal<'a>),
    Prim(Prim),
    Constructor(EntryId, u32),
    Data(EntryId),
    Call(EntryId),
    /// A call of a lemma that the prover found.
    Lemma(u32),
    /// A function, then its arguments.
    Apply,
    Pair,
    Product,
    /// The type, then the two sides.
    Equation,
    /// A Π whose variable is not mentioned.
    Arrow(Quantity),
    /// A λ, Π or match whose free variables have been made the arguments of this node.
    ///
    /// In the template they are the first params, and its own variables are the later ones. The
    /// scrutinee of a match comes first.
    Closure(Term<'a>),
    /// The variable, its type and the body. This and all that follow occur only in templates and proofs.
    Lambda(Quantity),
    Pi(Quantity),
    /// The scrutinee and the motive, then the pattern and the body of each arm.
    Match,
    /// The equation's proof, the motive and the body.
    Rewrite,
    /// An equation and a proof of it, which is read from right to left.
    Symmetry,
}

pub struct Variable<'a> {
    pub(super) id: u32,
    /// What to call it, if that name is free.
    pub name: &'a str,
    pub ty: Term<'a>,
    pub quantity: Quantity,
}

/// A term of at most so many nodes is walked without a check of the stack.
const SMALL: u32 = 16;

impl Head<'_> {
    pub fn is_constructor(self) -> bool {
        use Prim::{Suc, Tt, WFalse, WNone, WSome, WTrue};
        matches!(self, Self::Constructor(..) | Self::Number(_) | Self::Literal(_) | Self::Pair)
            || matches!(self, Self::Prim(Suc | Tt | WTrue | WFalse | WSome | WNone))
    }
}

impl<'a> Term<'a> {
    /// Runs one level of a recursion into this term.
    #[inline]
    pub fn visit<T>(self, level: impl FnOnce() -> T) -> T {
        if self.size <= SMALL { level() } else { deep(level) }
    }

    pub fn variable(self) -> Option<&'a Variable<'a>> {
        match self.head {
            Head::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    pub fn is(self, prim: Prim) -> bool {
        self.head == Head::Prim(prim)
    }

    /// The type and the two sides, if this is an equation.
    pub fn equation(self) -> Option<[Self; 3]> {
        self.args.try_into().ok().filter(|_| self.head == Head::Equation)
    }

    /// Whether it may compute to something else once more is known of its variables.
    pub fn is_computation(self) -> bool {
        match self.head {
            Head::Call(_) | Head::Apply => true,
            Head::Closure(template) => template.head == Head::Match,
            Head::Prim(prim) => prim.is_operation(),
            _ => false,
        }
    }

    /// Whether it is a type variable.
    pub fn is_type_variable(self) -> bool {
        self.variable().is_some_and(|variable| variable.ty.is(Prim::Type))
    }

    /// Whether it mentions an erased value, so that a proof can neither match on it nor pass it on.
    pub fn is_erased(self) -> bool {
        match self.head {
            Head::Variable(it) => it.quantity == Quantity::Erased && !it.ty.is(Prim::Type),
            _ => self.has_variables && self.visit(|| self.args.iter().any(|arg| arg.is_erased())),
        }
    }

    pub fn contains(self, part: Self) -> bool {
        // A term is made after its parts.
        self == part
            || self.id > part.id && self.visit(|| self.args.iter().any(|arg| arg.contains(part)))
    }

    pub fn occurrences(self, part: Self) -> usize {
        if self.id <= part.id {
            return usize::from(self == part);
        }
        self.visit(|| self.args.iter().map(|arg| arg.occurrences(part)).sum())
    }

    /// Adds the subterms that `found` lacks, each after its own parts.
    pub fn add_subterms(self, found: &mut Vec<Self>) {
        if !found.contains(&self) {
            self.visit(|| self.args.iter().for_each(|arg| arg.add_subterms(found)));
            found.push(self);
        }
    }

    /// Adds the variables that `found` lacks, each after those of its type.
    pub fn add_variables(self, found: &mut Vec<Self>) {
        match self.head {
            Head::Variable(_) if found.contains(&self) => {}
            Head::Variable(variable) => {
                variable.ty.add_variables(found);
                found.push(self);
            }
            _ if self.has_variables => {
                self.visit(|| self.args.iter().for_each(|arg| arg.add_variables(found)));
            }
            _ => {}
        }
    }
}

/// Gives `then` a term for each of some others, with no allocation for the usual few.
#[inline]
pub(super) fn with_terms<'a, T>(
    parts: &[Term<'a>],
    mut each: impl FnMut(Term<'a>) -> Term<'a>,
    then: impl FnOnce(&[Term<'a>]) -> T,
) -> T {
    const FEW: usize = 8;
    let (mut few, mut many);
    let terms = match parts {
        [first, ..] if parts.len() <= FEW => {
            few = [*first; FEW];
            &mut few[..parts.len()]
        }
        _ => {
            many = parts.to_vec();
            &mut many[..]
        }
    };
    for (term, &part) in terms.iter_mut().zip(parts) {
        *term = each(part);
    }
    then(terms)
}

/// The distinct subterms of some terms, each after its own parts.
pub fn subterms<'a>(terms: impl IntoIterator<Item = Term<'a>>) -> Vec<Term<'a>> {
    let mut found = Vec::new();
    terms.into_iter().for_each(|term| term.add_subterms(&mut found));
    found
}

/// The variables of some terms in the order of their first occurrence, each after those of its type.
pub fn variables<'a>(terms: impl IntoIterator<Item = Term<'a>>) -> Vec<Term<'a>> {
    let mut found = Vec::new();
    terms.into_iter().for_each(|term| term.add_variables(&mut found));
    found
}

impl<'a> Deref for Term<'a> {
    type Target = Node<'a>;

    fn deref(&self) -> &Node<'a> {
        self.0
    }
}

impl PartialEq for Term<'_> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Eq for Term<'_> {}

impl Hash for Term<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.id);
    }
}

impl PartialEq for Variable<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Variable<'_> {}

impl Hash for Variable<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.id);
    }
}
