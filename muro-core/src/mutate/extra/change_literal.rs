//! A number goes up by one, down by one and to 0; text grows and empties; an atom becomes the next.

use num_bigint::BigUint;

use super::{Body, Flow, Offer, Site};
use crate::primitive::{Literal, Width};
use crate::syntax::{Expr, Kind};

pub fn offer<'a>(body: &Body<'_, 'a>, site: &Site<'_, 'a>, offer: Offer<'_, 'a>) -> Flow {
    let arena = body.arena;
    let literal = match site.node.kind {
        Kind::Zero => Literal::Nat(0),
        Kind::Literal(&literal) => literal,
        _ => return Flow::Continue(()),
    };
    let changed = match literal {
        Literal::String(text) => {
            vec![Literal::String(""), Literal::String(arena.alloc_str(&[text, "x"].concat()))]
        }
        Literal::Bytes(octets) => vec![
            Literal::Bytes(b""),
            Literal::Bytes(arena.alloc_slice_copy(&[octets, b"x"].concat())),
        ],
        Literal::Atom(atom) => {
            let atoms = body.index.atoms();
            let next = atoms.get(atoms.partition_point(|&other| other <= atom)).or(atoms.first());
            next.map(|next| Literal::Atom(next)).into_iter().collect()
        }
        _ => {
            let width = Width::ALL
                .into_iter()
                .find(|width| site.first_part_of() == Some(Kind::Prim(width.from_nat())));
            let numbers =
                literal.to_natural().map(|number| neighbours(&number, width)).unwrap_or_default();
            numbers.iter().map(|number| Literal::natural(arena, number)).collect()
        }
    };
    changed.into_iter().try_for_each(|literal| offer(Expr::literal(arena, literal)))
}

/// The numeral of a word wraps, so that one less than `toI64 0` is −1.
fn neighbours(number: &BigUint, width: Option<Width>) -> Vec<BigUint> {
    let Some(width) = width else {
        let lower = (*number > BigUint::ZERO).then(|| [number - 1u8, BigUint::ZERO]);
        return [number + 1u8].into_iter().chain(lower.into_iter().flatten()).collect();
    };
    let bits = width.wrap(number.iter_u64_digits().next().unwrap_or(0));
    let near = [bits.wrapping_add(1), bits.wrapping_sub(1), 0].map(|near| width.wrap(near));
    near.into_iter().filter(|&near| near != bits).map(BigUint::from).collect()
}
