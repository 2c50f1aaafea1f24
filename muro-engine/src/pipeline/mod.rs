//! Books and settings in, one [`Record`](crate::record::Record) per mutant out.
//!
//! [`Run::plan`] lists the mutants, [`Run::judge`] rules on them and [`Run::describe`] gives
//! their records. The test runner and every command but `mutate` come this way.

mod axioms;
mod carry;
mod classify;
mod consult;
mod describe;
mod diff;
mod judge;
mod narrow;
mod open;
mod plan;
mod search;
mod stale;
mod stems;
mod trace;
mod twins;

pub use self::carry::Carried;
pub use self::judge::Judged;
pub use self::plan::Plan;
pub use self::search::Wording;
pub use self::stale::Review;
pub use crate::book::{BookSource, Case, Listed, OpenBook};
use crate::error::Result;
use crate::ledger::Ledger;
use crate::message::Message;
use crate::oracle::Oracles;
use crate::project::Project;
use crate::settings::Settings;

/// Some books of a project, with their settings.
///
/// A run lasts until the process ends, so its books and mutants are `'static`.
pub struct Run {
    /// The project that the books belong to.
    pub project: Project,
    /// The flags and the environment, over the settings file. A book's own options are not in it.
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
    /// Whether its report has several books, so that a mutant's name begins with a stem.
    names_books: bool,
}

impl Run {
    /// A run that opens each of these distinct books when it is first needed.
    pub fn new(project: Project, books: Vec<BookSource>, given: &Settings) -> Result<Self> {
        let files: Vec<_> = books.iter().map(|book| &*book.file).collect();
        let stems = stems::stems(&files);
        Self::named(project, books.into_iter().zip(stems).collect(), given)
    }

    /// The same, with each book's stem.
    fn named(project: Project, books: Vec<(BookSource, String)>, given: &Settings) -> Result<Self> {
        let list = |(book, stem)| Listed::new(book, stem, given, &project);
        let listed: Vec<_> = books.into_iter().map(list).collect();
        let (settings, ledger) = (project.settings(given), Ledger::read(&project, given)?);
        Ok(Self {
            project,
            settings,
            progress: None,
            ledger,
            names_books: listed.len() > 1,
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
