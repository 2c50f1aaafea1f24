//! A recursive-descent parser. Each rule leaves its term on a scratch stack, and a node takes its
//! parts from the top of it, so that they lie side by side in the arena.

mod binder;
mod cases;
mod entry;
mod head;
mod literal;
mod term;

pub(super) use term::{ARROW, HALVES};

use super::lexer::{Lexer, Token, Word};
use super::{Entry, Expr, Kind, NodeId, Span, SyntaxError};
use crate::stack::deep;
use crate::text::line_after;
use crate::{Arena, limits};

type Parsed<T = ()> = Result<T, Box<SyntaxError>>;

/// How many levels of the grammar run between two looks at the room left on the call stack.
const LEVELS_PER_STACK_CHECK: usize = 16;

/// The contents of one file.
#[derive(Debug, Default)]
pub(crate) struct Module<'a> {
    pub entries: Vec<Entry<'a>>,
    /// Each path as written, with the span of its whole `import`.
    pub imports: Vec<(&'a str, Span)>,
}

/// Parses a file. Its nodes take ids from `next_id` up, which is left at the first unused one.
pub(crate) fn parse_file<'a>(
    arena: &'a Arena,
    text: &'a [u8],
    next_id: &mut u32,
) -> Result<Module<'a>, SyntaxError> {
    let mut parser = Parser::new(arena, text, Some(*next_id));
    let module =
        refuse_old_line_ends(text).and_then(|()| parser.module()).map_err(|error| *error)?;
    *next_id = parser.nodes;
    Ok(module)
}

/// Parses entries that belong to no file. Their spans index `text`, and all their ids are
/// [`NodeId::BUILT`].
pub fn parse_entries<'a>(arena: &'a Arena, text: &'a str) -> Result<Vec<Entry<'a>>, SyntaxError> {
    let module = Parser::new(arena, text.as_bytes(), None).module().map_err(|error| *error)?;
    match module.imports.first() {
        Some(&(_, span)) => Err(*SyntaxError::new(span, "only a file can have an import")),
        None => Ok(module.entries),
    }
}

/// Parses one term. Its spans index `text`, and all its ids are [`NodeId::BUILT`].
///
/// ```
/// let arena = muro_syntax::Arena::new();
/// let list = muro_syntax::syntax::parse_term(&arena, "suc 0 :: []").unwrap();
/// assert_eq!(list.to_string(), "cons suc(0) nil");
/// assert_eq!(format!("{list:#}"), "suc(0) :: []");
/// ```
pub fn parse_term<'a>(arena: &'a Arena, text: &'a str) -> Result<Expr<'a>, SyntaxError> {
    let mut parser = Parser::new(arena, text.as_bytes(), None);
    let whole = parser.term().and_then(|()| parser.expect(Token::End, "the end of the term"));
    whole.map(|()| parser.pop()).map_err(|error| *error)
}

/// Whether `new` can be written for the name at `span`, with the rest sure to be read as before.
///
/// It says no where a name might begin an entry, which is on a line that begins with one.
pub fn can_rename(text: &[u8], span: Span, new: &str) -> bool {
    let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
    let line = &text[before.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1)..];
    let is_name = |text: &[u8]| {
        let at = Lexer::new(text);
        at.token == Token::Word(Word::Name) && at.bytes() == text
    };
    is_name(&text[span.range()])
        && is_name(new.as_bytes())
        && matches!(before.last(), Some(b' '))
        && matches!(after.first(), None | Some(b' ' | b'\r' | b'\n' | b')' | b','))
        && Lexer::new(line).token != Token::Word(Word::Name)
}

struct Parser<'a> {
    arena: &'a Arena,
    at: Lexer<'a>,
    /// Finished terms that wait for their parent.
    terms: Vec<Expr<'a>>,
    /// The depth of each of those.
    heights: Vec<u32>,
    /// The depth of the recursion, which parentheses add to without making nodes.
    nesting: usize,
    nodes: u32,
    numbered: bool,
}

impl<'a> Parser<'a> {
    fn new(arena: &'a Arena, text: &'a [u8], first_id: Option<u32>) -> Self {
        Self {
            arena,
            at: Lexer::new(text),
            terms: Vec::with_capacity(16),
            heights: Vec::with_capacity(16),
            nesting: 0,
            nodes: first_id.unwrap_or(0),
            numbered: first_id.is_some(),
        }
    }

    fn expected(&self, wanted: &str) -> Box<SyntaxError> {
        SyntaxError::expected(&self.at, wanted)
    }

    fn eat(&mut self, token: Token) -> bool {
        let found = self.at.token == token;
        if found {
            self.at.advance();
        }
        found
    }

