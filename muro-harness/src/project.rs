//! The folder that a run belongs to.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::config::{CONFIG_FILE, Config};
use crate::error::{Error, Result};
use crate::settings::Settings;
use crate::{discovery, files};

/// A folder with its `muro.toml`.
#[derive(Clone, Debug)]
pub struct Project {
    /// The folder, as an absolute path.
    pub root: PathBuf,
    /// What its `muro.toml` says.
    pub config: Config,
}

impl Project {
    /// The nearest folder with a `muro.toml` or a `Cargo.toml`, else the working directory.
    pub fn find() -> Result<Self> {
        let here = files::working_directory()?;
        let is_root = |folder: &&Path| {
            [CONFIG_FILE, "Cargo.toml"].iter().any(|name| folder.join(name).is_file())
        };
        Self::at(here.ancestors().find(is_root).unwrap_or(&here))
    }

    /// The project in this folder.
    pub fn at(root: &Path) -> Result<Self> {
        Ok(Self { root: root.to_owned(), config: Config::read(root)? })
    }

    /// `given`, with what it leaves out taken from `muro.toml`.
    pub fn settings(&self, given: &Settings) -> Settings {
        given.or(&self.config.settings(&self.root))
    }

    /// The books given, else those in `muro.toml`, else every `.muro` file that no other imports.
    pub fn books(&self, given: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let books = if given.is_empty() { self.default_books()? } else { given.to_vec() };
        if books.is_empty() {
            let none = format!("there is no `.muro` file in {}", files::shown(&self.root));
            return Err(
                Error::new(none).help("name a book, or list some under `books` in muro.toml")
            );
        }
        Ok(books)
    }

    /// The books when none is given. There may be none.
    pub fn default_books(&self) -> Result<Vec<PathBuf>> {
        match &self.config.mutate.books {
            Some(patterns) => discovery::listed(&self.root, patterns),
            None => discovery::unimported(&self.root),
        }
    }

    /// Where the ledger is, or would be.
    pub fn ledger_path(&self, given: &Settings) -> PathBuf {
        self.settings(given).ledger.unwrap_or_else(|| self.root.join("muro-accepted.toml"))
    }

    /// Where results go by default: `muro` in cargo's target folder.
    pub fn default_out(&self) -> PathBuf {
        let own = self.root.join("target");
        let given = env::var_os("CARGO_TARGET_DIR").filter(|folder| !folder.is_empty());
        // Starting cargo takes longer than judging a book, so it is asked only when in doubt.
        let in_doubt = !own.join("CACHEDIR.TAG").exists()
            && self.root.ancestors().any(|folder| folder.join("Cargo.toml").is_file());
        let target = given.map(PathBuf::from).or_else(|| in_doubt.then(|| self.ask_cargo())?);
        target.unwrap_or(own).join("muro")
    }

    fn ask_cargo(&self) -> Option<PathBuf> {
        let output = cargo_in(&self.root)
            .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
            .output()
            .ok()?;
        let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).ok()?;
        metadata["target_directory"].as_str().map(PathBuf::from)
    }
}

/// The cargo that started this process, or else the one on the path, set to run in a folder.
pub fn cargo_in(folder: &Path) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(folder).stdin(Stdio::null());
    cargo
}
