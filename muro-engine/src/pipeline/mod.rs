//! Books and settings in, one [`Record`](crate::record::Record) per mutant out.
//!
//! [`Run::plan`] lists the mutants, [`Run::judge`] rules on them and [`Run::describe`] gives
//! their records. The test runner and every command but `mutate` come this way.

mod carry;
mod consult;
mod describe;
mod diff;
mod elsewhere;
mod judge;
mod narrow;
mod plan;
mod stale;
mod stems;
mod trace;

use std::collections::HashSet;
use std::path::PathBuf;

use muro_core::book::{Disk, Sources};

pub use self::carry::Carried;
pub use self::judge::Judged;
pub use self::plan::Plan;
pub use self::stale::Review;
pub use crate::book::{BookSource, Case, Listed, OpenBook};
use crate::error::{Error, Result};
use crate::files;
use crate::ledger::Ledger;
use crate::message::Message;
use crate::oracle::Oracles;
use crate::project::Project;
use crate::results::Access;
use crate::settings::Settings;

/// Some books of a project, with their settings.
///
/// A process has one run, so its books and mutants are never freed, and are `'static`.
pub struct Run {
    /// The project that the books belong to.
    pub project: Project,
    /// The flags and the environment, over `muro.toml`. A book's own options are not in it.
    pub settings: Settings,
    /// Called when a mutant is classified and again when it is explained, on any thread.
    pub progress: Option<Box<dyn Fn() + Sync>>,
    /// The survivors that are accepted.
    pub ledger: Ledger,
    /// Its books, whether or not they check.
    pub listed: Vec<Listed>,
    /// Whether it also judges hand-picked lists, so that it may do without mutants of its own.
    pub has_lists: bool,
    /// What gives a second verdict on each mutant.
    pub oracles: Oracles,
}

impl Run {
    /// Loads and checks books from the disk; with none named, the project's default books.
    pub fn open(project: Project, books: &[PathBuf], given: &Settings) -> Result<Self> {
        let disk = Disk::new(files::working_directory()?);
        let disk: &'static Disk = Box::leak(Box::new(disk));
        let access = if books.is_empty() { Access::Default } else { Access::Named };
        let mut seen = HashSet::new();
        let files = project.books(books)?.into_iter().map(|it| project.respelled(disk.root(&it)));
        let files: Vec<_> = files.filter(|file| seen.insert(file.clone())).collect();
        project.other_projects(&files, given).iter().for_each(Message::eprint);
        let sources = files.into_iter().map(|file| BookSource {
            sources: disk,
            file,
            access,
            options: Settings::default(),
        });
        let run = Self::new(project, sources.collect(), given)?;

        let failed = run.listed.iter().filter_map(|book| book.open().err());
        let messages: Vec<_> = failed.flat_map(|error| error.0).collect();
        if !messages.is_empty() {
            return Err(Error(messages));
        }
        run.passed_over().iter().for_each(Message::eprint);
        Ok(run)
    }

    /// A run that opens each of these distinct books when it is first needed.
    pub fn new(project: Project, books: Vec<BookSource>, given: &Settings) -> Result<Self> {
        let files: Vec<_> = books.iter().map(|book| &*book.file).collect();
        let named = stems::stems(&files).into_iter().zip(books);
        let listed = named.map(|(stem, book)| Listed::new(book, stem, given, &project)).collect();
        let (settings, ledger) = (project.settings(given), Ledger::read(&project, given)?);
        Ok(Self {
            project,
            settings,
            progress: None,
            ledger,
            listed,
            has_lists: false,
            oracles: Oracles::default(),
        })
    }

    /// The books that check, which after [`Run::open`] is all of them.
    pub fn books(&self) -> impl Iterator<Item = &'static OpenBook> {
        self.listed.iter().filter_map(|book| book.open().ok())
    }

    /// The notice of what was not checked in the books that are open.
    pub fn passed_over(&self) -> Option<Message> {
        Message::passed_over(self.listed.iter().filter_map(Listed::opened).map(OpenBook::flat))
    }
}
