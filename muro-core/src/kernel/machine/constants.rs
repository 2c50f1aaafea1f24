//! The values of the definitions that are not functions, kept for the length of one check.

use std::cell::Cell;

use super::Value;
use crate::Arena;
use crate::book::EntryId;

const PAGE: usize = 64;

type Slot<'a> = Cell<Option<&'a Value<'a>>>;

/// A table in pages, since one check meets few of a book's entries.
#[derive(Default)]
pub(super) struct Constants<'a> {
    pages: &'a mut [Option<&'a [Slot<'a>; PAGE]>],
}

impl<'a> Constants<'a> {
    #[inline]
    pub fn slot(&mut self, arena: &'a Arena, id: EntryId, entries: usize) -> &'a Slot<'a> {
        if self.pages.is_empty() {
            self.pages = arena.alloc_slice_fill_copy(entries.div_ceil(PAGE), None);
        }
        let page = &mut self.pages[id.0 as usize / PAGE];
        &page.get_or_insert_with(|| arena.alloc_with(|| [const { Cell::new(None) }; PAGE]))
            [id.0 as usize % PAGE]
    }
}
