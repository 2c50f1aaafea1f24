//! Joins parsed files into one book: one name space, params supplied, the prelude last.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Book, EntryId, File, FileId, Global, Origin, library};
use crate::Diagnostic;
use crate::syntax::{Entry, EntryKind, Expr, Mode, Span};

/// The book of `root`. The last file is the prelude.
pub(super) fn flatten<'a>(
    files: Arc<[File<'a>]>,
    root: FileId,
    node_count: u32,
) -> Result<Book<'a>, Diagnostic> {
    let order = book_order(&files, root);
    let prelude = FileId(files.len() as u32 - 1);
    let size = order.iter().chain([&prelude]).map(|id| files[id.0 as usize].entries.len()).sum();
    let globals = FxHashMap::with_capacity_and_hasher(size + size / 2, Default::default());
    let entries = Vec::with_capacity(size);
    let mut book = Book { files, entries, globals, params: Vec::new(), node_count };

    for file in order {
        for &entry in book.file(file).entries {
            match entry.kind {
                EntryKind::Param(mode, ty) => {
                    book.params.push(Param { file, name: entry.name, span: entry.span, mode, ty });
                }
                _ => book.declare(file, entry)?,
            }
        }
    }
    book.params.iter().try_for_each(|param| book.require_supplier(param))?;

    for &entry in book.file(prelude).entries {
        let is_replaced = |name| match book.global(name) {
            Some(Global::Entry(id)) => book.file_of(id).origin != Origin::Prelude,
            _ => false,
        };
        if !is_replaced(entry.name) && !library::subject_of(entry.name).is_some_and(is_replaced) {
            book.declare(prelude, entry)?;
        }
    }
    Ok(book)
}

/// A `param`. It is no entry of the flat book, where its name means its supplier.
#[derive(Clone, Copy, Debug)]
pub(super) struct Param<'a> {
    pub file: FileId,
    pub name: &'a str,
    pub span: Span,
    pub mode: Mode,
    pub ty: &'a Expr<'a>,
}

/// Depth first, each file before its imports and only once.
fn book_order(files: &[File], root: FileId) -> Vec<FileId> {
    let mut seen = FxHashSet::default();
    let (mut order, mut pending) = (Vec::new(), vec![root]);
    while let Some(file) = pending.pop() {
        if seen.insert(file) {
            order.push(file);
            pending.extend(files[file.0 as usize].imports.iter().rev().map(|&(_, import)| import));
        }
    }
    order
}

impl<'a> Book<'a> {
    fn declare(&mut self, file: FileId, entry: Entry<'a>) -> Result<(), Diagnostic> {
        let id = EntryId(self.entries.len() as u32);
        self.entries.push((file, entry));
        if !entry.name.is_empty() {
            self.bind(entry.name, Global::Entry(id))?;
        }
        if let EntryKind::Data(data) = entry.kind {
            for (position, constructor) in (0..).zip(data.constructors) {
                self.bind(constructor.name, Global::Constructor(id, position))?;
            }
        }
        Ok(())
    }

    fn bind(&mut self, name: &'a str, second: Global) -> Result<(), Diagnostic> {
        let Some(first) = self.globals.insert(name, second) else { return Ok(()) };
        // The user can only change their own file, so that is the one to show.
        let is_built_in = self.file_of(second.entry()).origin.is_built_in();
        let (shown, other) = if is_built_in { (first, second) } else { (second, first) };
        let file = self.file_of(shown.entry());
        Err(self.duplicate(name, other).at(file.place(self.name_span(shown))))
    }

    fn duplicate(&self, name: &str, other: Global) -> Diagnostic {
        let error = Diagnostic::new(format!("duplicate name `{name}`"));
        if self.file_of(other.entry()).origin == Origin::Prelude {
            return error.note("a constructor cannot replace a definition of the prelude");
        }
        let location = self.location(other.entry(), self.name_span(other));
        error.note(format!("it is also declared at {location}"))
    }

    /// Where a global's name is written, or failing that its entry.
    fn name_span(&self, global: Global) -> Span {
        let entry = self.entry(global.entry());
        let name = match (global, entry.kind) {
            (Global::Constructor(_, at), EntryKind::Data(data)) => {
                data.constructors[at as usize].name
            }
            _ => entry.name,
        };
        self.file_of(global.entry()).span_of(name).unwrap_or(entry.span)
    }

    fn require_supplier(&self, param: &Param) -> Result<(), Diagnostic> {
        let Param { file, name, mode, .. } = *param;
        let error = match self.global(name) {
            None => Diagnostic::new(format!("nothing supplies the param `{name}`"))
                .help(format!("start from a book that imports this file and declares `{name}`")),
            Some(supplier) if self.file_id(supplier.entry()) == file => {
                self.duplicate(name, supplier)
            }
            Some(supplier) => {
                let supplied = self.entry(supplier.entry()).mode();
                if supplied == mode {
                    return Ok(());
                }
                let location = self.location(supplier.entry(), self.name_span(supplier));
                Diagnostic::new(format!(
                    "the param `{name}` is {mode}, but its supplier is {supplied}"
                ))
                .note(format!("it is supplied at {location}"))
            }
        };
        Err(error.at(self.file(file).place(param.span)))
    }
}
