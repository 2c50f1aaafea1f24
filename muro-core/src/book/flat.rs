//! The flat book.

use rustc_hash::FxHashMap;

use crate::syntax::{Definition, Entry, EntryKind};

/// The place of an entry in its book.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct EntryId(pub u32);

/// The place of a file in its book.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

/// What a name means where no binder has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Global {
    /// A definition, axiom, data type or protocol entry.
    Entry(EntryId),
    /// A constructor, by its data type and its position there.
    Constructor(EntryId, u32),
}

/// Where a file comes from. Only the user's files are mutated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The root file, or one imported by path.
    User,
    /// A `pkg:` import.
    Package,
    /// A `std:` import.
    Std,
    /// The prelude.
    Prelude,
}

/// One source file.
#[derive(Clone, Debug)]
pub struct File<'a> {
    /// The path as messages show it.
    pub shown: String,
    /// Where it comes from.
    pub origin: Origin,
    /// Its bytes, which spans index.
    pub text: &'a [u8],
}

/// Every entry that a root file can see, in book order.
#[derive(Clone, Debug)]
pub struct Book<'a> {
    pub(super) files: Vec<File<'a>>,
    pub(super) entries: Vec<(FileId, Entry<'a>)>,
    pub(super) globals: FxHashMap<&'a str, Global>,
    pub(super) node_count: u32,
}

impl<'a> Book<'a> {
    /// The ids of all entries, in book order.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = EntryId> + DoubleEndedIterator + use<> {
        (0..self.entries.len() as u32).map(EntryId)
    }

    /// One entry.
    pub fn entry(&self, id: EntryId) -> &Entry<'a> {
        &self.entries[id.0 as usize].1
    }

    /// The entry, if it is a definition.
    pub fn definition(&self, id: EntryId) -> Option<&'a Definition<'a>> {
        match self.entry(id).kind {
            EntryKind::Definition(definition) => Some(definition),
            _ => None,
        }
    }

    /// The file in which an entry is written.
    pub fn file_of(&self, id: EntryId) -> &File<'a> {
        &self.files[self.entries[id.0 as usize].0.0 as usize]
    }

    /// What a global name means.
    pub fn global(&self, name: &str) -> Option<Global> {
        self.globals.get(name).copied()
    }

    /// One more than the greatest node id.
    pub fn node_count(&self) -> usize {
        self.node_count as usize
    }
}
