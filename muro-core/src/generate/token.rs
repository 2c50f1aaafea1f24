//! Values that are written out flat, so that they outlive their machine and threads can share them.
//!
//! A value is its head followed by its fields, and several values simply follow each other.

use std::iter;
use std::sync::Arc;

use num_bigint::BigUint;

use super::choices::Choice;
use super::clash::is_constructor;
use crate::Arena;
use crate::book::EntryId;
use crate::kernel::Reduced;
use crate::kernel::machine::{Machine, Thunk, Thunks, Value};
use crate::kernel::term::{Form, Term};
use crate::primitive::{Literal, Prim, Width};

/// The head of a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Token {
    /// A numeral, or the bits of a word.
    Number(Option<Width>, u64),
    /// A literal of the type `String`, `Bytes` or `Atom`, or the digits of a huge `Nat`.
    Text(Prim, Arc<[u8]>),
    /// A constructor or a type former, with the count of its fields.
    Node(Form, u32),
    /// A function or a stream, by the choices that build it.
    Recipe(Arc<[Choice]>),
    /// A closed term in the type of an entry, by its place in pre-order.
    Written(EntryId, u32),
    /// In an input, a value that is left to the builder. In a result, one that shows nothing.
    Any,
}

impl Token {
    pub fn of_literal(literal: Literal) -> Self {
        let text = |octets: &[u8]| Self::Text(literal.ty(), octets.into());
        match literal {
            Literal::Nat(number) => Self::Number(None, number),
            Literal::Word(width, bits) => Self::Number(Some(width), bits),
            Literal::Big(_) => text(&literal.to_natural().unwrap_or_default().to_bytes_le()),
            Literal::String(string) | Literal::Atom(string) => text(string.as_bytes()),
            Literal::Bytes(octets) => text(octets),
        }
    }

    /// The literal, unless this is none or its text is not UTF-8 where it must be.
    pub fn literal<'a>(&self, arena: &'a Arena) -> Option<Literal<'a>> {
        let string = |octets| Some(&*arena.alloc_str(str::from_utf8(octets).ok()?));
        Some(match self {
            Self::Number(None, number) => Literal::Nat(*number),
            Self::Number(Some(width), bits) => Literal::Word(*width, width.wrap(*bits)),
            Self::Text(Prim::Nat, digits) => {
                Literal::natural(arena, &BigUint::from_bytes_le(digits))
            }
            Self::Text(Prim::String, octets) => Literal::String(string(octets)?),
            Self::Text(Prim::Atom, octets) => Literal::Atom(string(octets)?),
            Self::Text(_, octets) => Literal::Bytes(arena.alloc_slice_copy(octets)),
            _ => return None,
        })
    }

    /// The octets of a string or of bytes.
    pub fn text(&self) -> Option<&[u8]> {
        match self {
            Self::Text(Prim::String | Prim::Bytes, octets) => Some(octets),
            _ => None,
        }
    }

    /// A text of the same type as this one.
    pub(super) fn with_text(&self, octets: &[u8]) -> Self {
        Self::Text(if let Self::Text(ty, _) = self { *ty } else { Prim::Bytes }, octets.into())
    }

    /// The data type of a constructor.
    pub fn data(&self) -> Option<EntryId> {
        match self {
            Self::Node(Form::Constructor(_, data), _) => Some(*data),
            _ => None,
        }
    }

    fn fields(&self) -> usize {
        if let Self::Node(_, fields) = self { *fields as usize } else { 0 }
    }

    /// Whether values of one type with these two heads are certainly different.
    fn clashes(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(a, _), Self::Number(b, _)) => a == b && self != other,
            (Self::Text(a, _), Self::Text(b, _)) => a == b && self != other,
            (Self::Node(a, _), Self::Node(b, _)) => a != b,
            (Self::Number(None, number), head) | (head, Self::Number(None, number)) => {
                matches!((number, head), (_, Self::Text(Prim::Nat, _)) | (0, Self::Node(..)))
            }
            _ => false,
        }
    }
}

