//! A mutant as a change to the source text.
//!
//! The least invasive spelling is tried first, and each is parsed before it is given out. So
//! the parser alone knows where parentheses are needed, and what its sugar can express.

use std::ops::Range;

use super::Mutant;
use super::terms::graft;
use crate::Arena;
use crate::book::Book;
use crate::stack::deep;
use crate::syntax::{Expr, Kind, NodeId, Span, parse_term};

/// Sugar expands to a node with parts of its own making, never deeper than this.
const SUGAR_DEPTH: usize = 2;

/// New text for a range of the mutated definition's file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The site; or, where the site is a hidden part of some sugar, the node around it.
    pub span: Span,
    /// What to write there.
    pub text: String,
}

impl Edit {
    /// The file's text with the change made.
    pub fn apply(&self, file: &[u8]) -> Vec<u8> {
        let range = self.span.range();
        [&file[..range.start], self.text.as_bytes(), &file[range.end..]].concat()
    }
}

impl<'a> Mutant<'a> {
    /// The change as source text, which parses to [`Self::body`] and keeps the layout and
    /// sugar of all that it can.
    ///
    /// The exception is a name that no text can mention, such as a definition called `head`.
    pub fn edit(&self, book: &Book<'a>) -> Edit {
        let arena = Arena::new();
        let mutant: &Mutant = self;
        let root = mutant.ancestors().last().map_or(mutant.site, |(root, _)| root);
        let file = book.file_of(self.def).text;
        let editor = Editor { file, root: root.span.range(), body: mutant.body(&arena, book) };

        let mut new = mutant.replacement;
        let around = mutant.ancestors().take(SUGAR_DEPTH).map(|(node, part)| {
            new = graft(&arena, node, part, new);
            (node, new)
        });
        let mut changes = [(mutant.site, mutant.replacement)]
            .into_iter()
            .chain(around)
            .chain([(root, editor.body)]);
        let found = changes.find_map(|(old, new)| editor.respell(old, &new));
        found.unwrap_or_else(|| Edit {
            span: mutant.site.span,
            text: format!("{:#}", mutant.replacement),
        })
    }
}

/// One stretch of the old text, and what to write for it.
struct Patch {
    range: Range<usize>,
    text: String,
    /// Whether to add parentheses; and else whether to drop those around the range.
    guarded: bool,
}

struct Editor<'e> {
    file: &'e [u8],
    /// Where the whole body is written.
    root: Range<usize>,
    /// What the new text must parse to.
    body: Expr<'e>,
}

impl Editor<'_> {
    /// Rewrites only the parts of a node that differ, or failing that all of it.
    fn respell(&self, old: &Expr, new: &Expr) -> Option<Edit> {
        let mut patches = Vec::new();
        self.patch_parts(old, new, &mut patches);
        self.settle(old.span, &mut patches).or_else(|| {
            self.settle(old.span, &mut [Patch::new(old.span.range(), format!("{new:#}"))])
        })
    }

    fn patch_parts(&self, old: &Expr, new: &Expr, patches: &mut Vec<Patch>) {
        let is_written =
            self.root.start <= new.span.range().start && new.span.range().end <= self.root.end;
        let is_moved = new.id != NodeId::BUILT && new.id != old.id && is_written;
        let is_alike = !is_moved && old.parts.len() == new.parts.len();
        match (old.kind, new.kind) {
            _ if is_alike && old.kind == new.kind => {}
            (Kind::Prim(from), Kind::Prim(to)) if is_alike => {
                let start = old.span.range().start;
                patches
                    .push(Patch::new(start..start + from.keyword().len(), to.keyword().to_owned()));
            }
            _ if is_moved => {
                let text = String::from_utf8_lossy(&self.file[new.span.range()]).into_owned();
                return patches.push(Patch::new(old.span.range(), text));
            }
            _ => return patches.push(Patch::new(old.span.range(), format!("{new:#}"))),
        }
        for (old, new) in old.parts.iter().zip(new.parts).filter(|(old, new)| old != new) {
            deep(|| self.patch_parts(old, new, patches));
        }
    }

    /// Finds the fewest parentheses with which the patches give the body.
    fn settle(&self, span: Span, patches: &mut [Patch]) -> Option<Edit> {
        patches.sort_by_key(|patch| patch.range.start);
        // No operator changes more than three places, unless it rebuilds the node.
        let choices = (patches.len() <= 3).then(|| 1 << patches.len())?;
        (0..choices).find_map(|guards: u32| {
            for (at, patch) in patches.iter_mut().enumerate() {
                patch.guarded = guards >> at & 1 == 1;
            }
            self.patched(span, patches).filter(|edit| self.gives_body(edit))
        })
    }

    fn patched(&self, span: Span, patches: &[Patch]) -> Option<Edit> {
        let Range { mut start, end } = span.range();
        let mut text = Vec::new();
        for patch in patches {
            let Range { start: from, end: to } = patch.range;
            let (before, after) = (self.file.get(start..from)?, self.file.get(to..end)?);
            let is_enclosed = before.ends_with(b"(") && after.starts_with(b")");
            let is_spaced = matches!(before, [.., b' ' | b'\t' | b'\n', _]);
            let dropped = usize::from(is_enclosed && is_spaced && !patch.guarded);
            let (open, close) = if patch.guarded && !is_enclosed { ("(", ")") } else { ("", "") };
            text.extend(&before[..before.len() - dropped]);
            text.extend([open, &patch.text, close].concat().bytes());
            start = to + dropped;
        }
        text.extend(self.file.get(start..end)?);
        // A comment or an entry that touched the old last token must not join the new one.
        if self.file.get(end).is_some_and(|&next| next == b'-' || next.is_ascii_alphabetic()) {
            text.push(b' ');
        }
        Some(Edit { span, text: String::from_utf8_lossy(&text).into_owned() })
    }

    fn gives_body(&self, edit: &Edit) -> bool {
        let Range { start, end } = edit.span.range();
        let (before, after) = (&self.file[self.root.start..start], &self.file[end..self.root.end]);
        let text = [before, edit.text.as_bytes(), after].concat();
        let (arena, text) = (Arena::new(), String::from_utf8_lossy(&text));
        parse_term(&arena, &text).is_ok_and(|parsed| parsed == self.body)
    }
}

impl Patch {
    fn new(range: Range<usize>, text: String) -> Self {
        Self { range, text, guarded: false }
    }
}
