//! The files that match a glob, without walking through what is not the project's.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use glob::Pattern;

/// Whether a folder of a project holds build output, or the code of others.
pub fn is_foreign(folder: &Path, project: &Path) -> bool {
    let is_beside = |file| folder.with_file_name(file).is_file();
    let by_name = match folder.file_name().and_then(|name| name.to_str()) {
        Some("muro_deps" | "node_modules") => true,
        Some("target") => folder.parent() == Some(project) || is_beside("Cargo.toml"),
        Some("_build" | "deps") => is_beside("mix.exs"),
        _ => false,
    };
    // Cargo leaves the first two in a target folder of any name, and the last in a vendored crate.
    let marks = ["CACHEDIR.TAG", ".rustc_info.json", ".cargo-checksum.json"];
    by_name || marks.iter().any(|mark| folder.join(mark).exists())
}

/// The files that a glob names from a folder, by their paths from there.
///
/// No wildcard stands for a hidden name or for a [foreign](is_foreign) folder.
pub fn matching(folder: &Path, glob: &str) -> io::Result<BTreeSet<PathBuf>> {
    if folder.join(glob).is_file() {
        return Ok(BTreeSet::from([glob.into()]));
    }
    Pattern::new(glob).map_err(io::Error::other)?;
    let parts: Vec<_> = Path::new(glob).iter().map(|part| part.to_string_lossy()).collect();
    let (mut found, mut seen) = (BTreeSet::new(), HashSet::new());
    // Each path, with the number of the glob's parts that it has used up.
    let mut pending = vec![(PathBuf::new(), 0)];
    while let Some((path, used)) = pending.pop() {
        let on_disk = folder.join(&path);
        let Some(part) = parts.get(used) else {
            found.extend(on_disk.is_file().then_some(path));
            continue;
        };
        if !has_wildcard(part) {
            pending.push((path.join(&**part), used + 1));
        } else if on_disk.is_dir() {
            let is_any_depth = part == "**";
            if is_any_depth {
                // Links may form a loop. Of the ways to a folder, the first is taken.
                if !seen.insert((on_disk.canonicalize()?, used)) {
                    continue;
                }
                pending.push((path.clone(), used + 1));
            }
            let next = if is_any_depth { used } else { used + 1 };
            pending.extend(
                names(&on_disk, part, folder)?.into_iter().map(|name| (path.join(name), next)),
            );
        }
    }
    Ok(found)
}

/// The names in a folder that match one part of a glob, links first and then from last to first.
fn names(folder: &Path, part: &str, project: &Path) -> io::Result<Vec<PathBuf>> {
    let pattern = Pattern::new(part).map_err(io::Error::other)?;
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        let text = name.to_string_lossy();
        let is_hidden = text.starts_with('.') && !part.starts_with('.');
        if !is_hidden && pattern.matches(&text) && !(path.is_dir() && is_foreign(&path, project)) {
            names.push((path.is_symlink(), name));
        }
    }
    names.sort();
    Ok(names.into_iter().rev().map(|(_, name)| name.into()).collect())
}

pub(crate) fn has_wildcard(part: &str) -> bool {
    part.contains(['*', '?', '['])
}
