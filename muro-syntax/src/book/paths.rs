//! Arithmetic on paths, by their text alone: symbolic links are not followed.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

/// The folder of a project that holds its packages.
pub(super) const PACKAGES: &str = "muro_deps";

/// The path without `.`, and with `..` only at the start of a relative one.
pub(super) fn normalised(path: &Path) -> PathBuf {
    let mut clean = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if clean.file_name().is_some() || clean.has_root() => {
                clean.pop();
            }
            _ => clean.push(component),
        }
    }
    clean
}

/// The path that `written` names from the folder of `file`.
pub(super) fn beside(file: &Path, written: &str) -> PathBuf {
    normalised(&file.parent().unwrap_or(file).join(written))
}

fn shared_components(a: &Path, b: &Path) -> usize {
    a.components().zip(b.components()).take_while(|(a, b)| a == b).count()
}

/// The way from a folder to a path.
fn relative(path: &Path, folder: &Path) -> PathBuf {
    let shared = shared_components(path, folder);
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(path.components().skip(shared)).collect()
}

/// The way from an absolute folder to a path, which may itself be relative to it, with `/` between
/// its parts.
pub fn relative_path(path: &Path, folder: &Path) -> String {
    with_slashes(&relative(&normalised(&folder.join(path)), &normalised(folder)))
}

pub(super) fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The path from `muro_deps` on, if the file is in a package that the root file is not in.
pub(super) fn in_package(path: &Path, root: &Path) -> Option<PathBuf> {
    let packages = path.iter().enumerate().filter(|&(_, name)| name == PACKAGES).last()?.0;
    (shared_components(path, root) <= packages + 1).then(|| path.iter().skip(packages).collect())
}

/// Whether the text after `pkg:` is a package name, a slash and a plain path to a book.
pub(super) fn is_package_file(text: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_lowercase())
            && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
    };
    text.split_once('/').is_some_and(|(package, file)| {
        is_name(package)
            && file.ends_with(".muro")
            && !file.contains('\\')
            && file.split('/').all(|segment| !matches!(segment, "" | "." | ".."))
    })
}
