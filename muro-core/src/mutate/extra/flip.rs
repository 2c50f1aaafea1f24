//! One constructor of `WBool` or `Opt` becomes the other.

use super::{Body, Flow, Offer, Site, constant};
use crate::mutate::terms::keyword;
use crate::primitive::Prim::{WFalse, WNone, WSome, WTrue};
use crate::syntax::Kind;

pub fn boolean<'a>(_: &Body<'_, 'a>, site: &Site<'_, 'a>, offer: Offer<'_, 'a>) -> Flow {
    match site.node.kind {
        Kind::Prim(WTrue) => offer(keyword(WFalse)),
        Kind::Prim(WFalse) => offer(keyword(WTrue)),
        _ => Flow::Continue(()),
    }
}

pub fn option<'a>(body: &Body<'_, 'a>, site: &Site<'_, 'a>, offer: Offer<'_, 'a>) -> Flow {
    match site.node.kind {
        Kind::Prim(WSome) => offer(keyword(WNone)),
        Kind::Prim(WNone) => {
            constant::value(body, site, &site.typed.ty, 1).into_iter().try_for_each(offer)
        }
        _ => Flow::Continue(()),
    }
}
