//! When to stop looking for a difference. A search that finds none costs a hundred times one that
//! does, so it ends once the mutant has agreed with the original often enough.

use super::corpus::{Case, Round};

/// The agreements after which code that only takes data apart is taken to be unchanged.
const PLAIN: i64 = 64;
/// The same for code that may single out one input among many, as a test against a constant does.
const SHARP: i64 = 1024;
/// So many steps count as one agreement, whatever came of them.
const STEPS: i64 = 400;

/// What is left of the doubt that a mutant is the same function as the original.
pub(super) struct Doubt {
    steps: i64,
    /// The most nodes that a round has reached. More code leaves more room for a difference.
    nodes: i64,
}

impl Doubt {
    pub fn new(is_sharp: bool) -> Self {
        Self { steps: STEPS * if is_sharp { SHARP } else { PLAIN }, nodes: 0 }
    }

    /// Notes that the mutant took so many steps on a case and showed no difference.
    pub fn lessen(&mut self, case: &Case, steps: i64) {
        self.steps -= if case.is_telling { steps.max(STEPS) } else { steps / 2 };
    }

    /// Notes how much code a round reaches. Its inputs count a little even where they miss the
    /// change, and the slow ones by their steps.
    pub fn begin(&mut self, round: &Round) {
        self.nodes = self.nodes.max(round.nodes() as i64);
        let inputs = round.inputs as i64;
        self.steps -= inputs * STEPS / 4 + (round.steps - STEPS * inputs).max(0);
    }

    pub fn is_gone(&self) -> bool {
        self.steps + 2 * STEPS * self.nodes <= 0
    }
}
