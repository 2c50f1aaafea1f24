//! From a plain value to a Rust one, through serde.
//!
//! All that is here is compiled anew for each of a user's types, so the work is left to
//! [`Decoder`], which is not generic.

use std::any::type_name;
use std::{fmt, vec};

use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};

use super::CallError;
use super::decode::{Decoded, Wanted};
use super::transit::IN_TRANSIT;
use super::typed::{Decoder, Part};
use crate::stack::deep;

type Read<T> = Result<T, CallError>;

impl de::Error for CallError {
    /// A type's own check, such as that of `NonZeroU8` or of a `try_from`, refuses only some values.
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self::Range(cause.to_string())
    }

    fn invalid_type(found: de::Unexpected, wanted: &dyn de::Expected) -> Self {
        Self::Type(format!("expected {wanted}, found {found}"))
    }

    fn missing_field(name: &'static str) -> Self {
        Self::Type(format!("there is no field `{name}`"))
    }
}

fn visit<'de, V: Visitor<'de>>(decoder: Decoder, wanted: Wanted, visitor: V) -> Read<V::Value> {
    match decoder.decode(wanted, type_name::<V::Value>())? {
        Decoded::Unit => visitor.visit_unit(),
        Decoded::Bool(holds) => visitor.visit_bool(holds),
        Decoded::U64(number) => visitor.visit_u64(number),
        Decoded::I64(number) => visitor.visit_i64(number),
        Decoded::U128(number) => visitor.visit_u128(number),
        Decoded::I128(number) => visitor.visit_i128(number),
        Decoded::String(text) => visitor.visit_string(text),
        Decoded::Bytes(octets) => visitor.visit_byte_buf(octets),
        Decoded::Option(None) => visitor.visit_none(),
        Decoded::Option(Some(payload)) => visitor.visit_some(payload),
        Decoded::Sequence(parts) => visitor.visit_seq(Parts(parts.into_iter())),
        Decoded::Entries(parts) => visitor.visit_map(Parts(parts.into_iter())),
        Decoded::Variant(name, fields) => visitor.visit_enum(Variant(name, fields)),
    }
}

macro_rules! requests {
    ($($method:ident($($name:tt: $ty:ty),*) => $wanted:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, $($name: $ty,)* visitor: V) -> Read<V::Value> {
            visit(self, $wanted, visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Decoder<'_> {
    type Error = CallError;

    requests! {
        deserialize_any() => Wanted::Any;
        deserialize_bool() => Wanted::Bool;
        deserialize_u8() => Wanted::Unsigned(8);
        deserialize_u16() => Wanted::Unsigned(16);
        deserialize_u32() => Wanted::Unsigned(32);
        deserialize_u64() => Wanted::Unsigned(64);
        deserialize_u128() => Wanted::Unsigned(128);
        deserialize_i8() => Wanted::Signed(8);
        deserialize_i16() => Wanted::Signed(16);
        deserialize_i32() => Wanted::Signed(32);
        deserialize_i64() => Wanted::Signed(64);
        deserialize_i128() => Wanted::Signed(128);
        deserialize_f32() => Wanted::Float;
        deserialize_f64() => Wanted::Float;
        deserialize_char() => Wanted::String;
        deserialize_str() => Wanted::String;
        deserialize_string() => Wanted::String;
        deserialize_identifier() => Wanted::String;
        deserialize_bytes() => Wanted::Bytes;
        deserialize_byte_buf() => Wanted::Bytes;
        deserialize_option() => Wanted::Option;
        deserialize_unit() => Wanted::Unit;
        deserialize_seq() => Wanted::List;
        deserialize_map() => Wanted::Map;
        deserialize_tuple(count: usize) => Wanted::Tuple(count);
        deserialize_tuple_struct(_: &'static str, count: usize) => Wanted::Tuple(count);
        deserialize_struct(_: &'static str, fields: &'static [&'static str]) => Wanted::Struct(fields);
        deserialize_enum(_: &'static str, variants: &'static [&'static str]) => Wanted::Enum(variants);
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Read<V::Value> {
        if name != IN_TRANSIT {
            return self.deserialize_unit(visitor);
        }
        self.into_value().send();
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Read<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }
}

fn read<'de, S: DeserializeSeed<'de>>(Part { place, decoder }: Part, seed: S) -> Read<S::Value> {
    deep(|| seed.deserialize(decoder)).map_err(|error| place.blame(error))
}

/// The elements of a sequence, or keys and values in turn.
struct Parts<'a>(vec::IntoIter<Part<'a>>);

impl<'de> de::SeqAccess<'de> for Parts<'_> {
    type Error = CallError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        self.0.next().map(|part| read(part, seed)).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Parts<'_> {
    type Error = CallError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<S::Value> {
        self.next_key_seed(seed)?.ok_or_else(|| CallError::Type("a key has no value".into()))
    }
}

/// The Rust name of a variant, and its fields.
struct Variant<'a>(&'static str, Decoder<'a>);

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = CallError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<(S::Value, Self)> {
        let name: de::value::StrDeserializer<CallError> = self.0.into_deserializer();
        Ok((seed.deserialize(name)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = CallError;

    fn unit_variant(self) -> Read<()> {
        self.1.decode(Wanted::Unit, self.0).map(drop)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<S::Value> {
        read(self.1.into_payload(), seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Read<V::Value> {
        visit(self.1, Wanted::Tuple(count), visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&str],
        visitor: V,
    ) -> Read<V::Value> {
        visit(self.1, Wanted::Struct(fields), visitor)
    }
}
