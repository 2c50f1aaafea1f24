//! Boolean circuits, arithmetic on them, and the SAT solver.

mod circuit;
mod number;
mod sat;
mod words;

pub(super) use circuit::{Bit, Circuit};
pub(super) use number::Number;
pub(super) use sat::{Answer, Model};
