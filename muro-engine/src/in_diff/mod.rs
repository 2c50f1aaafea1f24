//! `--in-diff`: the definitions that a diff bears on.
//!
//! The diff is undone in memory, and each book is compared with its earlier self, entry by entry.
//! Unlike a reading of line numbers, that sees deleted evidence, and passes over what only moved.

mod affected;
mod before;
mod patch;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use muro_core::Arena;
use muro_core::book::{self, Book, Disk, EntryId, Sources};

use self::affected::Texts;
use self::before::Before;
use crate::error::Result;

/// The run definitions whose text or evidence a diff changes.
pub struct Affected {
    disk: Disk,
    /// Each by its file and name, since a change seen in one book counts in all that import it.
    definitions: HashSet<(PathBuf, String)>,
    /// Whether a file changed that could hold a book written in place, or one of its imports.
    pub touches_code: bool,
}

impl Affected {
    /// Reads a diff, or standard input for `-`, against the books of the project in `root`.
    pub fn read(diff: &Path, root: &Path, books: &[&Path]) -> Result<Self> {
        let text = patch::read(diff)?;
        let changes = patch::parse(&text, diff)?;
        let (arena, disk) = (Arena::new(), Disk::new(root));
        let load = |sources: &dyn Sources, path: &Path| book::load(&arena, sources, path).ok();
        // A book that does not load is reported by whoever opens it.
        let books: Vec<_> = books.iter().filter_map(|path| load(&disk, path)).collect();
        let files: Vec<_> =
            books.iter().flat_map(|book| book.files()).map(|file| &*file.path).collect();
        let before = Before::new(&changes, root, &files)?;

        let mut definitions = HashSet::new();
        let mut compare = |book: &Book, other: &Texts| {
            definitions.extend(affected::definitions(book, other).map(|id| {
                (before.present_path(&book.file_of(id).path), book.entry(id).name.to_owned())
            }));
        };
        for book in &books {
            let earlier = load(&before, &before.earlier_path(&book.files()[0].path));
            compare(book, &Texts::of(&earlier));
            earlier.iter().for_each(|earlier| compare(earlier, &Texts::of([book])));
        }
        if !before.deleted.is_empty() {
            let present = Texts::of(&books);
            let deleted = before.deleted.iter().filter_map(|path| load(&before, path));
            deleted.for_each(|book| compare(&book, &present));
        }
        let touches_code = changes.iter().any(|change| change.is_of("rs") || change.is_of("muro"));
        Ok(Self { disk, definitions, touches_code })
    }

    /// Whether a definition of a book on disk is among them.
    pub fn holds(&self, book: &Book, definition: EntryId) -> bool {
        let file = self.disk.root(&book.file_of(definition).path);
        self.definitions.contains(&(file, book.entry(definition).name.to_owned()))
    }
}

/// The top of the Git work tree that holds a folder.
pub fn repository_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}
