//! Which mutants a book has, how they are numbered, and their source text.

mod edits;
mod extra;
mod numbering;
pub mod random_book;

use std::fs;
use std::path::{Path, PathBuf};

use muro_core::Arena;
use muro_core::book::{Disk, Overlay};
use muro_core::kernel::{Checked, Fuel};
use muro_core::mutate::{Mutant, Mutator, Operators, Selection};

use self::random_book::random_book;
use crate::support::{books_in, folder};

/// A checked book that lives as long as the test.
struct Subject {
    arena: &'static Arena,
    checked: &'static Checked<'static>,
    mutator: Mutator<'static>,
}

fn disk() -> Disk {
    Disk::new(folder("mutate"))
}

fn books(area: &str) -> impl Iterator<Item = PathBuf> {
    books_in(area).into_iter().map(move |name| folder(area).join(name))
}

fn every_book() -> impl Iterator<Item = PathBuf> {
    books("mutate").chain(books("extra"))
}

/// The books on file, and some random ones.
fn subjects() -> impl Iterator<Item = Subject> {
    let random = (100..120).map(|seed| Subject::written(&random_book(seed)));
    every_book().map(|path| Subject::read(&path)).chain(random)
}

fn selection(operators: Operators, cap: usize) -> Selection {
    Selection { operators, cap, ..Selection::default() }
}

impl Subject {
    fn read(path: &Path) -> Self {
        Self::at(path, &fs::read(path).unwrap())
    }

    fn written(text: &str) -> Self {
        Self::at(Path::new("book.muro"), text.as_bytes())
    }

    /// The book that `path` would be with this text.
    fn at(path: &Path, text: &[u8]) -> Self {
        let arena: &Arena = Box::leak(Box::default());
        let opened =
            muro_core::open(arena, &Overlay::new(&disk(), path, text), path, Fuel::default());
        let checked = opened
            .unwrap_or_else(|errors| panic!("{}\n{}", errors[0], String::from_utf8_lossy(text)));
        let checked = &*Box::leak(Box::new(checked));
        Self { arena, checked, mutator: Mutator::new(checked) }
    }

    fn mutants(&self, selection: &Selection) -> Vec<Mutant<'static>> {
        let targets = self.mutator.targets().into_iter();
        targets.flat_map(|def| self.mutator.mutants(self.arena, def, selection).list).collect()
    }
}
