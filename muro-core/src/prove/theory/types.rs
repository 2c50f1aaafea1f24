//! The types of terms, as far as they can be read off, and the constructors of types.

use super::{Binder, Head, Term, Theory, memoised};
use crate::book::EntryId;
use crate::kernel::Quantity;
use crate::primitive::{Prim, Rule, Sort};
use crate::stack::deep;
use crate::syntax::{Data, EntryKind, Kind};

/// A constructor of one type, with that type's parameters put in.
#[derive(Clone, Copy)]
pub struct Variant<'a> {
    pub head: Head<'a>,
    pub fields: &'a [Binder<'a>],
}

impl<'a> Theory<'a> {
    /// The type in normal form. A constructor of a type with parameters does not show its type.
    pub fn type_of(&self, term: Term<'a>) -> Option<Term<'a>> {
        let applied =
            |ty, args: &[Term<'a>]| args.iter().try_fold(ty, |ty, &arg| self.codomain(ty, arg));
        let inner = |at: usize| deep(|| self.type_of(term.args[at]));
        let ty = match term.head {
            Head::Variable(variable) => variable.ty,
            Head::Number(_) | Head::Prim(Prim::Suc) => self.keyword(Prim::Nat),
            Head::Literal(literal) => self.keyword(literal.ty()),
            Head::Constructor(data, _) if self.data(data).parameters.is_empty() => {
                self.leaf(Head::Data(data))
            }
            Head::Call(entry) => applied(self.signature(entry)?, term.args)?,
            Head::Apply => applied(inner(0)?, &term.args[1..])?,
            Head::Pair => self.term(Head::Product, &[inner(0)?, inner(1)?]),
            Head::Closure(template) if template.head == Head::Match => {
                let motive = Some(template.args[1]).filter(|motive| motive.head != Head::Hole)?;
                self.fill(self.instantiate(motive, term.args), term.args[0])
            }
            Head::Prim(prim) => match *prim.rule() {
                Rule::Constant(ty) | Rule::Operation(_, Sort::Plain(ty), _) => self.keyword(ty),
                Rule::Operation(_, Sort::Word, _) => inner(0)?,
                Rule::Operation(_, Sort::OptWord, _) => {
                    self.term(Head::Prim(Prim::Opt), &[inner(0)?])
                }
                Rule::Operation(_, Sort::OptOctet, _) => {
                    self.term(Head::Prim(Prim::Opt), &[self.keyword(Prim::U8)])
                }
                Rule::Fold(_) => term.args[0],
                _ => return None,
            },
            _ => return None,
        };
        Some(self.normal(ty)).filter(|ty| ty.head != Head::Hole)
    }

    /// The binder of a function type as it stands.
    pub fn domain(&self, ty: Term<'a>) -> Option<Binder<'a>> {
        let (name, quantity, ty) = match ty.head {
            Head::Arrow(quantity) => ("_", quantity, ty.args[0]),
            Head::Closure(template) => {
                let Head::Pi(quantity) = template.head else { return None };
                let name = self.binder_names.borrow().get(&template).map_or("x", |names| names[0]);
                (name, quantity, self.instantiate(template.args[1], ty.args))
            }
            _ => return None,
        };
        Some(Binder { name, quantity, ty, is_premise: false })
    }

    /// The type of a call of a function with this type.
    pub fn codomain(&self, ty: Term<'a>, arg: Term<'a>) -> Option<Term<'a>> {
        match ty.head {
            Head::Arrow(_) => Some(ty.args[1]),
            Head::Closure(template) if matches!(template.head, Head::Pi(_)) => {
                Some(self.instantiate(template.args[2], &[ty.args, &[arg]].concat()))
            }
            _ => Some(self.normal(ty)).filter(|&it| it != ty).and_then(|ty| self.codomain(ty, arg)),
        }
    }

    /// Whether a term of this type is a proof rather than a value.
    pub fn is_proposition(&self, ty: Term<'a>) -> bool {
        let ty = self.normal(ty);
        deep(|| match ty.head {
            Head::Prim(prim) => matches!(prim, Prim::Unit | Prim::Empty),
            Head::Product | Head::Data(_) => {
                ty.args.iter().any(|&part| !part.is(Prim::Unit) && self.is_proposition(part))
            }
            Head::Equation => true,
            _ if ty.is_computation() => true,
            _ => self.domain(ty).is_some_and(|binder| {
                let variable = self.variable(binder.name, binder.ty, binder.quantity);
                self.codomain(ty, variable).is_some_and(|rest| self.is_proposition(rest))
            }),
        })
    }

    /// The most liberal mark that a variable of this type may have.
    pub fn quantity_for(&self, ty: Term<'a>) -> Quantity {
        fn is_data(ty: Term) -> bool {
            match ty.head {
                Head::Prim(prim) if matches!(prim.rule(), Rule::BaseType { data: true }) => true,
                Head::Prim(Prim::Nat | Prim::Unit | Prim::Empty) => true,
                Head::Data(_) | Head::Product | Head::Prim(Prim::Opt) => {
                    deep(|| ty.args.iter().all(|&part| is_data(part)))
                }
                _ => false,
            }
        }
        let ty = self.normal(ty);
        if ty.is(Prim::Type) {
            Quantity::Erased
        } else if is_data(ty) || self.domain(ty).is_some() {
            Quantity::Reusable
        } else {
            Quantity::Affine
        }
    }

    pub fn data(&self, entry: EntryId) -> &'a Data<'a> {
        match self.checked.book().entry(entry).kind {
            EntryKind::Data(data) => data,
            _ => unreachable!("only data entries are given data heads"),
        }
    }

    /// The constructors of a term's type.
    pub fn variants_of(&self, term: Term<'a>) -> Option<&'a [Variant<'a>]> {
        self.variants(self.type_of(term)?)
    }

    /// The constructors of a type in normal form, if a proof can match on its values.
    pub fn variants(&self, ty: Term<'a>) -> Option<&'a [Variant<'a>]> {
        memoised(&self.variants, ty, || {
            let built_in = |head, fields: &[Term<'a>]| {
                let field =
                    |&ty| Binder { name: "n", quantity: Quantity::Affine, ty, is_premise: false };
                Variant { head, fields: self.arena.alloc_slice_fill_iter(fields.iter().map(field)) }
            };
            let prim = |prim, fields| built_in(Head::Prim(prim), fields);
            let variants = match ty.head {
                Head::Prim(Prim::Nat) => {
                    vec![built_in(Head::Number(0), &[]), built_in(Head::Prim(Prim::Suc), &[ty])]
                }
                Head::Prim(Prim::WBool) => vec![prim(Prim::WTrue, &[]), prim(Prim::WFalse, &[])],
                Head::Prim(Prim::Opt) => vec![prim(Prim::WSome, ty.args), prim(Prim::WNone, &[])],
                Head::Data(entry) => self.data_variants(entry, ty.args)?,
                _ => return None,
            };
            Some(&*self.arena.alloc_slice_copy(&variants))
        })
    }

    fn data_variants(&self, entry: EntryId, parameters: &[Term<'a>]) -> Option<Vec<Variant<'a>>> {
        let data = self.data(entry);
        if !data.indices.is_empty() || data.constructors.is_empty() {
            return None;
        }
        let names = data.parameters.iter().map(|(binder, _)| binder.name);
        let mut scope = names.zip(parameters.iter().copied()).collect();
        let mut variants = Vec::new();
        for (position, constructor) in (0..).zip(data.constructors) {
            let (mut fields, mut rest) = (Vec::new(), &constructor.ty);
            while let (Kind::Pi(binder), [domain, codomain]) = (rest.kind, rest.parts) {
                // This fails on a field that mentions an earlier one, which is not in scope.
                let ty = self.normal(self.translate_in(domain, &mut scope)?);
                let (quantity, is_premise) = (Quantity::of(binder.mark), self.is_proposition(ty));
                fields.push(Binder { name: binder.name, quantity, ty, is_premise });
                rest = codomain;
            }
            let fields = self.arena.alloc_slice_copy(&fields);
            variants.push(Variant { head: Head::Constructor(entry, position), fields });
        }
        Some(variants)
    }

    /// Whether a constructor of the type has a field of that same type.
    pub fn is_recursive(&self, ty: Term<'a>) -> bool {
        let variants = self.variants(ty).unwrap_or_default();
        variants.iter().any(|variant| variant.fields.iter().any(|field| field.ty == ty))
    }

    /// A constructor applied to new variables, as the pattern of a match on `scrutinee`.
    pub fn pattern(&self, variant: &Variant<'a>, scrutinee: Term<'a>) -> Term<'a> {
        let names = self.field_names.borrow().get(&variant.head).copied();
        // Of all fields, only those of the built-in types take over the mark of their scrutinee.
        let inherited = scrutinee.variable().filter(|_| matches!(variant.head, Head::Prim(_)));
        let field = |(at, field): (usize, &Binder<'a>)| {
            let name = names.and_then(|names| names.get(at).copied()).unwrap_or(field.name);
            self.variable(name, field.ty, inherited.map_or(field.quantity, |it| it.quantity))
        };
        self.term(variant.head, &variant.fields.iter().enumerate().map(field).collect::<Vec<_>>())
    }

    /// The constructor of a term and its fields. A numeral above zero counts as a successor.
    pub fn constructed(&self, term: Term<'a>) -> Option<(Head<'a>, Vec<Term<'a>>)> {
        match term.head {
            Head::Number(number @ 1..) => {
                Some((Head::Prim(Prim::Suc), vec![self.leaf(Head::Number(number - 1))]))
            }
            Head::Literal(_) => None,
            head => head.is_constructor().then(|| (head, term.args.to_vec())),
        }
    }

    /// The types of a constructor's fields in a type in normal form.
    pub fn field_types(&self, ty: Term<'a>, constructor: Head<'a>) -> Option<Vec<Term<'a>>> {
        if ty.head == Head::Product {
            return Some(ty.args.to_vec());
        }
        let variant = self.variants(ty)?.iter().find(|variant| variant.head == constructor)?;
        Some(variant.fields.iter().map(|field| field.ty).collect())
    }
}

impl<'a> Theory<'a> {
    /// The values within some propositions, each with its type, where that is known.
    pub fn typed_subterms(
        &self,
        propositions: impl Iterator<Item = Term<'a>>,
    ) -> Vec<(Term<'a>, Term<'a>)> {
        let mut found = Vec::new();
        propositions.for_each(|proposition| self.add_typed(proposition, None, &mut found));
        found
    }

    fn add_typed(
        &self,
        term: Term<'a>,
        ty: Option<Term<'a>>,
        found: &mut Vec<(Term<'a>, Term<'a>)>,
    ) {
        if found.iter().any(|&(known, _)| known == term) {
            return;
        }
        let ty = ty.or_else(|| self.type_of(term));
        found.extend(ty.filter(|ty| !ty.is(Prim::Type)).map(|ty| (term, ty)));
        let types = self.argument_types(term, ty).unwrap_or_default();
        for (at, &arg) in term.args.iter().enumerate() {
            deep(|| self.add_typed(arg, types.get(at).copied(), found));
        }
    }

    /// The types of a term's arguments. Those of a constructor's follow from its own.
    pub fn argument_types(&self, term: Term<'a>, ty: Option<Term<'a>>) -> Option<Vec<Term<'a>>> {
        match term.head {
            Head::Equation => Some(vec![self.keyword(Prim::Type), term.args[0], term.args[0]]),
            Head::Call(entry) => {
                let (mut rest, mut types) = (self.signature(entry)?, Vec::new());
                for &arg in term.args {
                    types.push(self.normal(self.domain(rest)?.ty));
                    rest = self.codomain(rest, arg)?;
                }
                Some(types)
            }
            head => self.field_types(ty?, head),
        }
    }
}
