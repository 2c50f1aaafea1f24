//! Data that is free of any book and any arena.

use std::borrow::Cow;
use std::fmt;

use num_bigint::BigInt;

use crate::limits::NUMERAL_DIGITS;

/// An argument or a result of a call, or a value in a trace.
///
/// An argument is read by the type that the book expects for it. A result is never a
/// [`Record`](Self::Record), a [`Set`](Self::Set) or a [`Map`](Self::Map).
///
/// ```
/// # use muro_core::call::Value;
/// let account = Value::constructor("account", (5, false));
/// assert_eq!(account.to_string(), "account 5 false");
/// assert_eq!(account.fields("account"), Ok((5_u64, false)));
/// assert!(Value::from(-1).to::<u64>().is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A `Nat` or a word.
    Int(BigInt),
    /// A `WBool`, or a value of a data type of `true` and `false`.
    Bool(bool),
    /// A `String` or an `Atom`. As an argument it may also name a constructor without fields.
    String(String),
    /// `Bytes` or a `Slice`.
    Bytes(Vec<u8>),
    /// An `Opt`, or a value of a data type of `nothing` and `just`, or of `none` and `some`.
    Option(Option<Box<Value>>),
    /// `tt` if it is empty, else pairs that nest to the left. See [`Value::tuple`].
    Tuple(Vec<Value>),
    /// A value of a data type that is built like `List`.
    List(Vec<Value>),
    /// Any other constructor, with the fields that are not erased.
    Constructor(String, Vec<Value>),
    /// Stands for a constructor whose fields have these names.
    Record(Vec<(String, Value)>),
    /// Stands for the list of these elements.
    Set(Vec<Value>),
    /// Stands for the list of these pairs.
    Map(Vec<(Value, Value)>),
    /// An argument, with the name of the Rust type that it was written from.
    Rust(&'static str, Box<Value>),
}

impl Value {
    /// A tuple. `(a)` is `a`, and `((a, b), c)` is `(a, b, c)`, since `×` groups to the left.
    pub fn tuple(mut parts: Vec<Self>) -> Self {
        match &mut parts[..] {
            [_] => return parts.remove(0),
            [Self::Tuple(front), ..] if front.len() > 1 => {
                let front = std::mem::take(front);
                parts.splice(..1, front);
            }
            _ => {}
        }
        Self::Tuple(parts)
    }

    /// The integer that is written in decimal, if it is no longer than a numeral may be.
    pub fn decimal(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        let plain = digits.len() <= NUMERAL_DIGITS && digits.bytes().all(|c| c.is_ascii_digit());
        plain.then(|| text.parse().ok().map(Self::Int))?
    }

    /// Whether it is the unit. Quint has written that as an empty tuple and as an empty record,
    /// and Apalache as `"U_OF_UNIT"` and as `{"tag": "UNIT"}`.
    pub fn is_unit(&self) -> bool {
        match self.bare() {
            Self::Tuple(parts) => parts.is_empty(),
            Self::Record(fields) => fields.is_empty(),
            Self::String(text) => text == "U_OF_UNIT",
            Self::Constructor(tag, fields) => tag == "UNIT" && fields.is_empty(),
            _ => false,
        }
    }

    /// A trace writes a variant and a record of a `tag` and a `value` alike. This is the record.
    pub(super) fn variant_as_record(&self) -> Option<Self> {
        let (tag, payload) = match self {
            Self::Constructor(tag, fields) if fields.len() < 2 => (&**tag, fields.first()),
            Self::Option(None) => ("None", None),
            Self::Option(Some(payload)) => ("Some", Some(&**payload)),
            _ => return None,
        };
        let payload = payload.cloned().unwrap_or(Self::Tuple(Vec::new()));
        Some(Self::Record(vec![("tag".into(), tag.into()), ("value".into(), payload)]))
    }

    /// The value under the label of its Rust type.
    pub(super) fn bare(&self) -> &Self {
        if let Self::Rust(_, value) = self { value } else { self }
    }

    pub(super) fn integer(&self) -> Option<&BigInt> {
        if let Self::Int(number) = self.bare() { Some(number) } else { None }
    }

