//! Lemmas about calls that depend on one unknown number, such as fuel or a horizon.
//!
//! Such a call is computed for the first few numbers. If its value settles, or is that of another
//! call, that guess is used at once. No goal counts as proved until all guesses are proved together
//! by induction: each holds at 0, and holds at `suc n` if all hold at `n`.

use super::{Evaluator, GaveUp, Id, Precision, Tag, Tried, Value};
use crate::book::EntryId;
use crate::primitive::{Literal, Prim};
use crate::solve::bits::Bit;

/// How many numbers a call is computed for.
const SAMPLES: u64 = 7;
/// How many of the last samples must agree for a value to have settled.
const SETTLED: usize = 3;
/// The most calls that are studied for one goal.
const CALLS: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Lemma<'a> {
    definition: EntryId,
    arguments: &'a [Id],
    number: Id,
    /// The call's values from 0 up.
    samples: &'a [Id],
    guess: Guess<'a>,
}

#[derive(Clone, Copy)]
enum Guess<'a> {
    /// These values from 0 up, and the last for ever after.
    Settles(&'a [Id]),
    /// The value of an earlier call.
    Equals(Id),
    /// It stays this unknown, and there is nothing to prove.
    Open(Id),
}

impl<'a> Evaluator<'a> {
    /// The value of a call that is not unfolded, if lemmas can speak of it.
    pub(super) fn call_by_lemma(&mut self, id: EntryId, arguments: &'a [Id]) -> Tried<Option<Id>> {
        if self.precision != Precision::Inductive {
            return Ok(None);
        }
        if let Some(result) = self.call_by_cases(id, arguments)? {
            return Ok(Some(result));
        }
        let mut number = None;
        if !self.depend_on_one(arguments, &mut number)? {
            return Ok(None);
        }
        let Some(number) = number else { return Ok(None) };
        if self.lemmas.len() >= CALLS {
            return Err(GaveUp);
        }
        let mut samples = Vec::new();
        for sample in 0..SAMPLES {
            let sample = self.literal(Literal::Nat(sample));
            samples.push(self.call_at(id, arguments, number, sample)?);
        }
        let mut unknown = None;
        if !self.depend_on_one(&samples, &mut unknown)? || unknown.is_some() {
            return Ok(None);
        }
        let samples = &*self.arena.alloc_slice_copy(&samples);
        let last_change = samples.windows(2).rposition(|pair| pair[0] != pair[1]);
        let table = &samples[..last_change.map_or(1, |at| at + 2)];
        let twin = self.lemmas.iter().find_map(|lemma| match lemma.guess {
            Guess::Open(value) if (lemma.number, lemma.samples) == (number, samples) => Some(value),
            _ => None,
        });
        let (guess, value) = if table.len() + SETTLED - 1 <= samples.len() {
            (Guess::Settles(table), self.look_up(table, number)?)
        } else if let Some(twin) = twin {
            (Guess::Equals(twin), twin)
        } else {
            let value = self.any_result(id, arguments)?;
            if let Value::Unknown(unknown) = self.value(value) {
                self.unknowns[unknown].call = Some((id, arguments));
            }
            (Guess::Open(value), value)
        };
        self.lemmas.push(Lemma { definition: id, arguments, number, samples, guess });
        Ok(Some(value))
    }

    /// Splits a call on its first argument that is one of several values.
    fn call_by_cases(&mut self, id: EntryId, arguments: &[Id]) -> Tried<Option<Id>> {
        for (at, &argument) in arguments.iter().enumerate() {
            let mut alternatives = match self.value(argument) {
                Value::Choice(bit, yes, no) => vec![(bit, yes), (!bit, no)],
                Value::Sum([] | [_]) => continue,
                Value::Unknown(it) if self.enumeration_size(self.unknowns[it].ty).is_none() => {
                    continue;
                }
                Value::Sum(_) | Value::Unknown(_) => {
                    let cases = self.cases(argument)?.iter();
                    cases.map(|case| (case.guard, self.node(case.tag, case.fields))).collect()
                }
                _ => continue,
            };
            let mut arguments = arguments.to_vec();
            for (_, value) in &mut alternatives {
                arguments[at] = *value;
                *value = self.step(|this| this.call(id, &arguments))?;
            }
            return self.merge_all(&alternatives).map(Some);
        }
        Ok(None)
    }

    /// Whether values are made of constants and of at most one unknown number, which is noted.
    fn depend_on_one(&mut self, values: &[Id], number: &mut Option<Id>) -> Tried<bool> {
        for &id in values {
            let fits = self.step(|this| match this.value(id) {
                Value::Word(_, bits) | Value::Nat(bits) => Ok(bits.constant().is_some()),
                Value::Text(text) => Ok(this.known_octets(text).is_some()),
                Value::Sum([case]) => this.depend_on_one(case.fields, number),
                Value::Unknown(unknown) => match this.unknowns[unknown].call {
                    Some((_, arguments)) => this.depend_on_one(arguments, number),
                    None => Ok(this.is_unknown_number(id) && *number.get_or_insert(id) == id),
                },
                _ => Ok(false),
            })?;
            if !fits {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A call, with `value` put for `number` in its arguments.
    fn call_at(&mut self, id: EntryId, arguments: &[Id], number: Id, value: Id) -> Tried<Id> {
        let arguments = self.substitute(arguments, number, value)?;
        self.call(id, &arguments)
    }

    fn substitute(&mut self, values: &[Id], number: Id, value: Id) -> Tried<Vec<Id>> {
        let one = |this: &mut Self, id| match this.value(id) {
            _ if id == number => Ok(value),
            Value::Sum([case]) => {
                let fields = this.substitute(case.fields, number, value)?;
                Ok(this.node(case.tag, &fields))
            }
            Value::Unknown(unknown) => {
                let (definition, arguments) = this.unknowns[unknown].call.ok_or(GaveUp)?;
                this.call_at(definition, arguments, number, value)
            }
            _ => Ok(id),
        };
        values.iter().map(|&id| self.step(|this| one(this, id))).collect()
    }

    /// The entry of a table for a number, or the last if the number is past it.
    fn look_up(&mut self, table: &[Id], number: Id) -> Tried<Id> {
        let [first, rest @ ..] = table else { return Err(GaveUp) };
        if rest.is_empty() {
            return Ok(*first);
        }
        let mut entries = Vec::new();
        for case in self.cases(number)? {
            let entry = match case.fields {
                &[less] => self.look_up(rest, less)?,
                _ => *first,
            };
            entries.push((case.guard, entry));
        }
        self.merge_all(&entries)
    }

    /// The step of the induction. The samples are its base. It may add guesses, which it proves too.
    pub(super) fn prove_lemmas(&mut self) -> Tried<bool> {
        let mut proved = 0;
        while let Some(&Lemma { definition, arguments, number, guess, .. }) =
            self.lemmas.get(proved)
        {
            proved += 1;
            let next = self.node(Tag::of(Prim::Suc), &[number]);
            let guessed = match guess {
                Guess::Open(_) => continue,
                Guess::Settles(table) => self.look_up(table, next)?,
                Guess::Equals(twin) => {
                    let open =
                        |it: &&Lemma| matches!(it.guess, Guess::Open(value) if value == twin);
                    let twin = *self.lemmas.iter().find(open).ok_or(GaveUp)?;
                    self.call_at(twin.definition, twin.arguments, number, next)?
                }
            };
            let computed = self.call_at(definition, arguments, number, next)?;
            let holds = self.equal(computed, guessed)?;
            if !self.follows(Bit::TRUE, holds) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
