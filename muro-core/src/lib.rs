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
//!
//! Without the default feature `kernel`, the crate only parses and loads.

pub mod book;
#[cfg(feature = "kernel")]
pub mod call;
mod diagnostic;
#[cfg(feature = "kernel")]
pub mod explain;
#[cfg(feature = "kernel")]
pub mod kernel;
pub mod limits;
#[cfg(feature = "kernel")]
pub mod mutate;
#[cfg(feature = "kernel")]
mod open;
pub mod operator;
pub mod primitive;
#[cfg(feature = "kernel")]
mod sameness;
mod stack;
pub mod syntax;
#[doc(hidden)]
pub mod text;

/// Holds the text and the terms of a book, which borrow from it and are freed with it.
pub use bumpalo::Bump as Arena;
pub use diagnostic::{Diagnostic, Place};
#[cfg(feature = "kernel")]
pub use open::open;
