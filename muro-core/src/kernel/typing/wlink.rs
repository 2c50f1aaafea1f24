//! `wlink`: checked arithmetic on unsigned words agrees with `Nat`. It reads both types unreduced.

use super::uses::Uses;
use super::{Checking, Place, Type, Typer};
use crate::book::{Global, bundled_definition};
use crate::kernel::fuel::Reduced;
use crate::kernel::machine::{Thunk, Value};
use crate::kernel::program::Resolver;
use crate::kernel::term::{Form, Term};
use crate::primitive::{Literal, Prim, Width};
use crate::syntax::Mode;

/// `{op a b ≡ wsome result : Opt W}`
struct Success<'a> {
    operation: Prim,
    operands: [&'a Thunk<'a>; 2],
    result: &'a Thunk<'a>,
    width: Width,
}

impl<'a> Typer<'a> {
    pub(super) fn check_wlink(
        &mut self,
        term: &'a Term<'a>,
        goal: Type<'a>,
        place: Place,
    ) -> Checking<Uses<'a>> {
        if place.mode == Mode::Run {
            return Err(self.refuse(term, "no promotion: `wlink` in run mode"));
        }
        let (given, uses) = self.infer(&term.parts[0], place)?;
        let mut linked = false;
        if let Some(success) = self.success(given) {
            linked = self.is_bound(term, &success, goal)? || {
                let exact = self.exact(term, &success)?;
                let value = self.machine.build(Form::Prim(Prim::ToNat), &[success.result]);
                let equation = [self.machine.keyword(Prim::Nat), value, exact];
                self.machine.identical(self.machine.build(Form::Equation, &equation), goal)?
            };
        } else if let Some(success) = self.success(goal) {
            let exact = self.exact(term, &success)?;
            let word = self.machine.build(Form::Prim(success.width.from_nat()), &[exact]);
            linked = self.is_bound(term, &success, given)?
                && self.machine.identical(word, success.result)?;
        }
        if linked {
            return Ok(uses);
        }
        let fault = self.refuse(term, "`wlink` does not lead from this proof to the expected type");
        self.note_term("expected", goal);
        self.note_term("given", given);
        self.note(
            "both are read as written, so aliases and equal but different operands do not count",
        );
        Err(fault)
    }

    /// The parts of a term, if it is written with this head.
    fn written<const N: usize>(
        &mut self,
        term: &'a Thunk<'a>,
        form: Form,
    ) -> Option<[&'a Thunk<'a>; N]> {
        let term = self.machine.peel(term);
        (term.term.form == form && term.term.parts.len() == N)
            .then(|| std::array::from_fn(|at| self.machine.part(term, at)))
    }

    fn success(&mut self, ty: Type<'a>) -> Option<Success<'a>> {
        let [carrier, left, right] = self.written(ty, Form::Equation)?;
        let [word] = self.written(carrier, Form::Prim(Prim::Opt))?;
        let [result] = self.written(right, Form::Prim(Prim::WSome))?;
        let (Form::Prim(word), Form::Prim(operation @ (Prim::Addc | Prim::Subc | Prim::Mulc))) =
            (word.term.form, left.term.form)
        else {
            return None;
        };
        let width = Width::of(word).filter(|&width| width != Width::I64)?;
        Some(Success { operation, operands: self.written(left, left.term.form)?, result, width })
    }

    fn as_numbers(&self, success: &Success<'a>) -> [&'a Thunk<'a>; 2] {
        success.operands.map(|word| self.machine.build(Form::Prim(Prim::ToNat), &[word]))
    }

    /// The same operation on `Nat`.
    fn exact(&mut self, at: &Term, success: &Success<'a>) -> Checking<&'a Thunk<'a>> {
        let function = match success.operation {
            Prim::Addc => self.bundled(at, "plus")?,
            Prim::Subc => self.bundled(at, "minus")?,
            _ => self.bundled(at, "plus").and_then(|_| self.bundled(at, "times"))?,
        };
        Ok(self.machine.applied(self.machine.build(function, &[]), &self.as_numbers(success)))
    }

    /// Whether a type says that the exact result fits the word.
    fn is_bound(&mut self, at: &Term, success: &Success<'a>, ty: Type<'a>) -> Checking<bool> {
        let head = self.machine.head(ty);
        let &[low, high] = self.machine.arguments(ty) else { return Ok(false) };
        if !matches!(head, Form::Definition(id) if self.machine.item(id).name == "Le") {
            return Ok(false);
        }
        self.bundled(at, "Le")?;
        if success.operation == Prim::Subc {
            let [a, b] = self.as_numbers(success);
            return Ok(self.machine.identical(low, b)? && self.machine.identical(high, a)?);
        }
        let exact = self.exact(at, success)?;
        let next = self.machine.build(Form::Prim(Prim::Suc), &[exact]);
        Ok(self.machine.identical(low, next)?
            && self.is_power_of_two(high, success.width.bits())?)
    }

    fn is_power_of_two(&mut self, numeral: &'a Thunk<'a>, bits: u32) -> Reduced<bool> {
        let mut inner = self.machine.peel(numeral);
        while let Some([less]) = self.written(inner, Form::Prim(Prim::Suc)) {
            inner = less;
        }
        if inner.term.form != Form::Literal
            && !matches!(inner.only_value(), Some(Value::Literal(_)))
        {
            return Ok(false);
        }
        let value = self.machine.force(numeral)?;
        Ok(self.machine.as_literal(value)?.and_then(Literal::to_natural)
            == Some((1u128 << bits).into()))
    }

    /// The book's definition of this name, which has to be the same as the bundled one.
    fn bundled(&mut self, at: &Term, name: &str) -> Checking<Form> {
        let (arena, program) = (self.machine.arena, self.machine.program);
        if let Some(Global::Entry(id)) = program.book.global(name)
            && let Some(own) = program.book.definition(id)
            && let Some(bundled) = bundled_definition(arena, name)
            && own.mode == bundled.mode
        {
            let mut resolver = Resolver::new(arena, &program.book);
            let mut same = true;
            for (own, bundled) in
                [(program.item(id).ty, &bundled.ty), (self.machine.body(id).term, &bundled.body)]
            {
                let [own, bundled] =
                    [own, resolver.resolve(bundled)].map(|term| self.machine.delay(term, None));
                same = same && self.machine.identical(own, bundled)?;
            }
            if same {
                return Ok(Form::Definition(id));
            }
        }
        Err(self.refuse(
            at,
            format_args!(
                "`wlink` needs `{name}` to be defined just as the standard library defines it"
            ),
        ))
    }
}
