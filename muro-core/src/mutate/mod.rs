//! The mutants of a checked book, and what becomes of them.

mod id;
mod mutant;
mod operator;
mod selection;

pub use id::{BadId, MutantId};
pub use mutant::{Mutant, Mutants};
pub use operator::{Operator, Operators, UnknownOperator};
pub use selection::Selection;
