//! Users' text, made fit for a sentence, a terminal or a shell.

use std::borrow::Cow;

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

/// The text with its control characters, line ends and tabs apart, as visible signs.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| (c.is_control() && c != '\n' && c != '\t') || reorders(c);
    if !holds_control(text.as_bytes()) {
        return Cow::Borrowed(text);
    }
    let picture = |c: char| match c {
        '\0'..' ' => char::from_u32(0x2400 + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ => char::REPLACEMENT_CHARACTER,
    };
    text.replace("\r\n", "\n").chars().map(|c| if is_unsafe(c) { picture(c) } else { c }).collect()
}

/// Whether a character makes a terminal show the text after it in another order.
fn reorders(c: char) -> bool {
    matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Every message passes through here unoptimised, where an iterator costs ten times this loop.
fn holds_control(mut bytes: &[u8]) -> bool {
    loop {
        match bytes {
            [] => return false,
            [0..=8 | 0x0b..=0x1f | 0x7f, ..] | [0xc2, 0x80..=0x9f, ..] => return true,
            [0xe2, 0x80, 0xaa..=0xae, ..] | [0xe2, 0x81, 0xa6..=0xa9, ..] => return true,
            [_, rest @ ..] => bytes = rest,
        }
    }
}

/// The text on one line of at most `limit` characters, with `…` where it was cut.
pub fn abbreviate(text: &str, limit: usize) -> String {
    if text.len() <= limit && !text.contains('\n') {
        return printable(text.trim()).into_owned();
    }
    let words = text.lines().map(str::trim).enumerate();
    let mut chars =
        words.flat_map(|(n, line)| (n > 0).then_some(' ').into_iter().chain(line.chars()));
    let mut short: String = chars.by_ref().take(limit).collect();
    if chars.next().is_some() {
        short.pop();
        short.push('…');
    }
    printable(&short).into_owned()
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
