//! Runs the mutants of a Muro book as tests.

// What `cargo-muro` shares with the test runner. It is no stable interface.
#[doc(hidden)]
pub mod config;
#[doc(hidden)]
pub mod error;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod finding;
#[doc(hidden)]
pub mod json_report;
#[doc(hidden)]
pub mod message;
#[doc(hidden)]
pub mod project;
#[doc(hidden)]
pub mod record;
#[doc(hidden)]
pub mod results;
#[doc(hidden)]
pub mod settings;
#[doc(hidden)]
pub mod tally;
#[doc(hidden)]
pub mod text;

mod discovery;
mod parts;
