//! The flat book.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::flatten::Param;
use super::{File, FileId, Location};
use crate::syntax::{Definition, Entry, EntryKind, Mode, Span};

/// The place of an entry in its book.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct EntryId(pub u32);

/// What a name means where no binder has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Global {
    /// A definition, axiom, data type or protocol entry.
    Entry(EntryId),
    /// A constructor, by its data type and its position there.
    Constructor(EntryId, u32),
}

impl Global {
    /// The entry that declares it.
    #[inline]
    pub fn entry(self) -> EntryId {
        let (Self::Entry(entry) | Self::Constructor(entry, _)) = self;
        entry
    }
}

/// Every entry that a root file can see, in book order.
#[derive(Clone, Debug)]
pub struct Book<'a> {
    pub(super) files: Arc<[File<'a>]>,
    pub(super) entries: Vec<(FileId, Entry<'a>)>,
    pub(super) globals: FxHashMap<&'a str, Global>,
    pub(super) params: Vec<Param<'a>>,
    pub(super) node_count: u32,
}

impl<'a> Book<'a> {
    /// The ids of all entries, in book order.
    #[inline]
    pub fn ids(&self) -> impl ExactSizeIterator<Item = EntryId> + DoubleEndedIterator + use<> {
        (0..self.entries.len() as u32).map(EntryId)
    }

    /// One entry.
    #[inline]
    pub fn entry(&self, id: EntryId) -> &Entry<'a> {
        &self.entries[id.0 as usize].1
    }

    /// The entry, if it is a definition.
    #[inline]
    pub fn definition(&self, id: EntryId) -> Option<&'a Definition<'a>> {
        match self.entry(id).kind {
            EntryKind::Definition(definition) => Some(definition),
            _ => None,
        }
    }

    /// The file in which an entry is written.
    #[inline]
    pub fn file_of(&self, id: EntryId) -> &File<'a> {
        self.file(self.file_id(id))
    }

    /// The id of that file.
    #[inline]
    pub fn file_id(&self, id: EntryId) -> FileId {
        self.entries[id.0 as usize].0
    }

    /// One file.
    #[inline]
    pub fn file(&self, id: FileId) -> &File<'a> {
        &self.files[id.0 as usize]
    }

    /// All files, in book order: the root file first and the prelude last.
    #[inline]
    pub fn files(&self) -> &[File<'a>] {
        &self.files
    }

    /// Where a span of an entry starts.
    #[inline]
    pub fn location(&self, entry: EntryId, span: Span) -> Location<'_> {
        self.file_of(entry).location(span.start)
    }

    /// Where an entry starts.
    #[inline]
    pub fn entry_location(&self, id: EntryId) -> Location<'_> {
        self.location(id, self.entry(id).span)
    }

    /// The protocol and host entries, which are not checked.
    #[inline]
    pub fn passed_over(&self) -> impl Iterator<Item = EntryId> {
        self.ids().filter(|&id| matches!(self.entry(id).kind, EntryKind::Protocol(_)))
    }

    /// How many entries are evidence, counting axioms, the prelude and protocol entries.
    #[inline]
    pub fn evidence_count(&self) -> usize {
        self.entries.iter().filter(|(_, entry)| entry.mode() == Mode::Evidence).count()
    }

    /// What a global name means.
    #[inline]
    pub fn global(&self, name: &str) -> Option<Global> {
        self.globals.get(name).copied()
    }

    /// The name of every entry and constructor, in no order.
    #[inline]
    pub fn global_names(&self) -> impl ExactSizeIterator<Item = &'a str> {
        self.globals.keys().copied()
    }

    /// One more than the greatest node id.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.node_count as usize
    }
}
