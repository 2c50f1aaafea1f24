//! The files that the settings name.

use std::path::{Path, PathBuf};

use crate::config::CONFIG_FILE;
use crate::error::{Error, Result};
use crate::files;

/// The files that paths and globs name, in the order of the list.
pub fn listed(root: &Path, patterns: &[String]) -> Result<Vec<PathBuf>> {
    let refuse = |cause| Error::new(format!("{}: {cause}", files::shown(&root.join(CONFIG_FILE))));
    let mut books = Vec::new();
    for pattern in patterns {
        let found = muro_build::matching(root, pattern);
        let found = found.map_err(|cause| refuse(format!("`{pattern}`: {cause}")))?;
        if found.is_empty() {
            return Err(refuse(format!("no file matches `{pattern}`")));
        }
        books.extend(found.into_iter().map(|path| root.join(path)));
    }
    if books.is_empty() {
        return Err(refuse("`books` is empty".into()));
    }
    Ok(books)
}

/// Whether some book of the project seems to define a name, be it a file or written in a test.
pub(crate) fn defines(root: &Path, name: &str) -> bool {
    let sources = ["**/*.muro", "tests/**/*.rs"].map(|glob| muro_build::matching(root, glob));
    sources.into_iter().flatten().flatten().any(|path| {
        let text = files::read_text(&root.join(path)).unwrap_or_default();
        let words = text.split(|c: char| c.is_whitespace() || c == ':' || c == '"');
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        words.windows(2).any(|pair| pair == ["def", name])
    })
}
