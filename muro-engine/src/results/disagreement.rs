//! How an oracle departs from an unchanged book.

use serde::{Deserialize, Serialize};

use super::BookInfo;

/// A run on which an oracle and an unchanged book differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Disagreement {
    /// The oracle's name.
    pub oracle: String,
    /// That they disagree, as a sentence.
    pub headline: String,
    /// What stands against the book: "the model" or "the Rust code".
    pub other: String,
    /// The file of the trace, if the run is one.
    pub trace: Option<String>,
    /// The failing step, if the run has steps. Step 0 gives the first state.
    pub step: Option<usize>,
    /// The last steps, up to the failing one. A closure's are not known.
    pub steps: Vec<ComparedStep>,
}

/// One step of such a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ComparedStep {
    /// The action with its picks, or the call.
    pub call: String,
    /// The book's state or result.
    pub book: String,
    /// That of the other side.
    pub other: String,
}

impl BookInfo {
    /// Why one of its failed oracles gave no verdicts, as a sentence.
    pub fn oracle_headline(&self, oracle: &str) -> String {
        let disagreement = self.disagreements.iter().find(|it| it.oracle == oracle);
        disagreement.map_or_else(|| cannot_judge(oracle, &self.path), |it| it.headline.clone())
    }
}

/// The headline for an oracle that could not be compared with a book.
pub(crate) fn cannot_judge(oracle: &str, book: &str) -> String {
    format!("the oracle `{oracle}` cannot judge {book}")
}
