//! Which mutants are wanted.

use super::Operators;

/// Which definitions to mutate, how, and how much.
///
/// A selection only leaves mutants out: an id names the same change under every selection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    /// The definitions to mutate; empty for all of them.
    pub only: Vec<String>,
    /// The definitions to leave alone.
    pub skip: Vec<String>,
    /// The most classic mutants of one definition, and the most extra ones.
    pub cap: usize,
    /// The operators whose mutants are kept.
    pub operators: Operators,
}

impl Selection {
    /// The reference's cap.
    pub const DEFAULT_CAP: usize = 100;

    /// The size of a [sample](super::Mutator::sample) that an ordinary definition never meets.
    pub const SAMPLE: usize = 2000;

    /// A higher cap counts as this one, since a single node may have 13^12 candidates.
    pub const MAX_CAP: usize = 100_000;

    /// Whether `only` and `skip` let the definition of this name through.
    pub fn includes(&self, def: &str) -> bool {
        let lists = |names: &[String]| names.iter().any(|name| name == def);
        (self.only.is_empty() || lists(&self.only)) && !lists(&self.skip)
    }
}

impl Default for Selection {
    fn default() -> Self {
        let (only, skip) = (Vec::new(), Vec::new());
        Self { only, skip, cap: Self::DEFAULT_CAP, operators: Operators::CLASSIC }
    }
}
