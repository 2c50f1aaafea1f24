//! Going through a text: to find an octet, to compare it with another, or for a fold.

use super::{LONGEST, SHORT, Source, Text};
use crate::primitive::Prim;
use crate::solve::bits::{Bit, Number};
use crate::solve::symbolic::calls::Function;
use crate::solve::symbolic::{Evaluator, Precision, Tried, Value};

/// One place in a text.
pub struct Place<'a> {
    /// Whether the text has an octet there.
    pub inside: Bit,
    pub octet: Number<'a>,
    /// The position in the source.
    position: Number<'a>,
}

impl<'a> Evaluator<'a> {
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
    pub fn after(&mut self, text: Text<'a>, place: &Place<'a>) -> Text<'a> {
        let start = self.circuit.add(place.position, self.circuit.constant(1));
        let end = self.circuit.add(text.start, text.length);
        let length = self.circuit.monus(end, start);
        Text { start, length: self.circuit.minimum(length, text.length), ..text }
    }

    /// The index of the first such octet, or the length if there is none.
    pub fn find(&mut self, text: Text<'a>, wanted: Number<'a>) -> Tried<Number<'a>> {
        if let Some(places) = self.places(text)? {
            let mut found = self.circuit.add(text.start, text.length);
            for place in places.iter().rev() {
                let is_wanted = self.circuit.equal(place.octet, wanted);
                let here = self.circuit.and(place.inside, is_wanted);
                found = self.circuit.choose(here, place.position, found);
            }
            let index = self.circuit.monus(found, text.start);
            return Ok(self.pinned(self.circuit.bounded(index, text.length.max)));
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

    /// Notes that an octet that was read inside a window is not the one that the window lacks.
    pub(super) fn note_absence(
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
    pub fn same_octets(&mut self, a: Text<'a>, b: Text<'a>) -> Tried<Bit> {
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
    pub fn equal_texts(&mut self, a: Text<'a>, b: Text<'a>) -> Tried<Bit> {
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
