//! `fst` and `snd`, or the names of a `let`, are exchanged where the halves have one type.

use super::{Body, Flow, Offer, Site};
use crate::mutate::terms::{mentions, with_part};
use crate::syntax::{Expr, Kind};

pub fn offer<'a>(body: &Body<'_, 'a>, site: &Site<'_, 'a>, offer: Offer<'_, 'a>) -> Flow {
    if let (Kind::Let(&[first, second]), [pair, rest]) = (site.node.kind, site.node.parts)
        && let Some(ty) = body.typed(pair).map(|typed| &typed.ty)
        && let (Kind::Product, [left, right]) = (ty.kind, ty.parts)
        && body.converts(site, left, right)
        && (mentions(rest, first) || mentions(rest, second))
    {
        offer(match rest.kind {
            Kind::Name(name) => with_part(
                body.arena,
                site.node,
                1,
                Expr::name(if name == first { second } else { first }),
            ),
            _ => Expr::node(
                body.arena,
                Kind::Let(body.arena.alloc([second, first])),
                site.node.parts,
            ),
        })?;
    }
    Flow::Continue(())
}
