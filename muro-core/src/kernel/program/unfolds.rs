//! The sorts of unfolds. `uncons` reduces differently for a stream and for a family, but reduction
//! has no types. So the resolver guesses each sort, typing notes the wrong guesses, and the check
//! is run again with those flipped.

use crate::kernel::term::Term;

/// One round mends every guess, unless the type of an unfold computes with another unfold.
pub(crate) const MOST_ROUNDS: usize = 8;

/// A set of unfolds, by the address of their parts in the source, which survives copying.
#[derive(Clone, Default)]
pub(crate) struct FlippedUnfolds(Vec<usize>);

impl PartialEq for FlippedUnfolds {
    /// These are nearly always empty, and with AVX-512 `memcmp` is slow on a dangling pointer.
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().eq(&other.0)
    }
}

impl FlippedUnfolds {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, unfold: &Term) -> bool {
        self.0.contains(&unfold.source.parts.as_ptr().addr())
    }

    pub fn note(&mut self, unfold: &Term) {
        if !self.contains(unfold) {
            self.0.push(unfold.source.parts.as_ptr().addr());
        }
    }

    /// Adds those of `other` that are missing.
    pub fn merge(&mut self, other: &Self) {
        for unfold in &other.0 {
            if !self.0.contains(unfold) {
                self.0.push(*unfold);
            }
        }
    }

    /// Flips the unfolds that were found to be of the wrong sort, or flips them back.
    pub fn flip(&mut self, wrong: &Self) {
        let undone: Vec<_> = self.0.extract_if(.., |unfold| wrong.0.contains(unfold)).collect();
        self.0.extend(wrong.0.iter().filter(|unfold| !undone.contains(unfold)));
    }
}
