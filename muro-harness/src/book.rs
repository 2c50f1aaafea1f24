//! A book that is part of a test binary.

use std::path::{Path, PathBuf};

use muro_core::Arena;
use muro_core::book::{self, Disk, Embedded, relative_path};
use muro_engine::environment;
use muro_engine::error::{Error, Result};
use muro_engine::settings::Settings;

/// A book with all that it imports, and its options, as [`muro_book!`](crate::muro_book) gives it.
#[derive(Debug)]
pub struct Book(Content);

#[derive(Debug)]
enum Content {
    One(Embedding),
    /// The files that match a build script's glob, from the crate's folder, and are not embedded.
    Rest {
        folder: &'static str,
        glob: &'static str,
    },
    /// A build script's glob that matches nothing.
    Unmatched(&'static str),
}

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
        Self(Content::One(Embedding {
            folder,
            sources: Embedded { files, links },
            in_place,
            options,
        }))
    }

    /// Stands for a build script's glob that matches nothing, and fails the run.
    #[doc(hidden)]
    pub fn unmatched(glob: &'static str) -> Self {
        Self(Content::Unmatched(glob))
    }

    /// Stands for the books that have come under a glob since the build script ran.
    #[doc(hidden)]
    pub fn rest_of(folder: &'static str, glob: &'static str) -> Self {
        Self(Content::Rest { folder, glob })
    }
}

/// Where the crate is now. Cargo and nextest say so, and it may not be where it was compiled.
pub(crate) fn crate_folder(compiled_in: &str) -> PathBuf {
    environment::variable("CARGO_MANIFEST_DIR").map_or(compiled_in.into(), PathBuf::from)
}

/// The books to run, with those that a glob has gained read from the disk.
pub(crate) fn embeddings(books: Vec<Book>) -> Result<Vec<Embedding>> {
    let unmatched =
        |glob| Error::new(format!("no file matches `{glob}`, the glob in the build script"));
    let (mut all, mut globs) = (Vec::new(), Vec::new());
    for Book(content) in books {
        match content {
            Content::One(embedding) => all.push(embedding),
            Content::Rest { folder, glob } => globs.push((folder, glob)),
            Content::Unmatched(glob) => return Err(unmatched(glob)),
        }
    }
    for (compiled_in, glob) in globs {
        let folder = crate_folder(compiled_in);
        let found =
            muro_build::matching(&folder, glob).map_err(|it| Error::io("search", &folder, it))?;
        if found.is_empty() && folder.join("Cargo.toml").is_file() {
            return Err(unmatched(glob));
        }
        for path in found {
            let name = relative_path(&path, &folder);
            if all.iter().all(|book| book.sources.files[0].0 != name) {
                all.push(Embedding::read(compiled_in, &folder, &path)?);
            }
        }
    }
    Ok(all)
}

impl Embedding {
    /// What the macro would give. Like that, it lasts as long as the process.
    fn read(compiled_in: &'static str, folder: &Path, path: &Path) -> Result<Self> {
        let arena: &Arena = Box::leak(Box::default());
        let loaded = book::load(arena, &Disk::new(folder), path).map_err(|fault| vec![fault])?;
        let book::Embedding { files, links } = book::Embedding::new(&loaded, folder);
        let texts = loaded.files().iter().filter(|file| !file.origin.is_built_in());
        let files =
            files.into_iter().zip(texts).map(|((name, _), file)| (&*name.leak(), file.text));
        let links = links.into_iter().map(|link| link.map(|part| &*part.leak()));
        let sources =
            Embedded { files: Vec::from_iter(files).leak(), links: Vec::from_iter(links).leak() };
        Ok(Self { folder: compiled_in, sources, in_place: false, options: Settings::default() })
    }
}
