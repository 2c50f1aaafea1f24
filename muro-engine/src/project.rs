//! The folder that a run belongs to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::config::{CONFIG_FILE, Config};
use crate::error::Result;
use crate::files::{self, real, shown};
use crate::manifest::{MANIFEST_FILE, Manifest};
use crate::message::Message;
use crate::settings::Settings;
use crate::{cargo, environment};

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
    /// Set if a command that was run in another project of the workspace selected this one.
    pub membership: Option<Membership>,
}

/// How a member of a workspace was reached.
#[derive(Clone, Debug)]
pub struct Membership {
    /// Its name, which the commands that a report prints give after `-p`.
    pub package: String,
    /// The project in which the command was run.
    pub home: PathBuf,
}

impl Project {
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
        Ok(Self {
            root: root.to_owned(),
            config,
            manifest: Manifest::nearest(root)?,
            membership: None,
        })
    }

    /// `given`, with what it leaves out taken from `muro-mutants.toml`, then from the manifest.
    pub fn settings(&self, given: &Settings) -> Settings {
        let manifest = Settings { fuel: self.manifest.fuel(), ..Settings::default() };
        given.or(&self.config.settings(&self.root)).or(&manifest)
    }

    /// The name by which `-p` selects it, if that is needed.
    pub fn package(&self) -> Option<&str> {
        self.membership.as_ref().map(|membership| &*membership.package)
    }

    /// The flags with which another command selects it.
    pub fn flags(&self) -> Vec<String> {
        self.package().into_iter().flat_map(|name| ["-p".into(), name.into()]).collect()
    }

    /// The folder from which the paths in a mutant's diff start.
    pub fn home(&self) -> &Path {
        self.membership.as_ref().map_or(&self.root, |membership| &membership.home)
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

    /// A warning for each other project that holds one of these books, since its settings and
    /// its ledger are not read.
    pub(crate) fn other_projects(&self, books: &[PathBuf], given: &Settings) -> Vec<Message> {
        let folders = books.iter().flat_map(|book| {
            book.ancestors().skip(1).take_while(|folder| !self.root.starts_with(folder))
        });
        let ledger = real(&self.ledger_path(given));
        let warn = |folder: &Path| {
            let own = [CONFIG_FILE, LEDGER_FILE].map(|name| folder.join(name));
            let old = Config::read(folder).is_err().then(|| folder.join(MANIFEST_FILE));
            let unread =
                own.iter().chain(&old).find(|file| file.is_file() && real(file) != ledger)?;
            let title = format!("{} is not read: it belongs to another project", shown(unread));
            let help = format!("run this in {} to use its settings and ledger", shown(folder));
            Some(Message::warning(title).help(help))
        };
        BTreeSet::from_iter(folders).into_iter().filter_map(warn).collect()
    }

    /// A warning for the settings and the ledger of a workspace's root that has no books itself.
    pub fn unread_files(&self) -> impl Iterator<Item = Message> {
        let own = [CONFIG_FILE, LEDGER_FILE].map(|name| self.root.join(name));
        own.into_iter().filter(|file| file.is_file()).map(|file| {
            Message::warning(format!("{} does not apply to the workspace's members", shown(&file)))
                .help("each has its own, beside its Cargo.toml")
        })
    }

    /// Where the ledger is, or would be.
    pub fn ledger_path(&self, given: &Settings) -> PathBuf {
        self.settings(given).ledger.unwrap_or_else(|| self.root.join(LEDGER_FILE))
    }

    /// Cargo's target folder, or what it would be if there is no crate.
    pub fn target_folder(&self) -> PathBuf {
        let given = environment::variable("CARGO_TARGET_DIR").map(PathBuf::from);
        let of_cargo = || {
            let metadata = cargo::governs(&self.root).then(|| cargo::metadata(&self.root))?.ok()?;
            metadata["target_directory"].as_str().map(PathBuf::from)
        };
        given.or_else(of_cargo).unwrap_or_else(|| self.root.join("target"))
    }
}
