//! Decides questions about programs by symbolic evaluation and a SAT solver.
//!
//! [`same`] is trusted: no proof backs it, so all of `bits` and `symbolic` must be right. The
//! searches are not, since the kernel confirms what they find.

mod bits;
mod goal;
mod inputs;
mod reason;
mod sameness;
mod search;
mod symbolic;
#[cfg(test)]
mod tests;

pub(crate) use sameness::{Effort, same};
pub(crate) use search::{
    Finding, find_counterexample, find_difference, find_small_difference, find_use,
};
