//! Numbers, texts and atoms.

use super::{Builder, Built, Model, Stop};
use crate::kernel::term::{Form, Term};
use crate::primitive::{Literal, Prim, Width};
use crate::syntax::Kind;

impl<'a> Builder<'a> {
    pub(super) fn literal(&mut self, ty: Prim, model: Model<'a>) -> Built<Term<'a>> {
        let shown = match model {
            Some(model) => {
                self.machine().force(model).and_then(|to| self.machine().as_literal(to))?
            }
            None => None,
        };
        // An arm that typing skips may hold anything, so a model may be of another type.
        let shown = shown.filter(|it| it.ty() == ty || (it.ty(), ty) == (Prim::Bytes, Prim::Slice));
        let literal = match (ty, shown) {
            (Prim::String, Some(Literal::String(text))) => self.string(text.as_bytes())?,
            (Prim::String, _) => self.string(&[])?,
            (_, Some(Literal::Bytes(octets))) => Literal::Bytes(self.octets(octets)),
            (Prim::Bytes | Prim::Slice, _) => Literal::Bytes(self.octets(&[])),
            (_, Some(literal)) => literal,
            (Prim::Nat, _) => Literal::Nat(self.number(None)),
            (Prim::Atom, _) => {
                let atoms = &self.typer.machine.program.atoms;
                Literal::Atom(atoms.get(self.tape.choose(atoms.len())).ok_or(Stop::Unknown)?)
            }
            _ => {
                let width = Width::of(ty).ok_or(Stop::Unknown)?;
                Literal::Word(width, self.number(Some(width)))
            }
        };
        self.machine().spend(literal.size() / 32)?;
        let literal = Kind::Literal(self.machine().arena.alloc(literal));
        Ok(self.binding(Form::Literal, literal, &[]))
    }

    pub fn number(&mut self, width: Option<Width>) -> u64 {
        self.partial |= width != Some(Width::U8);
        let numbers = self.study.constants().numbers(width);
        numbers[self.tape.choose(numbers.len())]
    }

    fn string(&mut self, start: &[u8]) -> Built<Literal<'a>> {
        str::from_utf8(self.octets(start)).map(Literal::String).map_err(|_| Stop::Unknown)
    }

    /// A text that begins as `start` and gains pieces, each of which may then be edited.
    fn octets(&mut self, start: &[u8]) -> &'a [u8] {
        self.partial = true;
        let pieces = self.study.constants().pieces();
        let mut text = Vec::new();
        self.append(&mut text, start, pieces);
        while let Some(piece) = self.tape.choose(pieces.len() + 1).checked_sub(1) {
            self.append(&mut text, &pieces[piece], pieces);
        }
        self.machine().arena.alloc_slice_copy(&text)
    }

    fn append(&mut self, text: &mut Vec<u8>, piece: &[u8], pieces: &[Vec<u8>]) {
        let edit = if piece.len() > 1 { self.tape.choose(6) } else { 0 };
        let (front, back) =
            piece.split_at(if edit == 0 { 0 } else { self.tape.choose(piece.len()) });
        let mut other = || &pieces[self.tape.choose(pieces.len())][..];
        let parts: [&[u8]; 3] = match edit {
            0 => [piece, &[], &[]],
            1 => [front, &back[1..], &[]],
            2 => [front, other(), &back[1..]],
            3 => [front, other(), back],
            4 => [front, &[], &[]],
            _ => [back, &[], &[]],
        };
        parts.iter().for_each(|part| text.extend_from_slice(part));
    }
}
