//! A variable becomes each other filler of its type.

use super::{Flow, Offer, Scope, Site};
use crate::syntax::Kind;

pub fn offer<'a>(scope: &mut Scope<'_, 'a>, site: &Site<'a>, offer: Offer<'_, 'a>) -> Flow {
    if let Kind::Name(name) = site.node.kind
        && let Some(ty) = scope.local(name).and_then(|local| local.ty)
    {
        scope
            .fillers(ty)
            .filter(|filler| filler != site.node)
            .try_for_each(|filler| offer(&|| filler))?;
    }
    Flow::Continue(())
}
