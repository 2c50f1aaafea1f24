//! Where a diff comes from: a file, or a stream that can be read only once.

use std::path::Path;
use std::sync::OnceLock;
use std::{fs, io};

use crate::error::{Error, Result};
use crate::{environment, files};

const USE_A_FILE: &str = "write the diff to a file, and name that";

/// The bytes of a diff, which holds files of any encoding. A process reads one diff, once.
pub fn read(path: &Path) -> Result<&'static [u8]> {
    static DIFF: OnceLock<Result<Vec<u8>>> = OnceLock::new();
    let read = || match path == Path::new("-") {
        true => files::read_bytes_from(io::stdin(), path),
        false => files::read_bytes_from(files::open(path)?, path),
    };
    DIFF.get_or_init(read).as_deref().map_err(Error::clone)
}

/// Refuses a stream that other test processes share, since only the first to read it sees the diff.
pub fn refuse_shared_stream(path: &Path) -> Result<()> {
    let is_device =
        || path != Path::new("/dev/null") && fs::metadata(path).is_ok_and(|it| !it.is_file());
    let is_stream = ["-", "/dev/stdin"].iter().any(|name| path == Path::new(name)) || is_device();
    if !is_stream {
        return Ok(());
    }
    if environment::is_nextest() {
        let cause = "nextest starts the test binary many times, so the diff cannot be a stream";
        return Err(Error::new(cause).help(USE_A_FILE));
    }
    if read(path)?.is_empty() {
        let cause = "the diff's stream is empty, perhaps because another test binary has read it";
        return Err(Error::new(cause).help(USE_A_FILE));
    }
    Ok(())
}
