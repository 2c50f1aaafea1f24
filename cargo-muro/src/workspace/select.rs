//! Which books each selected project has.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use muro_core::book::{Disk, Sources};
use muro_engine::config::CONFIG_FILE;
use muro_engine::error::{Error, Result};
use muro_engine::files::{self, shown};
use muro_engine::message::Message;
use muro_engine::project::Project;
use muro_engine::results::Access;
use muro_engine::settings::Settings;
use muro_engine::text::listed;

use super::books::{self, default_books};
use super::{Member, Packages, Workspace, open_all, owner, project_in, several};

impl Packages {
    /// The selected projects that have books, or those of the named books. There is at least one.
    pub fn select(&self, named: &[PathBuf]) -> Result<Vec<Member>> {
        let home = Project::nearest_folder()?;
        // Its settings are read even if it is not selected, so that old ones are never passed over.
        let own = Project::at(&home)?;
        if named.is_empty() { self.with_default_books(own) } else { self.owners(named, &home) }
    }

    /// The one project that the named books, or else these mutants or definitions, belong to.
    pub fn one(&self, named: &[PathBuf], names: &[String], given: &Settings) -> Result<Member> {
        let mut members = self.select(named)?;
        if members.len() > 1 && !names.is_empty() {
            let runs = open_all(&members, given)?;
            let owners = names.iter().map(|name| owner(&runs, name)).collect::<Result<Vec<_>>>()?;
            if owners.iter().all(|&owner| owner == owners[0]) {
                return Ok(members.swap_remove(owners[0]));
            }
        }
        match members.len() {
            1 => Ok(members.remove(0)),
            _ => Err(several(
                "this takes one member at a time",
                members.iter().map(|it| &it.project),
            )),
        }
    }

    fn with_default_books(&self, own: Project) -> Result<Vec<Member>> {
        let (folders, disk) = (self.folders(&own.root)?, Disk::new(&own.root));
        let projects = folders.iter().map(|folder| project_in(folder, &own.root));
        let projects = projects.collect::<Result<Vec<_>>>()?;
        let mut members: Vec<_> = projects
            .iter()
            .map(|it| Member {
                books: default_books(it),
                project: it.clone(),
                access: Access::Default,
            })
            .collect();
        // A book that two members have is judged once: by one that lists it, if there is one.
        let (listing, others): (Vec<_>, Vec<_>) =
            members.iter_mut().partition(|it| it.project.config.mutate.books.is_some());
        let mut taken = HashSet::new();
        for books in listing.into_iter().chain(others).flat_map(|it| &mut it.books) {
            books.retain(|book| taken.insert(disk.root(book)));
        }
        members.retain(|member| !member.books.as_ref().is_ok_and(Vec::is_empty));

        let left_out = self.left_out(&own.root, &folders)?;
        if members.is_empty() {
            let project = if let [only] = &projects[..] { only.clone() } else { own };
            let none = Error::new(format!("there is no `.muro` file in {}", shown(&project.root)));
            let help = left_out
                .unwrap_or(format!("name a book, or list some under `books` in {CONFIG_FILE}"));
            return Ok(vec![Member {
                project,
                books: Err(none.help(help)),
                access: Access::Default,
            }]);
        }
        left_out.into_iter().for_each(|text| Message::warning(text).eprint());
        if !self.are_given() && members.iter().all(|member| member.project.root != own.root) {
            own.unread_files().for_each(|warning| warning.eprint());
        }
        Ok(members)
    }

    /// Tells of the members with books that a workspace's root does not select by default.
    fn left_out(&self, home: &Path, selected: &[PathBuf]) -> Result<Option<String>> {
        if self.are_given() || !Workspace::is_root(home) {
            return Ok(None);
        }
        let has_books = |folder| books::walk(folder, true).is_ok_and(|files| !files.is_empty());
        let members = Workspace::around(home)?.members.iter();
        let others = members.filter(|it| !selected.iter().any(|folder| folder == it.folder()));
        let names: Vec<_> = others.filter(|it| has_books(it.folder())).map(|it| &it.name).collect();
        let text = || format!("only `--workspace` or `-p` takes the books of {}", listed(&names));
        Ok((!names.is_empty()).then(text))
    }

    /// Each named book in its project. A folder stands for the books in it.
    fn owners(&self, named: &[PathBuf], home: &Path) -> Result<Vec<Member>> {
        let disk = Disk::new(files::working_directory()?);
        let mut owned: Vec<(PathBuf, Vec<PathBuf>)> = Vec::new();
        for path in named {
            let path = disk.root(&self.locate(path, home)?);
            let inside = if path.is_dir() { books::unimported_in(&path)? } else { Vec::new() };
            for book in if inside.is_empty() { vec![path] } else { inside } {
                let folder = self.folder_for(&book, home)?;
                match owned.iter_mut().find(|(other, _)| *other == folder) {
                    Some((_, books)) => books.push(book),
                    None => owned.push((folder, vec![book])),
                }
            }
        }
        let member = |(folder, books): (PathBuf, _)| {
            Ok(Member {
                project: project_in(&folder, home)?,
                books: Ok(books),
                access: Access::Named,
            })
        };
        owned.into_iter().map(member).collect()
    }

    /// A failing test names its book from its crate's folder, and the command that it prints may
    /// be run at the workspace's root.
    fn locate(&self, book: &Path, home: &Path) -> Result<PathBuf> {
        if book.exists() || book.is_absolute() {
            return Ok(book.to_owned());
        }
        let places = self.folders(home)?.into_iter().filter(|folder| folder != home);
        let mut found: Vec<_> = places.map(|it| it.join(book)).filter(|it| it.exists()).collect();
        if found.len() > 1 {
            let choices = listed(found.iter().map(|path| shown(path)));
            let several = Error::new(format!("several members have {}", book.display()));
            return Err(several.help(format!("name one of {choices}")));
        }
        Ok(found.pop().unwrap_or_else(|| book.to_owned()))
    }

    /// The member that `-p` names; else, from a workspace's root, the member that holds the book.
    fn folder_for(&self, book: &Path, home: &Path) -> Result<PathBuf> {
        let book = files::real(book.parent().unwrap_or(book));
        let nearest_crate = book.ancestors().find(|folder| folder.join("Cargo.toml").is_file());
        let is_elsewhere = nearest_crate.is_some_and(|folder| folder != home);
        let folders = if self.are_given() {
            self.folders(home)?
        } else if is_elsewhere && Workspace::is_root(home) {
            Workspace::around(home)?.members.iter().map(|it| it.folder().to_owned()).collect()
        } else {
            Vec::new()
        };
        let only = folders.first().filter(|_| self.are_named() && folders.len() == 1);
        let holder = folders.iter().find(|folder| nearest_crate == Some(folder));
        Ok(only.or(holder).map_or(home, |folder| folder).to_owned())
    }
}
