//! A mutant as a change to the source text.
//!
//! The least invasive spelling is tried first, and each is parsed before it is given out. So
//! the parser alone knows where parentheses are needed, and what its sugar can express.

use std::ops::Range;

use super::Mutant;
use super::terms::graft;
use crate::Arena;
use crate::book::Book;
use crate::order::OrderBy;
use crate::primitive::Prim;
use crate::stack::deep;
use crate::syntax::{Expr, Kind, NodeId, Span, can_rename, parse_term};

/// Sugar expands to a node with parts of its own making, never deeper than this.
const SUGAR_DEPTH: usize = 2;
/// A node that differs in more places than this is written anew.
const MOST_PATCHES: usize = 3;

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
        let file = book.file_of(self.def).text;
        // The commonest change needs no parsing of the body.
        if let (Kind::Name(old), Kind::Name(new)) = (self.site.kind, self.replacement.kind)
            && file[self.site.span.range()] == *old.as_bytes()
            && can_rename(file, self.site.span, new)
        {
            return Edit { span: self.site.span, text: new.into() };
        }
        let root = mutant.ancestors().last().map_or(mutant.site, |(root, _)| root);
        let body = Written { range: root.span.range(), term: mutant.body(&arena) };
        let editor = Editor { file, arm: mutant.closed_arm(file, &arena), body };

        let mut new = mutant.replacement;
        let around = mutant.ancestors().take(SUGAR_DEPTH).map(|(node, part)| {
            new = graft(&arena, node, part, new);
            (node, new)
        });
        let mut changes = [(mutant.site, mutant.replacement)]
            .into_iter()
            .chain(around)
            .chain([(root, editor.body.term)]);
        let found = changes.find_map(|(old, new)| editor.respell(old, &new));
        found.unwrap_or_else(|| Edit {
            span: mutant.site.span,
            text: format!("{:#}", mutant.replacement),
        })
    }

    /// The nearest arm around the change, if the text outside has no bearing on how it is read:
    /// another arm follows it, and it holds no match that could take that one.
    fn closed_arm(&self, file: &[u8], arena: &'a Arena) -> Option<Written<'a>> {
        let (mut old, mut term) = (self.site, self.replacement);
        for (node, part) in self.ancestors() {
            if matches!(node.kind, Kind::Match(_)) {
                let range = old.span.range();
                let is_closed = file[..range.start].trim_ascii_end().ends_with(b"=>")
                    && file[range.end..].trim_ascii_start().starts_with(b"|");
                return (is_closed && !has_match(old) && !has_match(&term))
                    .then_some(Written { range, term });
            }
            (old, term) = (node, graft(arena, node, part, term));
        }
        None
    }
}

/// One stretch of the old text, and what to write for it.
struct Patch {
    range: Range<usize>,
    text: String,
    /// Whether it reads badly without parentheses, though the parser needs none.
    is_crowded: bool,
}

/// Where a term is written, and what the new text there must parse to.
struct Written<'e> {
    range: Range<usize>,
    term: Expr<'e>,
}

struct Editor<'e> {
    file: &'e [u8],
    body: Written<'e>,
    /// A part that is enough to parse, which spares each mutant of a table the whole table.
    arm: Option<Written<'e>>,
}

impl Editor<'_> {
    /// Rewrites only the parts of a node that differ, or failing that all of it.
    fn respell(&self, old: &Expr, new: &Expr) -> Option<Edit> {
        let mut patches = Vec::new();
        self.patch(old, new, false, &mut patches);
        patches.order_by(|patch| patch.range.start);
        let whole = || [Patch::new(old.span.range(), format!("{new:#}"))];
        self.settle(old.span, &patches).or_else(|| self.settle(old.span, &whole()))
    }

    fn patch(&self, old: &Expr, new: &Expr, is_operand: bool, patches: &mut Vec<Patch>) {
        let source = new.span.range();
        let is_moved = new.id != NodeId::BUILT && new.id != old.id && self.body.holds(&source);
        let is_alike = !is_moved && old.parts.len() == new.parts.len();
        match (old.kind, new.kind) {
            _ if is_alike && old.kind == new.kind => {}
            (Kind::Prim(from), Kind::Prim(to)) if is_alike => {
                let start = old.span.range().start;
                patches.push(Patch::new(start..start + from.keyword().len(), to.keyword().into()));
            }
            _ => {
                let moved = is_moved.then(|| String::from_utf8_lossy(&self.file[source]).into());
                let text = moved.unwrap_or_else(|| format!("{new:#}"));
                let is_crowded = is_operand && takes_operands(new);
                return patches.push(Patch { range: old.span.range(), text, is_crowded });
            }
        }
        let is_call = takes_operands(old) && !matches!(old.kind, Kind::Let(_));
        for (old, new) in old.parts.iter().zip(new.parts).filter(|(old, new)| old != new) {
            deep(|| self.patch(old, new, is_call, patches));
        }
    }

    /// Finds the fewest parentheses with which the patches give the body.
    fn settle(&self, span: Span, patches: &[Patch]) -> Option<Edit> {
        let choices = (patches.len() <= MOST_PATCHES).then(|| 1 << patches.len())?;
        let mut edits = (0..choices).filter_map(|guards| self.patched(span, patches, guards));
        edits.find(|edit| self.gives_body(edit))
    }

    /// The patches whose bit is set in `guards` get parentheses, and the others lose theirs.
    fn patched(&self, span: Span, patches: &[Patch], guards: u32) -> Option<Edit> {
        let Range { mut start, end } = span.range();
        let mut text = Vec::new();
        for (at, patch) in patches.iter().enumerate() {
            let Range { start: from, end: to } = patch.range;
            let (before, after) = (self.file.get(start..from)?, self.file.get(to..end)?);
            let is_guarded = patch.is_crowded || guards >> at & 1 == 1;
            let is_enclosed = before.ends_with(b"(") && after.starts_with(b")");
            let is_spaced = matches!(before, [.., b' ' | b'\t' | b'\n', _]);
            let dropped = usize::from(is_enclosed && is_spaced && !is_guarded);
            let (open, close) = if is_guarded && !is_enclosed { ("(", ")") } else { ("", "") };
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
        let arm = self.arm.as_ref().filter(|arm| arm.holds(&(start..end)));
        let Written { range, term } = arm.unwrap_or(&self.body);
        let (before, after) = (&self.file[range.start..start], &self.file[end..range.end]);
        let text = [before, edit.text.as_bytes(), after].concat();
        let (arena, text) = (Arena::new(), String::from_utf8_lossy(&text));
        parse_term(&arena, &text).is_ok_and(|parsed| parsed == *term)
    }
}

impl Written<'_> {
    fn holds(&self, part: &Range<usize>) -> bool {
        self.range.start <= part.start && part.end <= self.range.end
    }
}

impl Patch {
    fn new(range: Range<usize>, text: String) -> Self {
        Self { range, text, is_crowded: false }
    }
}

/// Whether it is written as a word with others after it. `suc(n)` brings its own parentheses.
fn takes_operands(term: &Expr) -> bool {
    let is_call = matches!(term.kind, Kind::App | Kind::Let(_) | Kind::Prim(_));
    is_call && term.kind != Kind::Prim(Prim::Suc) && !term.parts.is_empty()
}

fn has_match(term: &Expr) -> bool {
    term.descendants().any(|it| matches!(it.kind, Kind::Match(_)))
}
