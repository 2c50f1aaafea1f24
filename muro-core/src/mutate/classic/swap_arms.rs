//! Two arms whose goals convert exchange their bodies.

use super::{Flow, Offer, Scope, Site, goal};
use crate::mutate::terms::{mentions, swapped};
use crate::syntax::Kind;

pub fn offer<'a>(scope: &mut Scope<'_, 'a>, site: &Site<'a>, offer: Offer<'_, 'a>) -> Flow {
    let (Kind::Match(cases), [_, motive, bodies @ ..]) = (site.node.kind, site.node.parts) else {
        return Flow::Continue(());
    };
    // Left empty for a constant motive, under which all goals are the same.
    let mut classes = Vec::new();
    if mentions(motive, cases.motive) {
        let arena = scope.arena;
        classes.extend(cases.arms.iter().map(|arm| scope.class(goal(arena, cases, motive, arm))));
    }
    for first in 0..bodies.len() {
        for second in first + 1..bodies.len() {
            if classes.get(first) == classes.get(second) && bodies[first] != bodies[second] {
                offer(swapped(scope.arena, site.node, first + 2, second + 2))?;
            }
        }
    }
    Flow::Continue(())
}
