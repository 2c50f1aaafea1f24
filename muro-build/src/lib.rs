//! Embeds every Muro book that matches a glob, so that a new book is tested without an edit.
//!
//! Call [`embed`] in `build.rs`, and give the books to the runner in `tests/mutants.rs`:
//! `muro_harness::run(muro_harness::include_books!())`.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

/// What the calls so far have found.
struct Calls {
    /// The Rust expression for each book.
    books: BTreeSet<String>,
    /// Whether a pattern starts at the crate's own folder, and whether one starts beneath it.
    in_crate: bool,
    in_subfolder: bool,
}

static CALLS: Mutex<Calls> =
    Mutex::new(Calls { books: BTreeSet::new(), in_crate: false, in_subfolder: false });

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

    let mut calls = CALLS.lock().unwrap_or_else(PoisonError::into_inner);
    calls.books.extend(found);
    let items: String = calls.books.iter().map(|book| format!("    {book},\n")).collect();
    let (file, code) = (Path::new(&out).join("muro_books.rs"), format!("[\n{items}]\n"));
    fs::write(file, code)?;

    let folder = fixed_start(pattern);
    if folder.components().all(|part| part == Component::CurDir) {
        calls.in_crate = true;
    } else {
        calls.in_subfolder = true;
        println!("cargo::rerun-if-changed={}", folder.display());
    }
    // With no folder to watch, cargo watches the whole crate, and knows to leave `target` out.
    // Once it is given one, it must be given the crate's too.
    if calls.in_crate && calls.in_subfolder {
        println!("cargo::rerun-if-changed=.");
    }

    Ok(())
}

/// The part of a pattern before its first wildcard.
fn fixed_start(pattern: &str) -> PathBuf {
    let parts = Path::new(pattern).components();
    parts.take_while(|part| !part.as_os_str().to_string_lossy().contains(['*', '?', '['])).collect()
}
