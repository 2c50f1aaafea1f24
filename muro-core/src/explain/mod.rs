//! Why a mutant survives or is killed: witnesses, counterexamples, suggested evidence and reach.
//!
//! Two values differ, and a statement is false, only where the kernel computes a clash of
//! constructors or literals or a type with no values. Every search is bounded by counted steps,
//! and gives the same answer whatever was searched before it.

mod axioms;
mod budget;
mod corpus;
#[cfg(feature = "laws")]
mod cover;
mod coverage;
mod decision;
#[cfg(feature = "laws")]
mod instances;
mod memory;
mod names;
mod refutation;
mod searcher;
mod suggestion;
mod trial;
mod witness;

use std::sync::{Arc, Mutex, OnceLock};

pub use axioms::AxiomTest;
pub use coverage::Coverage;
pub use decision::{Attempts, Decision};
#[cfg(feature = "laws")]
pub(crate) use instances::Instances;
pub use refutation::Refutation;
use rustc_hash::FxHashMap;
pub use suggestion::Suggestion;
pub use witness::{Search, Witness};

use self::corpus::Corpora;
use crate::generate::Generator;
use crate::kernel::Checked;
use crate::kernel::machine::{Machine, Trace};
use crate::kernel::term::Term;
use crate::prove::SamenessProver;
pub use crate::sameness::{Same, SameBy};
use crate::syntax::NodeId;

/// Explains the mutants of one book. Threads share it, and with it the inputs of each entry.
pub struct Explainer<'a> {
    checked: &'a Checked<'a>,
    generator: Generator<'a>,
    corpora: Corpora,
    axioms: OnceLock<axioms::Axioms>,
    /// By the text of a statement, the evidence that states it, if `refl` proves it.
    evidence: Mutex<FxHashMap<String, Option<suggestion::Evidence>>>,
    /// By the site and its replacement: what the search for a counterexample had to decide, and the
    /// witnesses that were hard to find, which choosing suggestions asks for again.
    decisions: Mutex<FxHashMap<(NodeId, String), Decision>>,
    /// What the solver found for each node that no search reached.
    uses: Mutex<FxHashMap<NodeId, Arc<OnceLock<searcher::Use>>>>,
    spare_traces: Mutex<Vec<Trace>>,
    prover: SamenessProver<'a>,
}

impl<'a> Explainer<'a> {
    /// An explainer that has done no work yet.
    pub fn new(checked: &'a Checked<'a>) -> Self {
        Self {
            checked,
            generator: Generator::new(checked),
            corpora: Corpora::default(),
            axioms: OnceLock::new(),
            evidence: Mutex::default(),
            decisions: Mutex::default(),
            uses: Mutex::default(),
            spare_traces: Mutex::default(),
            prover: SamenessProver::new(checked),
        }
    }

    pub(crate) fn generator(&self) -> &Generator<'a> {
        &self.generator
    }
}

/// A closed term as a user would write it.
fn shown<'a>(machine: &Machine<'a>, term: &Term<'a>) -> String {
    format!("{:#}", machine.named(term, &mut Vec::new()))
}
