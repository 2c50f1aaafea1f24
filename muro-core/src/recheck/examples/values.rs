//! Fully evaluated values. Equal ones are stored once, so they compare and hash as two words.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHasher};

use crate::primitive::{Literal, Width};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Value {
    pub head: Head,
    /// A word or a number, or where the fields or the text are stored. A constructor without
    /// fields has its data type here.
    pub bits: u64,
}

/// A [`Kind`] in the low byte, flags in the next, and above them a constructor's position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Head(u64);

/// The first four are the widths of words, in their order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Nat = 4,
    String,
    Bytes,
    Atom,
    Data,
    Bool,
    Opt,
    Pair,
    Unit,
    /// A function, by its position, with the arguments that it has so far.
    Closure,
    /// An argument that has not been needed yet.
    Delayed,
    /// Anything else: a type, a proof, a stream, or what is stuck on one of those.
    Unknown,
}

const HAS_FIELDS: u64 = 1 << 8;
/// It is, or holds, something whose identity is not that of its meaning.
const NOT_PLAIN: u64 = 1 << 9;

impl Head {
    #[inline]
    pub const fn new(kind: Kind, position: u32) -> Self {
        let flags = if kind as u8 >= Kind::Closure as u8 { NOT_PLAIN } else { 0 };
        Self(kind as u64 | flags | (position as u64) << 16)
    }

    #[inline]
    pub fn is(self, kind: Kind) -> bool {
        self.0 as u8 == kind as u8
    }

    #[inline]
    pub fn position(self) -> u32 {
        (self.0 >> 16) as u32
    }
}

impl Value {
    pub const UNKNOWN: Self = Self::leaf(Kind::Unknown, 0, 0);

    #[inline]
    pub const fn leaf(kind: Kind, position: u32, bits: u64) -> Self {
        Self { head: Head::new(kind, position), bits }
    }

    #[inline]
    pub fn word(width: Width, bits: u64) -> Self {
        Self { head: Head(width as u64), bits }
    }

    #[inline]
    pub fn width(self) -> Option<Width> {
        Width::ALL.get(self.head.0 as usize).copied()
    }

    pub fn is_plain(self) -> bool {
        self.head.0 & NOT_PLAIN == 0
    }

    fn stored(head: Head, start: usize, length: usize) -> Self {
        Self { head, bits: (start as u64) << 32 | length as u64 }
    }

    #[inline]
    fn range(self) -> Range<usize> {
        let start = (self.bits >> 32) as usize;
        start..start + self.bits as u32 as usize
    }
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn hash_values(seed: u32, values: &[Value]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write_u32(seed);
    for value in values {
        hasher.write_u64(value.head.0);
        hasher.write_u64(value.bits);
    }
    hasher.finish()
}

#[derive(Default)]
pub(super) struct Store {
    /// Each run of fields follows the leaf that is its constructor.
    fields: Vec<Value>,
    nodes: HashTable<Value>,
    text: Vec<u8>,
    texts: HashTable<Value>,
}

impl Store {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.fields[..]) + self.text.len()
    }

    #[inline]
    pub fn fields(&self, value: Value) -> &[Value] {
        if value.head.0 & HAS_FIELDS == 0 { &[] } else { &self.fields[value.range()][1..] }
    }

    /// A constructor or a closure: `parts` is its leaf, and then its fields.
    pub fn node(&mut self, parts: &[Value]) -> Value {
        if let [leaf] = parts {
            return *leaf;
        }
        let hash = hash_values(0, parts);
        let fields = &mut self.fields;
        if let Some(&known) = self.nodes.find(hash, |known| fields[known.range()] == *parts) {
            return known;
        }
        let flags = parts.iter().fold(HAS_FIELDS, |flags, part| flags | part.head.0 & NOT_PLAIN);
        let node = Value::stored(Head(parts[0].head.0 | flags), fields.len(), parts.len());
        fields.extend_from_slice(parts);
        self.nodes.insert_unique(hash, node, |known| hash_values(0, &fields[known.range()]));
        node
    }

    #[inline]
    pub fn text(&self, value: Value) -> &[u8] {
        &self.text[value.range()]
    }

    pub fn intern(&mut self, kind: Kind, octets: &[u8]) -> Value {
        let (hash, text) = (FxBuildHasher.hash_one(octets), &mut self.text);
        let head = Head::new(kind, 0);
        if let Some(&known) = self.texts.find(hash, |known| text[known.range()] == *octets) {
            return Value { head, ..known };
        }
        let value = Value::stored(head, text.len(), octets.len());
        text.extend_from_slice(octets);
        self.texts.insert_unique(hash, value, |known| FxBuildHasher.hash_one(&text[known.range()]));
        value
    }

    pub fn value_of(&mut self, literal: Literal) -> Value {
        match literal {
            Literal::Nat(number) => Value::leaf(Kind::Nat, 0, number),
            Literal::Word(width, bits) => Value::word(width, bits),
            Literal::String(text) => self.intern(Kind::String, text.as_bytes()),
            Literal::Bytes(octets) => self.intern(Kind::Bytes, octets),
            Literal::Atom(name) => self.intern(Kind::Atom, name.as_bytes()),
            Literal::Big(_) => Value::UNKNOWN,
        }
    }

    /// The value as an operand, if it can be one.
    #[cfg_attr(optimised, inline(always))]
    pub fn literal(&self, value: Value) -> Option<Literal<'_>> {
        match value.width() {
            Some(width) => Some(Literal::Word(width, value.bits)),
            None if value.head.is(Kind::Nat) => Some(Literal::Nat(value.bits)),
            None if value.head.is(Kind::Bytes) => Some(Literal::Bytes(self.text(value))),
            None if value.head.is(Kind::String) => {
                str::from_utf8(self.text(value)).ok().map(Literal::String)
            }
            None => None,
        }
    }
}
