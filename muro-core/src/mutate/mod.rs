//! The mutants of a checked book, and what becomes of them.

mod id;
mod mutant;
mod selection;

pub use crate::operator::{Operator, Operators, UnknownOperator};
pub use id::{BadId, MutantId};
pub use mutant::{Mutant, Mutants};
pub use selection::Selection;
