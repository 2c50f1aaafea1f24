//! What testing an axiom showed.

use serde::{Deserialize, Serialize};

use crate::message::Message;
use crate::record::Counterexample;
use crate::text::counted;

/// An axiom, tested on the unchanged book.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AxiomInfo {
    /// Its name.
    pub name: String,
    /// `file:line:column`
    pub location: String,
    /// Whether it holds.
    pub result: AxiomResult,
    /// How many inputs met its hypotheses, unless it is false.
    pub inputs: u64,
    /// A smallest instance that is false, if it has one.
    pub counterexample: Option<Counterexample>,
}

/// Whether an axiom holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AxiomResult {
    /// Every input was tried, and it holds.
    Proved,
    /// It holds of the inputs that were tried.
    Tested,
    /// It is false of some input, and fails the run.
    False,
    /// No input met its hypotheses.
    Untested,
}

impl AxiomInfo {
    /// The name of its test, in the book with this stem.
    pub fn test_name(&self, stem: &str) -> String {
        Self::test_name_for(stem, &self.name)
    }

    /// The name of the test of the axiom `name`.
    pub fn test_name_for(stem: &str, name: &str) -> String {
        format!("{stem}::axiom::{name}")
    }

    /// The result, to follow the axiom's name in a sentence.
    pub fn summary(&self) -> String {
        match self.result {
            AxiomResult::Proved => "holds of every input".into(),
            AxiomResult::Tested => {
                format!("is tested on {}, not proved", counted(self.inputs as usize, "input"))
            }
            AxiomResult::False => "is false".into(),
            AxiomResult::Untested => "is not tested: no input met its hypotheses".into(),
        }
    }

    /// The place and the result. For a false axiom it is an error, with the instance.
    pub fn message(&self) -> Message {
        let title = format!("{}: the axiom `{}` {}", self.location, self.name, self.summary());
        let Some(Counterexample { instance, claim, .. }) = &self.counterexample else {
            return Message::notice(title);
        };
        Message::error(title)
            .note(format!("`{instance}` claims `{claim}`"))
            .help("mend the definitions that it speaks of, or else the axiom")
    }
}
