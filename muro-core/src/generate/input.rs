//! The record of the arguments that a builder made.

use super::choices::{Choice, size};
use super::clash::is_constructor;
use super::token::{Token, first, read, terms};
use crate::Arena;
use crate::kernel::Reduced;
use crate::kernel::machine::{Machine, Thunk};
use crate::kernel::term::{Form, Term};
use crate::primitive::{Prim, Width};

/// Arguments that belong to no arena.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Input {
    pub arguments: Vec<Token>,
    /// Which part of a result or of a statement is looked at, where there is a choice.
    pub path: Vec<Choice>,
}

impl Input {
    /// The values of closed terms. Functions and streams among them are left to the builder.
    pub fn of_terms<'a>(machine: &mut Machine<'a>, terms: &'a [Term<'a>]) -> Reduced<Self> {
        let values = machine.delay_all(terms, None);
        Self::of_values(machine, values)
    }

    pub(super) fn of_values<'a>(
        machine: &mut Machine<'a>,
        values: &[&'a Thunk<'a>],
    ) -> Reduced<Self> {
        let is_shown = |form| match form {
            Form::Data(_) | Form::Product | Form::Equation => true,
            Form::Prim(prim) => !prim.reduces(),
            _ => is_constructor(form),
        };
        Ok(Self { arguments: read(machine, values, is_shown)?, path: Vec::new() })
    }

    /// The arguments of an input that a builder recorded, if they can be had without their types.
    pub fn plain_terms<'a>(&self, arena: &'a Arena) -> Option<Vec<Term<'a>>> {
        self.path.is_empty().then(|| terms(arena, &self.arguments))?
    }

    /// The value that begins at a token.
    pub(super) fn value(&self, at: usize) -> &[Token] {
        first(&self.arguments[at..])
    }

    /// This input with another value for the one that begins at a token.
    pub(super) fn with(&self, at: usize, value: &[Token]) -> Self {
        let (front, back) = self.arguments.split_at(at);
        let arguments = [front, value, &back[first(back).len()..]].concat();
        Self { arguments, path: self.path.clone() }
    }

    /// How many octets its texts have.
    pub fn octets(&self) -> usize {
        self.arguments.iter().filter_map(Token::text).map(<[u8]>::len).sum()
    }

    /// How much there is to read. Odd octets and long numbers count for more.
    pub fn size(&self) -> u64 {
        let of_token = |token: &Token| match token {
            Token::Number(Some(Width::I64), bits) => {
                digits((*bits as i64).unsigned_abs()) + bits / (1 << 63)
            }
            Token::Number(_, number) => digits(*number),
            Token::Text(Prim::Atom, _) => 1,
            Token::Text(_, octets) => octets.iter().map(|&octet| octet_size(octet)).sum(),
            Token::Node(Form::Constructor(..) | Form::Pair, fields) => 2 * u64::from(*fields),
            Token::Node(_, fields) => u64::from(*fields),
            Token::Recipe(choices) => 2 * u64::from(size(choices)) + choices.len() as u64,
            Token::Written(..) | Token::Any => 0,
        };
        self.arguments.iter().map(of_token).sum::<u64>() + u64::from(size(&self.path))
    }
}

/// The binary digits of a number.
fn digits(number: u64) -> u64 {
    (u64::BITS - number.leading_zeros()).into()
}

fn octet_size(octet: u8) -> u64 {
    match octet {
        _ if octet.is_ascii_alphanumeric() => 2,
        b' '..=b'~' | b'\r' | b'\n' => 3,
        _ => 12,
    }
}
