//! Two arguments of a call whose domains convert change places.

use super::{Flow, Offer, Scope, Site};
use crate::mutate::terms::{head_name, run_definition, swapped};

pub fn offer<'a>(scope: &mut Scope<'_, 'a>, site: &Site<'a>, offer: Offer<'_, 'a>) -> Flow {
    let arguments = site.node.spine().1;
    let type_of = |name| match scope.local(name) {
        Some(local) => local.ty,
        None => run_definition(scope.book(), name).map(|(_, ty)| ty),
    };
    if arguments.len() > 1
        && let Some(ty) = head_name(site.node).and_then(type_of)
    {
        for (first, second) in scope.interchangeable(ty, arguments.len()) {
            if arguments[first] != arguments[second] {
                offer(&|| swapped(scope.arena, site.node, first + 1, second + 1))?;
            }
        }
    }
    Flow::Continue(())
}
