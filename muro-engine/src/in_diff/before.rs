//! The project's files as they were before a diff.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use muro_core::Arena;
use muro_core::book::{Disk, Sources};

use super::patch::{Change, Operation};
use super::repository_root;
use crate::error::{Error, Result};
use crate::files::{real, shown, working_directory};
use crate::message::Message;

/// The disk, with a diff undone.
pub struct Before {
    disk: Disk,
    /// The folders from which the diff's paths may start, the likeliest first.
    bases: Vec<PathBuf>,
    /// The files that differ from the disk's. None did not exist.
    texts: HashMap<PathBuf, Option<Vec<u8>>>,
    /// Each earlier path, and the present one.
    renames: Vec<(PathBuf, PathBuf)>,
    /// Where the deleted books may have been.
    pub deleted: Vec<PathBuf>,
}

impl Before {
    /// Undoes the changes to `files`, which books hold, and to any other `.muro` file.
    pub fn new(changes: &[Change], root: &Path, files: &[&Path]) -> Result<Self> {
        let here = working_directory().ok().filter(|here| here != root && here.starts_with(root));
        let bases =
            repository_root(root).into_iter().chain(root.ancestors()).chain(here.as_deref());
        // Git knows a file by its own path, where a book may reach it through a symbolic link.
        let files: HashSet<_> =
            files.iter().flat_map(|&file| [file.to_owned(), real(file)]).collect();
        let mut before = Self {
            disk: Disk::new(root),
            bases: bases.map(Path::to_owned).collect(),
            texts: HashMap::new(),
            renames: Vec::new(),
            deleted: Vec::new(),
        };
        let names: HashSet<_> = files.iter().map(|file| file.file_name()).collect();
        // A series of patches may change one file several times.
        for change in changes.iter().rev() {
            if change.is_of("muro") || names.contains(&change.path.file_name()) {
                before.undo(change, &files)?;
            }
        }
        Ok(before)
    }

    fn undo(&mut self, change: &Change, files: &HashSet<PathBuf>) -> Result<()> {
        let places = self.places(&change.path).into_iter();
        let (found, missing): (Vec<_>, Vec<_>) =
            places.partition(|(_, path)| self.text(path).is_some());
        if change.operation == Operation::Delete {
            for (_, path) in missing {
                self.texts.insert(path.clone(), change.undo(b""));
                self.deleted.push(path);
            }
            return Ok(());
        }
        let mut fitting: Vec<_> = found
            .iter()
            .filter_map(|(base, path)| Some((base, path, self.earlier_text(change, path)?)))
            .collect();
        // A binary change fits any file, so it may be of any of them.
        if !change.is_binary() {
            fitting.truncate(1);
        }
        match found.first() {
            Some((_, path)) if fitting.is_empty() && files.contains(&**path) => {
                let error = Error::new(format!("the diff does not fit {}", shown(path)));
                return Err(error.help("its new side must be the file as it is now; make it again"));
            }
            Some(_) => {}
            None => {
                let path = change.path.display();
                Message::warning(format!("the diff changes {path}, which is not here")).eprint();
            }
        }
        for (base, path, text) in fitting {
            let mut earlier = path.clone();
            if let Operation::RenameFrom(from) = &change.operation {
                earlier = self.disk.root(&base.join(from));
                self.renames.push((earlier.clone(), self.present_path(path)));
                self.texts.insert(path.clone(), None);
            }
            self.texts.insert(earlier, (change.operation != Operation::Create).then_some(text));
        }
        Ok(())
    }

    /// What a file held before a change, if the change fits it.
    fn earlier_text(&self, change: &Change, path: &Path) -> Option<Vec<u8>> {
        // For a symbolic link, Git's diff is of the path that it names. The text behind it is new.
        let of_link = || change.undo(fs::read_link(path).ok()?.as_os_str().as_encoded_bytes());
        change.undo(&self.text(path)?).or_else(|| of_link().map(|_| Vec::new()))
    }

    /// Each base, with a file that a path may name from it: as written, or without its `b/`.
    fn places(&self, written: &Path) -> Vec<(PathBuf, PathBuf)> {
        let stripped: PathBuf = written.components().skip(1).collect();
        let places = self.bases.iter().flat_map(|base| {
            let paths = [written, &stripped].into_iter().filter(|path| path.file_name().is_some());
            paths.map(|path| (base.clone(), self.disk.root(&base.join(path))))
        });
        places.collect()
    }

    fn text(&self, path: &Path) -> Option<Vec<u8>> {
        self.texts.get(path).cloned().unwrap_or_else(|| fs::read(path).ok())
    }

    /// The path that a file had before the diff.
    pub fn earlier_path(&self, present: &Path) -> PathBuf {
        let rename = self.renames.iter().rfind(|(_, to)| to == present);
        rename.map_or(present, |(from, _)| from).to_owned()
    }

    /// The path that a file has now.
    pub fn present_path(&self, earlier: &Path) -> PathBuf {
        let rename = self.renames.iter().find(|(from, _)| from == earlier);
        rename.map_or(earlier, |(_, to)| to).to_owned()
    }
}

impl Sources for Before {
    fn root(&self, given: &Path) -> PathBuf {
        self.disk.root(given)
    }

    fn import(&self, root: &Path, importer: &Path, written: &str) -> Result<PathBuf, String> {
        self.disk.import(root, importer, written)
    }

    fn read<'a>(&self, arena: &'a Arena, path: &Path) -> io::Result<&'a [u8]> {
        match self.texts.get(path).or_else(|| self.texts.get(&real(path))) {
            Some(Some(text)) => Ok(arena.alloc_slice_copy(text)),
            Some(None) => Err(io::ErrorKind::NotFound.into()),
            None => self.disk.read(arena, path),
        }
    }

    fn show(&self, path: &Path) -> String {
        self.disk.show(path)
    }
}
