//! A field of a constructor, or a half of a pair, changes places with the next of its type.

use super::{Body, Flow, Offer, Site};
use crate::mutate::terms::swapped;
use crate::syntax::Kind;

pub fn offer<'a>(body: &Body<'_, 'a>, site: &Site<'_, 'a>, offer: Offer<'_, 'a>) -> Flow {
    let (node, parts) = (site.node, site.node.parts);
    if node.kind != Kind::Pair && body.constructor(site, node).is_none() {
        return Flow::Continue(());
    }
    let free: Vec<_> = body.free_parts(node).collect();
    for (at, &(first, field)) in free.iter().enumerate() {
        let next = free[at + 1..].iter().find(|(_, other)| body.have_one_type(site, field, other));
        if let Some(&(second, _)) = next.filter(|&&(second, _)| parts[first] != parts[second]) {
            offer(swapped(body.arena, node, first, second))?;
        }
    }
    Flow::Continue(())
}
