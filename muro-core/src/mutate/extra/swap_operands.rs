//! The operands of a built-in operation change places, where their order matters.

use super::{Body, Flow, Offer, Site};
use crate::mutate::terms::swapped;
use crate::primitive::Prim::{BytesCat, Divi, Lei, Lti, PackI, Remi, SliceOf, StrCat, Subc, Subi};
use crate::syntax::Kind;

pub fn offer<'a>(body: &Body<'_, 'a>, site: &Site<'_, 'a>, offer: Offer<'_, 'a>) -> Flow {
    let first = match site.node.kind {
        Kind::Prim(Subi | Subc | Divi | Remi | Lti | Lei | StrCat | BytesCat | PackI) => 0,
        Kind::Prim(SliceOf) => 1,
        _ => return Flow::Continue(()),
    };
    offer(swapped(body.arena, site.node, first, first + 1))
}
