//! Typing of keywords, by their rows in the table of primitives.

use super::classes::Class;
use super::uses::Uses;
use super::{Checking, Inferred, Place, Type, Typer};
use crate::kernel::machine::Value;
use crate::kernel::term::{Form, Term, UNNAMED};
use crate::primitive::{Literal, Prim, Rule, Sort, Width};

impl<'a> Typer<'a> {
    pub(super) fn infer_primitive(
        &mut self,
        term: &'a Term<'a>,
        prim: Prim,
        place: Place,
    ) -> Inferred<'a> {
        match *prim.rule() {
            Rule::BaseType { .. } => self.type_former(term, place),
            Rule::Constant(ty) => Ok((self.machine.keyword(ty), &[])),
            Rule::Operation(operands, result, _) => self.operation(term, operands, result, place),
            Rule::Fold(over) => self.fold(term, over, place),
            Rule::Form(_) => self.infer_keyword_form(term, prim, place),
        }
    }

    fn infer_keyword_form(&mut self, term: &'a Term<'a>, prim: Prim, place: Place) -> Inferred<'a> {
        match (prim, term.parts) {
            (Prim::Suc, _) => {
                self.operation(term, &[Sort::Plain(Prim::Nat)], Sort::Plain(Prim::Nat), place)
            }
            (Prim::WSome, _) => self.operation(term, &[Sort::Word], Sort::OptWord, place),
            (Prim::Opt | Prim::Stream | Prim::Bisim | Prim::Tensor, _) => {
                self.type_former(term, place)
            }
            (Prim::Uncons, [stream]) => {
                let (ty, uses) = self.infer(stream, place)?;
                Ok((self.layer(stream, ty, ty)?.ty, uses))
            }
            (Prim::PackI, _) => {
                let signed = Sort::Plain(Prim::I64);
                let (element, uses) = self.operation(term, &[signed, signed], signed, place)?;
                let length = self.machine.literal(Literal::Word(Width::I64, 2));
                Ok((self.machine.build(Form::Prim(Prim::Tensor), &[element, length]), uses))
            }
            (Prim::AddT, [first, second]) => {
                let (ty, uses) = self.infer(first, place)?;
                self.expect::<2>(first, ty, Form::Prim(Prim::Tensor), "a tensor")?;
                let more = self.check(second, ty, place)?;
                Ok((ty, self.add(term, uses, more)?))
            }
            (Prim::Type, _) => {
                let fault = self.refuse(term, "`Type` has no type");
                self.note("only a small type can stand here, not `Type` or a Π that ends in it");
                Err(fault)
            }
            _ => {
                Err(self.refuse(term, format_args!("`{}` needs an expected type", prim.keyword())))
            }
        }
    }

    fn type_former(&mut self, term: &'a Term<'a>, place: Place) -> Inferred<'a> {
        self.only_in_spec(term, place)?;
        match (term.form, term.parts) {
            (Form::Prim(Prim::Opt), [payload]) => self.well_formed(payload)?,
            (Form::Prim(Prim::Stream), [element]) => self.small(element)?,
            (Form::Prim(Prim::Bisim), [left, right]) => self.form_bisimulation(left, right)?,
            (Form::Prim(Prim::Tensor), [element, length]) => {
                self.small(element)?;
                let reduced = self.whnf(self.here(element))?;
                if !reduced.is(Prim::I64) && !reduced.is(Prim::F32) {
                    return Err(self.unexpected(element, "`I64` or `F32`", self.here(element)));
                }
                self.check(length, self.machine.keyword(Prim::I64), place)?;
            }
            _ => {}
        }
        Ok((self.machine.keyword(Prim::Type), &[]))
    }

    fn operation(
        &mut self,
        term: &'a Term<'a>,
        sorts: &[Sort],
        result: Sort,
        place: Place,
    ) -> Inferred<'a> {
        let (mut word, mut uses) = (None, Uses::default());
        for (operand, &sort) in term.parts.iter().zip(sorts) {
            let more = if sort == Sort::Word && word.is_none() {
                let (ty, uses) = self.infer(operand, place)?;
                word = match self.whnf(ty)? {
                    Value::Node(Form::Prim(prim), _) if Width::of(prim).is_some() => Some(prim),
                    _ => {
                        return Err(self.unexpected(
                            operand,
                            "a word: `U8`, `U32`, `U64` or `I64`",
                            ty,
                        ));
                    }
                };
                uses
            } else {
                let ty = self.sort_type(term, sort, word)?;
                self.check(operand, ty, place)?
            };
            uses = self.add(operand, uses, more)?;
        }
        Ok((self.sort_type(term, result, word)?, uses))
    }

    #[inline]
    fn sort_type(&mut self, at: &Term, sort: Sort, word: Option<Prim>) -> Checking<Type<'a>> {
        let (machine, word) = (&self.machine, word.unwrap_or(Prim::U8));
        let option = |payload| machine.build(Form::Prim(Prim::Opt), &[machine.keyword(payload)]);
        Ok(match (sort, machine.program.maybe) {
            (Sort::Plain(prim), _) => machine.keyword(prim),
            (Sort::Word, _) => machine.keyword(word),
            (Sort::OptWord, _) => option(word),
            (Sort::OptOctet, _) => option(Prim::U8),
            (Sort::MaybeSplit, Some(maybe)) => {
                let split = [Prim::U8, Prim::Slice].map(|prim| machine.keyword(prim));
                machine.build(maybe.ty, &[machine.build(Form::Product, &split)])
            }
            (Sort::MaybeSplit, None) => {
                let fault = self.refuse(
                    at,
                    "`sliceUncons` answers in `Maybe`, but this book has no such option type",
                );
                self.note("import \"std:maybe.muro\", or declare `Maybe A` with just `nothing` and `just A`");
                return Err(fault);
            }
        })
    }

    fn fold(&mut self, term: &'a Term<'a>, over: Prim, place: Place) -> Inferred<'a> {
        self.well_formed(&term.parts[0])?;
        let (arena, total) = (self.machine.arena, self.here(&term.parts[0]));
        // `U8 → Slice → A → A`, where A is the one variable outside the three arrows.
        let domains =
            [*Term::keyword(Prim::U8), *Term::keyword(Prim::Slice), Term::leaf(Form::Local(2))];
        let step = domains.into_iter().rfold(Term::leaf(Form::Local(3)), |rest, domain| {
            Term::pi(arena, &UNNAMED, domain, rest)
        });
        let step = self.machine.delay(arena.alloc(step), self.machine.bind(None, total));
        let mut uses = Uses::default();
        for (operand, ty) in term.parts[1..].iter().zip([total, step, self.machine.keyword(over)]) {
            let more = self.check(operand, ty, place)?;
            uses = self.add(operand, uses, more)?;
        }
        Ok((total, uses))
    }

    /// Checks `wnone` or `wsome`.
    pub(super) fn check_option(
        &mut self,
        term: &'a Term<'a>,
        ty: Type<'a>,
        place: Place,
    ) -> Checking<Uses<'a>> {
        if !self.whnf(ty)?.is(Prim::Opt) {
            return Err(self.misplaced(term, "a constructor of `Opt`", ty));
        }
        let payload = self.option_payload(term, ty)?;
        term.parts.first().map_or(Ok(&[]), |operand| self.check(operand, payload, place))
    }

    /// The `A` of an `Opt A` that is built or matched.
    pub(super) fn option_payload(&mut self, at: &'a Term<'a>, ty: Type<'a>) -> Checking<Type<'a>> {
        let [payload] = self.expect(at, ty, Form::Prim(Prim::Opt), "an `Opt`")?;
        if self.is_in(Class::Data, payload)? {
            return Ok(payload);
        }
        Err(self.unexpected(at, "an `Opt` of Data, since no other can be built or matched", ty))
    }
}
