//! The parts of a record that have fields of their own.

use muro_core::book::{Book, EntryId};
use serde::{Deserialize, Serialize};

use super::SameBy;

/// An entry that no longer checks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Killer {
    /// Its name.
    pub name: String,
    /// `file:line:column`
    pub location: String,
}

/// A call and its two values, as Muro terms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Witness {
    /// The call.
    pub call: String,
    /// Its value in the book.
    pub original: String,
    /// Its value in the mutant.
    pub mutant: String,
}

/// An instance of a statement that holds in the book and is false of the mutant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counterexample {
    /// The entry that makes the statement.
    pub evidence: String,
    /// The entry applied to its arguments.
    pub instance: String,
    /// What that instance claims of the mutant.
    pub claim: String,
    /// That entry, if it is an axiom.
    #[serde(default)]
    pub axiom: Option<Killer>,
}

/// Why no input can tell a mutant from the original.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Same {
    /// How that was shown.
    pub by: SameBy,
    /// The reason in a few words, such as "`plus` commutes".
    pub reason: String,
    /// The proof, as Muro text that checks in a file that imports the book.
    pub proof: Option<String>,
}

/// What was tried on a mutant that is neither shown to differ nor to be the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Search {
    /// How many inputs were tried.
    pub inputs: u64,
    /// How many of those reach the change, if they were counted.
    #[serde(default)]
    pub reaching: Option<u64>,
    /// How many of those gave two values to compare, if they were counted.
    #[serde(default)]
    pub compared: Option<u64>,
    /// Whether the prover looked for a proof of sameness.
    #[serde(default)]
    pub prover: bool,
    /// Whether the solver was asked.
    #[serde(default)]
    pub solver: bool,
    /// Whether there are no other inputs. Only results of version 0.1 say so here, not in `same`.
    pub exhaustive: bool,
}

/// A kill of the same change to an imported file, in another book.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Elsewhere {
    /// That book's path.
    pub book: String,
    /// Its entries that no longer check.
    pub killed_by: Vec<Killer>,
}

/// The same change to an imported file, in the book that decided it for all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DecidedIn {
    /// That book's path.
    pub book: String,
    /// The mutant's id within it.
    pub id: String,
}

/// What one oracle made of a mutant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OracleVerdict {
    /// Whether a replay reaches the changed node.
    pub reached: bool,
    /// Whether a replay fails.
    pub killed: bool,
    /// The shortest trace that fails.
    pub trace: Option<String>,
    /// The step of that trace at which it fails; 0 is the initial state.
    pub step: Option<usize>,
    /// What goes wrong there.
    pub failure: Option<String>,
    /// The failing step as evidence, if no evidence kills the mutant yet.
    pub suggestion: Option<String>,
    /// Whether it is no kill, but a replay gave no answer, as when it runs out of fuel.
    pub undecided: bool,
    /// Whether it is a kill, and the settings let that pass the mutant's test.
    pub counts: bool,
    /// How many replays were not skipped.
    pub replays: u32,
    /// The kernel steps that those took.
    pub cost: u64,
}

impl Killer {
    /// An entry of the book.
    pub fn of(book: &Book, id: EntryId) -> Self {
        Self { name: book.entry(id).name.to_owned(), location: book.entry_location(id).to_string() }
    }
}

impl Search {
    /// Whether some input gave two values to compare. Without a count, every input is taken to.
    pub fn has_compared(self) -> bool {
        self.compared.unwrap_or(self.inputs) > 0
    }
}

impl OracleVerdict {
    /// The failing trace with its step, as far as they are known.
    pub fn place(&self) -> Option<String> {
        let step = self.step.map(|step| format!(", step {step}")).unwrap_or_default();
        self.trace.as_ref().map(|trace| format!("{trace}{step}"))
    }
}