/// The numerals, or the words of one width, among some tokens.
pub(super) fn numbers(tokens: &[Token], width: Option<Width>) -> impl Iterator<Item = u64> + Clone {
    tokens.iter().filter_map(move |token| match *token {
        Token::Number(own, number) if own == width => Some(number),
        _ => None,
    })
}

/// The first value. It may be cut short, as in an input that could not be finished.
pub(super) fn first(tokens: &[Token]) -> &[Token] {
    let (mut length, mut missing) = (0, 1);
    while missing > 0 && length < tokens.len() {
        (missing, length) = (missing + tokens[length].fields() - 1, length + 1);
    }
    &tokens[..length]
}

/// Removes the first value and gives it; nothing if there is none.
pub(super) fn take<'t>(tokens: &mut &'t [Token]) -> &'t [Token] {
    let value = first(tokens);
    *tokens = &tokens[value.len()..];
    value
}

fn head<'a>(
    machine: &mut Machine<'a>,
    thunk: &'a Thunk<'a>,
    is_shown: fn(Form) -> bool,
) -> Reduced<(Token, Thunks<'a>)> {
    machine.spend(1)?;
    let value = machine.force(thunk)?;
    Ok(match (machine.as_literal(value)?, *value) {
        (Some(literal), _) => {
            machine.spend(literal.size() / 32)?;
            (Token::of_literal(literal), &[])
        }
        (_, Value::Node(form, fields)) if is_shown(form) => {
            (Token::Node(form, fields.len() as u32), fields)
        }
        _ => (Token::Any, &[]),
    })
}

/// Computes values, as far as their heads are literals or pass the test.
pub(super) fn read<'a>(
    machine: &mut Machine<'a>,
    values: &[&'a Thunk<'a>],
    is_shown: fn(Form) -> bool,
) -> Reduced<Vec<Token>> {
    let (mut tokens, mut pending) = (Vec::new(), Vec::from_iter(values.iter().copied().rev()));
    while let Some(thunk) = pending.pop() {
        let (token, fields) = head(machine, thunk, is_shown)?;
        tokens.push(token);
        pending.extend(fields.iter().rev());
    }
    Ok(tokens)
}

/// What two values show side by side.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    /// They have different constructors or literals in one place.
    Different,
    /// They agree in all that they show, but hold functions, streams or stuck terms.
    Unknown,
}

/// Compares a result that was written out with one that is still to be computed.
pub(crate) fn compare<'a>(
    mut expected: &[Token],
    machine: &mut Machine<'a>,
    value: &'a Thunk<'a>,
) -> Reduced<Comparison> {
    let (mut next, mut pending, mut verdict) = (Some(value), Vec::new(), Comparison::Equal);
    while let Some((thunk, wanted)) = next.take().or_else(|| pending.pop()).zip(expected.first()) {
        let (found, fields) = head(machine, thunk, is_constructor)?;
        if found == *wanted && found != Token::Any {
            next = fields.first().copied();
            pending.extend(fields.iter().skip(1).rev());
            expected = &expected[1..];
        } else if found.clashes(wanted) {
            return Ok(Comparison::Different);
        } else {
            verdict = Comparison::Unknown;
            take(&mut expected);
        }
    }
    Ok(verdict)
}

/// The terms of values that are made of nodes and literals alone. Their types are not checked.
pub(super) fn terms<'a>(arena: &'a Arena, tokens: &[Token]) -> Option<Vec<Term<'a>>> {
    // The values that follow the present token, the nearest last.
    let mut later: Vec<Term<'a>> = Vec::new();
    for token in tokens.iter().rev() {
        let term = match *token {
            Token::Node(form, 0) => Term::leaf(form),
            Token::Node(form, fields) => {
                let start = later.len().checked_sub(fields as usize)?;
                let is_applied = matches!(form, Form::Constructor(..) | Form::Data(_));
                later.extend(iter::once(Term::leaf(form)).filter(|_| is_applied));
                let parts = arena.alloc_slice_fill_iter(later.drain(start..).rev());
                Term { parts, ..Term::leaf(if is_applied { Form::App } else { form }) }
            }
            _ => Term::of_literal(arena, token.literal(arena)?),
        };
        later.push(term);
    }
    later.reverse();
    Some(later)
}
