//! Users' text, made fit for a sentence, a terminal or a shell.

use std::borrow::Cow;

pub use muro_core::terminal::{abbreviate, printable};
pub use muro_core::text::{clipped, counted};

/// One word of a command that the user can paste into a POSIX shell.
fn quote(word: &str) -> Cow<'_, str> {
    let mut bytes = word.as_bytes();
    while let [b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.' | b'/', rest @ ..] = bytes {
        bytes = rest;
    }
    if bytes.is_empty() && !word.is_empty() {
        return Cow::Borrowed(word);
    }
    // Only a NUL is refused, and no argument can hold one.
    shlex::try_quote(word).unwrap_or(Cow::Borrowed("''"))
}

/// A book's bytes as text. Each byte that is not UTF-8 becomes one `?`, so spans still fit.
pub fn of_source(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map(Cow::Borrowed).unwrap_or_else(|_| {
        let chunks = bytes.utf8_chunks();
        chunks.map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len())).collect()
    })
}

/// Names in backticks, as a list in a sentence. A long list is cut short.
pub fn listed(names: impl IntoIterator<Item: AsRef<str>, IntoIter: ExactSizeIterator>) -> String {
    const SHOWN: usize = 8;
    let names = names.into_iter();
    let rest = names.len().saturating_sub(SHOWN);
    let shown: Vec<_> = names.take(SHOWN).map(|name| format!("`{}`", name.as_ref())).collect();
    if rest == 0 { shown.join(", ") } else { format!("{} and {rest} more", shown.join(", ")) }
}

/// A command that the user can paste into a POSIX shell.
pub fn command<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = candidates.into_iter().map(|name| (strsim::jaro_winkler(word, name), name));
    scored.filter(|(score, _)| *score > 0.7).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}
