//! Counting and clipping text for messages.

use std::borrow::Cow;

/// A count with its noun, whose plural must be regular.
///
/// ```
/// use muro_syntax::text::counted;
///
/// assert_eq!([1, 2].map(|count| counted(count, "entry")), ["1 entry", "2 entries"]);
/// assert_eq!(counted(0, "key"), "0 keys");
/// ```
pub fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {noun}s"),
    }
}

/// The first `limit` characters of a text, if it has more.
pub fn cut(text: &str, limit: usize) -> Option<&str> {
    if text.len() <= limit {
        return None;
    }
    text.char_indices().nth(limit).map(|(end, _)| &text[..end])
}

/// The text, with `…` for what it has beyond `limit` characters.
pub fn clipped(text: &str, limit: usize) -> Cow<'_, str> {
    cut(text, limit).map_or(text.into(), |start| format!("{start}…").into())
}

/// The line, from 1, on which the byte after these lies. For many places in one file,
/// [`File::location`](crate::book::File::location) is quicker.
pub fn line_after(before: &[u8]) -> usize {
    1 + before.iter().filter(|&&byte| byte == b'\n').count()
}
