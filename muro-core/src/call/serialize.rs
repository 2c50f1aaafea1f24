//! From a Rust value to a plain one, through serde.

use std::any::type_name;
use std::fmt;

use num_bigint::{BigInt, BigUint, Sign};
use serde::ser::{self, Serialize};

use super::names::is_rust_set;
use super::transit::IN_TRANSIT;
use super::{CallError, Value};
use crate::limits::VALUE_DEPTH;
use crate::stack::deep;

type Written<T = Value> = Result<T, CallError>;

impl Value {
    /// A Rust value, with each part labelled by its Rust type for the sake of errors.
    pub fn from_rust<T: Serialize + ?Sized>(value: &T) -> Written {
        Writer { depth: 0 }.part(value)
    }
}

impl ser::Error for CallError {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self::Type(cause.to_string())
    }
}

#[derive(Clone, Copy)]
struct Writer {
    depth: usize,
}

impl Writer {
    fn part<T: Serialize + ?Sized>(self, value: &T) -> Written {
        if self.depth > VALUE_DEPTH {
            return Err(CallError::TooDeep);
        }
        let written = deep(|| value.serialize(Self { depth: self.depth + 1 }))?;
        Ok(labelled(type_name::<T>(), written))
    }

    fn parts(self, variant: Option<&'static str>) -> Written<Parts> {
        Ok(Parts { writer: self, variant, names: Vec::new(), values: Vec::new() })
    }
}

fn labelled(rust: &'static str, value: Value) -> Value {
    let rust = rust.trim_start_matches('&');
    let value = match value {
        Value::Rust(..) => return value,
        _ if rust == type_name::<Value>() => return value,
        Value::List(digits) if rust == type_name::<BigUint>() => {
            let digits = digits.iter().filter_map(|digit| digit.integer()?.try_into().ok());
            Value::Int(BigInt::new(Sign::Plus, digits.collect()))
        }
        Value::Tuple(parts) if rust == type_name::<BigInt>() => {
            Value::Int(parts.iter().filter_map(Value::integer).product())
        }
        Value::List(mut elements) if is_rust_set(rust) => {
            elements.sort_unstable();
            Value::Set(elements)
        }
        other => other,
    };
    Value::Rust(rust, Box::new(value))
}

macro_rules! scalars {
    ($($method:ident $ty:ty,)*) => {$(
        fn $method(self, value: $ty) -> Written {
            Ok(value.into())
        }
    )*};
}

impl ser::Serializer for Writer {
    type Ok = Value;
    type Error = CallError;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    scalars! {
        serialize_bool bool, serialize_str &str, serialize_bytes &[u8],
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64,
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64,
        serialize_u128 u128, serialize_i128 i128,
    }

    fn serialize_f32(self, value: f32) -> Written {
        self.serialize_f64(value.into())
    }

    fn serialize_f64(self, value: f64) -> Written {
        Err(CallError::Type(format!("Muro has no value for the float `{value}`")))
    }

    fn serialize_char(self, value: char) -> Written {
        Ok(value.to_string().into())
    }

    fn serialize_none(self) -> Written {
        Ok(Value::Option(None))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, payload: &T) -> Written {
        Ok(Some(self.part(payload)?).into())
    }

    fn serialize_unit(self) -> Written {
        Ok(Value::Tuple(Vec::new()))
    }

    fn serialize_unit_struct(self, name: &'static str) -> Written {
        if name == IN_TRANSIT { Value::receive() } else { self.serialize_unit() }
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, name: &'static str) -> Written {
        Ok(Value::Constructor(name.into(), Vec::new()))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        inner: &T,
    ) -> Written {
        self.part(inner)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        payload: &T,
    ) -> Written {
        Ok(Value::Constructor(name.into(), vec![self.part(payload)?]))
    }

    fn serialize_seq(self, _: Option<usize>) -> Written<Parts> {
        self.parts(None)
    }

    fn serialize_tuple(self, _: usize) -> Written<Parts> {
        self.parts(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Written<Parts> {
        self.parts(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Written<Parts> {
        self.parts(Some(name))
    }

    fn serialize_map(self, _: Option<usize>) -> Written<Parts> {
        self.parts(None)
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Written<Parts> {
        self.parts(None)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Written<Parts> {
        self.parts(Some(name))
    }
}

/// The parts of a compound value, as they come.
struct Parts {
    writer: Writer,
    variant: Option<&'static str>,
    names: Vec<String>,
    values: Vec<Value>,
}

impl Parts {
    fn push<T: Serialize + ?Sized>(&mut self, value: &T) -> Written<()> {
        self.values.push(self.writer.part(value)?);
        Ok(())
    }

    fn list(self) -> Value {
        Value::List(self.values)
    }

    fn tuple(self) -> Value {
        match self.variant {
            Some(name) => Value::Constructor(name.into(), self.values),
            None => Value::Tuple(self.values),
        }
    }

    fn record(self) -> Value {
        let record = Value::Record(self.names.into_iter().zip(self.values).collect());
        match self.variant {
            Some(name) => Value::Constructor(name.into(), vec![labelled(name, record)]),
            None => record,
        }
    }

    fn map(self) -> Value {
        let mut values = self.values.into_iter();
        let mut entries = Vec::from_iter(std::iter::from_fn(|| values.next().zip(values.next())));
        entries.sort_unstable();
        Value::Map(entries)
    }
}

macro_rules! compounds {
    ($($kind:ident: $($add:ident($($name:ident)?))+ => $end:ident;)*) => {$(
        impl ser::$kind for Parts {
            type Ok = Value;
            type Error = CallError;

            $(fn $add<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Written<()> {
                $(self.names.push($name.into());)?
                self.push(value)
            })+

            fn end(self) -> Written {
                Ok(self.$end())
            }
        }
    )*};
}

compounds! {
    SerializeSeq: serialize_element() => list;
    SerializeTuple: serialize_element() => tuple;
    SerializeTupleStruct: serialize_field() => tuple;
    SerializeTupleVariant: serialize_field() => tuple;
    SerializeMap: serialize_key() serialize_value() => map;
    SerializeStruct: serialize_field(name) => record;
    SerializeStructVariant: serialize_field(name) => record;
}
