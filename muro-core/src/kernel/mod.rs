//! The checker: evaluation, conversion, typing, uses and termination.
//!
//! This is the part that must be right. It knows nothing of mutants, threads or searches.
//!
//! | To | Use |
//! |---|---|
//! | Check a book | [`check`], which gives a [`Checked`] |
//! | Check more definitions against it | [`Checked::extend`] |
//! | Check, normalise, substitute and match under variables | [`Checked::context`] |
//!
//! The rest of the crate also evaluates and quotes with a `Machine`, types closed terms with a
//! `Typer`, and watches a check through a `Trace` or an `Observer`. None of those can make a
//! `Checked` or an [`Extension`].

mod blocks;
mod checked;
mod context;
mod extension;
mod fuel;
pub(crate) mod machine;
pub(crate) mod program;
mod refusal;
pub(crate) mod term;
pub(crate) mod typing;

pub(crate) use blocks::{CheckBlocks, Outcome};
pub(crate) use checked::check_from;
pub use checked::{Checked, check};
pub use context::Context;
pub use extension::Extension;
pub use fuel::Fuel;
pub(crate) use fuel::{Exhausted, Reduced};
pub(crate) use refusal::Failure;
pub use refusal::{Fault, Refusal};
pub(crate) use term::Quantity;
