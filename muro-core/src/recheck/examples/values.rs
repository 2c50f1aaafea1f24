//! Fully evaluated values, of one word each. Equal ones are stored once, so they are the same word.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHasher};

use crate::primitive::{Literal, Width};

/// The low byte holds a [`Kind`] and flags. The 56 bits above it hold one of these:
///
/// | For | From the low end |
/// |---|---|
/// | A word or a number | Its value |
/// | A text | 24 bits of length, and where it is stored |
/// | A leaf | 16 bits of position, 8 zeros, and its data type or function |
/// | A node | Its leaf's position, 8 bits that count its fields, and where those are stored |
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Value(pub u64);

/// The first four are the widths of words, in their order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Nat = 4,
    /// A word or a number of more than 56 bits: a node of its two halves.
    Wide,
    String,
    Bytes,
    Atom,
    Data,
    Bool,
    Opt,
    Pair,
    /// A function with what it captures; or, at position 1, a closure with some of its arguments.
    Closure,
    /// An argument that has not been needed yet.
    Delayed,
    /// Anything else: a type, a proof, a stream, or what is stuck on one of those.
    Unknown,
}

const KIND: u64 = 15;
/// It is, or holds, something whose identity is not that of its meaning.
const NOT_PLAIN: u64 = 1 << 4;
/// It is, or holds, a closure with fields. Those are stored for the present change only.
const TEMPORARY: u64 = 1 << 5;

impl Value {
    pub const UNKNOWN: Self = Self::leaf(Kind::Unknown, 0, 0);
    pub const UNIT: Self = Self::leaf(Kind::Pair, 1, 0);
    pub const MOST_SMALL: u64 = u64::MAX >> 8;

    #[inline]
    pub const fn leaf(kind: Kind, position: u16, index: u32) -> Self {
        let flags = if kind as u8 >= Kind::Closure as u8 { NOT_PLAIN } else { 0 };
        Self(kind as u64 | flags | (position as u64) << 8 | (index as u64) << 32)
    }

    /// A value of up to [`Self::MOST_SMALL`], of a kind or a width.
    #[inline]
    pub fn small(kind: u8, bits: u64) -> Self {
        Self(u64::from(kind) | bits << 8)
    }

    #[inline]
    pub fn octet(octet: u8) -> Self {
        Self::small(Width::U8 as u8, octet.into())
    }

    #[inline]
    pub fn truth(holds: bool) -> Self {
        Self::leaf(Kind::Bool, (!holds).into(), 0)
    }

    #[inline]
    pub fn is(self, kind: Kind) -> bool {
        self.0 & KIND == kind as u64
    }

    #[inline]
    pub fn width(self) -> Option<Width> {
        Width::ALL.get((self.0 & KIND) as usize).copied()
    }

    #[inline]
    pub fn bits(self) -> u64 {
        self.0 >> 8
    }

    #[inline]
    pub fn position(self) -> u16 {
        (self.0 >> 8) as u16
    }

    #[inline]
    pub fn field_count(self) -> usize {
        usize::from((self.0 >> 24) as u8)
    }

    #[inline]
    pub fn index(self) -> usize {
        (self.0 >> 32) as usize
    }

    pub fn is_plain(self) -> bool {
        self.0 & NOT_PLAIN == 0
    }

    #[inline]
    pub fn is_temporary(self) -> bool {
        self.0 & TEMPORARY != 0
    }

    /// Where a node's leaf and fields are stored.
    #[inline]
    fn parts(self) -> Range<usize> {
        self.index()..self.index() + 1 + self.field_count()
    }

