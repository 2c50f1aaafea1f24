//! Operations on stored values. The table of primitives gives their meaning.

use super::Evaluator;
use crate::kernel::term::Form;
use crate::primitive::{Answer, Literal, Prim, Width};
use crate::recheck::examples::values::{Kind, Value};

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn primitive(&mut self, prim: Prim, operands: &[Value]) -> Value {
        let mut literals = [Literal::Nat(0); 3];
        for (literal, &operand) in literals.iter_mut().zip(operands) {
            let Some(known) = self.store.literal(operand) else { return Value::UNKNOWN };
            *literal = known;
        }
        let (kind, text) = match prim.compute(&literals[..operands.len()], self.arena) {
            Some(Answer::Literal(Literal::Word(width, bits))) => return Value::word(width, bits),
            Some(Answer::Bool(holds)) => return Value::leaf(Kind::Bool, (!holds).into(), 0),
            Some(Answer::Literal(Literal::Nat(number))) => {
                return Value::leaf(Kind::Nat, 0, number);
            }
            Some(Answer::Opt(_, None)) => return Value::leaf(Kind::Opt, 1, 0),
            Some(Answer::Opt(width, Some(bits))) => {
                return self.store.node(&[Value::leaf(Kind::Opt, 0, 0), Value::word(width, bits)]);
            }
            Some(Answer::Split(split)) => {
                let split = split.map(|(first, rest)| (first, rest.to_vec()));
                return self.split(split).unwrap_or(Value::UNKNOWN);
            }
            Some(Answer::Literal(Literal::Bytes(octets))) => (Kind::Bytes, octets),
            Some(Answer::Literal(Literal::String(text))) => (Kind::String, text.as_bytes()),
            _ => return Value::UNKNOWN,
        };
        self.steps += text.len() as u64 / 32;
        if self.is_exhausted() {
            return Value::UNKNOWN;
        }
        // It may be a part of the store, which is about to grow.
        let text = self.arena.alloc_slice_copy(text);
        self.store.intern(kind, text)
    }

    fn split(&mut self, split: Option<(u8, Vec<u8>)>) -> Option<Value> {
        let maybe = self.program.maybe?;
        let Form::Constructor(at, data) =
            (if split.is_some() { maybe.just } else { maybe.nothing })
        else {
            return None;
        };
        let constructor = Value::leaf(Kind::Data, at.into(), data.0.into());
        let Some((first, rest)) = split else { return Some(constructor) };
        self.steps += 2 + rest.len() as u64 / 32;
        let halves = [Value::word(Width::U8, first.into()), self.store.intern(Kind::Bytes, &rest)];
        let pair = self.store.node(&[Value::leaf(Kind::Pair, 0, 0), halves[0], halves[1]]);
        Some(self.store.node(&[constructor, pair]))
    }
}
