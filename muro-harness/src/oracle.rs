//! Oracles: a second verdict on each mutant, from a model's traces or from Rust.
//!
//! An `[[oracle]]` table in `muro-mutants.toml` needs no code. An [`Oracle`] holds Rust code to the
//! book, on inputs that are generated:
//!
//! ```
//! use muro_harness::muro_book;
//! use muro_harness::oracle::Oracle;
//!
//! fn main() -> std::process::ExitCode {
//!     let book = muro_book!(
//!         name = "twice",
//!         source = "
//!             def twice : run Π (+n : Nat) → Nat := λ (+n : Nat) → plus n n
//!             def twice-3 : evidence {twice 3 ≡ 6 : Nat} := refl
//!         ",
//!     );
//!     muro_harness::run_with_oracles([book], [Oracle::function("twice", |n: u8| 2 * u16::from(n))])
//! }
//! ```

pub use muro_core::call::{Arguments, BigInt, CallError, FromValue, Value};
pub use muro_engine::oracle::{Armed, Function, Oracle, Outcome, Step, Trace};
