//! Unknown arguments for a function type, and the terms that a solution makes of them.

use super::bits::Bit;
use super::symbolic::{Env, Evaluator, GaveUp, Id, Tag, Tried, Value};
use crate::kernel::term::{Form, Term};
use crate::primitive::{Literal, Prim};
use crate::stack::deep;

pub(super) struct Inputs {
    pub arguments: Vec<Id>,
    types: Vec<Id>,
    /// The type that is left after them.
    pub result: Id,
    /// Whether those that are proofs have one.
    hypotheses: Bit,
}

impl Inputs {
    /// If real arguments are given, they are varied.
    pub fn new<'a>(
        evaluator: &mut Evaluator<'a>,
        ty: &'a Term<'a>,
        real: &'a [Term<'a>],
    ) -> Tried<Self> {
        let result = evaluator.eval(ty, Env::default())?;
        let mut inputs =
            Self { arguments: Vec::new(), types: Vec::new(), result, hypotheses: Bit::TRUE };
        while evaluator.is_closure(inputs.result, Form::Pi) {
            let domain = evaluator.domain(inputs.result)?;
            let argument = match (real.get(inputs.types.len()), evaluator.head(domain)) {
                (Some(real), _) => {
                    let real = evaluator.eval(real, Env::default())?;
                    evaluator.vary(real)?
                }
                (_, Some((Form::Prim(Prim::Type), _))) => {
                    evaluator.eval(Term::keyword(Prim::Nat), Env::default())?
                }
                _ => evaluator.any(domain)?,
            };
            let holds = holds(evaluator, domain)?;
            inputs.hypotheses = evaluator.circuit.and(inputs.hypotheses, holds);
            inputs.arguments.push(argument);
            inputs.types.push(domain);
            inputs.result = evaluator.codomain(inputs.result, argument)?;
        }
        Ok(inputs)
    }

    /// Arguments that meet the hypotheses and set a bit.
    pub fn solve<'a>(
        &self,
        evaluator: &mut Evaluator<'a>,
        wanted: Bit,
    ) -> Tried<Option<Vec<Term<'a>>>> {
        let Some(model) = evaluator.satisfy(&[self.hypotheses, wanted]) else { return Ok(None) };
        let mut reader = Reader { evaluator, model: &|bit| model.is_set(bit) };
        let typed = self.arguments.iter().zip(&self.types);
        let terms = typed.map(|(&argument, &ty)| match reader.proof(ty) {
            Ok(proof) => Ok(proof),
            Err(GaveUp) => reader.term(argument),
        });
        terms.collect::<Tried<_>>().map(Some)
    }
}

/// Whether a type has a value, where it is built of equations, `Empty` and products.
pub(super) fn holds(evaluator: &mut Evaluator, ty: Id) -> Tried<Bit> {
    deep(|| match evaluator.value(ty) {
        Value::Closure(equation) if equation.term.form == Form::Equation => {
            let left = evaluator.eval(&equation.term.parts[1], equation.env)?;
            let right = evaluator.eval(&equation.term.parts[2], equation.env)?;
            evaluator.equal(left, right)
        }
        Value::Choice(condition, yes, no) => {
            let (yes, no) = (holds(evaluator, yes)?, holds(evaluator, no)?);
            Ok(evaluator.circuit.select(condition, yes, no))
        }
        Value::Sum(cases) => cases.iter().try_fold(Bit::TRUE, |all, case| {
            let own = match (case.tag, case.fields) {
                (Tag::Form(Form::Prim(Prim::Empty)), _) => Bit::FALSE,
                (Tag::Form(Form::Product), &[first, second]) => {
                    let (first, second) = (holds(evaluator, first)?, holds(evaluator, second)?);
                    evaluator.circuit.and(first, second)
                }
                _ => Bit::TRUE,
            };
            let own = evaluator.circuit.implies(case.guard, own);
            Ok(evaluator.circuit.and(all, own))
        }),
        _ => Ok(Bit::TRUE),
    })
}

struct Reader<'r, 'a> {
    evaluator: &'r mut Evaluator<'a>,
    model: &'r dyn Fn(Bit) -> bool,
}

impl<'a> Reader<'_, 'a> {
    /// The proof of a statement that holds by computation.
    fn proof(&mut self, ty: Id) -> Tried<Term<'a>> {
        match self.evaluator.value(ty) {
            _ if self.evaluator.is_closure(ty, Form::Equation) => Ok(*Term::keyword(Prim::Refl)),
            Value::Choice(bit, yes, no) => {
                deep(|| self.proof(if (self.model)(bit) { yes } else { no }))
            }
            Value::Sum(cases) => match cases.iter().find(|case| (self.model)(case.guard)) {
                Some(case) if case.tag == Tag::of(Prim::Unit) => Ok(*Term::keyword(Prim::Tt)),
                Some(case) if case.tag == Tag::Form(Form::Product) => {
                    let halves = case.fields.iter().map(|&half| deep(|| self.proof(half)));
                    let halves = halves.collect::<Tried<Vec<_>>>()?;
                    Ok(Term::node(self.evaluator.circuit.arena, Form::Pair, &halves))
                }
                _ => Err(GaveUp),
            },
            _ => Err(GaveUp),
        }
    }

    fn term(&mut self, id: Id) -> Tried<Term<'a>> {
        let (arena, model) = (self.evaluator.circuit.arena, self.model);
        let literal = |literal| Term::of_literal(arena, literal);
        match self.evaluator.value(id) {
            Value::Word(width, bits) => {
                return Ok(literal(Literal::Word(width, bits.value(model))));
            }
            Value::Nat(number) => return Ok(literal(Literal::Nat(number.value(model)))),
            Value::Text(text) => {
                let octets = (0..text.length.value(model)).map(|index| {
                    let index = self.evaluator.circuit.constant(index);
                    Ok(self.evaluator.octet(text, index)?.value(model) as u8)
                });
                let octets = &*arena.alloc_slice_copy(&octets.collect::<Tried<Vec<_>>>()?);
                return Ok(literal(match self.evaluator.is_string(id) {
                    true => Literal::String(str::from_utf8(octets).map_err(|_| GaveUp)?),
                    false => Literal::Bytes(octets),
                }));
            }
            Value::Unknown(unknown) => {
                if let Ok(proof) = self.proof(self.evaluator.type_of_unknown(unknown)) {
                    return Ok(proof);
                }
            }
            _ => {}
        }
        // The solution knows nothing of a value that is only now taken apart, and any case will do.
        let cases = self.evaluator.cases(id)?;
        let case = cases.iter().find(|case| model(case.guard));
        let case =
            case.or_else(|| cases.iter().min_by_key(|case| case.fields.len())).ok_or(GaveUp)?;
        let fields = case.fields.iter().map(|&field| deep(|| self.term(field)));
        let fields = fields.collect::<Tried<Vec<_>>>()?;
        match case.tag {
            Tag::Literal(value) => Ok(literal(value)),
            Tag::Form(form @ (Form::Constructor(..) | Form::Data(_))) if !fields.is_empty() => {
                Ok(Term::node(arena, Form::App, &[&[Term::leaf(form)], &fields[..]].concat()))
            }
            Tag::Form(form) => Ok(Term::node(arena, form, &fields)),
            Tag::OtherAtom => Err(GaveUp),
        }
    }
}
