//! All that stands under the definition's `λ`s becomes each of the two simplest values.

use super::{Ancestor, Body, Flow, Offer, Site, constant};
use crate::syntax::{Expr, Kind};

/// What stands under the leading `λ`s of a body.
pub fn site<'s, 'a>(body: &'s Body<'_, 'a>, root: &'a Expr<'a>) -> Option<Site<'s, 'a>> {
    let (mut node, mut parent) = (root, None);
    while let Kind::Lambda(_) = node.kind {
        (node, parent) = (&node.parts[1], Some(&*body.arena.alloc(Ancestor { node, parent })));
    }
    Some(Site { node, parent, typed: body.typed(node)? })
}

pub fn offer<'a>(body: &Body<'_, 'a>, site: &Site<'_, 'a>, offer: Offer<'_, 'a>) -> Flow {
    (0..2).filter_map(|nth| constant::value(body, site, &site.typed.ty, nth)).try_for_each(offer)
}
