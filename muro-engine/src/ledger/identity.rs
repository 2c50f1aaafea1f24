//! Naming a change without its number or its position in the text.
//!
//! A change is what it replaces, what it puts there, and the way down to it from the top of the
//! body. An edit that touches none of these leaves its name alone.
//!
//! The way down cannot tell *twins* apart, which are equal terms under the same match arms: in
//! `plus (f 0 x) (f 0 y)`, exchanging the operands puts one `0` where the other was. So a change
//! that has a twin is also pinned to the smallest term around it that differs from the twin's.

use muro_core::mutate::Mutant;
use muro_core::syntax::Kind;

use super::change::{Change, Texts, digest};
use super::outline::Outline;
use super::spelling::Spelling;
use crate::record::Identity;

impl Identity {
    /// The name of a mutant of the outlined body.
    pub fn of(mutant: &Mutant, body: &Outline) -> Self {
        let change = Change::of(mutant, body);
        let Texts { at, original, mutated } = change.texts(Spelling::AS_WRITTEN);
        let pinned = body.levels_that_tell_apart(change.node);
        let is_operand = body.parent(change.node).is_some_and(|(parent, _)| {
            matches!(body.term(parent).kind, Kind::App | Kind::Prim(_) | Kind::Pair)
        });
        let levels = pinned.or(is_operand.then_some(1));
        let within = levels.and_then(|levels| change.surroundings(levels, Spelling::AS_WRITTEN));
        Self { operator: mutant.operator.name().to_owned(), at, original, mutated, within, pinned }
    }

    /// Whether the mutant makes this very change, in a body that may have been edited since.
    pub fn names(&self, mutant: &Mutant, body: &Outline) -> bool {
        let change = Change::of(mutant, body);
        let Texts { at, original, mutated } = change.texts(Spelling::AS_WRITTEN);
        self.texts() == [mutant.operator.name(), &at, &original, &mutated]
            && self.is_no_twin(&change, Spelling::AS_WRITTEN)
    }

    pub(super) fn texts(&self) -> [&str; 4] {
        [&self.operator, &self.at, &self.original, &self.mutated]
    }

    pub(super) fn is_no_twin(&self, change: &Change, spelling: Spelling) -> bool {
        change.is_no_twin(self.pinned, spelling, |text| self.within.as_deref() == Some(text))
    }
}

/// Digests of a change in which variables are numbered, so that they outlast any renaming.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    /// Of the whole body. While this holds, nothing but names and layout has been edited.
    pub(super) body: u32,
    /// Of the operator, the way down, the two terms and the number of variables in scope.
    pub(super) change: u64,
    /// Of the term around it.
    pub(super) within: u32,
}

impl Fingerprint {
    pub(super) fn of(mutant: &Mutant, body: &Outline, identity: &Identity) -> Self {
        let (change, spelling) = (Change::of(mutant, body), Spelling::NAMELESS);
        let within = change.surroundings(identity.pinned.unwrap_or(1), spelling);
        let within = within.filter(|_| identity.within.is_some()).unwrap_or_default();
        Self {
            body: Self::of_body(body, spelling),
            change: Self::of_change(&identity.operator, &change, spelling),
            within: short_digest(&within),
        }
    }

    pub(super) fn of_body(body: &Outline, spelling: Spelling) -> u32 {
        short_digest(&body.root().map(|root| spelling.show(root, &[])).unwrap_or_default())
    }

    pub(super) fn of_change(operator: &str, change: &Change, spelling: Spelling) -> u64 {
        let Texts { at, original, mutated } = change.texts(spelling);
        digest(&[operator, &at, &original, &mutated, &change.depth().to_string()])
    }

    pub(super) fn is_no_twin(
        self,
        change: &Change,
        pinned: Option<usize>,
        spelling: Spelling,
    ) -> bool {
        change.is_no_twin(pinned, spelling, |text| short_digest(text) == self.within)
    }

    /// As a ledger holds it. The identity's texts are mixed in, so that an entry whose texts were
    /// edited by hand no longer finds its old mutant.
    pub fn to_text(self, identity: &Identity) -> String {
        let change = self.change ^ digest(&identity.texts());
        format!("{:08x}-{change:016x}-{:08x}", self.body, self.within)
    }

    pub(super) fn from_text(text: &str, identity: &Identity) -> Option<Self> {
        let (body, (change, within)) =
            text.split_once('-').and_then(|(body, rest)| Some((body, rest.split_once('-')?)))?;
        Some(Self {
            body: u32::from_str_radix(body, 16).ok()?,
            change: u64::from_str_radix(change, 16).ok()? ^ digest(&identity.texts()),
            within: u32::from_str_radix(within, 16).ok()?,
        })
    }
}

fn short_digest(text: &str) -> u32 {
    (digest(&[text]) >> 32) as u32
}
