//! Values of which only the type is known.

use super::calls::Function;
use super::{Bounds, Case, Env, Evaluator, GaveUp, Id, Precision, Tag, Tried, Value};
use crate::book::EntryId;
use crate::kernel::term::Form;
use crate::primitive::{Literal, Prim, Width};
use crate::solve::bits::Bit;

/// The depth of what a call returns. Recursion is never unrolled on it.
pub(super) const RESULT: u32 = 1000;

#[derive(Clone, Copy)]
pub(super) struct Unknown<'a> {
    pub ty: Id,
    /// How many constructors lie between it and an input.
    pub depth: u32,
    /// The call that it stands for, if lemmas may speak of it.
    pub call: Option<(EntryId, &'a [Id])>,
}

pub(super) type Unknowns<'a> = Vec<Unknown<'a>>;

impl<'a> Evaluator<'a> {
    /// Any value of a type.
    pub fn any(&mut self, ty: Id) -> Tried<Id> {
        self.any_at(ty, 0)
    }

    pub(super) fn any_at(&mut self, ty: Id, depth: u32) -> Tried<Id> {
        let value = match (self.head(ty), self.precision) {
            (Some((Form::Prim(prim), [])), _) if Width::of(prim).is_some() => {
                let width = Width::of(prim).ok_or(GaveUp)?;
                self.met_words = true;
                Value::Word(width, self.circuit.any_number(width.wrap(u64::MAX)))
            }
            (Some((Form::Prim(prim @ (Prim::Slice | Prim::Bytes | Prim::String)), [])), _) => {
                self.met_words = true;
                Value::Text(self.any_text(prim))
            }
            (Some((Form::Prim(Prim::Nat), [])), Precision::Bounded(Bounds { depth, .. })) => {
                self.binding.depth = depth;
                Value::Nat(self.circuit.any_number(2 * u64::from(depth) + 1))
            }
            _ => {
                self.unknowns.push(Unknown { ty, depth, call: None });
                Value::Unknown(self.unknowns.len() - 1)
            }
        };
        Ok(self.intern(value))
    }

    pub fn type_of_unknown(&self, unknown: usize) -> Id {
        self.unknowns[unknown].ty
    }

    pub(super) fn is_unknown_number(&self, id: Id) -> bool {
        let Value::Unknown(unknown) = self.value(id) else { return false };
        matches!(self.head(self.unknowns[unknown].ty), Some((Form::Prim(Prim::Nat), _)))
    }

    pub(super) fn apply_unknown(&mut self, unknown: usize, argument: Id) -> Tried<Id> {
        let ty = self.codomain(self.unknowns[unknown].ty, argument)?;
        self.congruent(Function::Unknown(unknown), &[argument], &mut |this| this.any_at(ty, RESULT))
    }

