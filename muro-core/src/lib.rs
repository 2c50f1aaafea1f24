//! A checker and mutation tester for the Muro language.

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
mod stack;
pub mod syntax;

/// Holds the text and the terms of a book, which borrow from it and are freed with it.
pub use bumpalo::Bump as Arena;
pub use diagnostic::{Diagnostic, Place};
#[cfg(feature = "kernel")]
pub use open::open;
