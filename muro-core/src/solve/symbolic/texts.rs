//! Texts, as windows on a source of octets. Taking a part moves the window and copies nothing.

use rustc_hash::FxHashMap;

use super::calls::Function;
use super::{Evaluator, GaveUp, Id, Precision, Tried, Value};
use crate::primitive::{Prim, Width};
use crate::solve::bits::{Bit, Number};

/// No text that fits in memory is longer.
const LONGEST: u64 = i64::MAX as u64;
/// The longest text that is gone through octet by octet, unless it is a literal.
const SHORT: u64 = 40;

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

/// One place in a text.
pub struct Place<'a> {
    /// Whether the text has an octet there.
    pub inside: Bit,
    pub octet: Number<'a>,
    /// The position in the source.
    position: Number<'a>,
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
        let Precision::Bounded { octets, .. } = self.precision else {
            let length = self.circuit.any_number(LONGEST);
            return self.whole(Source::Unknown(self.texts.sources.len()), length);
        };
        self.abstracted = true;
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
        let too_many = self.circuit.less(text.length, count);
        let count = self.circuit.choose(too_many, Number::ZERO, count);
        Text { length: self.circuit.bounded(count, text.length.max), ..text }
    }

    /// The octet at an index. Past the end it may be anything.
    pub fn octet(&mut self, text: Text<'a>, index: Number<'a>) -> Tried<Number<'a>> {
        let position = self.circuit.add(text.start, index);
        self.read(text.source, position)
    }

    fn read(&mut self, source: usize, position: Number<'a>) -> Tried<Number<'a>> {
        if let Some(&octet) = self.texts.reads.get(&(source, position)) {
            return Ok(octet);
        }
        let octet = self.step(|this| match this.texts.sources[source].0 {
            Source::Known(octets) => this
                .pick(position, octets.len(), &|this, at| this.circuit.constant(octets[at].into())),
            Source::Octets(octets) => this.pick(position, octets.len(), &|_, at| octets[at]),
            Source::Choice(condition, yes, no) => {
                let (yes, no) = (this.read(yes, position)?, this.read(no, position)?);
                Ok(this.circuit.choose(condition, yes, no))
            }
            Source::Joined(front, back) => {
                let in_front = this.circuit.less(position, front.length);
                let in_back = this.circuit.monus(position, front.length);
                let (front, back) = (this.octet(front, position)?, this.octet(back, in_back)?);
                Ok(this.circuit.choose(in_front, front, back))
            }
            Source::Unknown(_) => {
                let octet = this.unknown_number(Function::Octets(source), &[], position, 255)?;
                this.texts.unknown_reads.push((source, position, octet));
                for (text, absent) in this.texts.absences.clone() {
                    this.note_absence(text, absent, (source, position, octet));
                }
                Ok(octet)
            }
        })?;
        self.texts.reads.insert((source, position), octet);
        Ok(octet)
    }

    fn pick(
        &mut self,
        position: Number<'a>,
        count: usize,
        octet: &dyn Fn(&Self, usize) -> Number<'a>,
    ) -> Tried<Number<'a>> {
        let mut candidates = position.min()..position.max.saturating_add(1).min(count as u64);
        let last = candidates.next_back().map_or(Number::ZERO, |at| octet(self, at as usize));
        candidates.try_rfold(last, |later, at| {
            self.step(|this| {
                let here = this.circuit.equal(position, this.circuit.constant(at));
                Ok(this.circuit.choose(here, octet(this, at as usize), later))
            })
        })
    }

    /// A number up to `max` that depends only on some values and another number.
    fn unknown_number(
        &mut self,
        function: Function,
        values: &[Id],
        number: Number<'a>,
        max: u64,
    ) -> Tried<Number<'a>> {
        let arguments = [&[self.word(Width::U64, number)], values].concat();
        let result = self.congruent(function, &arguments, &mut |this| {
            let any = this.circuit.any_number(max);
            Ok(this.word(Width::U64, any))
        })?;
        Ok(self.operand(result)?.1)
    }

    /// Every place at which a text may have an octet, in order, if they are few enough.
    pub fn places(&mut self, text: Text<'a>) -> Tried<Option<Vec<Place<'a>>>> {
        let (source, capacity) = self.texts.sources[text.source];
        let few = |count| count <= SHORT || self.is_bounded() || matches!(source, Source::Known(_));
        let mut places = Vec::new();
        if text.start.constant().is_none() && few(capacity) && capacity <= 4 * text.length.max {
            // Going through the whole source spares a search for each octet.
            let end = self.circuit.add(text.start, text.length);
            for position in text.start.min()..capacity.min(end.max) {
                let position = self.circuit.constant(position);
                let before = self.circuit.less(position, text.start);
                let within = self.circuit.less(position, end);
                let inside = self.circuit.and(!before, within);
                places.push(Place { inside, octet: self.read(text.source, position)?, position });
            }
        } else if few(text.length.max) {
            for index in 0..text.length.max {
                let index = self.circuit.constant(index);
                let inside = self.circuit.less(index, text.length);
                let position = self.circuit.add(text.start, index);
                places.push(Place { inside, octet: self.read(text.source, position)?, position });
            }
        } else {
            return Ok(None);
        }
        Ok(Some(places))
    }

    /// What follows a place that is inside a text.
    pub(super) fn after(&mut self, text: Text<'a>, place: &Place<'a>) -> Text<'a> {
        let start = self.circuit.add(place.position, self.circuit.constant(1));
        let end = self.circuit.add(text.start, text.length);
        let length = self.circuit.monus(end, start);
        Text { start, length: self.circuit.minimum(length, text.length), ..text }
    }

    /// The index of the first such octet, or the length if there is none.
    pub(super) fn find(&mut self, text: Text<'a>, wanted: Number<'a>) -> Tried<Number<'a>> {
        if let Some(places) = self.places(text)? {
            let mut found = self.circuit.add(text.start, text.length);
            for place in places.iter().rev() {
                let is_wanted = self.circuit.equal(place.octet, wanted);
                let here = self.circuit.and(place.inside, is_wanted);
                found = self.circuit.choose(here, place.position, found);
            }
            let index = self.circuit.monus(found, text.start);
            return Ok(self.circuit.bounded(index, text.length.max));
        }
        let id = self.intern(Value::Text(text));
        let index =
            self.unknown_number(Function::Operation(Prim::SliceUntil), &[id], wanted, LONGEST)?;
        let index = self.circuit.minimum(index, text.length);
        self.abstracted = true;
        if self.precision == Precision::Unrolled {
            let (inside, octet) = (self.circuit.less(index, text.length), self.octet(text, index)?);
            let is_wanted = self.circuit.equal(octet, wanted);
            self.note(inside, is_wanted);
            let before = Text { length: index, ..text };
            if !self.texts.absences.contains(&(before, wanted)) {
                self.texts.absences.push((before, wanted));
                for read in self.texts.unknown_reads.clone() {
                    self.note_absence(before, wanted, read);
                }
            }
        }
        Ok(index)
    }

    fn note_absence(
        &mut self,
        text: Text<'a>,
        absent: Number<'a>,
        (source, position, octet): (usize, Number<'a>, Number<'a>),
    ) {
        if source == text.source {
            let end = self.circuit.add(text.start, text.length);
            let (before, within) =
                (self.circuit.less(position, text.start), self.circuit.less(position, end));
            let (inside, found) =
                (self.circuit.and(!before, within), self.circuit.equal(octet, absent));
            self.note(inside, !found);
        }
    }

    fn note(&mut self, condition: Bit, fact: Bit) {
        let fact = self.circuit.implies(condition, fact);
        self.facts = self.circuit.and(self.facts, fact);
    }

    /// Long texts are compared at a new unknown index, which stands for one at which they differ.
    /// So this bit is also clear only if they do differ.
    pub(super) fn same_octets(&mut self, a: Text<'a>, b: Text<'a>) -> Tried<Bit> {
        let mut same = self.circuit.equal(a.length, b.length);
        let shorter = if a.length.max <= b.length.max { a.length } else { b.length };
        let indices = if same == Bit::FALSE || a == b {
            Vec::new()
        } else if shorter.max <= SHORT || self.is_bounded() {
            (0..shorter.max).map(|index| self.circuit.constant(index)).collect()
        } else {
            vec![self.circuit.any_number(shorter.max)]
        };
        for index in indices {
            let (left, right) = (self.octet(a, index)?, self.octet(b, index)?);
            let (inside, agree) =
                (self.circuit.less(index, shorter), self.circuit.equal(left, right));
            let agree = self.circuit.implies(inside, agree);
            same = self.circuit.and(same, agree);
        }
        Ok(same)
    }

    /// Windows on one long source are taken to be equal only where they coincide.
    pub(super) fn equal_texts(&mut self, a: Text<'a>, b: Text<'a>) -> Tried<Bit> {
        let unknown = |text: Text| matches!(self.texts.sources[text.source].0, Source::Unknown(_));
        if !(unknown(a) && unknown(b)) {
            return self.same_octets(a, b);
        }
        let lengths = self.circuit.equal(a.length, b.length);
        let empty = self.circuit.equal(a.length, Number::ZERO);
        let starts = self.circuit.equal(a.start, b.start);
        let coincide = self.circuit.and(Bit::from(a.source == b.source), starts);
        let octets = self.circuit.or(empty, coincide);
        Ok(self.circuit.and(lengths, octets))
    }
}
