//! Symbolic values. Equal ones are stored once, so two with one id are the same.

use std::hash::{Hash, Hasher};
use std::ptr;

use rustc_hash::FxHashMap;

use super::texts::Text;
use super::{Env, Evaluator, GaveUp, Tried};
use crate::kernel::term::{Form, Term};
use crate::order::OrderBy;
use crate::primitive::{Literal, Prim, Width};
use crate::solve::bits::{Bit, Number};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Value<'a> {
    Word(Width, Number<'a>),
    /// A `Nat` below 2^64. Any other is a sum or an unknown.
    Nat(Number<'a>),
    /// Bytes, a slice, or the UTF-8 of a string.
    Text(Text<'a>),
    /// Constructors or type formers, each with its own tag. Exactly one guard holds.
    Sum(&'a [Case<'a>]),
    Closure(Closure<'a>),
    /// An `unfold`: the seed and the step.
    Stream(Id, Id),
    /// The first value if the bit is set, else the second, where the two do not merge.
    Choice(Bit, Id, Id),
    /// A value that is taken apart only on demand, by its number.
    Unknown(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Case<'a> {
    pub guard: Bit,
    pub tag: Tag<'a>,
    pub fields: &'a [Id],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tag<'a> {
    Form(Form),
    /// Zero, an atom, or a numeral from 2^64 up.
    Literal(Literal<'a>),
    /// An atom that the book does not name.
    OtherAtom,
}

impl Tag<'_> {
    pub const ZERO: Self = Self::Literal(Literal::Nat(0));

    pub const fn of(prim: Prim) -> Self {
        Self::Form(Form::Prim(prim))
    }
}

/// A λ, a Π or an equation, with its variables. It is compared by address.
#[derive(Clone, Copy)]
pub struct Closure<'a> {
    pub term: &'a Term<'a>,
    pub env: Env<'a>,
}

impl Closure<'_> {
    fn addresses(&self) -> (usize, usize) {
        (ptr::from_ref(self.term).addr(), self.env.address())
    }
}

impl PartialEq for Closure<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.addresses() == other.addresses()
    }
}

impl Eq for Closure<'_> {}

impl Hash for Closure<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.addresses().hash(state);
    }
}

#[derive(Default)]
pub(super) struct Store<'a> {
    values: Vec<Value<'a>>,
    ids: FxHashMap<Value<'a>, Id>,
    merged: FxHashMap<(Bit, Id, Id), Id>,
    cases: FxHashMap<Id, &'a [Case<'a>]>,
    /// The two words of which a word was merged.
    pub sources: FxHashMap<Id, [Id; 2]>,
}