    #[inline]
    fn octets(self) -> Range<usize> {
        self.index()..self.index() + (self.0 as u32 >> 8) as usize
    }
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn hash_values(seed: u32, values: &[Value]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write_u32(seed);
    // The multiplication moves bits upwards only, so the high half is brought down first.
    values.iter().for_each(|value| hasher.write_u64(value.0 ^ value.0 >> 29));
    hasher.finish()
}

#[derive(Default)]
pub(super) struct Store {
    /// Each run of fields follows its leaf.
    parts: Vec<Value>,
    nodes: HashTable<Value>,
    closures: Vec<Value>,
    text: Vec<u8>,
    texts: HashTable<Value>,
}

/// Octets that are to be interned.
pub(super) enum Text<'t> {
    Stored(Range<usize>),
    New(&'t [u8]),
}

/// Adds a leaf and its fields to a list.
fn push_node(list: &mut Vec<Value>, parts: &[Value], flags: u64) -> Value {
    let (Ok(count), Ok(index)) = (u8::try_from(parts.len() - 1), u32::try_from(list.len())) else {
        return Value::UNKNOWN;
    };
    list.extend(parts.iter().copied());
    Value(u64::from(parts[0].0 as u32) | flags | u64::from(count) << 24 | u64::from(index) << 32)
}

impl Store {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.parts[..]) + self.text.len()
    }

    /// The fields of a node that is no closure.
    #[inline]
    pub fn fields(&self, node: Value) -> &[Value] {
        &self.parts[node.parts()][1..]
    }

    /// A constructor: `parts` is its leaf, and then its fields.
    pub fn node(&mut self, parts: &[Value]) -> Value {
        let (hash, list) = (hash_values(0, parts), &mut self.parts);
        let is_it = |known: &Value| list[known.parts()].iter().eq(parts);
        if let Some(&known) = self.nodes.find(hash, is_it) {
            return known;
        }
        let flags = parts.iter().fold(0, |flags, part| flags | part.0) & (NOT_PLAIN | TEMPORARY);
        let node = push_node(list, parts, flags);
        if node != Value::UNKNOWN {
            self.nodes.insert_unique(hash, node, |known| hash_values(0, &list[known.parts()]));
        }
        node
    }

    /// The same for a closure. Few come twice, so they are not shared.
    pub fn closure(&mut self, parts: &[Value]) -> Value {
        if let [leaf] = parts { *leaf } else { push_node(&mut self.closures, parts, TEMPORARY) }
    }

    /// The leaf of a closure, and its fields.
    #[inline]
    pub fn open_closure(&self, closure: Value) -> (Value, &[Value]) {
        if closure.field_count() == 0 {
            return (closure, &[]);
        }
        let parts = &self.closures[closure.parts()];
        (parts[0], &parts[1..])
    }

    pub fn forget_closures(&mut self) {
        self.closures.clear();
    }

    #[inline]
    pub fn text(&self, value: Value) -> &[u8] {
        &self.text[value.octets()]
    }

    /// Where some octets are, if they are a part of a stored text, as most slices are.
    pub fn find_stored(&self, octets: &[u8]) -> Option<Range<usize>> {
        let start = octets.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?;
        (start + octets.len() <= self.text.len()).then(|| start..start + octets.len())
    }

    pub fn intern(&mut self, kind: Kind, new: Text) -> Value {
        let text = &mut self.text;
        let octets = match &new {
            Text::Stored(range) => &text[range.clone()],
            Text::New(octets) => octets,
        };
        let (hash, length) = (FxBuildHasher.hash_one(octets), octets.len());
        if let Some(known) = self.texts.find(hash, |known| text[known.octets()] == *octets) {
            return Value(known.0 | kind as u64);
        }
        if length >> 24 != 0 || u32::try_from(text.len()).is_err() {
            return Value::UNKNOWN;
        }
        let start = match new {
            Text::Stored(range) => range.start,
            Text::New(octets) => {
                text.extend_from_slice(octets);
                text.len() - length
            }
        };
        let place = Value((start as u64) << 32 | (length as u64) << 8);
        self.texts.insert_unique(hash, place, |it| FxBuildHasher.hash_one(&text[it.octets()]));
        Value(place.0 | kind as u64)
    }

    /// A word or a number, by its width or its kind.
    #[inline]
    pub fn number(&mut self, kind: u8, bits: u64) -> Value {
        if bits <= Value::MOST_SMALL {
            return Value::small(kind, bits);
        }
        let [high, low] = [bits >> 32, bits & 0xffff_ffff].map(|half| Value::small(kind, half));
        self.node(&[Value::leaf(Kind::Wide, 0, 0), high, low])
    }

    pub fn value_of(&mut self, literal: Literal) -> Value {
        match literal {
            Literal::Nat(number) => self.number(Kind::Nat as u8, number),
            Literal::Word(width, bits) => self.number(width as u8, bits),
            Literal::String(text) => self.intern(Kind::String, Text::New(text.as_bytes())),
            Literal::Bytes(octets) => self.intern(Kind::Bytes, Text::New(octets)),
            Literal::Atom(name) => self.intern(Kind::Atom, Text::New(name.as_bytes())),
            Literal::Big(_) => Value::UNKNOWN,
        }
    }

    /// The value as an operand, if it can be one.
    #[cfg_attr(optimised, inline(always))]
    pub fn literal(&self, mut value: Value) -> Option<Literal<'_>> {
        let mut bits = value.bits();
        if value.is(Kind::Wide) {
            let halves = self.fields(value);
            (value, bits) = (halves[0], halves[0].bits() << 32 | halves[1].bits());
        }
        match value.width() {
            Some(width) => Some(Literal::Word(width, bits)),
            None if value.is(Kind::Bytes) => Some(Literal::Bytes(self.text(value))),
            None if value.is(Kind::Nat) => Some(Literal::Nat(bits)),
            None if value.is(Kind::String) => {
                str::from_utf8(self.text(value)).ok().map(Literal::String)
            }
            None => None,
        }
    }
}
