//! Checking a book again with one node of a run body replaced, doing as little as will do.
//!
//! Everything here is a shortcut for writing the changed book out and checking it afresh, and
//! `tests/language/twin.rs` holds it to that.

mod change;
mod equivalent;
mod examples;
mod in_context;
mod large_blocks;
mod obligations;
mod other_arms;
mod variant;

pub(crate) use change::{Change, Workspace};
pub(crate) use obligations::{Obligations, Surveys};
pub(crate) use variant::Variant;
