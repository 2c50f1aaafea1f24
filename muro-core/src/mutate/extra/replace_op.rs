//! A built-in operation becomes a sibling of the same type.

use super::{Body, Flow, Offer, Site};
use crate::mutate::terms::operation;
use crate::primitive::Prim;
use crate::syntax::Kind;

pub fn offer<'a>(body: &Body<'_, 'a>, site: &Site<'_, 'a>, offer: Offer<'_, 'a>) -> Flow {
    let Kind::Prim(prim) = site.node.kind else { return Flow::Continue(()) };
    siblings(prim)
        .iter()
        .try_for_each(|&sibling| offer(operation(body.arena, sibling, site.node.parts)))
}

fn siblings(prim: Prim) -> &'static [Prim] {
    use Prim::*;
    match prim {
        Addi => &[Subi],
        Subi | Muli => &[Addi],
        Addc => &[Subc],
        Subc | Mulc => &[Addc],
        Divi => &[Remi],
        Remi => &[Divi],
        Andi | Xori => &[Ori],
        Ori => &[Andi],
        Shli => &[Shri],
        Shri => &[Shli],
        SliceUntil => &[SliceAfter],
        SliceAfter => &[SliceUntil],
        _ => &[],
    }
}
