//! Keeps the part of a plan that `--in-diff` asks for.

use std::path::Path;

use muro_core::book::EntryId;

use super::{OpenBook, Plan, Run};
use crate::error::Result;
use crate::in_diff::Affected;
use crate::results::Access;

impl Run {
    /// Narrows a plan of all the books that check.
    pub(super) fn narrow(&self, plan: &mut Plan, diff: &Path) -> Result<()> {
        let on_disk = self.listed.iter().filter(|book| book.source.access != Access::InPlace);
        let files: Vec<_> = on_disk.map(|book| &*book.source.file).collect();
        let affected = Affected::read(diff, &self.project.root, &files)?;
        let keeps = |book: &OpenBook, definition: EntryId| match book.access {
            Access::InPlace => affected.touches_code,
            _ => affected.holds(book.flat(), definition),
        };
        plan.cases.retain(|case| keeps(case.book, case.mutant.def));
        for (book, info) in self.books().zip(&mut plan.books) {
            info.definitions
                .retain(|it| book.mutator().target(&it.name).is_some_and(|def| keeps(book, def)));
        }
        Ok(())
    }
}
