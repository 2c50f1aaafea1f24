//! The text of Muro books: parsing, printing and loading. It checks nothing.
//!
//! `muro-core` re-exports these modules. They are a crate of their own so that `muro_book!` can
//! load a book at compile time without building the checker.
//!
//! Users optimise only `muro-core`, so the functions that it calls in its loops are `#[inline]`:
//! they are then compiled there.

pub mod book;
mod diagnostic;
pub mod limits;
pub mod operator;
pub mod primitive;
pub mod stack;
pub mod syntax;
pub mod text;

/// Holds the text and the terms of a book, which borrow from it and are freed with it.
pub use bumpalo::Bump as Arena;
pub use diagnostic::{Diagnostic, Place};
