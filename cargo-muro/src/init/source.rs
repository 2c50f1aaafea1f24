//! Where the crate gets `muro-harness` from.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Context;
use toml_edit::{InlineTable, Item, Value};

use super::manifest::Manifest;
use super::written_path;

/// The source of the dependency.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// The entry in `[workspace.dependencies]`.
    Workspace,
    /// A repository, at a commit or at its default branch.
    Git { url: String, commit: Option<String> },
    /// The folder of the harness's crate.
    Path(PathBuf),
    /// This command's version, from the registry.
    Registry,
}

impl Source {
    /// The harness in `folder`, which is a checkout of muro or the crate itself.
    pub fn within(folder: &Path) -> anyhow::Result<Self> {
        let is_harness = |candidate: &PathBuf| {
            Manifest::read(&candidate.join("Cargo.toml")).is_ok_and(|manifest| {
                manifest.get(&["package", "name"]).and_then(Item::as_str) == Some("muro-harness")
            })
        };
        let found = [folder.join("muro-harness"), folder.to_owned()].into_iter().find(is_harness);
        let found = found.with_context(|| {
            format!("{} is neither a checkout of muro nor its muro-harness crate", folder.display())
        })?;
        Ok(Self::Path(found.canonicalize()?))
    }

    /// Wherever this command came from, so that the tests and the command agree.
    pub fn of_this_command() -> Self {
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        Self::installed_from_git()
            .or_else(|| Self::within(&checkout).ok())
            .unwrap_or(Self::Registry)
    }

    /// Reads the list that `cargo install` keeps beside its `bin` folder.
    fn installed_from_git() -> Option<Self> {
        let list = env::current_exe().ok()?.parent()?.parent()?.join(".crates.toml");
        let list = Manifest::read(&list).ok()?;
        list.get(&["v1"])?.as_table()?.iter().find_map(|(package, _)| Self::from_git_id(package))
    }

    /// Reads `cargo-muro VERSION (git+URL?branch=NAME#COMMIT)`.
    fn from_git_id(package: &str) -> Option<Self> {
        let (_, source) = package.strip_prefix("cargo-muro ")?.split_once(" (git+")?;
        let (address, commit) = source.strip_suffix(')')?.rsplit_once('#')?;
        let url = address.split_once('?').map_or(address, |(url, _)| url);
        Some(Self::Git { url: url.to_owned(), commit: Some(commit.to_owned()) })
    }

    /// The dependency as the manifest in `crate_folder` writes it.
    pub fn written(&self, crate_folder: &Path) -> anyhow::Result<Value> {
        let mut fields = InlineTable::new();
        match self {
            Self::Registry => return Ok(env!("CARGO_PKG_VERSION").into()),
            Self::Workspace => fields.extend([("workspace", true)]),
            Self::Git { url, commit } => {
                fields.extend([("git", url)]);
                fields.extend(commit.iter().map(|commit| ("rev", commit)));
            }
            Self::Path(folder) => {
                fields.extend([("path", written_path(folder, &crate_folder.canonicalize()?)?)]);
            }
        }
        Ok(fields.into())
    }
}

#[cfg(test)]
mod tests {
    use super::Source;

    #[test]
    fn an_installation_from_git_gives_its_address_and_commit() {
        let found = Source::from_git_id("cargo-muro 0.1.0 (git+file:///muro?branch=next#0a1b)");
        let (url, commit) = ("file:///muro".to_owned(), Some("0a1b".to_owned()));
        assert_eq!(found, Some(Source::Git { url, commit }));
        assert_eq!(Source::from_git_id("cargo-muro 0.1.0 (path+file:///muro/cargo-muro)"), None);
        assert_eq!(Source::from_git_id("other 0.1.0 (git+file:///other#0a1b)"), None);
    }
}
