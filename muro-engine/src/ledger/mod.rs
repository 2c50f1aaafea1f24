//! The survivors that a team has reviewed and decided to keep.
//!
//! This crate only reads the ledger. `cargo-muro` edits it.

mod entry;
mod identity;
mod outline;

use std::collections::HashMap;
use std::path::{self, Path, PathBuf};

use muro_core::book::{File, Origin, relative_path};
use muro_core::syntax::Kind;

pub use self::entry::{Entry, TABLE, parse};
use self::identity::Change;
pub use self::outline::Outline;
use crate::book::{Case, OpenBook};
use crate::error::{Error, Result};
use crate::files;
use crate::project::Project;
use crate::record::Accepted;
pub use crate::record::Identity;
use crate::settings::Settings;

/// A project's ledger, which is empty if there is no file.
pub struct Ledger {
    /// Where it is, as an absolute path.
    pub path: PathBuf,
    /// The entries, in the order of the file.
    pub entries: Vec<Entry>,
    /// Whether a command finds it without `--ledger`.
    pub(crate) is_default: bool,
    /// The folder from which the paths of embedded books start.
    project: PathBuf,
    /// The positions of each definition's entries.
    by_definition: HashMap<String, Vec<usize>>,
}

impl Ledger {
    /// Reads the ledger that the settings name.
    pub fn read(project: &Project, given: &Settings) -> Result<Self> {
        let path = project.ledger_path(given);
        let path = path::absolute(&path).map_err(|cause| Error::io("read", &path, cause))?;
        let entries = match files::read_text_if_present(&path)? {
            Some(text) => parse(&text, &files::shown(&path))?,
            None => Vec::new(),
        };
        let mut by_definition: HashMap<_, Vec<_>> = HashMap::new();
        for (position, entry) in entries.iter().enumerate() {
            by_definition.entry(entry.def.clone()).or_default().push(position);
        }
        let is_default = path == project.ledger_path(&Settings::default());
        Ok(Self { path, entries, is_default, project: project.root.clone(), by_definition })
    }

    /// The decision on a mutant. If a merge has left two, it is the weaker claim.
    pub fn decision(&self, case: &Case) -> Option<&Entry> {
        self.entries_of(case).into_iter().max_by_key(|entry| entry.decision == Accepted::Gap)
    }

    /// The entries that name a mutant.
    pub fn entries_of(&self, case: &Case) -> Vec<&Entry> {
        let Case { book, mutant, .. } = case;
        let Some(positions) = self.by_definition.get(mutant.id.def) else { return Vec::new() };
        let resembles = Identity::resembling(mutant);
        let entries = positions.iter().map(|&at| &self.entries[at]);
        let mut entries: Vec<_> = entries.filter(|entry| resembles(&entry.change)).collect();
        if !entries.is_empty() {
            let body = Outline::of(book.flat(), mutant.def);
            let file = self.path_of(book.flat().file_of(mutant.def));
            entries.retain(|entry| {
                entry.file == file
                    && entry.change.names(mutant, &body)
                    && (entry.book == self.path_of_book(book) || !uses_importer(case))
            });
        }
        entries
    }

    /// The entry that would record a decision on a mutant.
    pub fn entry_for(&self, case: &Case, decision: Accepted, reason: &str) -> Entry {
        Entry {
            file: self.path_of(case.book.flat().file_of(case.mutant.def)),
            book: self.path_of_book(case.book),
            def: case.mutant.id.def.to_owned(),
            change: case.identity(),
            decision,
            reason: reason.to_owned(),
            line: 0,
        }
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// A path of a book's sources as entries hold it.
    pub(crate) fn relative(&self, path: &Path) -> String {
        relative_path(&self.project.join(path), self.folder())
    }

    pub(crate) fn path_of(&self, file: &File) -> String {
        self.relative(&file.path)
    }

    fn path_of_book(&self, book: &OpenBook) -> String {
        self.path_of(&book.flat().files()[0])
    }
}

impl Case {
    /// The name of its change that outlasts edits to the book.
    pub fn identity(&self) -> Identity {
        Identity::of(&self.mutant, &Outline::of(self.book.flat(), self.mutant.def))
    }
}

/// Whether the change brings in a name that the definition's own file does not see. Another book
/// may give that name another meaning, so a decision on it holds for one book only.
fn uses_importer(Case { book, mutant, .. }: &Case) -> bool {
    let book = book.flat();
    let mut seen = vec![book.file_id(mutant.def)];
    let mut next = 0;
    while let Some(&file) = seen.get(next) {
        for &(_, import) in &book.file(file).imports {
            if !seen.contains(&import) {
                seen.push(import);
            }
        }
        next += 1;
    }
    Change::of(mutant).new.descendants().any(|term| {
        let Kind::Name(name) = term.kind else { return false };
        book.global(name).map(|global| global.entry()).is_some_and(|entry| {
            book.file_of(entry).origin == Origin::User && !seen.contains(&book.file_id(entry))
        })
    })
}
