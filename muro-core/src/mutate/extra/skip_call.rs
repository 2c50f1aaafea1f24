//! A call, constructor or operation becomes each of its arguments that has its type.

use std::ptr;

use super::{Body, Flow, Offer, Site};
use crate::primitive::Prim;
use crate::syntax::{Expr, Kind};

pub fn offer<'a>(body: &Body<'_, 'a>, site: &Site<'_, 'a>, offer: Offer<'_, 'a>) -> Flow {
    let arguments = match (site.node.kind, site.node.parts) {
        (Kind::App, [_, arguments @ ..]) => arguments,
        (Kind::Prim(prim), operands) if prim.is_operation() => operands,
        // `tail s`
        (Kind::Let(_), [pair, rest])
            if pair.kind == Kind::Prim(Prim::Uncons) && rest.parts.is_empty() =>
        {
            pair.parts
        }
        _ => &[],
    };
    arguments
        .iter()
        .filter(|argument| body.have_one_type(site, site.node, argument))
        .filter(|argument| !repeats(site.node, argument))
        .try_for_each(|argument| offer(*argument))
}

/// Whether the argument is the same call again, as in `1 :: 1 :: xs`. Only the last is skipped.
fn repeats<'a>(call: &Expr<'a>, argument: &Expr<'a>) -> bool {
    let mut parts = call.parts.iter().zip(argument.parts);
    (call.kind, call.parts.len()) == (argument.kind, argument.parts.len())
        && parts.all(|(outer, inner)| ptr::eq(outer, argument) || outer == inner)
}
