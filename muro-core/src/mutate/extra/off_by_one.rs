//! A `suc` is dropped, or put around a variable or a computed `Nat`.

use std::iter;

use super::{Body, Flow, Offer, Site};
use crate::mutate::terms::{head_name, operation, run_definition};
use crate::primitive::{Prim, Rule};
use crate::syntax::Kind;

const SUC: Kind = Kind::Prim(Prim::Suc);

pub fn offer<'a>(body: &Body<'_, 'a>, site: &Site<'_, 'a>, offer: Offer<'_, 'a>) -> Flow {
    let can_grow = || match site.node.kind {
        Kind::Name(name) => !site.is_scrutinee() && !may_descend(body, site, name),
        Kind::Prim(prim) => matches!(prim.rule(), Rule::Operation(..)),
        kind => kind == Kind::App,
    };
    match site.node.parts {
        // It makes no difference which `suc` of a chain goes.
        [operand] if site.node.kind == SUC && operand.kind != SUC => offer(*operand),
        _ if site.typed.ty.kind == Kind::Prim(Prim::Nat) && can_grow() => {
            offer(operation(body.arena, Prim::Suc, &[*site.node]))
        }
        _ => Flow::Continue(()),
    }
}

/// Whether a recursive call may need this argument to stay a variable.
fn may_descend(body: &Body, site: &Site, name: &str) -> bool {
    let call = site.parent.map(|parent| parent.node).filter(|node| node.kind == Kind::App);
    let Some((callee, _)) =
        call.and_then(head_name).and_then(|name| run_definition(body.book(), name))
    else {
        return false;
    };
    if callee != body.def {
        return body.index.checked.dependents(body.def).binary_search(&callee).is_ok();
    }
    iter::successors(site.parent, |ancestor| ancestor.parent).any(|ancestor| {
        matches!(ancestor.node.kind, Kind::Match(cases) if cases.arms.iter().any(|arm| arm.fields.contains(&name)))
    })
}
