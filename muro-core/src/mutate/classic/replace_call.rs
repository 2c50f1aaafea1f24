//! A run definition becomes each one of its type that the prelude has, or that comes earlier.

use super::{Flow, Offer, Scope, Site};
use crate::book::Origin;
use crate::mutate::terms::{head_name, run_definition};
use crate::syntax::Expr;

pub fn offer<'a>(scope: &mut Scope<'_, 'a>, site: &Site<'a>, offer: Offer<'_, 'a>) -> Flow {
    let book = scope.book();
    if let Some(name) = head_name(site.node).filter(|name| !scope.hides(name))
        && let Some((callee, _)) = run_definition(book, name)
    {
        let is_offered =
            |&&other: &&_| other < scope.def || book.file_of(other).origin == Origin::Prelude;
        for &other in scope.index.same_typed(callee).iter().take_while(is_offered) {
            if other != callee {
                offer(&|| {
                    Expr::name(book.entry(other).name).applied(scope.arena, site.node.spine().1)
                })?;
            }
        }
    }
    Flow::Continue(())
}
