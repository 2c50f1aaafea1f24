//! Finding a project's books when the user names none.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use muro_core::Arena;
use muro_core::book::{self, Disk};

use crate::config::CONFIG_FILE;
use crate::error::{Error, Result};

/// Folders of build output and of other people's books.
const FOREIGN: [&str; 3] = ["target", "muro_deps", "node_modules"];

/// The files that the paths and globs of `muro.toml` name, in the order of the list.
pub(crate) fn listed(root: &Path, patterns: &[String]) -> Result<Vec<PathBuf>> {
    let mut books = Vec::new();
    for pattern in patterns {
        let found = matches(root, pattern)?;
        if found.is_empty() {
            return Err(Error::new(format!("{CONFIG_FILE}: no file matches `{pattern}`")));
        }
        books.extend(found);
    }
    if books.is_empty() {
        return Err(Error::new(format!("{CONFIG_FILE}: `books` is empty")));
    }
    Ok(books)
}

fn matches(root: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    if root.join(pattern).is_file() {
        return Ok(vec![root.join(pattern)]);
    }
    let bad =
        |cause: &dyn std::error::Error| Error::new(format!("{CONFIG_FILE}: `{pattern}`: {cause}"));
    let rooted = Path::new(&glob::Pattern::escape(&root.to_string_lossy())).join(pattern);
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..Default::default() };
    let paths = glob::glob_with(&rooted.to_string_lossy(), options).map_err(|cause| bad(&cause))?;
    let mut paths = paths.collect::<Result<Vec<_>, _>>().map_err(|cause| bad(&cause))?;
    paths.retain(|path| {
        path.is_file() && !FOREIGN.iter().any(|name| path.starts_with(root.join(name)))
    });
    Ok(paths)
}

/// The `.muro` files beneath a folder that no other of them imports, sorted.
pub fn unimported(root: &Path) -> Result<Vec<PathBuf>> {
    let mut books = walk(root)?;
    if books.len() > 1 {
        let (disk, mut imported) = (Disk::new(root), HashSet::new());
        for path in &books {
            // A file that does not load stays a book unless it is imported, and so is reported.
            if !imported.contains(path)
                && let Ok(book) = book::load(&Arena::new(), &disk, path)
            {
                imported.extend(book.files()[1..].iter().map(|file| file.path.clone()));
            }
        }
        books.retain(|path| !imported.contains(path));
    }
    Ok(books)
}

/// Hidden files are passed over, and links to folders, which may form a loop, are not followed.
fn walk(root: &Path) -> Result<Vec<PathBuf>> {
    let (mut found, mut folders) = (Vec::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        let unreadable = |cause| {
            let help = format!("name the books, or list them under `books` in {CONFIG_FILE}");
            Error::io("search", &folder, cause).help(help)
        };
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let (name, path) = (entry.file_name(), entry.path());
            if name.as_encoded_bytes().starts_with(b".")
                || FOREIGN.iter().any(|foreign| name == *foreign)
            {
                continue;
            }
            if entry.file_type().map_err(unreadable)?.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "muro") {
                found.push(path);
            }
        }
    }
    found.sort();
    Ok(found)
}
