//! The project's files as they were before a diff.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use muro_core::Arena;
use muro_core::book::{Disk, Sources};

use super::patch::{Change, Operation};
use super::places::{Place, Places, place};
use crate::error::{Error, Result};
use crate::files::{real, shown};

const NEW_SIDE: &str = "its new side must be the files as they are now; make it again";

/// The disk, with a diff undone.
pub struct Before {
    disk: Disk,
    places: Places,
    /// The files that differ from the disk's. None did not exist.
    texts: HashMap<PathBuf, Option<Vec<u8>>>,
    /// Each earlier path, and the present one.
    renames: Vec<(PathBuf, PathBuf)>,
    /// For each book that is gone, the places where it may have been.
    pub deleted: Vec<Vec<PathBuf>>,
    /// A path whose earlier text the diff does not give.
    pub unknown: Option<PathBuf>,
}

impl Before {
    /// Undoes the changes to `files`, which books hold, and to any other `.muro` file.
    pub fn new(changes: &[Change], root: &Path, files: &[&Path]) -> Result<Self> {
        let mut before = Self {
            disk: Disk::new(root),
            places: Places::new(root, files),
            texts: HashMap::new(),
            renames: Vec::new(),
            deleted: Vec::new(),
            unknown: None,
        };
        // A series of patches may change one file several times.
        for change in changes.iter().rev() {
            if before.is_of_a_folder_of_books(change) {
                before.unknown = Some(change.path.clone());
            } else if change.is_of("muro") || before.places.holds_name_of(&change.path) {
                before.undo(change)?;
            }
        }
        Ok(before)
    }

    /// Whether it moves a submodule that may hold or have held books, or a link to their folder.
    fn is_of_a_folder_of_books(&self, change: &Change) -> bool {
        let is_submodule = change.operation == Operation::Submodule;
        let places = self.places.usual(&change.path).into_iter();
        let mut folders = places.map(|place| place.file).filter(|file| file.is_dir()).peekable();
        let is_gone = folders.peek().is_none();
        is_submodule && is_gone
            || folders.any(|folder| match is_submodule {
                true => self.places.holds_files_in(&folder) || self.places.is_in_project(&folder),
                false => self.places.holds_files_in(&folder) && folder.is_symlink(),
            })
    }

    /// Whether a change is of a file that is here, and lacks some of what happened to it.
    pub fn is_incomplete(&self, change: &Change) -> bool {
        let mut texts = self.places.usual(&change.path).into_iter().map(|it| fs::read(it.file));
        texts.any(|text| text.is_ok_and(|text| change.is_incomplete_for(&text)))
    }

    fn undo(&mut self, change: &Change) -> Result<()> {
        let mut found = self.places.usual(&change.path);
        found.retain(|it| self.places.is_in_checkout(&it.file) && self.text(&it.file).is_some());
        let is_deleted = change.operation == Operation::Delete
            || change.empties_file() && found.iter().all(|it| self.text(&it.file) != Some(vec![]));
        if is_deleted {
            return self.undo_deletion(change, &found);
        }
        let mut fitting = self.fitting(change, &found);
        if fitting.is_empty() {
            let unusual = self.places.unusual(&change.path).into_iter();
            found.extend(unusual.filter(|place| self.places.is_held(&place.file)));
            fitting = self.fitting(change, &found);
        }
        let held = found.iter().find(|place| self.places.is_held(&place.file));
        match (fitting.first(), held.or(found.first())) {
            (Some((place, _)), _) => self.refuse_reversed(change, place)?,
            (None, _) if held.is_none() && !change.is_of("muro") => {}
            (None, Some(place)) => return Err(misfit(&place.file)),
            (None, None) => {
                let cause =
                    format!("the diff changes {}, which is not here", change.path.display());
                return Err(Error::new(cause).help(format!("{NEW_SIDE} at the repository's root")));
            }
        }
        fitting.into_iter().for_each(|(place, text)| self.restore(change, place, text));
        Ok(())
    }

    /// The places that a change fits, each with its earlier text.
    fn fitting(&self, change: &Change, places: &[Place]) -> Vec<(Place, Vec<u8>)> {
        let earlier =
            |place: &Place| Some((place.clone(), self.earlier_text(change, &place.file)?));
        let mut fitting: Vec<_> = places.iter().filter_map(earlier).collect();
        // Unless the likeliest reading fits, each that does counts. A binary change fits any file.
        let is_likeliest =
            fitting.first().is_some_and(|(it, _)| self.places.is_likeliest(&it.base));
        if is_likeliest && !change.is_binary() {
            fitting.truncate(1);
        }
        fitting
    }

    /// `diff book.muro copy` has a book on its old side, and says nothing of how that came to be.
    fn refuse_reversed(&self, change: &Change, new: &Place) -> Result<()> {
        let old = place(&new.base, &change.old_path).file;
        let is_reversed = self.places.is_held(&old) && !self.places.is_held(&new.file);
        if is_reversed && change.operation == Operation::Edit { Err(misfit(&old)) } else { Ok(()) }
    }

    fn restore(&mut self, change: &Change, Place { base, file }: Place, text: Vec<u8>) {
        let is_held = self.places.is_held(&self.present_path(&file));
        if is_held && change.is_binary() && change.operation != Operation::Create {
            self.unknown = Some(change.path.clone());
        }
        let mut earlier = file.clone();
        if change.operation == Operation::Rename {
            earlier = place(&base, &change.old_path).file;
            self.renames.push((earlier.clone(), self.present_path(&file)));
            self.texts.insert(file, None);
            // Under its new name it may be no book of the project.
            if !is_held && self.places.is_in_project(&earlier) {
                self.deleted.push(vec![earlier.clone()]);
            }
        }
        self.texts.insert(earlier, (change.operation != Operation::Create).then_some(text));
    }

    fn undo_deletion(&mut self, change: &Change, found: &[Place]) -> Result<()> {
        let text = change.undo(b"");
        let remains = |it: &&Place| self.places.is_held(&it.file) && self.text(&it.file) == text;
        if let Some(place) =
            found.iter().filter(|it| self.places.is_likeliest(&it.base)).find(remains)
        {
            return Err(misfit(&place.file));
        }
        if change.is_binary() {
            self.unknown = Some(change.path.clone());
        }
        let places = self.places.usual(&change.path).into_iter().map(|place| place.file);
        let places: Vec<_> = places.filter(|file| self.text(file).is_none()).collect();
        self.texts.extend(places.iter().map(|file| (file.clone(), text.clone())));
        self.deleted.push(places);
        Ok(())
    }

    /// What a file held before a change, if the change fits it.
    fn earlier_text(&self, change: &Change, path: &Path) -> Option<Vec<u8>> {
        // For a symbolic link, Git's diff is of the path that it names. The text behind it is new.
        let of_link = || change.undo(fs::read_link(path).ok()?.as_os_str().as_encoded_bytes());
        change.undo(&self.text(path)?).or_else(|| of_link().map(|_| Vec::new()))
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

fn misfit(file: &Path) -> Error {
    Error::new(format!("the diff does not fit {}", shown(file))).help(NEW_SIDE)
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
