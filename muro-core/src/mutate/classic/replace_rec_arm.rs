//! Each arm that names the definition gets the body of the first arm that does not.

use super::{Flow, Offer, Scope, Site};
use crate::mutate::terms::{occurs, with_part};
use crate::syntax::Kind;

pub fn offer<'a>(scope: &mut Scope<'_, 'a>, site: &Site<'a>, offer: Offer<'_, 'a>) -> Flow {
    let (name, parts) = (scope.book().entry(scope.def).name, site.node.parts);
    // As in the reference, a `let` or `rewrite` binder of the same name does not hide it.
    let hides = |kind: Kind| matches!(kind, Kind::Lambda(_) | Kind::Pi(_) | Kind::Match(_));
    let is_recursive = |arm: usize| occurs(&parts[arm], name, hides);
    let Some(base) = (2..parts.len()).find(|&arm| !is_recursive(arm)) else {
        return Flow::Continue(());
    };
    (2..parts.len())
        .filter(|&arm| arm < base || (arm > base && is_recursive(arm)))
        .try_for_each(|arm| offer(&|| with_part(scope.arena, site.node, arm, parts[base])))
}
