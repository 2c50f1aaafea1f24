//! A book that is part of a test binary.

use muro_core::book::Embedded;
use muro_engine::error::{Error, Result};
use muro_engine::settings::Settings;

/// A book with all that it imports, and its options, as [`muro_book!`](crate::muro_book) gives it.
#[derive(Debug)]
pub struct Book(pub(crate) Result<Embedding>);

/// What the macro found.
#[derive(Debug)]
pub(crate) struct Embedding {
    /// The folder of the crate, where it was compiled.
    pub folder: &'static str,
    /// The files by their paths from that folder, the book's own first.
    pub sources: Embedded<'static>,
    pub in_place: bool,
    pub options: Settings,
}

impl Book {
    #[doc(hidden)]
    pub fn embedded(
        folder: &'static str,
        files: &'static [(&'static str, &'static [u8])],
        links: &'static [[&'static str; 3]],
        in_place: bool,
        options: Settings,
    ) -> Self {
        Self(Ok(Embedding { folder, sources: Embedded { files, links }, in_place, options }))
    }

    /// Stands for a build script's glob that matches nothing, and fails the run.
    #[doc(hidden)]
    pub fn unmatched(glob: &str) -> Self {
        Self(Err(Error::new(format!("no file matches `{glob}`, the glob in the build script"))))
    }
}