    /// One case for each constructor of the unknown's type, with new unknowns as its fields.
    pub(super) fn split(&mut self, unknown: usize) -> Tried<Vec<Case<'a>>> {
        let Unknown { ty, depth, .. } = self.unknowns[unknown];
        let plain = |tag| (tag, Vec::new());
        let constructors = match self.head(ty).ok_or(GaveUp)? {
            (Form::Prim(Prim::Unit), _) => vec![plain(Tag::of(Prim::Tt))],
            (Form::Prim(Prim::WBool), _) => {
                vec![plain(Tag::of(Prim::WTrue)), plain(Tag::of(Prim::WFalse))]
            }
            (Form::Prim(Prim::Nat), _) => {
                vec![plain(Tag::ZERO), (Tag::of(Prim::Suc), vec![self.any_at(ty, depth + 1)?])]
            }
            (Form::Prim(Prim::Opt), &[payload]) => {
                let some = (Tag::of(Prim::WSome), vec![self.any_at(payload, depth)?]);
                vec![some, plain(Tag::of(Prim::WNone))]
            }
            (Form::Product, &[first, second]) => {
                let halves = vec![self.any_at(first, depth)?, self.any_at(second, depth)?];
                vec![(Tag::Form(Form::Pair), halves)]
            }
            (Form::Prim(Prim::Atom), _) => {
                let named = self.program.atoms.iter().map(|atom| Tag::Literal(Literal::Atom(atom)));
                named.chain((!self.is_bounded()).then_some(Tag::OtherAtom)).map(plain).collect()
            }
            (Form::Data(id), arguments) => self.constructors(id, arguments, depth)?,
            _ => return Err(GaveUp),
        };
        // Each constructor takes a share of what the earlier ones left, and the last takes the rest.
        let (mut cases, mut rest) = (Vec::new(), Bit::TRUE);
        for (at, (tag, fields)) in constructors.iter().enumerate() {
            let passed =
                if at + 1 == constructors.len() { Bit::FALSE } else { self.circuit.input() };
            let guard = self.circuit.and(rest, !passed);
            rest = self.circuit.and(rest, passed);
            cases.push(self.case(guard, *tag, fields));
        }
        Ok(cases)
    }

    /// The constructors of a data type that its indices allow.
    fn constructors(
        &mut self,
        id: EntryId,
        arguments: &[Id],
        depth: u32,
    ) -> Tried<Vec<(Tag<'a>, Vec<Id>)>> {
        let data = self.program.data(id);
        let (parameters, indices) = arguments.split_at_checked(data.parameters).ok_or(GaveUp)?;
        let at_bound = self.bounds().is_some_and(|bounds| depth >= bounds.depth);
        // A value has one constructor, so in a search all use the same fields. A tree then has as
        // many unknowns as its widest shape, and not as all its shapes together.
        let (mut possible, mut shared) = (Vec::new(), Vec::<(Id, Id)>::new());
        for (position, constructor) in data.constructors.iter().enumerate() {
            let mut ty = self.eval(constructor.ty, self.bind(Env::default(), parameters))?;
            let (mut fields, mut recursive) = (Vec::new(), false);
            for _ in 0..constructor.fields {
                let domain = self.domain(ty)?;
                let is_recursive = self.head(domain).is_some_and(|it| it.0 == Form::Data(id));
                let unused = shared.iter().find(|(ty, it)| *ty == domain && !fields.contains(it));
                let field = match unused {
                    Some(&(_, field)) => field,
                    None => {
                        let field = self.any_at(domain, depth + u32::from(is_recursive))?;
                        shared.extend(self.is_bounded().then_some((domain, field)));
                        field
                    }
                };
                recursive |= is_recursive;
                fields.push(field);
                ty = self.codomain(ty, field)?;
            }
            let (_, own) = self.head(ty).ok_or(GaveUp)?;
            let mut impossible = recursive && at_bound;
            if impossible {
                self.binding.depth = depth;
            }
            for (&have, &want) in indices.iter().zip(own.iter().skip(data.parameters)) {
                impossible = impossible || self.clash(have, want)?;
            }
            if !impossible {
                possible.push((Tag::Form(Form::Constructor(position as u16, id)), fields));
            }
        }
        Ok(possible)
    }

    /// Whether two indices differ in a constructor, whatever the unknowns in them are.
    fn clash(&mut self, a: Id, b: Id) -> Tried<bool> {
        self.step(|this| {
            match (this.value(a), this.value(b)) {
                (Value::Nat(a), Value::Nat(b)) => return Ok(this.circuit.equal(a, b) == Bit::FALSE),
                (Value::Nat(_) | Value::Sum(_), Value::Nat(_) | Value::Sum(_)) => {}
                _ => return Ok(false),
            }
            let ([a], [b]) = (this.cases(a)?, this.cases(b)?) else { return Ok(false) };
            let is_constructor = |tag| {
                matches!(tag, Tag::ZERO | Tag::Form(Form::Prim(Prim::Suc) | Form::Constructor(..)))
            };
            if !is_constructor(a.tag) || !is_constructor(b.tag) {
                return Ok(false);
            }
            let mut clash = a.tag != b.tag;
            for (&a, &b) in a.fields.iter().zip(b.fields) {
                clash = clash || this.clash(a, b)?;
            }
            Ok(clash)
        })
    }

    /// How many values a type has, if none of its constructors has a field.
    pub(super) fn enumeration_size(&self, ty: Id) -> Option<usize> {
        match self.head(ty)? {
            (Form::Prim(Prim::Unit), _) => Some(1),
            (Form::Prim(Prim::WBool), _) => Some(2),
            (Form::Data(id), _) => {
                let constructors = self.program.data(id).constructors;
                constructors.iter().all(|it| it.fields == 0).then_some(constructors.len())
            }
            _ => None,
        }
    }
}
