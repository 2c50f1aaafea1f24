//! Which file a path in a diff names. The diff does not say from which folder it was made.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use muro_core::book::{Disk, Sources};

use super::repository_root;
use crate::files::{real, working_directory};

/// A reading of a path.
#[derive(Clone)]
pub struct Place {
    /// The folder from which it starts.
    pub base: PathBuf,
    pub file: PathBuf,
}

/// The folders and files that a project's diff can be about.
pub struct Places {
    /// The folders from which paths may start, the likeliest first.
    bases: Vec<PathBuf>,
    /// The files that the books hold.
    held: BTreeSet<PathBuf>,
    root: PathBuf,
    /// The repository, else the workspace, else the project.
    checkout: PathBuf,
}

impl Places {
    pub fn new(root: &Path, held: &[&Path]) -> Self {
        let repository = repository_root(root);
        let here = working_directory().ok();
        let bases = repository.into_iter().chain(root.ancestors()).chain(here.as_deref());
        let workspace = root.ancestors().filter(|it| it.join("Cargo.toml").is_file()).last();
        Self {
            bases: bases.map(Path::to_owned).collect(),
            // Git knows a file by its own path, where a book may reach it through a symbolic link.
            held: held.iter().flat_map(|&file| [file.to_owned(), real(file)]).collect(),
            root: root.to_owned(),
            checkout: repository.or(workspace).unwrap_or(root).to_owned(),
        }
    }

    /// The usual readings: from each base, as written or without its `b/`.
    pub fn usual(&self, written: &Path) -> Vec<Place> {
        let from = |base| tails(written).take(2).map(move |tail| place(base, &tail));
        self.bases.iter().flat_map(|base| from(base)).collect()
    }

    /// The readings from each folder between the project's and a book's file, and those without
    /// more of the path's start, as for a copy of the project in another folder.
    pub fn unusual(&self, written: &Path) -> Vec<Place> {
        let folders = self.held.iter().flat_map(|file| file.ancestors().skip(1));
        let folders = BTreeSet::from_iter(folders.filter(|it| it.starts_with(&self.checkout)));
        let from = |tail: PathBuf| folders.iter().map(move |folder| place(folder, &tail));
        tails(written).flat_map(from).collect()
    }

    pub fn is_likeliest(&self, base: &Path) -> bool {
        self.bases[0] == base
    }

    pub fn is_held(&self, file: &Path) -> bool {
        self.held.contains(file) || self.held.contains(&real(file))
    }

    pub fn holds_name_of(&self, written: &Path) -> bool {
        self.held.iter().any(|file| file.file_name() == written.file_name())
    }

    pub fn holds_files_in(&self, folder: &Path) -> bool {
        self.held.iter().any(|file| file.starts_with(folder))
    }

    pub fn is_in_project(&self, path: &Path) -> bool {
        path.starts_with(&self.root)
    }

    pub fn is_in_checkout(&self, path: &Path) -> bool {
        path.starts_with(&self.checkout) || self.is_held(path)
    }
}

pub fn place(base: &Path, path: &Path) -> Place {
    Place { base: base.to_owned(), file: Disk::new(base).root(path) }
}

/// The path, then the path without its first part, and so on.
fn tails(path: &Path) -> impl Iterator<Item = PathBuf> {
    (0..path.components().count()).map(|skipped| path.components().skip(skipped).collect())
}
