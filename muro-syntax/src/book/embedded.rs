//! Books that are part of a program.

use std::io;
use std::path::{Path, PathBuf};

use super::{Book, Sources, paths};
use crate::Arena;

/// Files in memory, under relative paths.
///
/// ```
/// use muro_syntax::book::{Embedded, load};
///
/// let sources = Embedded::new(&[
///     ("specs/main.muro", br#"import "one.muro""#),
///     ("specs/one.muro", b"def one : run Nat := 1"),
/// ]);
/// let arena = muro_syntax::Arena::new();
/// assert!(load(&arena, &sources, "specs/main.muro").unwrap().global("one").is_some());
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Embedded<'s> {
    /// Each file's path and bytes.
    pub files: &'s [(&'s str, &'s [u8])],
    /// The imports that do not simply lead from the importer's path, such as `pkg:` ones:
    /// the importer, the import as written, and the file that it names.
    pub links: &'s [[&'s str; 3]],
}

/// What [`Embedded`] needs to stand in for the disk. No embedded part says where the folder is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Embedding {
    /// Each file's path from the folder and its path on disk. The root file is first.
    pub files: Vec<(String, PathBuf)>,
    /// See [`Embedded::links`].
    pub links: Vec<[String; 3]>,
}

impl<'s> Embedded<'s> {
    /// Files that import each other by relative paths only.
    pub const fn new(files: &'s [(&'s str, &'s [u8])]) -> Self {
        Self { files, links: &[] }
    }
}

impl Embedding {
    /// Lists the files that a book was read from, relative to an absolute folder.
    pub fn new(book: &Book, folder: &Path) -> Self {
        let relative = |path| paths::relative_path(path, folder);
        let mut embedding = Self::default();
        for file in book.files().iter().filter(|file| !file.origin.is_built_in()) {
            let path = relative(&file.path);
            for &(written, imported) in &file.imports {
                let imported = book.file(imported);
                let target = relative(&imported.path);
                let is_plain = paths::beside(path.as_ref(), written) == Path::new(&target);
                if !is_plain && !imported.origin.is_built_in() {
                    embedding.links.push([path.clone(), written.into(), target]);
                }
            }
            embedding.files.push((path, file.path.clone()));
        }
        embedding
    }
}

impl Sources for Embedded<'_> {
    fn root(&self, given: &Path) -> PathBuf {
        paths::normalised(given)
    }

    fn import(&self, _: &Path, importer: &Path, written: &str) -> Result<PathBuf, String> {
        let link = self
            .links
            .iter()
            .find(|[from, text, _]| *text == written && importer == Path::new(from));
        Ok(link.map_or_else(|| paths::beside(importer, written), |[.., target]| target.into()))
    }

    fn read<'a>(&self, arena: &'a Arena, path: &Path) -> io::Result<&'a [u8]> {
        let wanted = paths::with_slashes(path);
        let (_, text) =
            self.files.iter().find(|(name, _)| *name == wanted).ok_or(io::ErrorKind::NotFound)?;
        Ok(arena.alloc_slice_copy(text))
    }

    fn show(&self, path: &Path) -> String {
        paths::with_slashes(path)
    }
}
