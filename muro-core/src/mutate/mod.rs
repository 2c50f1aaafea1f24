//! The mutants of a checked book, and what becomes of them.

mod classic;
mod classify;
mod edit;
mod extra;
mod id;
mod index;
mod mutant;
mod mutator;
mod queries;
mod sample;
mod selection;
mod terms;
mod verdict;

pub use crate::operator::{Operator, Operators, UnknownOperator};
pub use classify::{Judge, classify_all};
pub use edit::Edit;
pub use id::{BadId, MutantId};
pub use mutant::{Mutant, Mutants};
pub use mutator::{Mutator, UnknownDefinition};
pub use selection::Selection;
pub use verdict::{Discard, Verdict};
