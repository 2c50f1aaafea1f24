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

pub mod oracle;

mod book;
mod macros;
mod runner;

pub use book::Book;
// What the expansion of `muro_book!` names.
#[doc(hidden)]
pub use muro_engine::settings::Settings as MacroOptions;
#[doc(hidden)]
pub use muro_macros::embed_book;
pub use runner::{run, run_with_oracles};
