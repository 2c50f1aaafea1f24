//! A comparison's boundary moves, or it gives the opposite answer.

use super::{Body, Flow, Offer, Site};
use crate::mutate::terms::{keyword, operation};
use crate::primitive::Prim::{BytesEq, Eqi, Lei, Lti, SliceEq, StrEq, WBool, WFalse, WTrue};
use crate::syntax::{Arm, Expr, Kind, Match, MatchSort};

const NOT: Match = Match {
    sort: MatchSort::Bool,
    motive: "_",
    arms: &[Arm { label: "wtrue", fields: &[] }, Arm { label: "wfalse", fields: &[] }],
};

pub fn offer<'a>(body: &Body<'_, 'a>, site: &Site<'_, 'a>, offer: Offer<'_, 'a>) -> Flow {
    let (Kind::Prim(prim), &[a, b]) = (site.node.kind, site.node.parts) else {
        return Flow::Continue(());
    };
    let changed: &[_] = match prim {
        Lti => &[(Lei, [a, b]), (Lei, [b, a])],
        Lei => &[(Lti, [a, b]), (Lti, [b, a])],
        Eqi => &[(Lei, [a, b]), (Lei, [b, a])],
        _ => &[],
    };
    changed
        .iter()
        .try_for_each(|(prim, operands)| offer(operation(body.arena, *prim, operands)))?;

    // There is no keyword for "differs". On a scrutinee, `swap_arms` has the same effect.
    if matches!(prim, Eqi | StrEq | BytesEq | SliceEq) && !site.is_scrutinee() {
        let parts = [*site.node, keyword(WBool), keyword(WFalse), keyword(WTrue)];
        offer(Expr::node(body.arena, Kind::Match(&NOT), &parts))?;
    }
    Flow::Continue(())
}
