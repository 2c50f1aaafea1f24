//! A constructor in any position becomes another, with constants for its fields.

use super::{Body, Flow, Offer, Site, constant};
use crate::primitive::Prim;
use crate::syntax::{Expr, Kind};

/// How many of the following constructors are tried, so that a large enumeration does not flood.
const MOST: usize = 3;

pub fn offer<'a>(body: &Body<'_, 'a>, site: &Site<'_, 'a>, offer: Offer<'_, 'a>) -> Flow {
    let suc = Kind::Prim(Prim::Suc);
    if site.node.kind == suc && site.first_part_of() != Some(suc) {
        return offer(Expr::leaf(Kind::Zero));
    }
    let Some((own, data)) = body.constructor(site, site.node) else { return Flow::Continue(()) };
    let from_own = data.constructors.iter().cycle().skip_while(|other| other.name != own.name);
    let others = from_own.take(data.constructors.len()).skip(1);
    others
        .filter_map(|other| constant::made_by(body, site, data, other))
        .take(MOST)
        .try_for_each(offer)
}
