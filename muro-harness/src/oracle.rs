//! Oracles: a second verdict on each mutant, from a model's traces or from Rust.
//!
//! An `[[oracle]]` table in `muro-mutants.toml` needs no code. An [`Oracle`] is a closure that calls the
//! book, and is run once on the book as it is and then with each mutant armed:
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
//!     let rust = Oracle::new("rust", |book| {
//!         for n in 0..10_u64 {
//!             assert_eq!(book.call::<u64>("twice", (n,))?, 2 * n);
//!         }
//!         Ok(())
//!     });
//!     muro_harness::run_with_oracles([book], [rust])
//! }
//! ```

pub use muro_core::call::{Arguments, BigInt, CallError, FromValue, Value};
pub use muro_engine::oracle::{Armed, Oracle, Outcome, Step, Trace};
