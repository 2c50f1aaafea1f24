//! The arms that a changed definition need not have checked again.

use std::ptr;

use super::variant::{Step, Variant};
use crate::book::EntryId;
use crate::kernel::Quantity;
use crate::kernel::term::Term;
use crate::kernel::typing::{Observer, Typer};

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
    pub fn new(variant: &Variant<'a>, block: &'a [EntryId]) -> Option<Self> {
        let into_arms = variant.path().filter(Step::enters_arm);
        let matches: Vec<_> =
            into_arms.map(|it| (it.new.arm_bodies(), &it.new.parts[it.part])).collect();
        let block = if variant.body.recursive { block } else { &[] };
        (!matches.is_empty() && !variant.body.unfolds).then_some(Self { matches, block })
    }
}

impl<'a> Observer<'a> for OtherArms<'_> {
    fn skips_check(&self, typer: &Typer<'a>, term: &Term) -> bool {
        let address = ptr::from_ref(term).cast();
        let is_other_arm = |&(arms, changed): &(&[Term], &Term)| {
            arms.as_ptr_range().contains(&address) && !ptr::eq(changed, address)
        };
        self.matches.iter().any(is_other_arm)
            && typer.scope().all(|(_, quantity)| quantity != Quantity::Linear)
            && (self.block.is_empty() || !term.mentions(self.block))
    }
}
