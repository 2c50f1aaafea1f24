//! Runs of books that are read from the disk.

use std::collections::HashSet;
use std::path::PathBuf;

use muro_core::book::Sources;

use super::{BookSource, Run, stems};
use crate::error::{Error, Result};
use crate::files::RelativeDisk;
use crate::message::Message;
use crate::project::Project;
use crate::results::Access;
use crate::settings::Settings;

impl Run {
    /// Loads and checks books that were named.
    pub fn open(project: Project, books: &[PathBuf], given: &Settings) -> Result<Self> {
        Ok(Self::open_all(vec![(project, books.to_vec())], Access::Named, given)?.remove(0))
    }

    /// A run for each project of one report. A mutant's name is unique among them all.
    pub fn open_all(
        mut projects: Vec<(Project, Vec<PathBuf>)>,
        access: Access,
        given: &Settings,
    ) -> Result<Vec<Self>> {
        let disk: &'static RelativeDisk = Box::leak(Box::new(RelativeDisk::new()?));
        let mut seen = HashSet::new();
        for (project, books) in &mut projects {
            let files = books.iter().map(|book| project.respelled(disk.root(book)));
            *books = files.filter(|file| seen.insert(file.clone())).collect();
            project.other_projects(books, given).iter().for_each(Message::eprint);
        }
        let files: Vec<_> = projects.iter().flat_map(|(_, books)| books).map(|it| &**it).collect();
        let mut stems = stems::stems(&files).into_iter();
        let source =
            |file| BookSource { sources: disk, file, access, options: Settings::default() };
        let mut runs = Vec::new();
        for (project, books) in projects {
            let named = books.into_iter().map(source).zip(&mut stems).collect();
            runs.push(Self { names_books: seen.len() > 1, ..Self::named(project, named, given)? });
        }

        let failed = runs.iter().flat_map(|run| &run.listed).filter_map(|book| book.open().err());
        let messages: Vec<_> = failed.flat_map(|error| error.0).collect();
        if !messages.is_empty() {
            return Err(Error(messages));
        }
        runs.iter().filter_map(Self::passed_over).for_each(|notice| notice.eprint());
        Ok(runs)
    }
}
