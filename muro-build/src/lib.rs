//! Embeds every Muro book that matches a glob, so that a new book is tested without an edit.
//!
//! Call [`embed`] in `build.rs`, and give the books to the runner in `tests/mutants.rs`:
//! `muro_harness::run(muro_harness::include_books!())`.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

/// The Rust expression for each book of the calls so far.
static BOOKS: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Adds the files that match `pattern`, relative to the crate's manifest, to `include_books!()`.
///
/// It can be called several times. Hidden files, and the crate's `target` and `muro_deps`, are
/// passed over. A pattern that matches nothing fails the test run, and a malformed one the build.
///
/// ```no_run
/// // In the `main` of build.rs:
/// muro_build::embed("specs/**/*.muro");
/// ```
pub fn embed(pattern: &str) {
    if let Err(cause) = try_embed(pattern) {
        println!("cargo::error=cannot embed {pattern:?}: {}", cause.to_string().replace('\n', " "));
    }
}

fn try_embed(pattern: &str) -> Result<(), Box<dyn std::error::Error>> {
    let out = env::var_os("OUT_DIR").ok_or("OUT_DIR is not set; call this in a build script")?;
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..Default::default() };
    let mut found = Vec::new();
    // Cargo runs a build script in the crate's folder.
    for path in glob::glob_with(pattern, options)? {
        let path = path?;
        if path.is_file() && !path.starts_with("target") && !path.starts_with("muro_deps") {
            let path = path.to_str().ok_or_else(|| format!("{path:?} is not UTF-8"))?;
            found.push(format!("muro_book!({path:?})"));
        }
    }
    if found.is_empty() {
        found.push(format!("Book::unmatched({pattern:?})"));
    }

    let mut books = BOOKS.lock().unwrap_or_else(PoisonError::into_inner);
    books.extend(found);
    let items: String = books.iter().map(|book| format!("    {book},\n")).collect();
    let (file, code) = (Path::new(&out).join("muro_books.rs"), format!("[\n{items}]\n"));
    fs::write(file, code)?;

    // With no folder to watch, cargo watches the whole crate, and knows to leave `target` out.
    let folder = fixed_start(pattern);
    if folder.components().any(|part| part != Component::CurDir) {
        println!("cargo::rerun-if-changed={}", folder.display());
    }
    Ok(())
}

/// The part of a pattern before its first wildcard.
fn fixed_start(pattern: &str) -> PathBuf {
    let parts = Path::new(pattern).components();
    parts.take_while(|part| !part.as_os_str().to_string_lossy().contains(['*', '?', '['])).collect()
}
