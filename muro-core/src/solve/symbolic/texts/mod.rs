//! Texts, as windows on a source of octets. Taking a part moves the window and copies nothing.

mod reading;
mod scanning;

use rustc_hash::FxHashMap;

use super::{Bounds, Evaluator, GaveUp, Id, Tried, Value};
use crate::primitive::Prim;
use crate::solve::bits::{Bit, Number};

/// No text that fits in memory is longer.
const LONGEST: u64 = i64::MAX as u64;
/// The longest text that is gone through octet by octet, unless it is a literal.
pub(super) const SHORT: u64 = 40;

/// The window always lies within the source, so the sum of the two numbers does not wrap.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Text<'a> {
    source: usize,
    start: Number<'a>,
    pub length: Number<'a>,
}

impl<'a> Text<'a> {
    /// Its beginning, up to a length that is at most its own.
    pub(super) fn cut_to(self, length: Number<'a>) -> Self {
        Self { length, ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source<'a> {
    Known(&'a [u8]),
    Octets(&'a [Number<'a>]),
    Unknown(usize),
    Joined(Text<'a>, Text<'a>),
    Choice(Bit, usize, usize),
}

#[derive(Default)]
pub(super) struct Texts<'a> {
    /// Each with a bound on its length.
    sources: Vec<(Source<'a>, u64)>,
    ids: FxHashMap<Source<'a>, usize>,
    reads: FxHashMap<(usize, Number<'a>), Number<'a>>,
    /// Windows on unknown sources that do not hold an octet, and the octets read from such sources.
    absences: Vec<(Text<'a>, Number<'a>)>,
    unknown_reads: Vec<(usize, Number<'a>, Number<'a>)>,
}

impl<'a> Evaluator<'a> {
    fn source(&mut self, source: Source<'a>, capacity: u64) -> usize {
        let Texts { sources, ids, .. } = &mut self.texts;
        *ids.entry(source).or_insert_with(|| {
            sources.push((source, capacity));
            sources.len() - 1
        })
    }

    fn whole(&mut self, source: Source<'a>, length: Number<'a>) -> Text<'a> {
        Text { source: self.source(source, length.max), start: Number::ZERO, length }
    }

    pub(super) fn known_text(&mut self, octets: &'a [u8]) -> Text<'a> {
        self.circuit.work += octets.len() as u64 / 16;
        self.whole(Source::Known(octets), self.circuit.constant(octets.len() as u64))
    }

    /// The text of the first `length` of these octets, where `length.max` is their count.
    pub fn text_of(&mut self, octets: &[Number<'a>], length: Number<'a>) -> Text<'a> {
        self.whole(Source::Octets(self.arena.alloc_slice_copy(octets)), length)
    }

    pub(super) fn any_text(&mut self, ty: Prim) -> Text<'a> {
        let Some(Bounds { octets, .. }) = self.bounds() else {
            let length = self.circuit.any_number(LONGEST);
            return self.whole(Source::Unknown(self.texts.sources.len()), length);
        };
        self.binding.octets = octets;
        let largest = if ty == Prim::String { 127 } else { 255 };
        let any: Vec<_> = (0..octets).map(|_| self.circuit.any_number(largest)).collect();
        let length = self.circuit.any_number(octets as u64);
        self.text_of(&any, length)
    }

    /// Whether an input is a string. Those are ASCII, when they are bounded.
    pub fn is_string(&self, input: Id) -> bool {
        let source = self.text(input).map(|text| self.texts.sources[text.source].0);
        matches!(source, Ok(Source::Octets([first, ..])) if first.max < 128)
    }

    pub(super) fn text(&self, id: Id) -> Tried<Text<'a>> {
        if let Value::Text(text) = self.value(id) { Ok(text) } else { Err(GaveUp) }
    }

    pub(super) fn known_octets(&self, text: Text<'a>) -> Option<&'a [u8]> {
        match (self.texts.sources[text.source].0, text.length.constant()? as usize) {
            (_, 0) => Some(&[]),
            (Source::Known(octets), length) => {
                octets.get(text.start.constant()? as usize..)?.get(..length)
            }
            _ => None,
        }
    }

    pub(super) fn merge_texts(&mut self, condition: Bit, yes: Text<'a>, no: Text<'a>) -> Text<'a> {
        let length = self.circuit.choose(condition, yes.length, no.length);
        if yes.length.max == 0 || no.length.max == 0 {
            return Text { length, ..if yes.length.max == 0 { no } else { yes } };
        }
        let mut source = yes.source;
        if yes.source != no.source {
            let capacity = self.texts.sources[yes.source].1.max(self.texts.sources[no.source].1);
            source = self.source(Source::Choice(condition, yes.source, no.source), capacity);
        }
        Text { source, start: self.circuit.choose(condition, yes.start, no.start), length }
    }

    pub fn join(&mut self, front: Text<'a>, back: Text<'a>) -> Text<'a> {
        let length = self.circuit.add(front.length, back.length);
        let length = self.circuit.minimum(length, self.circuit.constant(LONGEST));
        self.whole(Source::Joined(front, back), length)
    }

    /// What is left when `count` octets are dropped, or nothing if there are fewer.
    pub(super) fn skip(&mut self, text: Text<'a>, count: Number<'a>) -> Text<'a> {
        let count = self.pinned(count);
        let length = self.circuit.monus(text.length, count);
        let dropped = match count.constant() {
            // The start of an empty window is never read, and a constant one is cheaper.
            Some(count) => self.circuit.constant(count.min(text.length.max)),
            None => self.circuit.minimum(count, text.length),
        };
        Text { start: self.circuit.add(text.start, dropped), length, ..text }
    }

    /// The first `count` octets, or none if there are fewer.
    pub(super) fn take(&mut self, text: Text<'a>, count: Number<'a>) -> Text<'a> {
        let count = self.pinned(count);
        let too_many = self.circuit.less(text.length, count);
        let count = self.circuit.choose(too_many, Number::ZERO, count);
        Text { length: self.circuit.bounded(count, text.length.max), ..text }
    }
}