    fn expect(&mut self, token: Token, wanted: &str) -> Parsed {
        if self.eat(token) { Ok(()) } else { Err(self.expected(wanted)) }
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.at.word() == word && self.eat(self.at.token)
    }

    fn expect_word(&mut self, word: &str) -> Parsed {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    /// Any word, keywords included.
    fn name(&mut self, wanted: &str) -> Parsed<&'a str> {
        if !self.at.is_word() {
            return Err(self.expected(wanted));
        }
        let name = self.at.name;
        self.at.advance();
        Ok(name)
    }

    /// The colon of a declaration, to which the next word may be glued.
    fn colon(&mut self, wanted: &str) -> Parsed {
        if !self.at.is_colon() {
            return Err(self.expected(wanted));
        }
        self.at.resume_at(self.at.start + 1);
        Ok(())
    }

    /// The `)` or `}` that matches the bracket at `opening`.
    fn close(&mut self, opening: usize) -> Parsed {
        let brace = self.at.text[opening] == b'{';
        if self.eat(if brace { Token::CloseBrace } else { Token::Close }) {
            return Ok(());
        }
        let line = line_after(&self.at.text[..opening]);
        let (open, close) = if brace { ("`{`", "`}`") } else { ("`(`", "`)`") };
        Err(self.expected(close).or_help(format!("the {open} on line {line} is still open")))
    }

    /// From `start` to the end of the last token read.
    fn span_from(&self, start: usize) -> Span {
        Span { start: start as u32, end: self.at.previous_end as u32 }
    }

    /// Runs a rule that may recur.
    #[inline]
    fn nested(&mut self, rule: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        self.nesting += 1;
        if !self.nesting.is_multiple_of(LEVELS_PER_STACK_CHECK) {
            rule(self)?;
        } else if self.nesting <= limits::NESTING {
            deep(|| rule(self))?;
        } else {
            return Err(too_deep(self.at.span()));
        }
        self.nesting -= 1;
        Ok(())
    }

    #[inline]
    fn push(&mut self, kind: Kind<'a>, parts: &'a [Expr<'a>], span: Span, height: u32) {
        let id = if self.numbered { NodeId(self.nodes) } else { NodeId::BUILT };
        self.nodes += 1;
        self.terms.push(Expr { kind, parts, span, id });
        self.heights.push(height);
    }

    fn pop(&mut self) -> Expr<'a> {
        self.heights.pop();
        self.terms.pop().expect("each rule leaves a term")
    }

    /// Makes the current token a leaf.
    #[inline]
    fn leaf(&mut self, kind: Kind<'a>) {
        self.push(kind, &[], self.at.span(), 1);
        self.at.advance();
    }

    /// Checks the limits before one more of the arguments, arms or brackets that number `width`.
    #[inline]
    fn require_room(&self, width: usize) -> Parsed {
        if width > limits::NESTING {
            return Err(too_deep(self.at.span()));
        }
        if self.nodes as usize > limits::NODES {
            return Err(too_large(self.at.span()));
        }
        Ok(())
    }

    /// Replaces the last `count` terms with a node over them, written from `start` to here.
    fn reduce(&mut self, kind: Kind<'a>, count: usize, start: usize) -> Parsed {
        let base = self.terms.len() - count;
        let span = self.span_from(start);
        let height = 1 + self.heights[base..].iter().max().unwrap_or(&0);
        if height as usize > limits::NESTING {
            return Err(too_deep(Span { end: span.start + 1, ..span }));
        }
        self.require_room(0)?;
        let parts = self.arena.alloc_slice_copy(&self.terms[base..]);
        self.terms.truncate(base);
        self.heights.truncate(base);
        self.push(kind, parts, span, height);
        Ok(())
    }
}

fn too_deep(span: Span) -> Box<SyntaxError> {
    let message = format!("this term is deeper or wider than the limit of {}", limits::NESTING);
    SyntaxError::new(span, message).or_help("move a part of it into a definition of its own")
}

fn too_large(span: Span) -> Box<SyntaxError> {
    SyntaxError::new(span, format!("the book is larger than the limit of {} nodes", limits::NODES))
}

/// Only LF ends a comment, so with CR for line ends the first one would hide the rest of the file.
fn refuse_old_line_ends(text: &[u8]) -> Parsed {
    let text = text.trim_ascii_end();
    if text.contains(&b'\n') {
        return Ok(());
    }
    let comment = text.windows(2).position(|pair| pair == b"--").unwrap_or(text.len());
    if !text[comment..].contains(&b'\r') {
        return Ok(());
    }
    let span = Span { start: comment as u32, end: comment as u32 + 2 };
    Err(SyntaxError::new(span, "this comment never ends, since the lines end in CR alone")
        .or_help("save the file with LF or CR LF line ends"))
}
