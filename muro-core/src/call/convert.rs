//! Between Rust values and plain ones.

use num_bigint::BigInt;

use super::value::spread;
use super::{CallError, Value};

/// A Rust type that a result, or a value in a trace, can be read as.
pub trait FromValue: Sized {
    /// Reads the value, or says what was expected instead.
    fn from_value(value: &Value) -> Result<Self, CallError>;
}

/// The arguments of a call, or the fields of a constructor: a tuple, or a `Vec<Value>`.
pub trait Arguments {
    /// One value for each.
    fn into_values(self) -> Vec<Value>;
}

impl Value {
    /// A constructor with its fields, such as `Value::constructor("account", (5, 0, false))`.
    pub fn constructor(name: &str, fields: impl Arguments) -> Self {
        Self::Constructor(name.to_owned(), fields.into_values())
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

    /// The value as a Rust type.
    pub fn to<T: FromValue>(&self) -> Result<T, CallError> {
        T::from_value(self)
    }
}

impl FromValue for Value {
    fn from_value(value: &Value) -> Result<Self, CallError> {
        Ok(value.clone())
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

        impl FromValue for $integer {
            fn from_value(value: &Value) -> Result<Self, CallError> {
                let fitted = if let Value::Int(number) = value { number.clone().try_into().ok() } else { None };
                fitted.ok_or_else(|| CallError::expected(concat!("`", stringify!($integer), "`"), value))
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

impl FromValue for bool {
    fn from_value(value: &Value) -> Result<Self, CallError> {
        if let Value::Bool(holds) = value {
            Ok(*holds)
        } else {
            Err(CallError::expected("`bool`", value))
        }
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

impl FromValue for String {
    fn from_value(value: &Value) -> Result<Self, CallError> {
        if let Value::String(text) = value {
            Ok(text.clone())
        } else {
            Err(CallError::expected("a string", value))
        }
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

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: &Value) -> Result<Self, CallError> {
        match value {
            Value::Option(payload) => payload.as_deref().map(T::from_value).transpose(),
            _ => Err(CallError::expected("an option", value)),
        }
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(elements: Vec<T>) -> Self {
        Self::List(elements.into_iter().map(Into::into).collect())
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(value: &Value) -> Result<Self, CallError> {
        let elements = value.elements().ok_or_else(|| CallError::expected("a list", value))?;
        elements.iter().map(T::from_value).collect()
    }
}

impl Arguments for Vec<Value> {
    fn into_values(self) -> Vec<Value> {
        self
    }
}

macro_rules! tuples {
    ($($count:literal: ($($part:ident $at:tt),*))*) => {$(
        impl<$($part: Into<Value>),*> Arguments for ($($part,)*) {
            fn into_values(self) -> Vec<Value> {
                vec![$(self.$at.into()),*]
            }
        }

        impl<$($part: Into<Value>),*> From<($($part,)*)> for Value {
            fn from(parts: ($($part,)*)) -> Self {
                Self::tuple(parts.into_values())
            }
        }

        impl<$($part: FromValue),*> FromValue for ($($part,)*) {
            fn from_value(value: &Value) -> Result<Self, CallError> {
                let parts = if let Value::Tuple(parts) = value { spread(parts, $count) } else { None };
                let _parts = parts.ok_or_else(|| CallError::expected(concat!("a tuple of ", $count), value))?;
                Ok(($($part::from_value(&_parts[$at])?,)*))
            }
        }
    )*};
}

tuples! {
    0: ()
    1: (A 0)
    2: (A 0, B 1)
    3: (A 0, B 1, C 2)
    4: (A 0, B 1, C 2, D 3)
    5: (A 0, B 1, C 2, D 3, E 4)
    6: (A 0, B 1, C 2, D 3, E 4, F 5)
    7: (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    8: (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
