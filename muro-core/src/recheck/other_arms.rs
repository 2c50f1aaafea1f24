//! The arms that a changed definition need not have checked again.

use std::ptr;

use super::Variant;
use crate::book::EntryId;
use crate::kernel::Quantity;
use crate::kernel::term::{Form, Term};
use crate::kernel::typing::{Observer, Rule, Typer};
use crate::syntax::NodeId;

/// Skips the other arms of each match on the way to the change. They have the goal and the
/// context that they had, and the uses of two arms are never added.
pub(super) struct OtherArms<'a> {
    /// The arms of those matches, and the one that holds the change.
    matches: Vec<(&'a [Term<'a>], &'a Term<'a>)>,
    /// An arm that calls one of these is typed, since descent depends on all the calls.
    block: &'a [EntryId],
}

impl<'a> OtherArms<'a> {
    /// For a change that the definition's own check did not look at.
    pub fn new(
        mut old: &'a Term<'a>,
        variant: &'a Variant<'a>,
        site: NodeId,
        block: &'a [EntryId],
    ) -> Option<Self> {
        let (mut new, mut matches) = (variant.body.term, Vec::new());
        while old.node != site && old.parts.len() == new.parts.len() {
            let Some(at) =
                old.parts.iter().zip(new.parts).position(|(a, b)| a.node == site || !a.shares(b))
            else {
                break;
            };
            if matches!(new.form, Form::Match(_)) && at > 1 {
                matches.push((new.arm_bodies(), &new.parts[at]));
            }
            (old, new) = (&old.parts[at], &new.parts[at]);
        }
        let block = if variant.body.recursive { block } else { &[] };
        (!matches.is_empty() && !variant.body.unfolds).then_some(Self { matches, block })
    }
}

impl<'a> Observer<'a> for OtherArms<'_> {
    fn enter(&self, typer: &Typer<'a>, rule: Rule, term: &Term) -> bool {
        let address = ptr::from_ref(term).cast();
        let is_other_arm = |&(arms, changed): &(&[Term], &Term)| {
            arms.as_ptr_range().contains(&address) && !ptr::eq(changed, address)
        };
        rule != Rule::Check
            || !self.matches.iter().any(is_other_arm)
            || typer.scope().any(|(_, quantity)| quantity == Quantity::Linear)
            || !self.block.is_empty() && term.mentions(self.block)
    }
}
