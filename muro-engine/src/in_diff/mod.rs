//! `--in-diff`: the definitions that a diff bears on.
//!
//! The diff is undone in memory, and each book is compared with its earlier self, entry by entry.
//! Unlike a reading of line numbers, that sees deleted evidence, and passes over what only moved.

mod affected;
mod before;
mod input;
mod lines;
mod patch;
mod places;
mod sections;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use muro_core::Arena;
use muro_core::book::{self, Book, Disk, EntryId, Sources};

use self::affected::Texts;
use self::before::Before;
pub use self::input::refuse_shared_stream;
use crate::error::Result;
use crate::message::Message;

/// The run definitions whose text or evidence a diff changes.
pub struct Affected {
    disk: Disk,
    /// Each by its file and name, since a change seen in one book counts in all that import it.
    definitions: HashSet<(PathBuf, String)>,
    /// Whether the diff hides some of its changes, so that any definition may be among them.
    is_everything: bool,
    /// Whether a file changed that could hold a book written in place, or one of its imports.
    pub touches_code: bool,
}

impl Affected {
    /// Reads a diff, or standard input for `-`, against the books of the project in `root`.
    pub fn read(diff: &Path, root: &Path, books: &[&Path]) -> Result<Self> {
        let bytes = input::read(diff)?;
        let text = patch::normalised(bytes);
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
        let mut unknown = before.unknown.as_ref();
        let present = (!before.deleted.is_empty()).then(|| Texts::of(&books));
        for places in &before.deleted {
            let loaded: Vec<_> = places.iter().filter_map(|path| load(&before, path)).collect();
            loaded.iter().for_each(|book| present.iter().for_each(|texts| compare(book, texts)));
            unknown = unknown.or(places.last().filter(|_| loaded.is_empty()));
        }
        // A diff that ends between two hunks looks whole. Git's hashes tell, unless line ends differ.
        let last = changes.last().filter(|_| !bytes.contains(&b'\r'));
        unknown = unknown.or(last.filter(|it| before.is_incomplete(it)).map(|it| &it.path));
        if let Some(name) = unknown.and_then(|path| path.file_name()) {
            let cause = format!("the diff does not show all that changed with {}", name.display());
            Message::warning(format!("{cause}, so every mutant is kept")).eprint();
        }
        let is_everything = unknown.is_some();
        let touches_code =
            is_everything || changes.iter().any(|it| it.is_of("rs") || it.is_of("muro"));
        Ok(Self { disk, definitions, is_everything, touches_code })
    }

    /// Whether a definition of a book on disk is among them.
    pub fn holds(&self, book: &Book, definition: EntryId) -> bool {
        let file = self.disk.root(&book.file_of(definition).path);
        self.is_everything
            || self.definitions.contains(&(file, book.entry(definition).name.to_owned()))
    }
}

/// The top of the Git work tree that holds a folder.
pub fn repository_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}