impl<'a> Evaluator<'a> {
    pub fn value(&self, id: Id) -> Value<'a> {
        self.store.values[id.0 as usize]
    }

    pub fn intern(&mut self, value: Value<'a>) -> Id {
        let Store { values, ids, .. } = &mut self.store;
        *ids.entry(value).or_insert_with(|| {
            values.push(value);
            Id(values.len() as u32 - 1)
        })
    }

    pub(super) fn case(&self, guard: Bit, tag: Tag<'a>, fields: &[Id]) -> Case<'a> {
        Case { guard, tag, fields: self.arena.alloc_slice_copy(fields) }
    }

    pub(super) fn sum(&mut self, cases: &[Case<'a>]) -> Id {
        let mut possible: Vec<_> =
            cases.iter().copied().filter(|case| case.guard != Bit::FALSE).collect();
        if let [only] = &mut possible[..] {
            only.guard = Bit::TRUE;
        }
        self.intern(Value::Sum(self.arena.alloc_slice_copy(&possible)))
    }

    pub(super) fn node(&mut self, tag: Tag<'a>, fields: &[Id]) -> Id {
        if let (Tag::Form(Form::Prim(Prim::Suc)), &[less]) = (tag, fields)
            && let Value::Nat(less) = self.value(less)
            && less.max < u64::MAX
        {
            let next = self.circuit.add(less, self.circuit.constant(1));
            return self.intern(Value::Nat(next));
        }
        self.sum(&[self.case(Bit::TRUE, tag, fields)])
    }

    /// The first constructor with these fields if the bit is set, else the second with none.
    pub(super) fn either(&mut self, bit: Bit, yes: Tag<'a>, fields: &[Id], no: Tag<'a>) -> Id {
        self.sum(&[self.case(bit, yes, fields), self.case(!bit, no, &[])])
    }

    pub(super) fn boolean(&mut self, bit: Bit) -> Id {
        self.either(bit, Tag::of(Prim::WTrue), &[], Tag::of(Prim::WFalse))
    }

    pub(super) fn word(&mut self, width: Width, number: Number<'a>) -> Id {
        self.intern(Value::Word(width, number))
    }

    pub fn literal(&mut self, literal: Literal<'a>) -> Id {
        let value = match literal {
            Literal::Nat(number) => Value::Nat(self.circuit.constant(number)),
            Literal::Word(width, bits) => Value::Word(width, self.circuit.constant(bits)),
            Literal::Bytes(octets) => Value::Text(self.known_text(octets)),
            Literal::String(text) => Value::Text(self.known_text(text.as_bytes())),
            Literal::Big(_) | Literal::Atom(_) => return self.node(Tag::Literal(literal), &[]),
        };
        self.intern(value)
    }

    /// The value that is `yes` where the condition holds, and `no` elsewhere.
    pub fn merge(&mut self, condition: Bit, yes: Id, no: Id) -> Tried<Id> {
        if condition == Bit::TRUE || yes == no {
            return Ok(yes);
        }
        if condition == Bit::FALSE {
            return Ok(no);
        }
        if let Some(&merged) = self.store.merged.get(&(condition, yes, no)) {
            return Ok(merged);
        }
        let merged = self.step(|this| {
            let value = match (this.value(yes), this.value(no)) {
                // No value has no cases, so such an arm is never taken.
                (Value::Sum([]), other) | (other, Value::Sum([])) => other,
                (Value::Word(width, a), Value::Word(other, b)) if width == other => {
                    Value::Word(width, this.circuit.choose(condition, a, b))
                }
                (Value::Nat(a), Value::Nat(b)) => Value::Nat(this.circuit.choose(condition, a, b)),
                (Value::Text(a), Value::Text(b)) => Value::Text(this.merge_texts(condition, a, b)),
                (Value::Sum(a), Value::Sum(b)) => {
                    let cases = this.merge_cases(condition, a, b)?;
                    return Ok(this.sum(&cases));
                }
                _ => Value::Choice(condition, yes, no),
            };
            Ok(this.intern(value))
        })?;
        if merged > yes.max(no) && matches!(self.value(merged), Value::Word(..)) {
            self.store.sources.entry(merged).or_insert([yes, no]);
        }
        self.store.merged.insert((condition, yes, no), merged);
        Ok(merged)
    }

    fn merge_cases(&mut self, bit: Bit, yes: &[Case<'a>], no: &[Case<'a>]) -> Tried<Vec<Case<'a>>> {
        let mut cases = Vec::with_capacity(yes.len() + no.len());
        self.circuit.work += (yes.len() * no.len()) as u64 / 8;
        for a in yes {
            let Some(b) = no.iter().find(|b| b.tag == a.tag) else {
                cases.push(Case { guard: self.circuit.and(bit, a.guard), ..*a });
                continue;
            };
            if a.fields.len() != b.fields.len() {
                return Err(GaveUp);
            }
            let fields = a.fields.iter().zip(b.fields).map(|(&a, &b)| self.merge(bit, a, b));
            let fields = fields.collect::<Tried<Vec<_>>>()?;
            let guard = self.circuit.select(bit, a.guard, b.guard);
            cases.push(self.case(guard, a.tag, &fields));
        }
        for b in no.iter().filter(|b| yes.iter().all(|a| a.tag != b.tag)) {
            cases.push(Case { guard: self.circuit.and(!bit, b.guard), ..*b });
        }
        // One order, so that equal sums get one id.
        let rank = |case: &Case| match case.tag {
            Tag::Form(Form::Constructor(position, _)) => position,
            Tag::Form(Form::Prim(Prim::WFalse | Prim::WNone | Prim::Suc)) => 1,
            _ => 0,
        };
        if !cases.is_sorted_by_key(rank) {
            cases.order_by(rank);
        }
        Ok(cases)
    }

    /// Merges values of which exactly one guard holds.
    pub(super) fn merge_all(&mut self, guarded: &[(Bit, Id)]) -> Tried<Id> {
        let Some((&(_, last), rest)) = guarded.split_last() else { return Ok(self.sum(&[])) };
        rest.iter().try_rfold(last, |no, &(guard, yes)| self.merge(guard, yes, no))
    }

    /// The constructors that a value may have.
    pub fn cases(&mut self, id: Id) -> Tried<&'a [Case<'a>]> {
        if let Value::Sum(cases) = self.value(id) {
            return Ok(cases);
        }
        if let Some(cases) = self.store.cases.get(&id) {
            return Ok(cases);
        }
        let mut cases = self.step(|this| match this.value(id) {
            Value::Nat(number) => {
                let zero = this.circuit.equal(number, Number::ZERO);
                let less = this.circuit.monus(number, this.circuit.constant(1));
                let less = this.intern(Value::Nat(less));
                let successor = this.case(!zero, Tag::of(Prim::Suc), &[less]);
                Ok(vec![this.case(zero, Tag::ZERO, &[]), successor])
            }
            Value::Choice(condition, yes, no) => {
                let (yes, no) = (this.cases(yes)?, this.cases(no)?);
                this.merge_cases(condition, yes, no)
            }
            Value::Unknown(unknown) => this.split(unknown),
            _ => Err(GaveUp),
        })?;
        cases.retain(|case| case.guard != Bit::FALSE);
        let cases = &*self.arena.alloc_slice_copy(&cases);
        self.store.cases.insert(id, cases);
        Ok(cases)
    }

    /// Whether one of some values has no cases, so that no input computes it.
    pub(super) fn has_no_value(&self, values: &[Id]) -> bool {
        values.iter().any(|&id| matches!(self.value(id), Value::Sum([])))
    }

    pub(super) fn is_split(&self, id: Id) -> bool {
        self.store.cases.contains_key(&id)
    }

    /// The head and the operands of a value that has only one constructor or type former.
    pub fn head(&self, id: Id) -> Option<(Form, &'a [Id])> {
        match self.value(id) {
            Value::Sum(&[Case { tag: Tag::Form(form), fields, .. }]) => Some((form, fields)),
            _ => None,
        }
    }
}
