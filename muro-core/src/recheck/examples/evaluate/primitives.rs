//! Operations on stored values. The table of primitives gives their meaning.

use super::Evaluator;
use crate::kernel::term::Form;
use crate::primitive::{Answer, Literal, Prim};
use crate::recheck::examples::values::{Kind, Text, Value};

impl<'e> Evaluator<'e> {
    #[inline(never)]
    pub(super) fn operation<const N: usize>(&mut self, prim: Prim, operands: [Value; N]) -> Value {
        let mut literals = [Literal::Nat(0); N];
        for (literal, operand) in literals.iter_mut().zip(operands) {
            let Some(known) = self.store.literal(operand) else { return Value::UNKNOWN };
            *literal = known;
        }
        let (kind, octets) = match prim.compute(&literals, self.arena) {
            Some(Answer::Literal(Literal::Word(width, bits))) => {
                return self.store.number(width as u8, bits);
            }
            Some(Answer::Literal(Literal::Nat(number))) => {
                return self.store.number(Kind::Nat as u8, number);
            }
            Some(Answer::Bool(holds)) => return Value::truth(holds),
            Some(Answer::Opt(_, None)) => return Value::leaf(Kind::Opt, 1, 0),
            Some(Answer::Opt(width, Some(bits))) => {
                let word = self.store.number(width as u8, bits);
                return self.store.node(&[Value::leaf(Kind::Opt, 0, 0), word]);
            }
            Some(Answer::Split(split)) => {
                let split = split.map(|(first, rest)| (first, self.text(rest)));
                return self.split(split).unwrap_or(Value::UNKNOWN);
            }
            Some(Answer::Literal(Literal::Bytes(octets))) => (Kind::Bytes, octets),
            Some(Answer::Literal(Literal::String(text))) => (Kind::String, text.as_bytes()),
            _ => return Value::UNKNOWN,
        };
        self.intern(kind, self.text(octets))
    }

    /// Octets in a form that outlives a change of the store.
    fn text(&self, octets: &[u8]) -> Text<'e> {
        let stored = self.store.find_stored(octets).map(Text::Stored);
        stored.unwrap_or_else(|| Text::New(self.arena.alloc_slice_copy(octets)))
    }

    fn intern(&mut self, kind: Kind, text: Text) -> Value {
        self.steps += match &text {
            Text::Stored(range) => range.len() as u64 / 32,
            Text::New(octets) => octets.len() as u64 / 32,
        };
        if self.is_exhausted() { Value::UNKNOWN } else { self.store.intern(kind, text) }
    }

    /// What follows the present octet of the fold whose text is at this place on the stack.
    pub(super) fn rest(&mut self, at: usize) -> Value {
        let rest = &self.store.text(self.stack[at])[self.stack[at + 1].bits() as usize..];
        self.intern(Kind::Bytes, self.text(rest))
    }

    fn split(&mut self, split: Option<(u8, Text)>) -> Option<Value> {
        let maybe = self.program.maybe?;
        let Form::Constructor(position, data) =
            (if split.is_some() { maybe.just } else { maybe.nothing })
        else {
            return None;
        };
        let constructor = Value::leaf(Kind::Data, position, data.0);
        let Some((first, rest)) = split else { return Some(constructor) };
        self.steps += 2;
        let rest = self.intern(Kind::Bytes, rest);
        let pair = self.store.node(&[Value::leaf(Kind::Pair, 0, 0), Value::octet(first), rest]);
        Some(self.store.node(&[constructor, pair]))
    }
}
