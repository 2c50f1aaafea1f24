//! The books, other than the flat one, that must check for a load to succeed.
//!
//! An import that has no open params must check by itself. Nearly always its entries mean the same
//! there as in the flat book, so it is checked alone only when that could give another answer.

use num_bigint::BigUint;

use super::flatten::flatten;
use super::{Book, FileId, Origin, library};
use crate::primitive::Prim;
use crate::stack::deep;
use crate::syntax::{Definition, Entry, EntryKind, Expr, Kind, MatchSort};
use crate::{Arena, Diagnostic};

/// A set of files, one bit each.
type FileSet = BigUint;

/// What a file and all that it imports have, and want.
#[derive(Clone, Default)]
struct Closure {
    files: FileSet,
    /// The files that declare the names in use, as the flat book resolves them.
    used: FileSet,
    /// The files that supply the params.
    suppliers: FileSet,
    has_failure: bool,
}

impl<'a> Book<'a> {
    /// The book that has one of this book's imports as its root.
    pub fn alone(&self, import: FileId) -> Result<Self, Diagnostic> {
        flatten(self.files.clone(), import, self.node_count)
    }

    /// This book and a definition `x (param) : T := x` for each `param x : T`, if it has any.
    ///
    /// They are kept out of the book itself, where they would be mutated and could kill mutants.
    pub fn with_param_checks(&self, arena: &'a Arena) -> Option<Self> {
        if self.params.is_empty() {
            return None;
        }
        let mut book = self.clone();
        book.entries.extend(self.params.iter().map(|param| {
            let body = Expr { span: param.span, ..Expr::name(param.name) };
            let check = Definition { mode: param.mode, internal: false, ty: *param.ty, body };
            let name = arena.alloc_str(&format!("{} (param)", param.name));
            let kind = EntryKind::Definition(arena.alloc(check));
            (param.file, Entry { name, span: param.span, kind })
        }));
        Some(book)
    }

    /// The imports that might not check alone, each after its own imports.
    pub fn doubtful_imports(&self, failed: &[FileId]) -> Vec<FileId> {
        let imports = &self.files[0].imports;
        if imports.iter().all(|&(_, import)| self.file(import).origin.is_built_in()) {
            return Vec::new();
        }
        let mut survey = Survey {
            book: self,
            closures: vec![None; self.files.len()],
            failed,
            doubtful: Vec::new(),
        };
        imports.iter().for_each(|&(_, import)| _ = survey.closure(import));
        survey.doubtful
    }
}

struct Survey<'b, 'a> {
    book: &'b Book<'a>,
    closures: Vec<Option<Closure>>,
    /// In order.
    failed: &'b [FileId],
    doubtful: Vec<FileId>,
}

impl Survey<'_, '_> {
    fn closure(&mut self, id: FileId) -> &Closure {
        let slot = id.0 as usize;
        let closure = self.closures[slot].take().unwrap_or_else(|| deep(|| self.visit(id)));
        self.closures[slot].insert(closure)
    }

    fn visit(&mut self, id: FileId) -> Closure {
        let (book, file) = (self.book, self.book.file(id));
        let has_failure = self.failed.binary_search(&id).is_ok();
        let mut closure = Closure { has_failure, ..Closure::default() };
        closure.files.set_bit(id.0.into(), true);
        for &(_, import) in &file.imports {
            let below = self.closure(import);
            closure.files |= &below.files;
            closure.used |= &below.used;
            closure.suppliers |= &below.suppliers;
            closure.has_failure |= below.has_failure;
        }
        let mut uses = Uses { book, closure: &mut closure, scope: Vec::new() };
        file.entries.iter().for_each(|entry| uses.entry(entry));

        let lacks = |wanted: &FileSet| wanted & &closure.files != *wanted;
        let may_differ = closure.has_failure || lacks(&closure.used);
        if may_differ && !lacks(&closure.suppliers) && !file.origin.is_built_in() {
            self.doubtful.push(id);
        }
        closure
    }
}

/// Adds to a closure the files outside it on which one file's entries draw.
struct Uses<'c, 'a> {
    book: &'c Book<'a>,
    closure: &'c mut Closure,
    scope: Vec<&'a str>,
}

impl<'a> Uses<'_, 'a> {
    fn outside(&self, name: &str) -> Option<u64> {
        let entry = self.book.global(name)?.entry();
        let file = self.book.file_id(entry).0.into();
        let is_seen =
            self.closure.files.bit(file) || self.book.file_of(entry).origin == Origin::Prelude;
        (!is_seen).then_some(file)
    }

    fn global(&mut self, name: &str) {
        if let Some(file) = self.outside(name) {
            self.closure.used.set_bit(file, true);
        }
    }

    fn entry(&mut self, entry: &Entry<'a>) {
        match entry.kind {
            EntryKind::Definition(Definition { ty, body, .. }) => {
                self.term(ty);
                self.term(body);
            }
            EntryKind::Axiom(_, ty) => self.term(ty),
            EntryKind::Param(_, ty) => {
                if let Some(file) = self.outside(entry.name) {
                    self.closure.suppliers.set_bit(file, true);
                }
                self.term(ty);
            }
            EntryKind::Data(data) => {
                data.parameters.iter().chain(data.indices).for_each(|(_, ty)| self.term(ty));
                self.scope.extend(data.parameters.iter().map(|(binder, _)| binder.name));
                for constructor in data.constructors {
                    self.term(&constructor.ty);
                    // Such a name is free only because some file replaces the lemma's subject.
                    library::subject_of(constructor.name).inspect(|subject| self.global(subject));
                }
                self.scope.clear();
            }
            EntryKind::Protocol(_) => {}
        }
    }

    fn term(&mut self, term: &Expr<'a>) {
        let implied: &[&str] = match term.kind {
            Kind::Name(name) if self.outside(name).is_some() && !self.scope.contains(&name) => {
                &[name]
            }
            Kind::Prim(Prim::WLink) => &library::LINKED,
            Kind::Prim(Prim::SliceUncons) => &["Maybe", "nothing", "just"],
            Kind::Match(cases) if cases.sort == MatchSort::Data => &[cases.arms[0].label],
            _ => &[],
        };
        implied.iter().for_each(|name| self.global(name));
        for (position, part) in term.parts.iter().enumerate() {
            let outer = self.scope.len();
            self.scope.extend(term.binders(position));
            deep(|| self.term(part));
            self.scope.truncate(outer);
        }
    }
}
