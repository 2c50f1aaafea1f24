//! The operations on words and texts.
//!
//! On known operands the table of primitives gives the answer, as it does for the kernel. On others
//! a circuit does, and the tests compare each circuit with its row. An operation that has no
//! circuit is an unknown function of the type in its row.

use super::calls::Function;
use super::unknowns::RESULT;
use super::{Evaluator, GaveUp, Id, Tag, Tried, Value};
use crate::kernel::term::Form;
use crate::primitive::{Answer, Literal, Prim, Rule, Sort, Width};
use crate::solve::bits::{Bit, Number};

impl<'a> Evaluator<'a> {
    pub fn operation(&mut self, prim: Prim, operands: &[Id]) -> Tried<Id> {
        let Rule::Operation(sorts, result, compute) = *prim.rule() else { return Err(GaveUp) };
        let known = operands.iter().zip(sorts).map(|(&operand, &sort)| self.known(operand, sort));
        if let Some(literals) = known.collect::<Option<Vec<_>>>() {
            self.circuit.work += prim.cost(&literals) as u64;
            return self.answer(compute(&literals, self.arena).ok_or(GaveUp)?);
        }
        let takes_text = matches!(self.value(operands[0]), Value::Text(_));
        let exact = match takes_text {
            true => self.on_text(prim, operands)?,
            false => self.on_words(prim, operands, result)?,
        };
        if let Some(exact) = exact {
            return Ok(exact);
        }
        let ty = match result {
            Sort::Plain(ty) => ty,
            Sort::Word => self.operand(operands[0])?.0.ty(),
            _ => return Err(GaveUp),
        };
        let ty = self.node(Tag::of(ty), &[]);
        self.congruent(Function::Operation(prim), operands, &mut |this| this.any_at(ty, RESULT))
    }

