//! Differential testing: running Rust code and a definition on the same inputs.
//!
//! The Rust code runs only against the unchanged book. Once the two agree on a case, the book's
//! results stand for both, so a mutant is judged without calling Rust again.

mod case;
mod cases;
mod replay;
mod sampler;
mod sequences;
mod shrink;
mod subject;

use rustc_hash::FxHashSet;

pub use self::case::ShownStep;
use self::case::{Call, Case, Runner};
pub use self::replay::{Divergence, Replay};
use self::subject::Subject;
use super::{CallError, Caller, Decoder, Evaluator, Value};
use crate::Arena;
use crate::book::EntryId;
use crate::explain::Explainer;
use crate::order::OrderBy;
use crate::syntax::NodeId;
use crate::text::counted;

/// What Rust code is held to, as Muro text.
#[derive(Clone, Debug)]
pub enum Target {
    /// A function.
    Function(String),
    /// A state machine.
    Machine {
        /// The first state, or a function that gives it.
        init: String,
        /// A function from a state and an operation to the next state, with or without an output.
        step: String,
    },
}

/// One run of Rust code. Its first call is that of the function or of `init`; the rest are steps.
pub type Session<'s> = Box<dyn FnMut(Vec<Decoder>) -> Answer + 's>;

/// The Rust side of a comparison.
pub trait Implementation {
    /// How many arguments the first call of a session takes.
    fn arity(&self) -> usize;

    /// Begins a session.
    fn start(&self) -> Session<'_>;
}

/// What came of a call of Rust code.
pub enum Answer {
    /// Its result, from [`Value::from_rust`].
    Returned(Value),
    /// An argument or the result could not be converted.
    Unconverted(CallError),
    /// The place and the message of a panic.
    Panicked(String),
}

/// Why Rust code is not shown to agree with the book.
#[derive(Debug)]
pub enum Mismatch {
    /// They disagree at the last of these steps, which are as few and as small as could be found.
    Disagrees(Vec<ShownStep>),
    /// They cannot be compared, for this reason.
    Incomparable(String),
}

/// What became of the calls that were generated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Both gave the same result.
    pub compared: usize,
    /// The Rust types cannot hold the arguments.
    pub out_of_range: usize,
    /// The book gave no result within the steps that were allowed.
    pub uncomputed: usize,
}

/// The cases on which Rust code and the unchanged book agree.
pub struct Agreement {
    subject: Subject,
    /// The cheapest first, so that a mutant fails on a small one.
    cases: Vec<Case>,
    reach: FxHashSet<NodeId>,
    /// How many calls were made, and how many skipped.
    pub counts: Counts,
}

impl Target {
    /// The text that names the comparison.
    pub fn name(&self) -> &str {
        match self {
            Self::Function(text) | Self::Machine { step: text, .. } => text,
        }
    }

    /// Whether the book has every name that the target uses. Text that does not parse uses none.
    pub fn is_in(&self, caller: &Caller) -> bool {
        subject::names_in(self.name())
            .iter()
            .all(|name| caller.checked.book().global(name).is_some())
    }
}

impl Agreement {
    /// Compares Rust code with the book. It must not be called from a task of the thread pool.
    pub fn find<'a>(
        caller: &'a Caller<'a>,
        explainer: &Explainer<'a>,
        target: &Target,
        rust: &dyn Implementation,
    ) -> Result<Self, Mismatch> {
        let subject = Subject::new(caller, target).map_err(Mismatch::Incomparable)?;
        let wanted = subject.first.inputs().count();
        if wanted != rust.arity() {
            let (text, wanted) = (subject.first.text(), counted(wanted, "argument"));
            let cause =
                format!("`{text}` takes {wanted}, and the Rust code takes {}", rust.arity());
            return Err(Mismatch::Incomparable(cause));
        }
        let arena = Arena::new();
        let runner = Runner::new(caller, &subject, rust);
        let (mut cases, counts) = cases::agreed(runner, explainer, &arena)?;
        cases.order_by(Case::cost);
        let reach = cases.iter().flat_map(Case::reach).collect();
        Ok(Self { subject, cases, reach, counts })
    }

    /// Whether a definition is the target or is used by it.
    pub fn concerns(&self, definition: EntryId) -> bool {
        self.subject.definitions.contains(&definition)
    }

    /// Whether any case reaches a node.
    pub fn reaches(&self, site: NodeId) -> bool {
        self.reach.contains(&site)
    }

    /// Finds the cheapest case on which a mutant of the node `site` differs from the Rust code.
    pub fn judge(&self, mutant: &mut Evaluator, site: NodeId, wants_claim: bool) -> Replay {
        Replay::of(&self.subject, &self.cases, mutant, site, wants_claim)
    }
}
