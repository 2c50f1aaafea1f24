//! Why a mutant survives or is killed: witnesses, counterexamples, suggested evidence and reach.
//!
//! Two values differ, and a statement is false, only where the kernel computes a clash of
//! constructors or literals or a type with no values. Every search is bounded by counted steps,
//! and gives the same answer whatever was searched before it.

mod choices;
mod compare;
mod corpus;
mod cover;
mod coverage;
mod decision;
mod doubt;
mod falsify;
mod inputs;
mod observe;
mod refutation;
mod suggestion;
mod trial;
mod witness;

use std::sync::OnceLock;

pub use coverage::Coverage;
pub use decision::{Attempts, Decision};
pub use refutation::Refutation;
pub use suggestion::Suggestion;
pub use witness::{Search, Witness};

pub use crate::sameness::{Same, SameBy};

use self::corpus::Corpus;
use self::inputs::{Constants, constructor_order};
use crate::book::EntryId;
use crate::kernel::Checked;
use crate::kernel::machine::Machine;
use crate::kernel::term::Term;

/// Explains the mutants of one book. Threads share it, and with it the inputs of each entry.
pub struct Explainer<'a> {
    checked: &'a Checked<'a>,
    subjects: Vec<OnceLock<Box<Subject<'a>>>>,
    constructor_orders: Vec<OnceLock<Vec<u16>>>,
    spares: trial::Spares,
}

/// What has been worked out for one entry.
struct Subject<'a> {
    constants: OnceLock<Constants<'a>>,
    calls: Corpus,
    instances: Corpus,
}

impl<'a> Explainer<'a> {
    /// An explainer that has done no work yet.
    pub fn new(checked: &'a Checked<'a>) -> Self {
        Self {
            checked,
            subjects: checked.book().ids().map(|_| OnceLock::new()).collect(),
            constructor_orders: checked.book().ids().map(|_| OnceLock::new()).collect(),
            spares: trial::Spares::default(),
        }
    }

    fn subject(&self, entry: EntryId) -> &Subject<'a> {
        self.subjects[entry.0 as usize].get_or_init(|| {
            Box::new(Subject {
                constants: OnceLock::new(),
                calls: Corpus::new(witness::ROUNDS),
                instances: Corpus::new(refutation::ROUNDS),
            })
        })
    }

    fn study(&self, entry: EntryId) -> Study<'_> {
        Study { library: self, entry }
    }
}

/// The explainer's lasting tables, with the book's lifetime hidden so that they can be borrowed
/// for the short life of one machine.
trait Library {
    fn constants(&self, entry: EntryId) -> &Constants<'_>;
    fn constructor_order(&self, data: EntryId) -> &[u16];
}

impl Library for Explainer<'_> {
    fn constants(&self, entry: EntryId) -> &Constants<'_> {
        let constants = &self.subject(entry).constants;
        constants.get_or_init(|| Constants::around(&self.checked.program, entry))
    }

    fn constructor_order(&self, data: EntryId) -> &[u16] {
        let order = &self.constructor_orders[data.0 as usize];
        order.get_or_init(|| constructor_order(data, self.checked.program.data(data)))
    }
}

/// What the inputs of one entry are built from.
#[derive(Clone, Copy)]
struct Study<'s> {
    library: &'s dyn Library,
    entry: EntryId,
}

impl<'s> Study<'s> {
    fn constants(self) -> &'s Constants<'s> {
        self.library.constants(self.entry)
    }

    fn constructor_order(self, data: EntryId) -> &'s [u16] {
        self.library.constructor_order(data)
    }
}

/// A closed term as a user would write it.
fn shown<'a>(machine: &Machine<'a>, term: &Term<'a>) -> String {
    format!("{:#}", machine.named(term, &mut Vec::new()))
}
