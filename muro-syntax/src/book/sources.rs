//! Where the text of books comes from. [`Disk`] is the only input and output in this crate.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::paths::{self, PACKAGES};
use crate::{Arena, limits};

/// A set of files. Two paths that it gives name the same file only if they are equal.
pub trait Sources {
    /// The path of a root file, from the path that the user gave.
    fn root(&self, given: &Path) -> PathBuf;

    /// The path of the file that `importer` imports as `written`, in the book of `root`.
    /// `std:` imports never come here. An error is the reason for the user.
    fn import(&self, root: &Path, importer: &Path, written: &str) -> Result<PathBuf, String>;

    /// The bytes of a file. It may stop after one byte more than [`limits::FILE_BYTES`].
    fn read<'a>(&self, arena: &'a Arena, path: &Path) -> io::Result<&'a [u8]>;

    /// A path as messages show it.
    fn show(&self, path: &Path) -> String;
}

/// The file system.
#[derive(Clone, Debug)]
pub struct Disk {
    folder: PathBuf,
}

impl Disk {
    /// Finds root files from an absolute `folder`, and shows the paths beneath it relative to it.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        Self { folder: paths::normalised(folder.as_ref()) }
    }

    /// The same, from the working directory.
    pub fn current() -> io::Result<Self> {
        env::current_dir().map(Self::new)
    }
}

impl Sources for Disk {
    fn root(&self, given: &Path) -> PathBuf {
        paths::normalised(&self.folder.join(given))
    }

    fn import(&self, root: &Path, importer: &Path, written: &str) -> Result<PathBuf, String> {
        if let Some(file) = written.strip_prefix("pkg:") {
            let nearest = |test: fn(&Path) -> bool| root.ancestors().skip(1).find(|it| test(it));
            // The settings may have been all that a `muro.toml` held, and have taken its place.
            let has_settings = |folder: &Path| folder.join("muro-mutants.toml").is_file();
            let project = nearest(is_project).or_else(|| nearest(has_settings));
            return package_file(project.ok_or(NO_PROJECT)?, file);
        }
        match written.strip_prefix("~/") {
            Some(rest) => {
                Ok(self.root(&env::home_dir().ok_or("there is no home folder")?.join(rest)))
            }
            None => Ok(paths::beside(importer, written)),
        }
    }

    fn read<'a>(&self, arena: &'a Arena, path: &Path) -> io::Result<&'a [u8]> {
        // Opening a pipe would wait for its writer, so look first.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            let what =
                if metadata.is_dir() { "it is a folder" } else { "it is not a regular file" };
            return Err(io::Error::other(what));
        }
        let most = limits::FILE_BYTES as u64 + 1;
        let mut bytes = Vec::with_capacity(metadata.len().min(most) as usize + 1);
        fs::File::open(path)?.take(most).read_to_end(&mut bytes)?;
        Ok(arena.alloc_slice_copy(&bytes))
    }

    fn show(&self, path: &Path) -> String {
        match path.strip_prefix(&self.folder) {
            Ok(beneath) if beneath != Path::new("") => paths::with_slashes(beneath),
            _ => path.display().to_string(),
        }
    }
}

const NO_PROJECT: &str = "no folder above the book holds `muro.toml`, `muro.exs`, `mix.exs`, \
    or a `Cargo.toml` with `[package.metadata.muro]`, so there is no `muro_deps` to look in";

fn is_project(folder: &Path) -> bool {
    let is_our_table = |line: &str| {
        let rest = line.trim_start().strip_prefix("[package.metadata.muro");
        rest.is_some_and(|rest| rest.starts_with([']', '.']))
    };
    ["muro.toml", "muro.exs", "mix.exs"].iter().any(|name| folder.join(name).is_file())
        || fs::read_to_string(folder.join("Cargo.toml"))
            .is_ok_and(|text| text.lines().any(is_our_table))
}

fn package_file(project: &Path, file: &str) -> Result<PathBuf, String> {
    let package = file.split('/').next().unwrap_or(file);
    let packages = project.join(PACKAGES);
    if !packages.join(package).is_dir() {
        return Err(format!(
            "the package `{package}` is not in the project's `{PACKAGES}` folder; \
             nothing is fetched, so put it there first"
        ));
    }
    Ok(packages.join(file))
}

/// Other sources, with the text of one file replaced or added.
#[derive(Clone)]
pub struct Overlay<'s> {
    below: &'s dyn Sources,
    path: PathBuf,
    text: &'s [u8],
}

impl<'s> Overlay<'s> {
    /// `path` is a [`File::path`](super::File::path), or a path as one would give for a root file.
    pub fn new(below: &'s dyn Sources, path: impl AsRef<Path>, text: &'s [u8]) -> Self {
        Self { below, path: below.root(path.as_ref()), text }
    }
}

impl Sources for Overlay<'_> {
    fn root(&self, given: &Path) -> PathBuf {
        self.below.root(given)
    }

    fn import(&self, root: &Path, importer: &Path, written: &str) -> Result<PathBuf, String> {
        self.below.import(root, importer, written)
    }

    fn read<'a>(&self, arena: &'a Arena, path: &Path) -> io::Result<&'a [u8]> {
        if path == self.path {
            Ok(arena.alloc_slice_copy(self.text))
        } else {
            self.below.read(arena, path)
        }
    }

    fn show(&self, path: &Path) -> String {
        self.below.show(path)
    }
}