    /// Its octets, if it is a collection of them.
    pub(super) fn octets(&self) -> Option<Vec<u8>> {
        if let Self::Bytes(octets) = self.bare() {
            return Some(octets.clone());
        }
        self.elements()?.iter().map(|element| element.integer()?.try_into().ok()).collect()
    }

    /// The elements, if it is a collection.
    pub(super) fn elements(&self) -> Option<Cow<'_, [Self]>> {
        let pair = |(key, value): &(Self, Self)| Self::tuple(vec![key.clone(), value.clone()]);
        match self.bare() {
            // TLA+ has one type for tuples and sequences, and serde one for tuples and arrays.
            Self::List(elements) | Self::Set(elements) | Self::Tuple(elements) => {
                Some(elements.into())
            }
            Self::Bytes(octets) => Some(octets.iter().map(|&octet| Self::from(octet)).collect()),
            Self::Map(entries) => Some(entries.iter().map(pair).collect()),
            _ => None,
        }
    }

    /// About how many bytes it takes.
    pub fn size(&self) -> usize {
        let own = match self {
            Self::Int(number) => number.bits() as usize / 8,
            Self::Bool(_) => 0,
            Self::Rust(_, value) => value.size(),
            Self::String(text) => text.len(),
            Self::Bytes(octets) => octets.len(),
            Self::Option(payload) => payload.as_ref().map_or(0, |payload| payload.size()),
            Self::Tuple(parts) | Self::List(parts) | Self::Set(parts) => {
                parts.iter().map(Self::size).sum()
            }
            Self::Constructor(name, fields) => {
                fields.iter().map(Self::size).sum::<usize>() + name.len()
            }
            Self::Record(fields) => {
                fields.iter().map(|(name, field)| name.len() + field.size()).sum()
            }
            Self::Map(entries) => {
                entries.iter().map(|(key, value)| key.size() + value.size()).sum()
            }
        };
        size_of::<Self>() + own
    }
}

/// The parts of a tuple as just `count` of them: the first takes in those that are over, or gives
/// up those that are missing.
pub(super) fn spread(parts: &[Value], count: usize) -> Option<Cow<'_, [Value]>> {
    if parts.len() == count {
        return Some(parts.into());
    }
    if parts.len() < count {
        let (Value::Tuple(front), rest) =
            parts.split_first().map(|(front, rest)| (front.bare(), rest))?
        else {
            return None;
        };
        return Some([&spread(front, count - rest.len())?, rest].concat().into());
    }
    let over = parts.len().checked_sub(count).filter(|_| count > 0)?;
    let (front, rest) = parts.split_at(over + 1);
    Some([Value::Tuple(front.to_vec())].into_iter().chain(rest.iter().cloned()).collect())
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => write!(out, "{number}"),
            Self::Rust(_, value) => value.fmt(out),
            Self::Bool(holds) => write!(out, "{holds}"),
            Self::String(text) => write!(out, "{text:?}"),
            Self::Bytes(octets) => write!(out, "b\"{}\"", octets.escape_ascii()),
            Self::Option(None) => out.write_str("None"),
            Self::Option(Some(payload)) => write!(out, "Some({payload})"),
            Self::Tuple(parts) => write_list(out, "(", parts, ")"),
            Self::List(elements) => write_list(out, "[", elements, "]"),
            Self::Set(elements) => write_list(out, "Set(", elements, ")"),
            Self::Map(entries) => write_list(
                out,
                "Map(",
                entries.iter().map(|(key, to)| format!("{key} -> {to}")),
                ")",
            ),
            Self::Record(fields) => write_list(
                out,
                "{",
                fields.iter().map(|(name, field)| format!("{name}: {field}")),
                "}",
            ),
            Self::Constructor(name, fields) => {
                out.write_str(name)?;
                fields.iter().try_for_each(|field| match field.bare() {
                    Self::Constructor(_, inner) if !inner.is_empty() => write!(out, " ({field})"),
                    _ => write!(out, " {field}"),
                })
            }
        }
    }
}

fn write_list(
    out: &mut fmt::Formatter<'_>,
    open: &str,
    items: impl IntoIterator<Item: fmt::Display>,
    close: &str,
) -> fmt::Result {
    out.write_str(open)?;
    for (at, item) in items.into_iter().enumerate() {
        write!(out, "{}{item}", if at == 0 { "" } else { ", " })?;
    }
    out.write_str(close)
}
