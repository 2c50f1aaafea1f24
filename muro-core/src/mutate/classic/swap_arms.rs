//! Two arms whose goals convert exchange their bodies.

use super::{Flow, Offer, Replacement, Scope, Site, goal};
use crate::Arena;
use crate::mutate::terms::{mentions, swapped};
use crate::syntax::{Expr, Kind, Match};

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
    // Arms that are all the same to the end of a long match need not be compared pair by pair.
    let varied = bodies.iter().rposition(|body| Some(body) != bodies.last()).map_or(0, |at| at + 1);
    for first in 0..varied {
        for second in first + 1..bodies.len() {
            if classes.get(first) == classes.get(second) && bodies[first] != bodies[second] {
                offer(&Swap { arena: scope.arena, node: site.node, cases, arms: [first, second] })?;
            }
        }
    }
    Flow::Continue(())
}

struct Swap<'a> {
    arena: &'a Arena,
    node: &'a Expr<'a>,
    cases: &'a Match<'a>,
    arms: [usize; 2],
}

impl<'a> Replacement<'a> for Swap<'a> {
    fn build(&self) -> Expr<'a> {
        swapped(self.arena, self.node, self.arms[0] + 2, self.arms[1] + 2)
    }

    fn swapped_labels(&self) -> Option<[&'a str; 2]> {
        Some(self.arms.map(|arm| self.cases.arms[arm].label))
    }
}
