//! All that stands under the definition's `λ`s becomes each of the two simplest values.

use std::iter;

use super::{Body, Flow, Offer, Site, constant};
use crate::syntax::{Expr, Kind};

pub fn offer<'a>(body: &Body<'_, 'a>, site: &Site<'_, 'a>, offer: Offer<'_, 'a>) -> Flow {
    let is_lambda = |node: &Expr| matches!(node.kind, Kind::Lambda(_));
    let mut above = iter::successors(site.parent, |ancestor| ancestor.parent);
    if is_lambda(site.node) || !above.all(|ancestor| is_lambda(ancestor.node)) {
        return Flow::Continue(());
    }
    (0..2).filter_map(|nth| constant::value(body, site, &site.typed.ty, nth)).try_for_each(offer)
}
