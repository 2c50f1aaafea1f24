//! Numbers, texts and atoms.

use super::Style;
use super::builder::{Builder, Built, Guide, Stop};
use super::edit::pick;
use super::token::{Token, numbers};
use crate::kernel::term::Term;
use crate::primitive::{Prim, Width};

/// The largest number that counts as small.
const SMALL: u64 = 4;

impl<'a> Builder<'a, '_> {
    pub(super) fn literal(&mut self, ty: Prim, guide: Guide) -> Built<Term<'a>> {
        let ty = if ty == Prim::Slice { Prim::Bytes } else { ty };
        let width = Width::of(ty);
        self.partial |= !matches!(ty, Prim::U8 | Prim::Atom);
        let token = match (ty, guide) {
            (_, [token @ Token::Text(own, _)]) if *own == ty => token.clone(),
            (Prim::String | Prim::Bytes, _) => Token::Text(ty, self.text(ty).into()),
            (Prim::Atom, _) => {
                let atoms = self.generator.atoms();
                let atom = atoms.get(self.choose(atoms.len())).ok_or(Stop::Unknown)?;
                Token::Text(ty, atom.as_bytes().into())
            }
            _ if ty != Prim::Nat && width.is_none() => return Err(Stop::Unknown),
            (_, &[Token::Number(own, bits)]) if own == width => {
                Token::Number(width, width.map_or(bits, |width| width.wrap(bits)))
            }
            _ => Token::Number(width, self.number(width)),
        };
        let arena = self.machine().arena;
        let literal = token.literal(arena).ok_or(Stop::Unknown)?;
        self.machine().spend(literal.size() / 32)?;
        self.record(token);
        Ok(Term::of_literal(arena, literal))
    }

    fn number(&mut self, width: Option<Width>) -> u64 {
        let (constants, random) = (self.constants(), &mut self.random);
        // Two random words are hardly ever equal, though much code asks whether they are.
        if matches!(self.style, Style::Random(_))
            && random.bool()
            && let Some(earlier) = pick(numbers(&self.made.arguments, width), random)
        {
            return earlier;
        }
        let number = match (self.style, width) {
            (Style::Simplest, _) => {
                let numbers = constants.numbers(width);
                numbers[self.tape.choose(numbers.len())]
            }
            (Style::Typical, _) => {
                let written = constants.written(width).find(|_| random.u8(..3) == 0);
                written.filter(|_| random.bool()).unwrap_or_else(|| random.u64(..=SMALL))
            }
            (Style::Boundary, _) => constants.boundary(width, random),
            (Style::Random(_), _) if random.u8(..4) == 0 => constants.boundary(width, random),
            (Style::Random(size), None) => random.u64(..=SMALL.max(size.into())),
            (Style::Random(_), Some(_)) if random.u8(..4) == 0 => random.u64(..),
            (Style::Random(_), Some(width)) => {
                random.u64(..) >> (64 - random.u32(1..=width.bits()))
            }
        };
        width.map_or(number, |width| width.wrap(number))
    }

    fn text(&mut self, ty: Prim) -> Vec<u8> {
        let constants = self.constants();
        let (pieces, mut text) = (constants.pieces(), Vec::new());
        let random = &mut self.random;
        match self.style {
            Style::Simplest => {
                while let Some(piece) = self.tape.choose(pieces.len() + 1).checked_sub(1) {
                    text.extend_from_slice(&pieces[piece]);
                }
            }
            Style::Typical => text.extend_from_slice(constants.typical_text(random)),
            Style::Random(_) if random.bool() => {
                let octet = |_| if ty == Prim::Bytes { random.u8(..) } else { random.u8(..128) };
                text.extend((0..self.room).map(octet));
            }
            Style::Boundary | Style::Random(_) => {
                for _ in 0..self.room.min(8) {
                    text.extend_from_slice(&pieces[random.usize(..pieces.len())]);
                }
            }
        }
        text
    }
}
