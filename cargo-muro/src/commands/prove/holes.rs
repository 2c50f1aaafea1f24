//! The evidence whose body is `?`, and the edits of a book's text around it.

use std::ops::Range;

use muro_core::book::{Book, FileId};
use muro_core::prove::Proof;
use muro_core::syntax::{Kind, Mode};

use crate::line_ends::LineEnds;

/// An `evidence` definition of the book's own file that has no proof yet.
pub struct Hole {
    pub name: String,
    /// From `def` to the end of the body.
    pub entry: Range<usize>,
    /// The `?`.
    pub body: Range<usize>,
    /// The declared type, printed on one line.
    statement: String,
}

/// The holes of a book, in order.
pub fn holes(book: &Book) -> Vec<Hole> {
    let hole = |id| {
        let definition = book
            .definition(id)
            .filter(|it| it.mode == Mode::Evidence && it.body.kind == Kind::Hole)?;
        let (entry, body) = (book.entry(id), definition.body.span.range());
        Some(Hole {
            name: entry.name.into(),
            entry: entry.span.range(),
            body,
            statement: definition.ty.to_string(),
        })
    };
    book.ids().filter(|&id| book.file_id(id) == FileId(0)).filter_map(hole).collect()
}

/// The text with an axiom for each hole. That book checks, and shows what leans on an unproved law.
pub fn with_axioms(text: &[u8], holes: &[Hole]) -> Vec<u8> {
    let mut text = text.to_vec();
    for Hole { name, entry, statement, .. } in holes.iter().rev() {
        text.splice(entry.clone(), format!("\naxiom {name} : evidence {statement}\n").into_bytes());
    }
    text
}

impl Hole {
    /// The text with the proof for this hole, and its lemmas above the entry and its comment.
    pub fn filled(&self, text: &[u8], proof: &Proof) -> Vec<u8> {
        let ends = LineEnds::of(text);
        let above = self.start_of_comment(text);
        let mut lemmas: String =
            proof.lemmas.iter().map(|lemma| format!("{}\n\n", lemma.text)).collect();
        if !lemmas.is_empty() && !is_line_start(text, above) {
            lemmas.insert(0, '\n');
        }
        let before_hole =
            text[..self.body.start].iter().rposition(|byte| !matches!(byte, b' ' | b'\t'));
        let gap = before_hole.map_or(0, |at| at + 1);
        let body =
            if is_line_start(text, gap) { proof.body.clone() } else { format!("\n{}", proof.body) };
        let [lemmas, body] = [lemmas, body].map(|it| ends.apply(&it).into_bytes());
        [&text[..above], &lemmas, &text[above..gap], &body, &text[self.body.end..]].concat()
    }

    /// Where the comment lines directly above the entry begin, or else the entry itself.
    fn start_of_comment(&self, text: &[u8]) -> usize {
        let start = text.len() - without_mark(text).len();
        let mut lines = text[start..self.entry.start].rsplit(|&byte| byte == b'\n');
        let own = lines.next().unwrap_or_default();
        if !own.trim_ascii().is_empty() {
            return self.entry.start;
        }
        let comments = lines.take_while(|line| line.trim_ascii_start().starts_with(b"--"));
        self.entry.start - own.len() - comments.map(|line| line.len() + 1).sum::<usize>()
    }
}

fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

fn is_line_start(text: &[u8], at: usize) -> bool {
    without_mark(&text[..at]).last().is_none_or(|&byte| byte == b'\n')
}
