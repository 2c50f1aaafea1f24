//! A checker and mutation tester for the Muro language.
//!
//! To run mutants as tests, use `muro-harness`. This crate is for tools that want the verdicts
//! themselves: `open` checks a book, a `Mutator` makes its mutants, `classify_all` judges them, and
//! an `Explainer` says why each came to its end.
//!
//! ```
//! use muro_core::book::Embedded;
//! use muro_core::explain::{Explainer, Search};
//! use muro_core::kernel::Fuel;
//! use muro_core::mutate::{Mutator, Selection, Verdict, classify_all};
//!
//! let text = "
//!     def first : run Nat → Nat → Nat := λ (m : Nat) → λ (n : Nat) → m
//!     def first-1-1 : evidence {first 1 1 ≡ 1 : Nat} := refl
//! ";
//! let (arena, files) = (muro_core::Arena::new(), [("first.muro", text.as_bytes())]);
//! let book = muro_core::open(&arena, &Embedded::new(&files), "first.muro", Fuel::default());
//! let book = book.expect("it checks");
//!
//! let mutator = Mutator::new(&book);
//! let first = mutator.target("first").unwrap();
//! let mutants = mutator.mutants(&arena, first, &Selection::default()).list;
//! let verdicts = classify_all(&book, &mutants);
//!
//! // The evidence tells `m` from `0`, but not from `n`.
//! assert!(matches!(verdicts[..], [Verdict::Surviving, Verdict::Killed(_)]));
//! assert_eq!(mutants[0].edit(book.book()).text, "n");
//! let Search::Found(witness) = Explainer::new(&book).witness(&mutants[0]) else { panic!() };
//! assert_ne!(witness.original, witness.mutant);
//! ```

// Some of the prover and the explainer is there for `laws` alone.
#![cfg_attr(not(feature = "laws"), allow(dead_code, unused_imports))]

pub mod call;
pub mod compatibility;
pub mod explain;
mod generate;
pub mod kernel;
#[cfg(feature = "laws")]
pub mod laws;
pub mod mutate;
mod open;
pub mod order;
pub mod parallel;
pub mod prove;
mod recheck;
mod sameness;
mod solve;
mod spelling;
pub mod terminal;

use muro_syntax::stack;
pub use muro_syntax::{Arena, Diagnostic, Place, book, limits, operator, primitive, syntax, text};
pub use open::open;
