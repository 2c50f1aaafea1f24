//! The projects that a command works on, and their books.

mod books;
mod metadata;
mod packages;
mod select;
mod stored;

use std::path::PathBuf;

use muro_engine::error::{Error, Result};
use muro_engine::pipeline::Run;
use muro_engine::project::Project;
use muro_engine::record::split_name;
use muro_engine::results::Access;
use muro_engine::settings::Settings;
use muro_engine::text::listed;

pub use self::books::{default_books, may_import, unimported};
pub use self::metadata::Workspace;
pub use self::packages::{Packages, project_in};
pub use self::stored::{by_member, folder_of, load_stored};

/// A selected project: a member of the workspace, or one that stands alone.
#[derive(Clone)]
pub struct Member {
    pub project: Project,
    /// Some commands need no books, so a failure to find any waits until they are asked for.
    books: Result<Vec<PathBuf>>,
    access: Access,
}

impl Member {
    /// The books that were named, else the project's. There is at least one.
    pub fn books(&self) -> Result<Vec<PathBuf>> {
        self.books.clone()
    }

    /// Loads and checks its books.
    pub fn open(&self, given: &Settings) -> Result<Run> {
        Ok(open_all(std::slice::from_ref(self), given)?.remove(0))
    }
}

/// Loads and checks the books of the members, as the parts of one report.
pub fn open_all(members: &[Member], given: &Settings) -> Result<Vec<Run>> {
    let projects = members.iter().map(|member| Ok((member.project.clone(), member.books()?)));
    Run::open_all(projects.collect::<Result<_>>()?, members[0].access, given)
}

/// A project and the other members of its workspace, whose books may import its files.
pub fn with_siblings(project: &Project) -> Vec<Project> {
    let is_in_workspace = project.root.ancestors().any(Workspace::is_root);
    let workspace = is_in_workspace.then(|| Workspace::around(&project.root).ok()).flatten();
    let folders = workspace.into_iter().flat_map(|it| it.members.iter().map(|it| it.folder()));
    let others = folders.filter(|folder| *folder != project.root).flat_map(Project::at);
    others.chain([project.clone()]).collect()
}

/// The position of the run that has a mutant or a definition, named with or without its stem.
pub fn owner(runs: &[Run], name: &str) -> Result<usize> {
    let (stem, local) = split_name(name);
    let definition = local.split('#').next().unwrap_or(local);
    let has_it = |run: &Run| {
        run.books().any(|book| {
            let path = book.flat().files()[0].path.with_extension("");
            stem.is_none_or(|stem| path.ends_with(stem))
                && book.mutator().target(definition).is_some()
        })
    };
    let found: Vec<_> = (0..runs.len()).filter(|&at| has_it(&runs[at])).collect();
    match found[..] {
        [only] => Ok(only),
        _ if runs.len() == 1 => Ok(0),
        [] => Err(several(&format!("no member has `{name}`"), runs.iter().map(|it| &it.project))),
        _ => Err(several(
            &format!("several members have `{name}`"),
            found.iter().map(|&at| &runs[at].project),
        )),
    }
}

fn several<'a>(cause: &str, projects: impl Iterator<Item = &'a Project>) -> Error {
    let names: Vec<_> = projects.filter_map(Project::package).collect();
    Error::new(cause).help(format!("name a book, or with `-p` one of {}", listed(names)))
}
