//! Users' text, made safe for a terminal. Every message passes through here, so it is in the crate
//! that users optimise.

use std::borrow::Cow;

/// The text with its control characters, line ends and tabs apart, as visible signs.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| (c.is_control() && c != '\n' && c != '\t') || reorders(c);
    if !text.contains(is_unsafe) {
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
