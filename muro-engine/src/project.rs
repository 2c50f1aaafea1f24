//! The folder that a run belongs to.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::config::{CONFIG_FILE, Config};
use crate::discovery;
use crate::error::{Error, Result};
use crate::files::{self, real, shown};
use crate::manifest::{MANIFEST_FILE, Manifest};
use crate::message::Message;
use crate::settings::Settings;

const LEDGER_FILE: &str = "muro-accepted.toml";

/// A folder with its settings.
#[derive(Clone, Debug)]
pub struct Project {
    /// The folder, as an absolute path.
    pub root: PathBuf,
    /// What its `muro-mutants.toml` says.
    pub config: Config,
    /// What the language's manifest says.
    pub manifest: Manifest,
}

impl Project {
    /// The project around the working directory.
    pub fn find() -> Result<Self> {
        Self::at(&Self::nearest_folder()?)
    }

    /// The nearest folder with settings or a manifest, else the working directory.
    pub fn nearest_folder() -> Result<PathBuf> {
        let here = files::working_directory()?;
        let is_root = |folder: &&Path| {
            [CONFIG_FILE, MANIFEST_FILE, "Cargo.toml"]
                .iter()
                .any(|name| folder.join(name).is_file())
        };
        Ok(here.ancestors().find(is_root).unwrap_or(&here).to_owned())
    }

    /// The project in this folder.
    pub fn at(root: &Path) -> Result<Self> {
        let config = Config::read(root)?;
        Ok(Self { root: root.to_owned(), config, manifest: Manifest::nearest(root)? })
    }

    /// `given`, with what it leaves out taken from `muro-mutants.toml`, then from the manifest.
    pub fn settings(&self, given: &Settings) -> Settings {
        let manifest = Settings { fuel: self.manifest.fuel(), ..Settings::default() };
        given.or(&self.config.settings(&self.root)).or(&manifest)
    }

    /// The books given, else those in `muro.toml`, else every `.muro` file that no other imports.
    pub fn books(&self, given: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let books = if given.is_empty() { self.default_books()? } else { given.to_vec() };
        if books.is_empty() {
            let none = format!("there is no `.muro` file in {}", shown(&self.root));
            return Err(Error::new(none)
                .help("name a book, or list some under `books` in muro-mutants.toml"));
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

    /// An absolute path by way of this folder, if it comes here through a symbolic link, as one
    /// that starts with a shell's `$PWD` may.
    pub(crate) fn respelled(&self, path: PathBuf) -> PathBuf {
        if path.starts_with(&self.root) {
            return path;
        }
        let inside = |folder: &Path| {
            let within = real(folder).strip_prefix(&self.root).ok()?.to_owned();
            Some(self.root.join(within).join(path.strip_prefix(folder).ok()?))
        };
        path.ancestors().skip(1).filter_map(inside).last().unwrap_or(path)
    }

    /// A warning for each other project that holds one of these books, as a workspace's member
    /// does, since its settings and its ledger are not read.
    pub(crate) fn other_projects(&self, books: &[PathBuf], given: &Settings) -> Vec<Message> {
        let folders = books.iter().flat_map(|book| {
            book.ancestors().skip(1).take_while(|folder| !self.root.starts_with(folder))
        });
        let ledger = real(&self.ledger_path(given));
        let warn = |folder: &Path| {
            let own = [CONFIG_FILE, LEDGER_FILE].map(|name| folder.join(name));
            let unread = own.iter().find(|file| file.is_file() && real(file) != ledger)?;
            let title = format!("{} is not read: it belongs to another project", shown(unread));
            let help = format!("run this in {} to use its settings and ledger", shown(folder));
            Some(Message::warning(title).help(help))
        };
        BTreeSet::from_iter(folders).into_iter().filter_map(warn).collect()
    }

    /// Where the ledger is, or would be.
    pub fn ledger_path(&self, given: &Settings) -> PathBuf {
        self.settings(given).ledger.unwrap_or_else(|| self.root.join(LEDGER_FILE))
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
