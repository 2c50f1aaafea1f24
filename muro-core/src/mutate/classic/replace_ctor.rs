//! A constructor in result position becomes each other one, filled in every way.

use super::fit::Fit;
use super::{Flow, Offer, Scope, Site};
use crate::mutate::terms::{self, head_name, keyword, operation};
use crate::primitive::Prim;
use crate::syntax::{Expr, Kind};

pub fn offer<'a>(scope: &mut Scope<'_, 'a>, site: &Site<'a>, offer: Offer<'_, 'a>) -> Flow {
    let arena = scope.arena;
    match site.node.kind {
        _ if !site.result => Flow::Continue(()),
        Kind::Zero => scope
            .fillers(const { &keyword(Prim::Nat) })
            .try_for_each(|filler| offer(&|| operation(arena, Prim::Suc, &[filler]))),
        Kind::Prim(Prim::Suc) => offer(&|| Expr::leaf(Kind::Zero)),
        _ => {
            if let Some(name) = head_name(site.node).filter(|name| !scope.hides(name))
                && let Some((constructor, data)) = terms::constructor(scope.book(), name)
                && let Some(fit) = site.expected.and_then(|ty| Fit::of(constructor, ty))
            {
                for other in data.constructors.iter().filter(|other| other.name != name) {
                    fill(scope, other.name, fit.field_types(arena, other), offer)?;
                }
            }
            Flow::Continue(())
        }
    }
}

/// Counts through the combinations of fillers like an odometer, the first field slowest.
fn fill<'a>(
    scope: &mut Scope<'_, 'a>,
    name: &'a str,
    fields: &'a [Expr<'a>],
    offer: Offer<'_, 'a>,
) -> Flow {
    let choices: Vec<Vec<_>> = fields.iter().map(|ty| scope.fillers(ty).collect()).collect();
    let first: Option<Vec<_>> = choices.iter().map(|fillers| fillers.first().copied()).collect();
    let Some(mut arguments) = first else { return Flow::Continue(()) };
    let mut chosen = vec![0; fields.len()];
    loop {
        offer(&|| Expr::name(name).applied(scope.arena, &arguments))?;
        let turned = (0..fields.len()).rev().any(|field| {
            chosen[field] = (chosen[field] + 1) % choices[field].len();
            arguments[field] = choices[field][chosen[field]];
            chosen[field] > 0
        });
        if !turned {
            return Flow::Continue(());
        }
    }
}
