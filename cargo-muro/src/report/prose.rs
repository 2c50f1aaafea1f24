//! Sentences in which backticks mark Muro terms.

/// The pieces of a sentence: plain text first, then terms and plain text in turn.
///
/// A backtick inside a term's string literal belongs to the term. One that has no partner is text.
pub fn pieces(sentence: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut rest = sentence;
    while let Some((plain, after)) = rest.split_once('`')
        && let Some(end) = term_end(after)
    {
        pieces.extend([plain, &after[..end]]);
        rest = &after[end + 1..];
    }
    pieces.push(rest);
    pieces
}

fn term_end(text: &str) -> Option<usize> {
    let mut in_string = false;
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'`' if !in_string => return Some(at),
            b'"' => in_string = !in_string,
            b'\\' if in_string => drop(bytes.next()),
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::pieces;

    #[test]
    fn backticks_in_strings_and_lone_ones_are_kept() {
        assert_eq!(pieces("`f 1` is `0`."), ["", "f 1", " is ", "0", "."]);
        assert_eq!(pieces(r#"gives `"\"`"` here"#), ["gives ", r#""\"`""#, " here"]);
        assert_eq!(pieces("a ` alone"), ["a ` alone"]);
    }
}
