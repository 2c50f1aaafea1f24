//! The checker: evaluation, conversion, typing, uses and termination.
//!
//! It knows nothing of mutation beyond checking an entry while one definition has another body.

mod checked;
mod first_check;
mod fuel;
mod knock_on;
pub(crate) mod machine;
pub(crate) mod program;
mod queries;
mod recheck;
mod refusal;
pub(crate) mod term;
pub(crate) mod typing;

pub(crate) use checked::check_from;
pub use checked::{Checked, check};
pub use fuel::Fuel;
pub(crate) use fuel::{Exhausted, Reduced};
pub(crate) use recheck::Change;
pub(crate) use refusal::Failure;
pub use refusal::{Fault, Refusal};
pub(crate) use term::Quantity;
pub(crate) use typing::NodeType;
