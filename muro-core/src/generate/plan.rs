//! What a builder is asked to make.

use super::{Choice, Input};

/// How the values are chosen that a plan leaves open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Style {
    /// By the plan's choices, and after them the simplest.
    #[default]
    Simplest,
    /// At random, as a person might for an example: short, with small and varied numbers.
    Typical,
    /// At random among the extremes of each type, the book's constants and their neighbours.
    Boundary,
    /// At random among all values, with up to about so many elements or octets.
    Random(u32),
}

/// What to build. The default is the simplest input.
#[derive(Clone, Copy, Default)]
pub(crate) struct Plan<'a> {
    /// Is copied as far as it fits the types.
    pub guide: Option<&'a Input>,
    pub choices: &'a [Choice],
    pub style: Style,
    pub seed: u64,
}

impl<'a> Plan<'a> {
    pub fn replay(input: &'a Input) -> Self {
        Self { guide: Some(input), ..Self::default() }
    }

    pub fn random(style: Style, seed: u64) -> Self {
        Self { style, seed, ..Self::default() }
    }
}
