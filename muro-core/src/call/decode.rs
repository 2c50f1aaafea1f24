//! What a plain value is to a Rust type that asks for a certain kind of thing.

use std::any::type_name;

use num_bigint::{BigInt, BigUint, Sign};

use super::names::{find, is_rust_set, pair_off};
use super::shape::Shape;
use super::typed::{Decoder, Part};
use super::{CallError, Value};
use crate::primitive::Prim;
use crate::stack::deep;

/// What a Rust type asks for.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    Any,
    Unit,
    Bool,
    /// An integer of so many bits.
    Unsigned(u32),
    Signed(u32),
    Float,
    String,
    Bytes,
    Option,
    List,
    Map,
    Tuple(usize),
    Struct(&'static [&'static str]),
    Enum(&'static [&'static str]),
}

/// The outermost layer of a value, in serde's terms.
pub(super) enum Decoded<'a> {
    Unit,
    Bool(bool),
    U64(u64),
    I64(i64),
    U128(u128),
    I128(i128),
    String(String),
    Bytes(Vec<u8>),
    Option(Option<Decoder<'a>>),
    Sequence(Vec<Part<'a>>),
    /// Keys and values in turn.
    Entries(Vec<Part<'a>>),
    Variant(&'static str, Decoder<'a>),
}

/// Why a value does not serve.
enum Misfit {
    /// No value of its kind would.
    Kind,
    /// Others would.
    Range,
}

type Attempt<'a> = Result<Decoded<'a>, Misfit>;

impl<'a> Decoder<'a> {
    /// Gives the Rust type with the name `rust` what it wants.
    pub(super) fn decode(self, wanted: Wanted, rust: &str) -> Result<Decoded<'a>, CallError> {
        let detail = || match wanted {
            Wanted::Struct(names) | Wanted::Enum(names) => format!(" ({})", names.join(", ")),
            _ => String::new(),
        };
        match self.attempt(wanted, rust) {
            Ok(decoded) => Ok(decoded),
            Err(Misfit::Range) => Err(self.mismatch(rust, &detail()).out_of_range()),
            Err(Misfit::Kind) => match self.wrapped() {
                Some(Part { place, decoder }) => {
                    deep(|| decoder.decode(wanted, rust)).map_err(|error| place.blame(error))
                }
                None => Err(self
                    .mismatch(rust, &detail())
                    .map(|cause| cause + &self.field_names(wanted))),
            },
        }
    }

    fn field_names(&self, wanted: Wanted) -> String {
        match (wanted, self.fields()) {
            (Wanted::Struct(_), Some(fields)) => {
                format!(
                    ", with the fields ({})",
                    Vec::from_iter(fields.iter().map(name)).join(", ")
                )
            }
            _ => String::new(),
        }
    }

    fn attempt(&self, wanted: Wanted, rust: &str) -> Attempt<'a> {
        let decoded = match (wanted, &self.value) {
            (Wanted::Any, value) => return self.attempt(natural_kind(value), rust),
            (Wanted::Unit, value) if value.is_unit() => Decoded::Unit,
            (Wanted::Unit, _) if self.fields().is_some_and(|it| it.is_empty()) => Decoded::Unit,
            (Wanted::Bool, Value::Bool(holds)) => Decoded::Bool(*holds),
            (Wanted::Unsigned(bits), Value::Int(number)) => return unsigned(number, bits),
            (Wanted::Signed(bits), Value::Int(number)) => return signed(number, bits),
            (Wanted::Tuple(2) | Wanted::List, Value::Int(number)) => return big(number, rust),
            (Wanted::String, Value::String(text)) => Decoded::String(text.clone()),
            (Wanted::String, Value::Bytes(octets)) => {
                Decoded::String(String::from_utf8(octets.clone()).or(Err(Misfit::Range))?)
            }
            (Wanted::Bytes, Value::Bytes(octets)) => Decoded::Bytes(octets.clone()),
            (Wanted::Option, Value::Option(payload)) => {
                Decoded::Option(payload.as_deref().map(|payload| self.payload(payload)))
            }
            (Wanted::Bytes | Wanted::List, _) => {
                let elements = self.elements().ok_or(Misfit::Kind)?;
                if is_rust_set(rust) {
                    self.require_ascending(elements.iter())?;
                }
                sequence(elements)
            }
            (Wanted::Map, _) => return self.entries(),
            (Wanted::Tuple(count), _) => return self.tuple(count, rust),
            (Wanted::Struct(names), _) => return self.structure(names),
            (Wanted::Enum(names), _) => return self.variant(names),
            _ => return Err(Misfit::Kind),
        };
        Ok(decoded)
    }

    fn require_ascending<'k>(
        &self,
        keys: impl Iterator<Item = &'k Decoder<'k>>,
    ) -> Result<(), Misfit> {
        let holds = !self.lossless || keys.is_sorted_by(|a, b| a.value < b.value);
        holds.then_some(()).ok_or(Misfit::Range)
    }

    fn entries(&self) -> Attempt<'a> {
        if let (Value::Record(_), Some(fields)) = (&self.value, self.fields()) {
            return Ok(keyed(fields.into_iter().map(|field| (name(&field).to_owned(), field))));
        }
        let mut parts = Vec::new();
        for entry in self.elements().ok_or(Misfit::Kind)? {
            parts.extend(entry.positions(2).ok_or(Misfit::Kind)?);
        }
        self.require_ascending(parts.iter().step_by(2).map(|key| &key.decoder))?;
        Ok(Decoded::Entries(parts))
    }

    /// The components of a tuple or the fields of a constructor, if there are `count` of them.
    fn positions(&self, count: usize) -> Option<Vec<Part<'a>>> {
        match self.value {
            Value::Constructor(..) => self.fields().filter(|fields| fields.len() == count),
            _ => Some(self.components(count)?.into_iter().map(Part::from).collect()),
        }
    }

    fn tuple(&self, count: usize, rust: &str) -> Attempt<'a> {
        if let Some(parts) = self.positions(count) {
            return Ok(Decoded::Sequence(parts));
        }
        let is_array = rust.starts_with('[');
        match self.elements() {
            _ if count == 1 && !is_array && !self.is_variant => Ok(sequence(vec![self.clone()])),
            Some(elements) if elements.len() == count => Ok(sequence(elements)),
            Some(_) if is_array => Err(Misfit::Range),
            _ => Err(Misfit::Kind),
        }
    }

    fn structure(&self, names: &[&str]) -> Attempt<'a> {
        let record =
            self.value.variant_as_record().filter(|_| !self.is_variant && !self.has_type());
        let fields = match (record, &self.value) {
            (Some(record), _) => Self::untyped(record).fields(),
            (_, Value::Tuple(_)) if self.has_type() => {
                return self.positions(names.len()).map(Decoded::Sequence).ok_or(Misfit::Kind);
            }
            _ => self.fields(),
        };
        let fields = fields.ok_or(Misfit::Kind)?;
        let given = Vec::from_iter(fields.iter().map(name));
        let keys: Vec<String> = if self.has_type() {
            let places = pair_off(&given, names, true).ok_or(Misfit::Kind)?;
            places.into_iter().map(|at| names[at].into()).collect()
        } else if given.contains(&"_") {
            return Err(Misfit::Kind);
        } else {
            // A struct may take only some fields of a model's record.
            let key = |&name: &&str| {
                find(names.iter().copied(), name).map_or(name, |at| names[at]).into()
            };
            given.iter().map(key).collect()
        };
        Ok(keyed(keys.into_iter().zip(fields)))
    }

    fn variant(&self, names: &'static [&'static str]) -> Attempt<'a> {
        let variant = self.as_constructor().ok_or(Misfit::Kind)?;
        let Value::Constructor(name, _) = &variant.value else { return Err(Misfit::Kind) };
        match find(names.iter().copied(), name) {
            Some(at) => Ok(Decoded::Variant(names[at], variant)),
            // Every atom of a book has the one type, so an enum is seldom meant to hold them all.
            None if self.has_shape(&Shape::Base(Prim::Atom)) => Err(Misfit::Range),
            None => Err(Misfit::Kind),
        }
    }
}

