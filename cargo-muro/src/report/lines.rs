//! Byte offsets as lines and columns, in the units that other tools count.

/// A file's text, without its byte order mark.
pub struct Lines<'a> {
    text: &'a str,
    /// The length of the byte order mark, which offsets count and columns do not.
    skipped: usize,
    starts: Vec<usize>,
}

/// A place in a file.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// The line, from 1.
    pub line: usize,
    /// The text of that line before the place.
    lead: &'a str,
}

impl<'a> Lines<'a> {
    pub fn new(source: &'a str) -> Self {
        let text = source.strip_prefix('\u{feff}').unwrap_or(source);
        let later = text.match_indices('\n').map(|(at, _)| at + 1);
        Self {
            text,
            skipped: source.len() - text.len(),
            starts: [0].into_iter().chain(later).collect(),
        }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The place of a byte offset, unless it is outside the text or inside a character.
    pub fn place(&self, offset: usize) -> Option<Place<'a>> {
        let offset = offset.checked_sub(self.skipped)?;
        let line = self.starts.partition_point(|&start| start <= offset);
        Some(Place { line, lead: self.text.get(self.starts[line - 1]..offset)? })
    }
}

impl Place<'_> {
    /// The column from 1, in characters.
    pub fn char_column(self) -> usize {
        self.lead.chars().count() + 1
    }

    /// The column from 1, in UTF-16 units, by which JavaScript indexes a string.
    pub fn utf16_column(self) -> usize {
        self.lead.encode_utf16().count() + 1
    }
}

/// The file and the line of `file:line:column`.
pub fn file_and_line(location: &str) -> Option<(&str, usize)> {
    let (file, line) = location.rsplit_once(':')?.0.rsplit_once(':')?;
    Some((file, line.parse().ok()?))
}
