//! Reading and writing the user's files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use muro_core::book::{Disk, Sources};
use muro_core::text::line_after;

use crate::error::{Error, Result};

/// The largest settings file, ledger, list, trace or results file that is read.
const MAX_BYTES: u64 = 1 << 30;

/// The working directory.
pub fn working_directory() -> Result<PathBuf> {
    std::env::current_dir()
        .map_err(|cause| Error::new(format!("cannot find the working directory: {cause}")))
}

/// A path as messages show it: from the working directory if it lies beneath it.
pub fn shown(path: &Path) -> String {
    Disk::new(working_directory().unwrap_or_default()).show(path)
}

/// Reads a UTF-8 file, without its byte order mark. Line ends are left as they are.
pub fn read_text(path: &Path) -> Result<String> {
    let file = File::open(path).map_err(|cause| Error::io("read", path, cause))?;
    if file.metadata().is_ok_and(|about| about.len() > MAX_BYTES) {
        return Err(too_large(path));
    }
    read_text_from(file, path)
}

/// Like [`read_text`], but a file that does not exist is `None`.
pub fn read_text_if_present(path: &Path) -> Result<Option<String>> {
    match path.try_exists() {
        Ok(false) => Ok(None),
        _ => read_text(path).map(Some),
    }
}

/// Like [`read_text`], for a stream such as standard input, which errors call `name`.
pub fn read_text_from(stream: impl Read, name: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = stream.take(MAX_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|cause| Error::io("read", name, cause))? as u64 > MAX_BYTES {
        return Err(too_large(name));
    }
    let mut text = String::from_utf8(bytes).map_err(|fault| {
        let line = line_after(&fault.as_bytes()[..fault.utf8_error().valid_up_to()]);
        Error::io("read", name, format!("line {line} is not UTF-8")).help("save the file as UTF-8")
    })?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

fn too_large(path: &Path) -> Error {
    Error::io("read", path, format!("it is over the limit of {} MiB", MAX_BYTES >> 20))
}

/// Replaces a file whole or not at all, and creates its folder if need be.
///
/// A symbolic link is written through, and the file keeps its permissions.
pub fn write_atomic(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace(path, contents.as_ref()).map_err(|cause| Error::io("write", path, cause))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe, such as /dev/stdout, must not be renamed over.
        return fs::write(path, contents);
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = folder_of(&target);
    fs::create_dir_all(folder)?;
    // Unlike the default of `tempfile`, this gives a new file the usual permissions.
    let mut draft =
        tempfile::Builder::new().prefix(".muro-").make_in(folder, |name| File::create_new(name))?;
    draft.as_file_mut().write_all(contents)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_data()?;
    draft.persist(&target).map(drop).map_err(|failed| failed.error)
}

/// Runs `edit`, which reads and then writes `path`, while other runs that would do so wait.
pub fn exclusively<T>(path: &Path, edit: impl FnOnce() -> T) -> T {
    // The folder is locked because the file is replaced. Where a folder cannot be locked, as on
    // Windows, the later of two edits wins, and the file is still whole.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let _ = fs::create_dir_all(folder_of(&target));
    let _lock = File::open(folder_of(&target)).and_then(|folder| folder.lock().map(|()| folder));
    edit()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
