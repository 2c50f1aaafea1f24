//! Files with one JSON value on each line.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::files;
use crate::record::refuse_newer;

const ONLY_STRING_KEYS: &str = "our types have only strings as keys";

/// A value as one line of JSON, without the line end.
pub fn to_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect(ONLY_STRING_KEYS)
}

/// Writes a file with one JSON value on each line, such as records.
pub fn write_lines(path: &Path, values: impl IntoIterator<Item: Serialize>) -> Result<()> {
    files::write_atomic(path, to_lines(values))
}

/// The text of such a file.
pub(crate) fn to_lines(values: impl IntoIterator<Item: Serialize>) -> Vec<u8> {
    let mut text = Vec::new();
    for value in values {
        serde_json::to_writer(&mut text, &value).expect(ONLY_STRING_KEYS);
        text.push(b'\n');
    }
    text
}

/// Reads a file with one JSON object on each line, such as records.
pub fn read_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    parse_lines(&files::read_text(path)?, &files::shown(path))
}

/// Parses the text of such a file, which errors call `name`.
pub fn parse_lines<T: DeserializeOwned>(text: &str, name: &str) -> Result<Vec<T>> {
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    lines.map(|(line, number)| parse_line(line, &format_args!("{name}:{number}"))).collect()
}

fn parse_line<T: DeserializeOwned>(line: &str, place: &dyn std::fmt::Display) -> Result<T> {
    #[derive(Deserialize)]
    #[serde(expecting = "a JSON object")]
    struct Versioned {
        schema: u64,
    }

    let malformed = |fault: serde_json::Error| {
        let (column, cause) = (fault.column(), cause(&fault));
        Error::new(format!("{place}:{column}: not a line of stored results: {cause}"))
    };
    let Versioned { schema } = serde_json::from_str(line).map_err(malformed)?;
    refuse_newer(schema, place)?;
    serde_json::from_str(line).map_err(malformed)
}

/// What is wrong, without the place that serde_json puts after it.
pub(crate) fn cause(fault: &serde_json::Error) -> String {
    let text = fault.to_string();
    text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause).to_owned()
}
