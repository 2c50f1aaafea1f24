//! A [`Value`] inside a Rust value, on its way through serde.

use std::cell::Cell;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{CallError, Value};

/// Serde's data model cannot carry a [`Value`] whole. So one passes as a unit struct of this name,
/// while it waits in [`WAITING`] for our own serializer or deserializer on the other side.
pub(super) const IN_TRANSIT: &str = "$muro::Value";

thread_local! {
    static WAITING: Cell<Option<Value>> = const { Cell::new(None) };
}

impl Value {
    /// Leaves the value for [`Self::receive`], and gives the name under which it passes.
    pub(super) fn send(self) -> &'static str {
        WAITING.set(Some(self));
        IN_TRANSIT
    }

    pub(super) fn receive() -> Result<Self, CallError> {
        WAITING
            .take()
            .ok_or_else(|| CallError::Type("a `Value` comes only from a book or a trace".into()))
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_unit_struct(self.clone().send())
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        WAITING.take();
        input.deserialize_unit_struct(IN_TRANSIT, de::IgnoredAny)?;
        Self::receive().map_err(de::Error::custom)
    }
}
