//! What a folder of results holds besides them: the reports made from them, and whose they are.
//!
//! `cargo test --workspace` gives every member the same `MURO_OUT`. The first to use the folder
//! signs it, and each of the others gets one of its own under `members`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::results::{BOOKS_FILE, RECORDS_FILE};
use crate::{files, parts};

/// The workspace's folder and the package whose tests stored the results, a line each.
const SIGNATURE: &str = "package";
const MEMBERS: &str = "members";
/// The names of the reports that were written here. Other files may be the user's.
const REPORTS: &str = ".reports";

/// Where the tests of a package, whose crate is in `root`, store their results.
pub fn for_package(out: &Path, root: &Path, package: &str) -> Result<PathBuf> {
    let workspace = root.ancestors().filter(|it| it.join("Cargo.toml").is_file()).last();
    let workspace = workspace.unwrap_or(root).file_name().unwrap_or_default().to_string_lossy();
    files::exclusively(&out.join(SIGNATURE), || {
        let folder = match signature(out) {
            Some((theirs, first)) if theirs == workspace && first != package => {
                out.join(MEMBERS).join(package)
            }
            Some((theirs, _)) if theirs == workspace => return Ok(out.to_owned()),
            _ => disown(out).map(|()| out.to_owned())?,
        };
        if signature(&folder).is_none() {
            files::write_atomic(&folder.join(SIGNATURE), format!("{workspace}\n{package}\n"))?;
        }
        Ok(folder)
    })
}

fn signature(folder: &Path) -> Option<(String, String)> {
    let text = fs::read_to_string(folder.join(SIGNATURE)).ok()?;
    let [workspace, package] = Vec::from_iter(text.lines()).try_into().ok()?;
    Some((workspace.to_owned(), package.to_owned()))
}

/// Each package whose tests have used a folder, with the place of its results, by name.
pub fn packages(out: &Path) -> Vec<(String, PathBuf)> {
    let members = fs::read_dir(out.join(MEMBERS)).into_iter().flatten().flatten();
    let folders = members.map(|entry| entry.path()).chain([out.to_owned()]);
    let mut signed: Vec<_> = folders.filter_map(|it| Some((signature(&it)?.1, it))).collect();
    signed.sort();
    signed
}

/// Frees a folder for the results of a command: removes the signature, and the other members.
pub fn disown(out: &Path) -> Result<()> {
    packages(out).iter().try_for_each(|(_, folder)| match folder == out {
        true => remove(&folder.join(SIGNATURE)),
        false => files::removed(fs::remove_dir_all(folder), folder),
    })
}

/// Writes a report, and notes it as one that goes when its results do.
pub fn write_report(out: &Path, name: &str, contents: &str) -> Result<()> {
    let list = files::read_text_if_present(&out.join(REPORTS))?.unwrap_or_default();
    if !list.lines().any(|listed| listed == name) {
        files::write_atomic(&out.join(REPORTS), format!("{list}{name}\n"))?;
    }
    files::write_atomic(&out.join(name), contents)
}

/// Removes the reports of earlier results.
pub fn remove_reports(out: &Path) -> Result<()> {
    let Ok(list) = fs::read_to_string(out.join(REPORTS)) else { return Ok(()) };
    let mut names = list.lines().filter_map(|name| Path::new(name).file_name());
    names.try_for_each(|name| remove(&out.join(name)))?;
    remove(&out.join(REPORTS))
}

/// The reports in a folder, held while a run that may fail or give other results takes place.
#[derive(Default)]
pub struct EarlierReports {
    reports: Vec<(String, String)>,
    results: [Option<Vec<u8>>; 2],
}

impl EarlierReports {
    /// Reads them, with the results that they were made from.
    pub fn read(out: &Path) -> Self {
        let Ok(list) = fs::read_to_string(out.join(REPORTS)) else { return Self::default() };
        let names = list.lines().filter_map(|name| Path::new(name).file_name()?.to_str());
        let read = |name: &str| Some((name.to_owned(), fs::read_to_string(out.join(name)).ok()?));
        let reports = names.filter(|name| out.join(name).is_file()).filter_map(read).collect();
        Self { reports, results: stored_bytes(out) }
    }

    /// Writes them back, if the folder now holds the very same results.
    pub fn restore_if_current(self, out: &Path) -> Result<()> {
        if self.reports.is_empty() || self.results != stored_bytes(out) {
            return Ok(());
        }
        self.reports.iter().try_for_each(|(name, contents)| write_report(out, name, contents))
    }
}

fn stored_bytes(out: &Path) -> [Option<Vec<u8>>; 2] {
    let files = [RECORDS_FILE, BOOKS_FILE].map(|name| out.join(name));
    files.map(|file| file.is_file().then(|| fs::read(file).ok()).flatten())
}

/// Removes earlier results, after a run that gave none to take their place.
pub fn remove_results(out: &Path) -> Result<()> {
    [RECORDS_FILE, BOOKS_FILE].iter().try_for_each(|name| remove(&out.join(name)))?;
    parts::remove(out, None)
}

/// Removes a regular file, through any link. A device or a pipe stays.
pub fn remove(file: &Path) -> Result<()> {
    if file.is_file() { files::removed(fs::remove_file(files::real(file)), file) } else { Ok(()) }
}
