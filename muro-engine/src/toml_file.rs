//! Reading TOML, with errors that show their place.

use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::message::{Excerpt, Message};
use crate::text;

/// The tables that the settings file may have.
pub const TABLES: [&str; 2] = ["mutate", "oracle"];

/// Parses the TOML file `name`. An error shows its line, and the key nearest to an unknown one.
pub(crate) fn parse_toml<T: DeserializeOwned>(source: &str, name: &str) -> Result<T> {
    toml::from_str(source).map_err(|fault| {
        let excerpt = Excerpt::new(name, source.as_bytes(), fault.span().unwrap_or_default());
        explain_unknown_key(fault.message())
            .unwrap_or_else(|| Message::error(fault.message()))
            .at(excerpt)
            .into()
    })
}

/// Serde gives the known keys only in its message: "unknown field `a`, expected one of `b`, `c`".
fn explain_unknown_key(message: &str) -> Option<Message> {
    let (key, expected) = message.strip_prefix("unknown field `")?.rsplit_once("`, expected ")?;
    let known: Vec<_> = expected.split('`').skip(1).step_by(2).collect();
    let error = Message::error(format!("unknown key `{key}`"));
    Some(match text::nearest(key, known.iter().copied()) {
        None if known == TABLES => error.help("settings go under `[mutate]` or `[[oracle]]`"),
        Some(nearest) => error.help(format!("did you mean `{nearest}`?")),
        None => error.help(format!("the keys are {}", known.join(", "))),
    })
}
