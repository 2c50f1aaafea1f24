//! Embeds every Muro book that matches a glob, so that a new book is tested without an edit.
//!
//! Call [`embed`] in `build.rs`, and give the books to the runner in `tests/mutants.rs`:
//! `muro_harness::run(muro_harness::include_books!())`.

mod walk;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

// `muro-harness` and `cargo-muro` must read a glob as the build script does.
#[doc(hidden)]
pub use walk::{is_foreign, matching};

/// The Rust expression for each book that the calls so far have found.
static BOOKS: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Adds the files that match `pattern`, relative to the crate's manifest, to `include_books!()`.
///
/// It can be called several times. Hidden files, build output, vendored crates and `muro_deps` are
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
    // Cargo runs a build script in the crate's folder.
    let folder = env::current_dir()?;
    let found = matching(&folder, pattern)?;
    let mut books = BOOKS.lock().unwrap_or_else(PoisonError::into_inner);
    for path in &found {
        let path = path.to_str().ok_or_else(|| format!("{path:?} is not UTF-8"))?;
        books.insert(format!("muro_book!({:?})", path.trim_start_matches("./")));
    }

    // Cargo can watch a folder only with all that is in it, and would rebuild without end if that
    // held the target folder. There, the test binary looks for new books itself.
    let start = fixed_start(pattern);
    let holds = |inner: &Path| -> std::io::Result<bool> {
        Ok(inner.canonicalize()?.starts_with(folder.join(&start).canonicalize()?))
    };
    let watched = if [&folder, Path::new(&out)].iter().any(|inner| holds(inner).unwrap_or(false)) {
        books.insert(format!("Book::rest_of(env!(\"CARGO_MANIFEST_DIR\"), {pattern:?})"));
        found
    } else {
        books.extend(found.is_empty().then(|| format!("Book::unmatched({pattern:?})")));
        BTreeSet::from([start])
    };
    watched.iter().for_each(|path| println!("cargo::rerun-if-changed={}", path.display()));

    let items: String = books.iter().map(|book| format!("    {book},\n")).collect();
    Ok(fs::write(Path::new(&out).join("muro_books.rs"), format!("[\n{items}]\n"))?)
}

/// The part of a pattern before its first wildcard.
fn fixed_start(pattern: &str) -> PathBuf {
    let parts = Path::new(pattern).components();
    parts.take_while(|part| !walk::has_wildcard(&part.as_os_str().to_string_lossy())).collect()
}
