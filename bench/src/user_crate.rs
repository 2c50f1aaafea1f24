//! A crate set up as `init` does it, with a test target for each book.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::books::Book;
use crate::site::{self, Site};
use crate::stopwatch::Job;

/// How libtest and nextest end when all tests pass, or when some fail.
pub const TESTS_RAN: &[i32] = &[0, 100, 101];

/// It keeps its target folder between runs of the benchmark.
pub struct UserCrate {
    pub folder: PathBuf,
}

impl UserCrate {
    /// The crate with the profile line, and the one without.
    pub fn both(site: &Site) -> Result<[Self; 2]> {
        let lean = "debug = false\ndebug-assertions = false\nincremental = false\n";
        let profile = &format!(
            "[profile.dev.package.muro-core]\nopt-level = 2\ncodegen-units = 2\n\
             overflow-checks = false\n{lean}[profile.dev.package.muro-engine]\n{lean}"
        );
        Ok([Self::write(site, "optimised", profile)?, Self::write(site, "plain", "")?])
    }

    fn write(site: &Site, name: &str, profile: &str) -> Result<Self> {
        let folder = site.folder.join(name);
        site::clear(&folder.join("tests"))?;
        let harness = serde_json::to_string(&site::checkout().join("muro-harness"))?;
        let mut manifest = format!(
            "[workspace]\n[package]\nname = \"user\"\nedition = \"2024\"\n\
             [dev-dependencies]\nmuro-harness = {{ path = {harness} }}\n{profile}"
        );
        for book in &site.books {
            let (name, file) = (book.name, book.file());
            manifest += &format!("[[test]]\nname = \"{name}\"\nharness = false\n");
            let main = format!(
                "fn main() -> std::process::ExitCode {{\n    \
                 muro_harness::run([muro_harness::muro_book!(\"{file}\")])\n}}\n"
            );
            fs::write(folder.join(format!("tests/{name}.rs")), main)?;
            fs::write(folder.join(file), &book.text)?;
        }
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::copy(site::checkout().join("Cargo.lock"), folder.join("Cargo.lock"))?;
        Ok(Self { folder })
    }

    /// A cargo command on one book's test target.
    pub fn cargo(&self, command: &[&str], book: &Book, codes: &'static [i32]) -> Job {
        let cargo = site::cargo(&self.folder, codes).env("CARGO_TARGET_DIR", self.target());
        cargo.args(command).args(&["--test", book.name])
    }

    /// Its own target folder, whatever cargo's settings say.
    pub fn target(&self) -> PathBuf {
        self.folder.join("target")
    }

    pub fn build(&self, book: &Book) -> Job {
        self.cargo(&["test", "--no-run"], book, &[0])
    }

    /// Builds a book's test binary.
    pub fn binary(&self, book: &Book) -> Result<PathBuf> {
        site::executables(self.build(book))?.pop().context("cargo built no test")
    }

    /// Starts a test binary as cargo would.
    pub fn test(&self, binary: &Path) -> Job {
        site::job(binary, &self.folder, TESTS_RAN).env("CARGO_MANIFEST_DIR", &self.folder)
    }
}
