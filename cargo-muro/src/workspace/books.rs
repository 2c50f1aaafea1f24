//! Finding a project's books when the user names none.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use muro_core::Arena;
use muro_core::book::{self, Disk, Sources};
use muro_engine::config::CONFIG_FILE;
use muro_engine::discovery;
use muro_engine::error::{Error, Result};
use muro_engine::in_diff::repository_root;
use muro_engine::project::Project;

/// The books under `books` in the settings, else those that no other imports. There may be none.
pub fn default_books(project: &Project) -> Result<Vec<PathBuf>> {
    match &project.config.mutate.books {
        Some(patterns) => discovery::listed(&project.root, patterns),
        None => unimported(project),
    }
}

/// The project's `.muro` files that no other of them imports, sorted.
pub fn unimported(project: &Project) -> Result<Vec<PathBuf>> {
    let (root, disk) = (&project.root, Disk::new(&project.root));
    let mut files = walk(root, root.join("Cargo.toml").is_file())?;
    // A book that the language's manifest names is the project's, even if it is ignored.
    let is_own = |book: &PathBuf| {
        let mut folders = book.ancestors().take_while(|folder| folder != root);
        book.is_file() && folders.all(|it| it.starts_with(root) && !it.join("Cargo.toml").exists())
    };
    files.extend(project.manifest.books().map(|book| disk.root(&book)).filter(is_own));
    Ok(without_imported(files, &disk))
}

/// The same, for the files beneath a folder.
pub fn unimported_in(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(without_imported(walk(folder, false)?, &Disk::new(folder)))
}

fn without_imported(mut books: Vec<PathBuf>, disk: &Disk) -> Vec<PathBuf> {
    books.sort();
    books.dedup();
    if books.len() > 1 {
        let mut imported = HashSet::new();
        for path in &books {
            // A file that does not load stays a book unless it is imported, and so is reported.
            if !imported.contains(path)
                && may_import(disk, path)
                && let Ok(book) = book::load(&Arena::new(), disk, path)
            {
                imported.extend(book.files()[1..].iter().map(|file| file.path.clone()));
            }
        }
        books.retain(|path| !imported.contains(path));
    }
    books
}

/// False if a file surely imports none of the user's, which spares parsing it.
pub fn may_import(disk: &Disk, path: &Path) -> bool {
    disk.read(&Arena::new(), path).is_ok_and(|bytes| {
        let text = String::from_utf8_lossy(bytes);
        text.split("import").skip(1).any(|rest| !rest.trim_start().starts_with("\"std:"))
    })
}

/// The `.muro` files beneath a folder, but for those that are hidden, ignored or foreign.
/// Links to folders, which may form a loop, are not followed.
pub(super) fn walk(root: &Path, stops_at_crates: bool) -> Result<Vec<PathBuf>> {
    let project = root.to_owned();
    let is_others = move |folder: &Path| {
        muro_build::is_foreign(folder, &project)
            || stops_at_crates && folder.join("Cargo.toml").is_file()
    };
    // In an unpacked archive, the project's own `.gitignore` counts, and none above it.
    let in_repository = repository_root(root).is_some();
    let entries = WalkBuilder::new(root)
        .require_git(in_repository)
        .parents(in_repository)
        .filter_entry(move |it| {
            !it.file_type().is_some_and(|it| it.is_dir()) || !is_others(it.path())
        })
        .build();
    let mut found = Vec::new();
    for entry in entries {
        let path = entry.map(ignore::DirEntry::into_path).map_err(|cause| {
            let help = format!("name the books, or list them under `books` in {CONFIG_FILE}");
            Error::io("search", root, cause).help(help)
        })?;
        if path.extension().is_some_and(|extension| extension == "muro") && !path.is_dir() {
            found.push(path);
        }
    }
    Ok(found)
}
