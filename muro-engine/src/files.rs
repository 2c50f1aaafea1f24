//! Reading and writing the user's files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use muro_core::Arena;
use muro_core::book::{Disk, Sources, relative_path};
use muro_core::text::line_after;
use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// The largest settings file, ledger, list, diff or results file that is read.
const MAX_BYTES: u64 = 1 << 30;
/// How many symbolic links are followed, since they may form a loop.
const MAX_LINKS: usize = 40;

impl Error {
    /// The failure to `action` ("read", "write") a file.
    pub fn io(action: &str, path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::new(format!("cannot {action} {}: {cause}", shown(path)))
    }
}

/// The working directory.
pub fn working_directory() -> Result<PathBuf> {
    std::env::current_dir()
        .map_err(|cause| Error::new(format!("cannot find the working directory: {cause}")))
}

/// A path as messages show it: from the working directory if it lies beneath it.
pub fn shown(path: &Path) -> String {
    Disk::new(working_directory().unwrap_or_default()).show(path)
}

/// A path as reports show it: the way from the working directory, so that it holds in any checkout.
pub fn relative(path: &Path) -> String {
    working_directory().map_or_else(|_| shown(path), |here| relative_path(path, &here))
}

/// The disk, with every path shown as [`relative`] does.
pub struct RelativeDisk(Disk);

impl RelativeDisk {
    /// Finds books from the working directory.
    pub fn new() -> Result<Self> {
        working_directory().map(|here| Self(Disk::new(here)))
    }
}

impl Sources for RelativeDisk {
    fn root(&self, given: &Path) -> PathBuf {
        self.0.root(given)
    }

    fn import(&self, root: &Path, importer: &Path, written: &str) -> Result<PathBuf, String> {
        self.0.import(root, importer, written)
    }

    fn read<'a>(&self, arena: &'a Arena, path: &Path) -> io::Result<&'a [u8]> {
        self.0.read(arena, path)
    }

    fn show(&self, path: &Path) -> String {
        relative_path(path, &self.0.root(Path::new("")))
    }
}

/// Reads a UTF-8 file, without its byte order mark. Line ends are left as they are.
pub fn read_text(path: &Path) -> Result<String> {
    read_text_from(open(path)?, path)
}

/// Opens a file for reading, unless it is known to be too large.
pub(crate) fn open(path: &Path) -> Result<File> {
    let file = File::open(path).map_err(|cause| Error::io("read", path, cause))?;
    if file.metadata().is_ok_and(|about| about.len() > MAX_BYTES) {
        return Err(too_large(path));
    }
    Ok(file)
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
    let mut text = String::from_utf8(read_bytes_from(stream, name)?).map_err(|fault| {
        let line = line_after(&fault.as_bytes()[..fault.utf8_error().valid_up_to()]);
        Error::io("read", name, format!("line {line} is not UTF-8")).help("save the file as UTF-8")
    })?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

/// All the bytes of a stream, which errors call `name`.
pub(crate) fn read_bytes_from(stream: impl Read, name: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = stream.take(MAX_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|cause| Error::io("read", name, cause))? as u64 > MAX_BYTES {
        return Err(too_large(name));
    }
    Ok(bytes)
}

fn too_large(path: &Path) -> Error {
    Error::io("read", path, format!("it is over the limit of {} MiB", MAX_BYTES >> 20))
}

/// The absolute path without symbolic links. The file, or the one that a link names, may be absent.
pub fn real(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if let Ok(real) = fs::canonicalize(&path) {
            return real;
        }
        let Ok(target) = fs::read_link(&path) else { break };
        path = folder_of(&path).join(target);
    }
    let in_real_folder = || Some(fs::canonicalize(folder_of(&path)).ok()?.join(path.file_name()?));
    in_real_folder().unwrap_or(path)
}

/// Replaces a file whole or not at all, and creates its folder if need be.
///
/// A symbolic link is written through, and the file keeps its permissions.
pub fn write_atomic(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
        // A device or a pipe, such as /dev/stdout, must not be renamed over.
        return fs::write(path, contents).map_err(|cause| Error::io("write", path, cause));
    }
    Draft::write(path, contents.as_ref())?.publish()
}

/// A file's next contents, complete and on the disk beside it. Dropping it leaves no trace.
pub(crate) struct Draft<'p> {
    path: &'p Path,
    target: PathBuf,
    file: NamedTempFile,
}

impl<'p> Draft<'p> {
    pub fn write(path: &'p Path, contents: &[u8]) -> Result<Self> {
        Self::fill(path, &|file| file.write_all(contents))
    }

    /// The same, for contents that are too large to hold whole.
    pub fn fill(path: &'p Path, contents: Filler) -> Result<Self> {
        let target = real(path);
        let file =
            write_beside(&target, contents).map_err(|cause| Error::io("write", path, cause))?;
        Ok(Self { path, target, file })
    }

    /// Puts it in the file's place, in one step.
    pub fn publish(self) -> Result<()> {
        let Self { path, target, file } = self;
        file.persist(target).map(drop).map_err(|failed| Error::io("write", path, failed.error))
    }
}

/// Writes a file's contents.
type Filler<'f> = &'f dyn Fn(&mut File) -> io::Result<()>;

fn write_beside(target: &Path, contents: Filler) -> io::Result<NamedTempFile> {
    let old = fs::metadata(target).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    // A rename would replace a file that the user may not write to.
    let is_protected = || File::options().append(true).open(target).is_err();
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) && is_protected() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let folder = folder_of(target);
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(".muro-");
    let mut draft = match &old {
        // Only the user can read this one, until it has the old file's permissions.
        Some(_) => builder.tempfile_in(folder)?,
        None => builder.make_in(folder, |name| File::create_new(name))?,
    };
    contents(draft.as_file_mut())?;
    if let Some(old) = &old {
        copy_access(old, draft.as_file())?;
    }
    draft.as_file().sync_data()?;
    Ok(draft)
}

/// Gives a draft the owner, group and permissions of the file that it will replace.
#[cfg(unix)]
fn copy_access(old: &fs::Metadata, draft: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    // Only root may give a file away, and only a member may give it to a group.
    let _ = fchown(draft, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(draft, None, Some(old.gid())));
    let mut mode = old.mode();
    if draft.metadata()?.gid() != old.gid() {
        // Another group gets no more than everyone had.
        mode &= !0o070 | (mode << 3);
    }
    draft.set_permissions(fs::Permissions::from_mode(mode))
}

#[cfg(not(unix))]
fn copy_access(old: &fs::Metadata, draft: &File) -> io::Result<()> {
    draft.set_permissions(old.permissions())
}

/// Succeeds if a removal did, or if there was nothing to remove.
pub(crate) fn removed(removal: io::Result<()>, path: &Path) -> Result<()> {
    match removal {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
            Err(Error::io("remove", path, cause))
        }
        _ => Ok(()),
    }
}

/// Runs `edit`, which reads and then writes `path`, while other runs that would do so wait.
pub fn exclusively<T>(path: &Path, edit: impl FnOnce() -> T) -> T {
    // The folder is locked because the file is replaced. Where a folder cannot be locked, as on
    // Windows, the later of two edits wins, and the file is still whole.
    let target = real(path);
    let _ = fs::create_dir_all(folder_of(&target));
    let _lock = File::open(folder_of(&target)).and_then(|folder| folder.lock().map(|()| folder));
    edit()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
