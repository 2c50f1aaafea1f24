//! When to stop looking for a difference. A search that finds none costs a hundred times one that
//! does, so it ends once new inputs run no new code and the mutant has agreed often enough.

use super::corpus::{Case, OPENING_ROUNDS, Round};
use crate::generate::Constants;

/// After how many agreements a mutant is taken to be unchanged, and after how many rounds that
/// reach nothing new: for code that only takes data apart,
const PLAIN: (i64, usize) = (64, 2);
/// for code with large numerals or function arguments, or a change that few inputs reach,
const NARROW: (i64, usize) = (192, 4);
/// and for code on words and texts, whose tests may single out one input among very many.
const WORDS: (i64, usize) = (640, 8);
/// A change that fewer inputs than these reach has hardly been tried.
const FEW: usize = 16;
/// So many steps count as one agreement, whatever came of them.
const STEPS: i64 = 400;

/// How long to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Effort {
    /// The most rounds of shared inputs.
    rounds: usize,
    /// The fewest, however often the mutant agrees.
    fewest_rounds: usize,
    /// The steps that the original may take on the shared inputs, and the mutant again on its
    /// share, before they are scaled to the kind of code.
    steps: i64,
    /// How many inputs are made for this mutant alone, from those that reach it.
    pub edits: usize,
    /// On how many inputs a mutant that ran out of steps gets all the fuel that checking has.
    pub retries: usize,
    /// How many smaller inputs are tried on the way to a small one.
    pub shrinks: usize,
}

impl Effort {
    /// A few dozen inputs.
    pub const QUICK: Self = Self {
        rounds: OPENING_ROUNDS,
        fewest_rounds: OPENING_ROUNDS,
        steps: 200_000,
        edits: 0,
        retries: 0,
        shrinks: 96,
    };
    /// A few hundred.
    pub const MEDIUM: Self = Self { rounds: 10, fewest_rounds: 6, ..Self::QUICK };
    /// Until more inputs are unlikely to show anything.
    pub const LONG: Self =
        Self { rounds: 80, fewest_rounds: 7, steps: 600_000, edits: 256, retries: 2, shrinks: 128 };
    /// For an axiom in the unchanged book, which is tested only once.
    pub const AXIOM: Self = Self { fewest_rounds: 24, steps: 2_000_000, ..Self::LONG };
    /// For one mutant, and not for a whole book.
    pub const LONGEST: Self = Self {
        rounds: 400,
        fewest_rounds: 400,
        steps: 20_000_000,
        edits: 20_000,
        retries: 12,
        shrinks: 1000,
    };

    pub fn with_steps(self, steps: i64) -> Self {
        Self { steps, ..self }
    }
}

/// What one search has spent.
pub(super) struct Budget {
    pub effort: Effort,
    patience: (i64, usize),
    scale: i64,
    /// How many of the inputs reach the change.
    pub reaching: usize,
    /// The agreements so far, in steps.
    agreed: i64,
    /// The most nodes that one input runs. More code leaves more room for a difference.
    nodes: i64,
    mutant_steps: i64,
    original_steps: i64,
    /// Whether the original ran out of steps on the simplest input.
    pub is_original_too_slow: bool,
    rounds_since_progress: usize,
    may_complete: bool,
    pub rounds: usize,
}

impl Budget {
    pub fn new(effort: Effort, constants: &Constants) -> Self {
        let narrow = if constants.has_narrow_tests { NARROW } else { PLAIN };
        Self {
            effort,
            patience: if constants.has_operations { WORDS } else { narrow },
            scale: constants.scale(),
            reaching: 0,
            agreed: 0,
            nodes: 0,
            mutant_steps: 0,
            original_steps: 0,
            is_original_too_slow: false,
            rounds_since_progress: 0,
            may_complete: true,
            rounds: 0,
        }
    }

    fn steps(&self) -> i64 {
        self.effort.steps * self.scale
    }

    fn patience(&self) -> (i64, usize) {
        if self.reaching < FEW { self.patience.max(NARROW) } else { self.patience }
    }

    /// The mutant's steps so far, as if the code were of the plain kind.
    pub fn spent(&self) -> i64 {
        self.mutant_steps / self.scale
    }

    /// The inputs of a round count a little even where they miss the change.
    pub fn begin(&mut self, round: &Round) {
        self.rounds += 1;
        self.nodes = self.nodes.max(round.widest as i64);
        self.agreed += round.tried as i64 * STEPS / 4;
        self.original_steps += round.steps;
        self.is_original_too_slow = round.is_too_slow;
        self.may_complete = round.may_complete;
        self.rounds_since_progress =
            if round.has_progress { 0 } else { self.rounds_since_progress + 1 };
    }

    /// Notes that the mutant took so many steps on a case. Agreeing on the usual `false` says little.
    pub fn spend(&mut self, case: &Case, steps: i64) {
        self.agreed += if case.has_common_result { steps / 2 } else { steps.max(STEPS) };
        self.mutant_steps += steps;
    }

    /// Starts a stage that has a share of the steps, for the original and the mutant together.
    pub fn begin_stage(&mut self) {
        self.mutant_steps = self.steps() / 4 * 3;
    }

    pub fn spend_steps(&mut self, steps: i64) {
        self.mutant_steps += steps;
    }

    pub fn has_steps(&self) -> bool {
        self.mutant_steps < self.steps()
    }

    fn has_agreed_enough(&self) -> bool {
        let (wanted, _) = self.patience();
        self.rounds > self.effort.fewest_rounds && self.agreed >= STEPS * (wanted + 2 * self.nodes)
    }

    /// Whether a case that reaches the change is worth the mutant's time.
    pub fn wants(&self, case: &Case) -> bool {
        self.has_steps() && (case.is_novel || self.may_complete || !self.has_agreed_enough())
    }

    /// Whether the inputs have stopped finding new code, and the mutant has agreed on enough.
    pub fn is_satisfied(&self) -> bool {
        let (_, patience) = self.patience();
        !self.may_complete && self.has_agreed_enough() && self.rounds_since_progress >= patience
    }

    pub fn wants_round(&self) -> bool {
        // The book's own calls are tried however slow the original is.
        let is_affordable = self.original_steps < self.steps() || self.rounds < OPENING_ROUNDS;
        self.rounds < self.effort.rounds
            && self.has_steps()
            && is_affordable
            && !self.is_satisfied()
    }

    /// Whether inputs for this mutant alone are likely to show what the shared ones did not.
    pub fn wants_edits(&self) -> bool {
        self.patience == WORDS || self.reaching < FEW || !self.is_satisfied()
    }
}
