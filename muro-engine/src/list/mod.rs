//! Lists of hand-picked mutants, each a change to the text of a file.
//!
//! The change is made in memory, and the whole book is then loaded and checked again.

mod edit;
mod read;
mod verdict;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::slice;

use muro_core::book::{Disk, FileId, Sources};
use muro_core::parallel;

pub use self::read::{Row, parse, read};
pub use self::verdict::{Judgement, Verdict};
use crate::error::{Error, Result};
use crate::message::Message;
use crate::pipeline::{OpenBook, Run};
use crate::project::Project;
use crate::settings::Settings;
use crate::{files, text};

/// The book in which the rows of one file are judged. It checks without them.
#[derive(Clone, Copy)]
pub struct Host {
    /// The book.
    pub book: &'static OpenBook,
    file: FileId,
}

/// Finds the host of each file, once.
pub struct Hosts<'a> {
    project: &'a Project,
    /// The books to choose from.
    books: Vec<&'static OpenBook>,
    /// The settings with which a file that none of them holds is opened, if it may be.
    otherwise: Option<&'a Settings>,
    found: HashMap<PathBuf, Result<Host>>,
}

impl<'a> Hosts<'a> {
    /// Rows are judged in one of these books, which must hold their files.
    pub fn among(project: &'a Project, books: Vec<&'static OpenBook>) -> Self {
        Self { project, books, otherwise: None, found: HashMap::new() }
    }

    /// A file that none of the books holds is a book of its own, with these settings.
    pub fn or_alone(self, given: &'a Settings) -> Self {
        Self { otherwise: Some(given), ..self }
    }

    /// The row's file itself if it is one of the books, else the first that imports it.
    pub fn of(&mut self, row: &Row) -> Result<Host> {
        if !self.found.contains_key(&row.file) {
            self.found.insert(row.file.clone(), self.find(row));
        }
        self.found[&row.file].clone()
    }

    fn find(&self, row: &Row) -> Result<Host> {
        let hosts = self.books.iter().filter_map(|book| self.host(book, &row.file));
        if let Some(host) = hosts.min_by_key(|host| host.file != FileId(0)) {
            return Ok(host);
        }
        let refuse =
            |cause| Error::new(format!("{}: {} {cause}", row.location, files::shown(&row.file)));
        match self.otherwise {
            _ if !row.file.exists() => {
                Err(refuse("does not exist".into()).help("FILE is a path from the list's folder"))
            }
            Some(given) => {
                let run = Run::open(self.project.clone(), slice::from_ref(&row.file), given)?;
                Ok(Host { book: run.listed[0].open()?, file: FileId(0) })
            }
            None => {
                let books = text::listed(self.books.iter().map(|book| &book.path));
                Err(refuse(format!("is not imported by {books}")))
            }
        }
    }

    fn host(&self, book: &'static OpenBook, path: &Path) -> Option<Host> {
        let disk = Disk::new(&self.project.root);
        let position = book.flat().files().iter().position(|file| disk.root(&file.path) == path)?;
        Some(Host { book, file: FileId(position as u32) })
    }
}

/// Judges the rows in parallel, and gives their verdicts in the same order.
pub fn judge(rows: &[(&Row, Host)]) -> Vec<Judgement> {
    let judge = |&(row, Host { book, file }): &(&Row, Host)| {
        verdict::judge(row, book, book.flat().file(file))
    };
    parallel::map(rows.len(), &|at| judge(&rows[at]))
}

/// What strict mode says of each file that has run definitions, not `internal`, without a row
/// that is unmarked and killed.
pub fn uncovered(rows: &[(&Row, Host)], judgements: &[Judgement]) -> Vec<Message> {
    let killed = rows.iter().zip(judgements).filter(|(_, it)| it.verdict == Verdict::Killed);
    let covered: HashSet<_> = killed.map(|((row, _), it)| (&row.file, it.def)).collect();
    let hosts: BTreeMap<_, _> = rows.iter().map(|(row, host)| (&row.file, host)).collect();
    let complaint = |(path, &Host { book, file }): (&PathBuf, &Host)| {
        let flat = book.flat();
        let needs_row = |&id: &_| {
            flat.file_id(id) == file
                && flat.definition(id).is_some_and(|definition| !definition.internal)
                && !covered.contains(&(path, Some(book.name(id))))
        };
        let bare = book.mutator().targets().into_iter().filter(needs_row);
        let names: Vec<_> = bare.map(|id| format!("`{}`", book.name(id))).collect();
        let count = text::counted(names.len(), "run definition");
        let title = format!("{}: no unmarked, killed row changes {count}", flat.file(file).shown);
        let help = format!("add a row for each of {}", names.join(", "));
        (!names.is_empty()).then(|| Message::error(title).help(help))
    };
    hosts.into_iter().filter_map(complaint).collect()
}