/// What a value is to a Rust type that takes anything.
fn natural_kind(value: &Value) -> Wanted {
    match value {
        Value::Int(number) if number.sign() == Sign::Minus => Wanted::Signed(128),
        Value::Int(_) => Wanted::Unsigned(128),
        Value::Bool(_) => Wanted::Bool,
        Value::String(_) => Wanted::String,
        Value::Option(_) => Wanted::Option,
        Value::Tuple(parts) if parts.is_empty() => Wanted::Unit,
        Value::Tuple(parts) => Wanted::Tuple(parts.len()),
        Value::Record(_) | Value::Map(_) => Wanted::Map,
        _ => Wanted::List,
    }
}

fn unsigned(number: &BigInt, bits: u32) -> Attempt<'static> {
    let fits = |number: &u128| number.checked_shr(bits).unwrap_or(0) == 0;
    let number = u128::try_from(number).ok().filter(fits).ok_or(Misfit::Range)?;
    Ok(u64::try_from(number).map_or(Decoded::U128(number), Decoded::U64))
}

fn signed(number: &BigInt, bits: u32) -> Attempt<'static> {
    let fits = |number: &i128| matches!(number >> (bits - 1), 0 | -1);
    let number = i128::try_from(number).ok().filter(fits).ok_or(Misfit::Range)?;
    Ok(i64::try_from(number).map_or(Decoded::I128(number), Decoded::I64))
}

/// `BigInt` asks for a sign and a `BigUint`, and that for its digits.
fn big(number: &BigInt, rust: &str) -> Attempt<'static> {
    let parts = if rust == type_name::<(Sign, BigUint)>() {
        let sign = number.cmp(&BigInt::ZERO) as i8;
        vec![sign.into(), Value::Int(number * sign)]
    } else if rust == type_name::<BigUint>() {
        let natural = number.to_biguint().ok_or(Misfit::Range)?;
        natural.iter_u32_digits().map(Value::from).collect()
    } else {
        return Err(Misfit::Kind);
    };
    Ok(sequence(parts.into_iter().map(Decoder::untyped).collect()))
}

fn sequence(elements: Vec<Decoder>) -> Decoded {
    Decoded::Sequence(elements.into_iter().map(Part::from).collect())
}

fn keyed<'a>(fields: impl Iterator<Item = (String, Part<'a>)>) -> Decoded<'a> {
    let entry = |(key, field): (String, _)| [Decoder::untyped(key.into()).into(), field];
    Decoded::Entries(fields.flat_map(entry).collect())
}

fn name<'p>(field: &'p Part) -> &'p str {
    field.place.0.as_ref().map_or("_", |field| &field.name)
}
