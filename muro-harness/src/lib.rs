//! Runs the mutants of a Muro book as tests.
//!
//! A mutant is one small change to a `run` definition. Its test passes if the book's evidence no
//! longer checks with that change, and fails if nothing notices it.
//!
//! Give the crate a test target with `harness = false`, and call [`run`] from its `main`:
//!
//! ```
//! use muro_harness::muro_book;
//!
//! fn main() -> std::process::ExitCode {
//!     muro_harness::run([muro_book!(
//!         name = "twice",
//!         source = "
//!             def twice : run Π (+n : Nat) → Nat := λ (+n : Nat) → plus n n
//!             def twice-3 : evidence {twice 3 ≡ 6 : Nat} := refl
//!         ",
//!     )])
//! }
//! ```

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
pub mod in_diff;
#[doc(hidden)]
pub mod json;
#[doc(hidden)]
pub mod json_report;
#[doc(hidden)]
pub mod ledger;
#[doc(hidden)]
pub mod list;
#[doc(hidden)]
pub mod message;
#[doc(hidden)]
pub mod notices;
#[doc(hidden)]
pub mod pipeline;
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

pub mod oracle;

mod book;
mod discovery;
mod macros;
mod parts;
mod runner;
mod toml_file;

pub use book::Book;
#[doc(hidden)]
pub use muro_macros::embed_book;
pub use runner::{run, run_with_oracles};
