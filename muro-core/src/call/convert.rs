//! Between Rust values and plain ones.

use num_bigint::BigInt;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::typed::Decoder;
use super::{CallError, Caller, Formula, Value};
use crate::stack::deep;

/// A Rust type that a result, or a value in a trace, can be read as: any that serde can read.
pub trait FromValue: Sized {
    /// Reads the value, or says what was expected instead.
    fn from_value(value: &Value) -> Result<Self, CallError>;

    /// Reads a value whose type, and so the names of whose fields, the book gives.
    fn from_typed(value: Decoder) -> Result<Self, CallError> {
        Self::from_value(&value.into_value())
    }
}

impl<T: DeserializeOwned> FromValue for T {
    fn from_value(value: &Value) -> Result<Self, CallError> {
        Self::from_typed(Decoder::untyped(value.clone()))
    }

    fn from_typed(value: Decoder) -> Result<Self, CallError> {
        Self::deserialize(value)
    }
}

/// The arguments of a call, or the fields of a constructor: a tuple of anything that serde can
/// write, or a `Vec<Value>`.
pub trait Arguments {
    /// One value for each. One that cannot be written gives a value that fits no type.
    fn into_values(self) -> Vec<Value>;
}

impl Caller<'_> {
    /// A result of this formula, to be read as a Rust type.
    pub fn typed_result(&self, formula: &Formula, value: Value) -> Decoder<'_> {
        Decoder::new(self, &formula.result, value)
    }
}

impl Value {
    /// A constructor with its fields, such as `Value::constructor("account", (5, 0, false))`.
    pub fn constructor(name: &str, fields: impl Arguments) -> Self {
        Self::Constructor(
            name.to_owned(),
            fields.into_values().into_iter().map(Self::unlabelled).collect(),
        )
    }

    /// The fields of the constructor `name`, as a tuple.
    pub fn fields<T: FromValue>(&self, name: &str) -> Result<T, CallError> {
        match self {
            Self::Constructor(found, fields) if found == name => {
                T::from_value(&Self::Tuple(fields.clone()))
            }
            _ => Err(CallError::expected(format_args!("the constructor `{name}`"), self)),
        }
    }

    /// The value with no labels at any depth, in the form that a result has.
    fn unlabelled(self) -> Self {
        let all = |values: Vec<Self>| values.into_iter().map(Self::unlabelled).collect();
        deep(|| match self {
            Self::Rust(rust, value) if rust == "[u8]" || rust.starts_with("[u8;") => {
                value.octets().map_or(*value, Self::Bytes)
            }
            Self::Rust(rust, value) => match value.unlabelled() {
                Self::Tuple(elements) if rust.starts_with('[') => Self::List(elements),
                Self::Tuple(parts) => Self::tuple(parts),
                other => other,
            },
            Self::Option(payload) => payload.map(|payload| payload.unlabelled()).into(),
            Self::Tuple(parts) => Self::Tuple(all(parts)),
            Self::List(elements) => Self::List(all(elements)),
            Self::Set(elements) => Self::Set(all(elements)),
            Self::Constructor(name, fields) => Self::Constructor(name, all(fields)),
            Self::Record(fields) => Self::Record(
                fields.into_iter().map(|(name, field)| (name, field.unlabelled())).collect(),
            ),
            Self::Map(entries) => Self::Map(
                entries.into_iter().map(|(key, to)| (key.unlabelled(), to.unlabelled())).collect(),
            ),
            scalar => scalar,
        })
    }

    /// What stands for a value that could not be written. It is an error only where it is used.
    pub fn unserializable(cause: String) -> Self {
        Self::Constructor("#unserializable".into(), vec![cause.into()])
    }

    /// The value as a Rust type.
    pub fn to<T: FromValue>(&self) -> Result<T, CallError> {
        T::from_value(self)
    }
}

impl From<&Value> for Value {
    fn from(value: &Value) -> Self {
        value.clone()
    }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Value {
            fn from(number: $integer) -> Self {
                Self::Int(number.into())
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize BigInt);

impl From<bool> for Value {
    fn from(holds: bool) -> Self {
        Self::Bool(holds)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(text)
    }
}

impl From<&[u8]> for Value {
    fn from(octets: &[u8]) -> Self {
        Self::Bytes(octets.to_vec())
    }
}

impl<const N: usize> From<&[u8; N]> for Value {
    fn from(octets: &[u8; N]) -> Self {
        Self::Bytes(octets.to_vec())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        Self::Option(option.map(|payload| Box::new(payload.into())))
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(elements: Vec<T>) -> Self {
        Self::List(elements.into_iter().map(Into::into).collect())
    }
}

impl Arguments for Vec<Value> {
    fn into_values(self) -> Vec<Value> {
        self
    }
}

fn argument(written: Result<Value, CallError>) -> Value {
    written.unwrap_or_else(|error| Value::unserializable(error.to_string()))
}

macro_rules! tuples {
    ($(($($part:ident $at:tt),*))*) => {$(
        impl<$($part: Serialize),*> Arguments for ($($part,)*) {
            fn into_values(self) -> Vec<Value> {
                vec![$(argument(Value::from_rust(&self.$at))),*]
            }
        }

        impl<$($part: Into<Value>),*> From<($($part,)*)> for Value {
            fn from(_parts: ($($part,)*)) -> Self {
                Self::tuple(vec![$(_parts.$at.into()),*])
            }
        }
    )*};
}

tuples! {
    ()
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
