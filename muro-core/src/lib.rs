//! A checker and mutation tester for the Muro language.

pub mod book;
mod diagnostic;
pub mod limits;
#[cfg(feature = "kernel")]
pub mod mutate;
pub mod operator;
pub mod primitive;
mod stack;
pub mod syntax;

/// Holds the text and the terms of a book, which borrow from it and are freed with it.
pub use bumpalo::Bump as Arena;
pub use diagnostic::{Diagnostic, Place};
