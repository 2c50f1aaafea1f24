//! Changing a user's book, so that it and the books that import it still check.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use muro_core::book::{self, Book, Disk, Overlay, Sources};
use muro_core::kernel::{Checked, Fuel};
use muro_core::{Arena, Diagnostic};
use muro_engine::error::{Error, Result};
use muro_engine::files;
use muro_engine::project::Project;

use crate::line_ends::LineEnds;
use crate::workspace;

/// An edit of a book's own file, never of one that it imports.
///
/// Read the book and edit it within [`files::exclusively`], so that runs at once take turns.
pub struct BookEdit {
    disk: Disk,
    fuel: Fuel,
    path: PathBuf,
    /// The file as it was read.
    text: Vec<u8>,
    importers: Vec<Importer>,
    /// The names of the book and its importers, and those given out since.
    taken: HashSet<String>,
}

/// Another book of the project that holds the file.
struct Importer {
    book: PathBuf,
    /// The file's path in that book, which may go through a link.
    file: PathBuf,
}

impl BookEdit {
    /// Finds the importers of a book that was loaded from the disk. It need not check.
    pub fn new(project: &Project, book: &Book, fuel: Fuel) -> Result<Self> {
        let (own, disk) = (&book.files()[0], Disk::new(files::working_directory()?));
        let real = files::real(&own.path);
        let mut taken: HashSet<_> = book.global_names().map(str::to_owned).collect();
        // A test target may name a book that the settings do not, so both lists are searched.
        let lists = |it: Project| [workspace::default_books(&it), workspace::unimported(&it)];
        let lists = workspace::with_siblings(project).into_iter().flat_map(lists);
        let others: BTreeSet<_> = lists.flatten().flatten().collect();
        let mut importers = Vec::new();
        let may_hold =
            |path: &PathBuf| workspace::may_import(&disk, path) || files::real(path) == real;
        for path in others.into_iter().filter(|path| *path != own.path && may_hold(path)) {
            let arena = Arena::new();
            let Ok(other) = book::load(&arena, &disk, &path) else { continue };
            if let Some(file) = other.files().iter().find(|it| files::real(&it.path) == real) {
                taken.extend(other.global_names().map(str::to_owned));
                importers.push(Importer { book: path, file: file.path.clone() });
            }
        }
        Ok(Self { disk, fuel, path: own.path.clone(), text: own.text.to_vec(), importers, taken })
    }

    /// The names that a new entry cannot have, in no order.
    pub fn taken(&self) -> impl Iterator<Item = &str> {
        self.taken.iter().map(String::as_str)
    }

    /// Takes a name for a new entry: this one, with primes after it if the book or an importer
    /// has it already.
    pub fn fresh_name(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            name.push('\'');
        }
        name
    }

    /// Text as it would be appended: after a blank line, and with the file's line ends.
    pub fn addition(&self, entries: &str) -> String {
        let gap = if self.text.ends_with(b"\n") { "\n" } else { "\n\n" };
        LineEnds::of(&self.text).apply(&format!("{gap}{}\n", entries.trim_end()))
    }

    /// Asks something of the book as it would be with more entries, if that checks.
    pub fn with_entries<T>(&self, entries: &str, ask: impl FnOnce(&Checked) -> T) -> Option<T> {
        let (arena, draft) =
            (Arena::new(), [&self.text, self.addition(entries).as_bytes()].concat());
        let sources = Overlay::new(&self.disk, &self.path, &draft);
        muro_core::open(&arena, &sources, &self.path, self.fuel).ok().as_ref().map(ask)
    }

    /// Appends entries, on the terms of [`Self::replace`].
    pub fn append(&self, entries: &str) -> Result<()> {
        self.replace(&[&self.text, self.addition(entries).as_bytes()].concat())
    }

    /// Replaces the file whole, unless that brings a new error to the book or to an importer, or
    /// the file has changed since it was read.
    pub fn replace(&self, draft: &[u8]) -> Result<()> {
        let left_alone =
            |error: Error| error.help(format!("{} was left as it is", files::shown(&self.path)));
        self.check(draft).map_err(left_alone)?;
        if !fs::read(&self.path).is_ok_and(|now| now == self.text) {
            return Err(left_alone(Error::new("the book changed while this command ran")));
        }
        files::write_atomic(&self.path, draft)
    }

    fn check(&self, draft: &[u8]) -> Result<()> {
        let mut errors = self.errors(&Overlay::new(&self.disk, &self.path, draft), &self.path);
        if !errors.is_empty() {
            let before = self.errors(&self.disk, &self.path);
            errors.retain(|error| !before.iter().any(|old| old.entry == error.entry));
        }
        if !errors.is_empty() {
            return Err(errors.into());
        }
        for Importer { book, file } in &self.importers {
            let errors = self.errors(&Overlay::new(&self.disk, file, draft), book);
            if !errors.is_empty() && self.errors(&self.disk, book).is_empty() {
                let cause = format!("{} imports it, and would not check", files::shown(book));
                return Err(Error::from(errors).help(cause));
            }
        }
        Ok(())
    }

    fn errors(&self, sources: &dyn Sources, book: &Path) -> Vec<Diagnostic> {
        muro_core::open(&Arena::new(), sources, book, self.fuel).err().unwrap_or_default()
    }
}
