//! A call, constructor or operation becomes each of its arguments that has its type.

use super::{Body, Flow, Offer, Site};
use crate::primitive::{Prim, Rule};
use crate::syntax::Kind;

pub fn offer<'a>(body: &Body<'_, 'a>, site: &Site<'_, 'a>, offer: Offer<'_, 'a>) -> Flow {
    let arguments = match (site.node.kind, site.node.parts) {
        (Kind::App, [_, arguments @ ..]) => arguments,
        (Kind::Prim(prim), operands)
            if matches!(prim.rule(), Rule::Operation(..) | Rule::Fold(_)) =>
        {
            operands
        }
        // `tail s`
        (Kind::Let(_), [pair, rest])
            if pair.kind == Kind::Prim(Prim::Uncons) && rest.parts.is_empty() =>
        {
            pair.parts
        }
        _ => &[],
    };
    let mut alike =
        arguments.iter().filter(|argument| body.have_one_type(site, site.node, argument));
    alike.try_for_each(|argument| offer(*argument))
}
