//! Closed statements, and the open conjectures that they are made from.

use super::{Head, Term, Theory, variables};
use crate::kernel::Quantity;
use crate::order::OrderBy;
use crate::syntax::{Expr, Kind};

/// A variable or a premise of a statement, or a field of a constructor.
#[derive(Clone, Copy)]
pub struct Binder<'a> {
    pub name: &'a str,
    pub quantity: Quantity,
    pub ty: Term<'a>,
    pub is_premise: bool,
}

/// `Π binders → claim`, in which each binder is the param with its position.
#[derive(Clone, Copy)]
pub struct Statement<'a> {
    pub binders: &'a [Binder<'a>],
    pub claim: Term<'a>,
}

/// A claim under premises, for all values of the variables in them.
#[derive(Clone, PartialEq)]
pub struct Conjecture<'a> {
    pub premises: Vec<Term<'a>>,
    pub claim: Term<'a>,
}

impl<'a> Statement<'a> {
    /// Each premise, with its position among the binders.
    pub fn premises(&self) -> impl Iterator<Item = (usize, Term<'a>)> + use<'a> {
        let binders = self.binders.iter().enumerate();
        binders.filter(|(_, binder)| binder.is_premise).map(|(at, binder)| (at, binder.ty))
    }
}

impl<'a> Conjecture<'a> {
    /// The claim, then the premises.
    pub fn parts(&self) -> impl Iterator<Item = Term<'a>> + Clone {
        std::iter::once(self.claim).chain(self.premises.iter().copied())
    }

    /// Changes the claim, then the premises.
    pub fn map(&self, change: &mut dyn FnMut(Term<'a>) -> Term<'a>) -> Self {
        let claim = change(self.claim);
        Self { premises: self.premises.iter().map(|&premise| change(premise)).collect(), claim }
    }
}

impl<'a> Theory<'a> {
    /// Reads a type as a statement, by the Πs that lead it as it stands.
    pub fn statement(&self, mut ty: Term<'a>) -> Statement<'a> {
        let mut binders = Vec::new();
        while let Some(mut binder) = self.domain(ty) {
            binder.is_premise = matches!(ty.head, Head::Arrow(_)) && self.is_proposition(binder.ty);
            ty = self.codomain(ty, self.param(binders.len())).expect("it has a domain");
            binders.push(binder);
        }
        Statement { binders: self.arena.alloc_slice_copy(&binders), claim: ty }
    }

    /// The statement of a written type, with the user's names for all its binders.
    pub fn written_statement(&self, written: &Expr<'a>) -> Option<Statement<'a>> {
        let statement = self.statement(self.translate(written)?);
        let binders = self.arena.alloc_slice_copy(statement.binders);
        let pis = std::iter::successors(Some(written), |pi| pi.parts.get(1));
        for (binder, pi) in binders.iter_mut().zip(pis) {
            if let Kind::Pi(written) = pi.kind {
                binder.name = written.name;
            }
        }
        Some(Statement { binders, ..statement })
    }

    /// Quantifies over the variables of a conjecture, which are returned too. Its premises follow them.
    pub fn quantify(&self, conjecture: &Conjecture<'a>) -> (Statement<'a>, Vec<Term<'a>>) {
        let mut free = variables(conjecture.parts());
        free.order_by(|variable| !variable.is_type_variable());
        let mut binders = Vec::new();
        for variable in free.iter().filter_map(|variable| variable.variable()) {
            let quantity = match variable.quantity {
                Quantity::Erased => Quantity::Erased,
                _ => self.quantity_for(variable.ty),
            };
            let ty = self.template(self.normal(variable.ty), &free);
            binders.push(Binder { name: variable.name, quantity, ty, is_premise: false });
        }
        for &premise in &conjecture.premises {
            let ty = self.template(premise, &free);
            binders.push(Binder { name: "h", quantity: Quantity::Affine, ty, is_premise: true });
        }
        let claim = self.template(conjecture.claim, &free);
        (Statement { binders: self.arena.alloc_slice_copy(&binders), claim }, free)
    }

    /// A new variable for each binder.
    pub fn variables_for(&self, statement: &Statement<'a>) -> Vec<Term<'a>> {
        let mut variables = Vec::new();
        for binder in statement.binders {
            let name = if binder.is_premise && binder.name == "_" { "h" } else { binder.name };
            let ty = self.instantiate(binder.ty, &variables);
            variables.push(self.variable(name, ty, binder.quantity));
        }
        variables
    }

    /// A term that is the same for statements that differ only in names.
    pub fn key(&self, statement: &Statement<'a>) -> Term<'a> {
        let bound =
            |rest, binder: &Binder<'a>| self.term(Head::Arrow(binder.quantity), &[binder.ty, rest]);
        statement.binders.iter().rfold(statement.claim, bound)
    }
}
