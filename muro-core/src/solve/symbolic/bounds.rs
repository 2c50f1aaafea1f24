//! Keeping the search for inputs small, by ruling some inputs out. No proof uses any of this.

use super::{Evaluator, GaveUp, Id, Precision, Tried, Value};
use crate::book::EntryId;
use crate::solve::bits::{Bit, Number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The most octets in a text.
    pub octets: usize,
    /// The most levels in a recursive value.
    pub depth: u32,
    /// How often a recursion may branch on the input.
    pub recursion: usize,
    /// Whether every position in a text stays what it is for the example of the circuit.
    pub keeps_layout: bool,
}

impl Bounds {
    pub const NONE: Self =
        Self { octets: usize::MAX, depth: u32::MAX, recursion: usize::MAX, keeps_layout: false };

    pub fn includes(self, other: Self) -> bool {
        self.octets >= other.octets
            && self.depth >= other.depth
            && self.recursion >= other.recursion
    }
}

pub(super) struct Exclusions {
    /// For which inputs the term that is being evaluated has a wrong value.
    pub excluded: Bit,
    /// How many of the arms that are being evaluated depend on the input.
    branches: u32,
    /// The recursive calls that are being evaluated, each with that count.
    calls: Vec<(EntryId, u32)>,
}

impl Default for Exclusions {
    fn default() -> Self {
        Self { excluded: Bit::FALSE, branches: 0, calls: Vec::new() }
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn bounds(&self) -> Option<Bounds> {
        if let Precision::Bounded(bounds) = self.precision { Some(bounds) } else { None }
    }

    pub(super) fn is_bounded(&self) -> bool {
        self.bounds().is_some()
    }

    pub(super) fn exclude(&mut self, inputs: Bit) {
        self.exclusions.excluded = self.circuit.or(self.exclusions.excluded, inputs);
    }

    /// Evaluates something, and gives the inputs that it rules out apart from all others.
    pub(super) fn apart(
        &mut self,
        evaluate: &mut dyn FnMut(&mut Self) -> Tried<Id>,
    ) -> Tried<(Id, Bit)> {
        let outside = std::mem::replace(&mut self.exclusions.excluded, Bit::FALSE);
        let value = evaluate(self);
        let excluded = std::mem::replace(&mut self.exclusions.excluded, outside);
        Ok((value?, excluded))
    }

    /// Evaluates something that is needed only where a guard holds.
    pub(super) fn under(
        &mut self,
        guard: Bit,
        evaluate: &mut dyn FnMut(&mut Self) -> Tried<Id>,
    ) -> Tried<Id> {
        let Some(bounds) = self.bounds().filter(|_| guard != Bit::TRUE) else {
            return evaluate(self);
        };
        let branches = u32::from(!(bounds.keeps_layout && self.circuit.in_example(guard)));
        self.exclusions.branches += branches;
        let evaluated = self.apart(evaluate);
        self.exclusions.branches -= branches;
        let (value, excluded) = evaluated?;
        let excluded = self.circuit.and(guard, excluded);
        self.exclude(excluded);
        Ok(value)
    }

    /// Unfolds a call, unless its recursion has branched too often.
    pub(super) fn within_bounds(
        &mut self,
        id: EntryId,
        unfold: &mut dyn FnMut(&mut Self) -> Tried<Id>,
    ) -> Tried<Option<Id>> {
        let Some(bounds) = self.bounds().filter(|_| self.program.graph.is_recursive(id)) else {
            return unfold(self).map(Some);
        };
        self.exclusions.calls.push((id, self.exclusions.branches));
        let mut own: Vec<_> = self.exclusions.calls.iter().filter(|call| call.0 == id).collect();
        own.dedup();
        let value = (own.len() <= bounds.recursion).then(|| unfold(self));
        self.exclusions.calls.pop();
        if value.is_none() {
            self.binding.recursion = bounds.recursion;
        }
        value.transpose()
    }

    /// A value of the shape of a known one, with any words and octets.
    pub fn vary(&mut self, known: Id) -> Tried<Id> {
        self.step(|this| match this.value(known) {
            Value::Word(width, word) => {
                let any = this.circuit.any_number_like(word.max, width.wrap(u64::MAX));
                Ok(this.word(width, any))
            }
            Value::Text(text) => {
                let known = this.known_octets(text).ok_or(GaveUp)?.iter();
                let any = known.map(|&octet| this.circuit.any_number_like(octet.into(), 255));
                let any: Vec<_> = any.collect();
                let text = this.text_of(&any, text.length);
                Ok(this.intern(Value::Text(text)))
            }
            Value::Sum([case]) => {
                let fields = case.fields.iter().map(|&field| this.vary(field));
                let fields = fields.collect::<Tried<Vec<_>>>()?;
                Ok(this.node(case.tag, &fields))
            }
            _ => Ok(known),
        })
    }

    /// A position or a length in a text. A constant one makes all that follows far cheaper.
    pub(super) fn pinned(&mut self, number: Number<'a>) -> Number<'a> {
        if !self.bounds().is_some_and(|bounds| bounds.keeps_layout) {
            return number;
        }
        let value = self.circuit.constant(number.value(&|bit| self.circuit.in_example(bit)));
        let stays = self.circuit.equal(number, value);
        self.exclude(!stays);
        value
    }
}
