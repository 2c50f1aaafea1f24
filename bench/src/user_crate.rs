//! A crate set up as `init` does it, with a test target for each book.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::site::{self, Site};
use crate::stopwatch::Job;

/// How libtest and nextest end when all tests pass, or when some fail.
pub const TESTS_RAN: &[i32] = &[0, 100, 101];

/// The examples whose tests hold Rust code to a book, each with the oracle that it uses.
pub const EXAMPLES: [(&str, &str); 2] = [("varint", "function"), ("cache", "state_machine")];

/// It keeps its target folder between runs of the benchmark.
pub struct UserCrate {
    pub folder: PathBuf,
}

impl UserCrate {
    /// The crate with the manual's profile lines, and the one without.
    pub fn both(site: &Site) -> Result<[Self; 2]> {
        let manual = fs::read_to_string(site::checkout().join("docs/harness.md"))?;
        let start = manual.find("[profile.dev]").context("the manual has no profile")?;
        let (profile, _) = manual[start..].split_once("```").context("the profile has no end")?;
        Ok([Self::write(site, "optimised", profile)?, Self::write(site, "plain", "")?])
    }

    fn write(site: &Site, name: &str, profile: &str) -> Result<Self> {
        let folder = site.folder.join(name);
        site::clear(&folder.join("tests"))?;
        site::clear(&folder.join("specs"))?;
        let quoted = |path: &str| serde_json::to_string(&site::checkout().join(path));
        let harness = quoted("muro-harness")?;
        let mut manifest = format!(
            "[workspace]\n[package]\nname = \"user\"\nedition = \"2024\"\n\
             [dev-dependencies]\nmuro-harness = {{ path = {harness} }}\nserde = \"1\"\n{profile}"
        );
        for (name, _) in EXAMPLES {
            let (example, book) = (format!("examples/{name}"), format!("specs/{name}.muro"));
            manifest +=
                &format!("[dev-dependencies.example-{name}]\npath = {}\n", quoted(&example)?);
            manifest += &format!("[[test]]\nname = \"{name}\"\nharness = false\n");
            let example = site::checkout().join(example);
            fs::copy(example.join("tests/mutants.rs"), folder.join(format!("tests/{name}.rs")))?;
            fs::copy(example.join(&book), folder.join(book))?;
        }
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

    /// A cargo command on one test target.
    pub fn cargo(&self, command: &[&str], target: &str, codes: &'static [i32]) -> Job {
        let cargo = site::cargo(&self.folder, codes).env("CARGO_TARGET_DIR", self.target());
        cargo.args(command).args(&["--test", target])
    }

    /// Its own target folder, whatever cargo's settings say.
    pub fn target(&self) -> PathBuf {
        self.folder.join("target")
    }

    pub fn build(&self, target: &str) -> Job {
        self.cargo(&["test", "--no-run"], target, &[0])
    }

    /// Builds a test binary.
    pub fn binary(&self, target: &str) -> Result<PathBuf> {
        site::executables(self.build(target))?.pop().context("cargo built no test")
    }

    /// Starts a test binary as cargo would.
    pub fn test(&self, binary: &Path) -> Job {
        site::job(binary, &self.folder, TESTS_RAN).env("CARGO_MANIFEST_DIR", &self.folder)
    }
}
