//! The mutants of a checked book, and what becomes of them.

mod classify;
mod id;
mod mutant;
mod selection;
mod verdict;

pub use crate::operator::{Operator, Operators, UnknownOperator};
pub use classify::{Judge, classify_all};
pub use id::{BadId, MutantId};
pub use mutant::{Mutant, Mutants};
pub use selection::Selection;
pub use verdict::{Discard, Verdict};
