//! The octet at a position, which may itself be unknown.

use super::{Source, Text};
use crate::primitive::Width;
use crate::solve::bits::Number;
use crate::solve::symbolic::calls::Function;
use crate::solve::symbolic::{Evaluator, Id, Tried};

impl<'a> Evaluator<'a> {
    /// The octet at an index. Past the end it may be anything.
    pub fn octet(&mut self, text: Text<'a>, index: Number<'a>) -> Tried<Number<'a>> {
        let position = self.circuit.add(text.start, index);
        let position = self.pinned(position);
        self.read(text.source, position)
    }

    pub(super) fn read(&mut self, source: usize, position: Number<'a>) -> Tried<Number<'a>> {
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
    pub(super) fn unknown_number(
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
}