    fn known(&self, operand: Id, sort: Sort) -> Option<Literal<'a>> {
        match self.value(operand) {
            Value::Word(width, number) => Some(Literal::Word(width, number.constant()?)),
            Value::Nat(number) => Some(Literal::Nat(number.constant()?)),
            Value::Sum([case]) => match case.tag {
                Tag::Literal(big @ Literal::Big(_)) => Some(big),
                _ => None,
            },
            Value::Text(text) if sort == Sort::Plain(Prim::String) => {
                str::from_utf8(self.known_octets(text)?).ok().map(Literal::String)
            }
            Value::Text(text) => self.known_octets(text).map(Literal::Bytes),
            _ => None,
        }
    }

    pub fn answer(&mut self, answer: Answer<'a>) -> Tried<Id> {
        match answer {
            Answer::Literal(literal) => Ok(self.literal(literal)),
            Answer::Bool(holds) => Ok(self.boolean(holds.into())),
            Answer::Opt(width, bits) => {
                let number = self.circuit.constant(bits.unwrap_or(0));
                Ok(self.optional(bits.is_some().into(), width, number))
            }
            Answer::Split(parts) => {
                let (first, rest) = parts.unwrap_or_default();
                let halves = [Literal::Word(Width::U8, first.into()), Literal::Bytes(rest)];
                let halves = halves.map(|half| self.literal(half));
                self.maybe_pair(parts.is_some().into(), halves)
            }
        }
    }

    fn optional(&mut self, present: Bit, width: Width, number: Number<'a>) -> Id {
        let word = self.word(width, number);
        self.either(present, Tag::of(Prim::WSome), &[word], Tag::of(Prim::WNone))
    }

    fn maybe_pair(&mut self, present: Bit, halves: [Id; 2]) -> Tried<Id> {
        let maybe = self.program.maybe.ok_or(GaveUp)?;
        let pair = self.node(Tag::Form(Form::Pair), &halves);
        Ok(self.either(present, Tag::Form(maybe.just), &[pair], Tag::Form(maybe.nothing)))
    }

    pub(super) fn operand(&self, id: Id) -> Tried<(Width, Number<'a>)> {
        if let Value::Word(width, bits) = self.value(id) { Ok((width, bits)) } else { Err(GaveUp) }
    }

    fn on_text(&mut self, prim: Prim, operands: &[Id]) -> Tried<Option<Id>> {
        use Prim::*;
        let text = self.text(operands[0])?;
        let one = self.circuit.constant(1);
        let result = match (prim, &operands[1..]) {
            (StrBytes, _) => text,
            (StrCat | BytesCat, &[back]) => self.join(text, self.text(back)?),
            (BytesLen | SliceLen, _) => return Ok(Some(self.word(Width::U64, text.length))),
            // Bounded strings are ASCII, but for the book's own.
            (StrLen, _) if self.is_bounded() => {
                return Ok(Some(self.intern(Value::Nat(text.length))));
            }
            (StrEq | BytesEq | SliceEq, &[other]) => {
                let pair = [operands[0].min(other), operands[0].max(other)];
                let (a, b) = (self.text(pair[0])?, self.text(pair[1])?);
                let mut compare =
                    |this: &mut Self| this.same_octets(a, b).map(|it| this.boolean(it));
                return match self.is_bounded()
                    || self.known_octets(a).or(self.known_octets(b)).is_some()
                {
                    true => compare(self).map(Some),
                    false => {
                        self.congruent(Function::Operation(SliceEq), &pair, &mut compare).map(Some)
                    }
                };
            }
            (BytesGet | SliceGet, &[index]) => {
                let (_, index) = self.operand(index)?;
                let (inside, octet) =
                    (self.circuit.less(index, text.length), self.octet(text, index)?);
                return Ok(Some(self.optional(inside, Width::U8, octet)));
            }
            (SliceOf, &[offset, length]) => {
                let rest = self.skip(text, self.operand(offset)?.1);
                self.take(rest, self.operand(length)?.1)
            }
            (SliceUntil, &[mark]) => {
                let index = self.find(text, self.operand(mark)?.1)?;
                text.cut_to(index)
            }
            (SliceAfter, &[mark]) => {
                let index = self.find(text, self.operand(mark)?.1)?;
                let past = self.circuit.add(index, one);
                self.skip(text, past)
            }
            (SliceUncons, _) => {
                let (first, rest) = (self.octet(text, Number::ZERO)?, self.skip(text, one));
                let halves = [self.word(Width::U8, first), self.intern(Value::Text(rest))];
                let present = self.circuit.less(Number::ZERO, text.length);
                return self.maybe_pair(present, halves).map(Some);
            }
            _ => return Ok(None),
        };
        Ok(Some(self.intern(Value::Text(result))))
    }

    fn on_words(&mut self, prim: Prim, operands: &[Id], result: Sort) -> Tried<Option<Id>> {
        use Prim::*;
        let (width, a, b) = match (self.value(operands[0]), operands.get(1).map(|&b| self.value(b)))
        {
            (Value::Word(width, a), Some(Value::Word(other, b))) if width == other => (width, a, b),
            (Value::Word(width, a), Some(Value::Nat(count))) => (width, a, count),
            (Value::Word(width, a), None) => (width, a, Number::ZERO),
            (Value::Nat(a), None) => (Width::U64, a, Number::ZERO),
            _ => return Ok(None),
        };
        let circuit = &mut self.circuit;
        let number = match prim {
            ToNat => return Ok(Some(self.intern(Value::Nat(a)))),
            ToU8 | ToU32 | ToU64 | ToI64 | AsU8 | AsU32 | AsU64 | AsI64 => {
                let Sort::Plain(ty) = result else { return Err(GaveUp) };
                let width = Width::of(ty).ok_or(GaveUp)?;
                let wrapped = circuit.wrap(width, a);
                return Ok(Some(self.word(width, wrapped)));
            }
            Eqi | Lti | Lei => {
                let holds = match prim {
                    Eqi => circuit.equal(a, b),
                    Lti => circuit.below(width, a, b),
                    _ => !circuit.below(width, b, a),
                };
                return Ok(Some(self.boolean(holds)));
            }
            Addc | Subc | Mulc | Divi | Remi => {
                let (fits, number) = match prim {
                    Addc => circuit.checked_add(width, a, b),
                    Subc => circuit.checked_subtract(width, a, b),
                    Mulc => circuit.checked_multiply(width, a, b),
                    _ => {
                        let (fits, [quotient, remainder]) = circuit.checked_divide(width, a, b);
                        (fits, if prim == Divi { quotient } else { remainder })
                    }
                };
                return Ok(Some(self.optional(fits, width, number)));
            }
            Addi => circuit.add(a, b),
            Subi => circuit.wrapping_subtract(width, a, b),
            Muli => circuit.wrapping_multiply(width, a, b),
            Andi => circuit.bitwise(width, a, b, |circuit, a, b| circuit.and(a, b)),
            Ori => circuit.bitwise(width, a, b, |circuit, a, b| circuit.or(a, b)),
            Xori => circuit.bitwise(width, a, b, |circuit, a, b| circuit.xor(a, b)),
            Noti => circuit.bitwise(width, a, b, |_, a, _| !a),
            Shli | Shri => circuit.shift(width, a, b, prim == Shli),
            _ => return Ok(None),
        };
        let wrapped = self.circuit.wrap(width, number);
        Ok(Some(self.word(width, wrapped)))
    }
}
