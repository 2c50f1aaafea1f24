//! The findings that a team has reviewed and decided to keep.
//!
//! This crate only reads the ledger. `cargo-muro` edits it.

mod change;
mod entry;
mod identity;
mod lookup;
mod named_arms;
mod outline;
mod renaming;
mod spelling;

use std::collections::HashMap;
use std::path::{self, Path, PathBuf};
use std::ptr;
use std::sync::{Mutex, PoisonError};

use muro_core::book::{EntryId, File, Origin, relative_path};
use muro_core::mutate::{Mutant, MutantId};
use muro_core::syntax::Kind;

use self::change::Change;
pub use self::entry::{Entry, TABLE, parse};
pub use self::identity::Fingerprint;
pub(crate) use self::lookup::Sighting;
use self::lookup::look_up;
pub use self::outline::Outline;
pub use self::spelling::OldNames;
use crate::book::{Case, OpenBook};
use crate::error::{Error, Result};
use crate::files;
use crate::project::Project;
use crate::record::{Accepted, Identity};
use crate::settings::Settings;

/// A project's ledger, which is empty if there is no file.
pub struct Ledger {
    /// Where it is, as an absolute path.
    pub path: PathBuf,
    /// The entries, in the order of the file.
    pub entries: Vec<Entry>,
    /// The flags with which a command finds it.
    pub(crate) flags: Vec<String>,
    /// The folder from which the paths of embedded books start.
    project: PathBuf,
    by_definition: HashMap<String, Namesakes>,
}

/// The entries of the definitions that have one name.
#[derive(Default)]
struct Namesakes {
    positions: Vec<usize>,
    /// They are looked up once in each book, when first needed.
    in_books: Mutex<Vec<(&'static OpenBook, &'static Sightings)>>,
}

/// Which entries name which mutants of one definition in one book. Entries go by their positions.
#[derive(Default)]
struct Sightings {
    of_entry: HashMap<usize, Sighting>,
    entries_of: HashMap<MutantId<'static>, Vec<usize>>,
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
        let mut by_definition: HashMap<_, Namesakes> = HashMap::new();
        for (position, entry) in entries.iter().enumerate() {
            by_definition.entry(entry.def.clone()).or_default().positions.push(position);
        }
        let mut flags = project.flags();
        if path != project.ledger_path(&Settings::default()) {
            flags.extend(["--ledger".into(), files::relative(&path)]);
        }
        Ok(Self { path, entries, flags, project: project.root.clone(), by_definition })
    }

    /// The decision on a mutant. If a merge has left two, it is the weaker claim.
    pub fn decision(&self, case: &Case) -> Option<&Entry> {
        self.entries_of(case).into_iter().max_by_key(|entry| entry.decision == Accepted::Gap)
    }

    /// The entries that name a mutant.
    pub fn entries_of(&self, case: &Case) -> Vec<&Entry> {
        let sightings = self.sightings(case.book, case.mutant.def);
        let positions = sightings.and_then(|it| it.entries_of.get(&case.mutant.id));
        positions.into_iter().flatten().map(|&at| &self.entries[at]).collect()
    }

    /// The entry that would record a decision on a mutant.
    pub fn entry_for(&self, case: &Case, decision: Accepted, reason: &str) -> Entry {
        let Case { book, mutant, .. } = case;
        let body = Outline::of(book.flat(), mutant.def);
        let change = Identity::of(mutant, &body);
        Entry {
            file: self.path_of(book.flat().file_of(mutant.def)),
            book: self.path_of_book(book),
            def: mutant.id.def.to_owned(),
            fingerprint: Some(Fingerprint::of(mutant, &body, &change)),
            change,
            decision,
            reason: reason.to_owned(),
            line: 0,
        }
    }

    /// What has become of the entry at a position, in a book that has its definition.
    pub(crate) fn sighting(
        &self,
        position: usize,
        book: &'static OpenBook,
        def: EntryId,
    ) -> Option<Sighting> {
        self.sightings(book, def)?.of_entry.get(&position).copied()
    }

    /// None if no entry has the definition's name.
    fn sightings(&self, book: &'static OpenBook, def: EntryId) -> Option<&'static Sightings> {
        let Namesakes { positions, in_books } = self.by_definition.get(book.name(def))?;
        let mut in_books = in_books.lock().unwrap_or_else(PoisonError::into_inner);
        if !in_books.iter().any(|(known, _)| ptr::eq(*known, book)) {
            in_books.push((book, Box::leak(Box::new(self.look_up(book, def, positions)))));
        }
        in_books.iter().find(|(known, _)| ptr::eq(*known, book)).map(|(_, sightings)| *sightings)
    }

    fn look_up(&self, book: &'static OpenBook, def: EntryId, positions: &[usize]) -> Sightings {
        let (file, path) = (self.path_of(book.flat().file_of(def)), self.path_of_book(book));
        let own =
            positions.iter().map(|&at| (at, &self.entries[at])).filter(|it| it.1.file == file);
        let (positions, entries): (Vec<_>, Vec<_>) = own.unzip();
        let (body, mut sightings) = (Outline::of(book.flat(), def), Sightings::default());
        for (at, sighting) in
            positions.into_iter().zip(look_up(book, def, &entries, &OldNames::new()))
        {
            if let Some(mutant) = sighting.found() {
                if self.entries[at].book != path && uses_importer(book, &mutant, &body) {
                    continue;
                }
                sightings.entries_of.entry(mutant.id).or_default().push(at);
            }
            sightings.of_entry.insert(at, sighting);
        }
        sightings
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

    /// Whether an entry for it serves every book that holds its file.
    pub fn is_shared_by_importers(&self) -> bool {
        !uses_importer(self.book, &self.mutant, &Outline::of(self.book.flat(), self.mutant.def))
    }
}

/// Whether the change brings in a name that the definition's own file does not see. Another book
/// may give that name another meaning, so a decision on it holds for one book only.
fn uses_importer(book: &OpenBook, mutant: &Mutant, body: &Outline) -> bool {
    let (seen, book) = (book.files_seen_from(book.flat().file_id(mutant.def)), book.flat());
    Change::of(mutant, body).new.descendants().any(|term| {
        let Kind::Name(name) = term.kind else { return false };
        book.global(name).map(|global| global.entry()).is_some_and(|entry| {
            book.file_of(entry).origin == Origin::User && !seen.contains(&book.file_id(entry))
        })
    })
}
