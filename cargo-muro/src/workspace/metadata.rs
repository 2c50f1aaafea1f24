//! A cargo workspace, as `cargo metadata` describes it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use glob::Pattern;
use muro_engine::error::{Error, Result};
use muro_engine::{cargo, files, text};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Workspace {
    #[serde(rename = "packages")]
    pub members: Vec<Package>,
    #[serde(rename = "workspace_root")]
    pub root: PathBuf,
    #[serde(rename = "target_directory")]
    pub target: PathBuf,
    #[serde(rename = "workspace_default_members")]
    default_ids: Vec<String>,
}

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub edition: String,
    id: String,
    version: String,
    manifest_path: PathBuf,
}

impl Workspace {
    /// The workspace around the project of this process. Cargo is started once at most.
    pub fn around(project: &Path) -> Result<&'static Self> {
        static WORKSPACE: OnceLock<Result<Workspace>> = OnceLock::new();
        let ask = || {
            let mut workspace: Self = serde_json::from_value(cargo::metadata(project)?)
                .map_err(|cause| Error::new(format!("cannot read cargo's metadata: {cause}")))?;
            workspace.members.sort_by(|a, b| a.folder().cmp(b.folder()));
            Ok(workspace)
        };
        WORKSPACE.get_or_init(ask).as_ref().map_err(Error::clone)
    }

    /// Whether a folder's manifest is the root of a workspace, which needs no cargo to tell.
    pub fn is_root(folder: &Path) -> bool {
        let text = files::read_text(&folder.join("Cargo.toml")).unwrap_or_default();
        toml_edit::Document::parse(text).is_ok_and(|manifest| manifest.contains_key("workspace"))
    }

    pub fn default_members(&self) -> Vec<&Package> {
        self.members.iter().filter(|member| self.default_ids.contains(&member.id)).collect()
    }

    pub fn member_in(&self, folder: &Path) -> Option<&Package> {
        self.members.iter().find(|member| member.folder() == folder)
    }

    pub fn member_named(&self, name: &str) -> Option<&Package> {
        self.members.iter().find(|member| member.name == name)
    }

    /// Refuses a `-p` that selects no member.
    pub fn require(&self, spec: &str) -> Result<()> {
        if self.members.iter().any(|member| member.matches(spec)) {
            return Ok(());
        }
        let names = self.members.iter().map(|member| &*member.name);
        let help = match text::nearest(spec, names.clone()) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("its members are {}", text::listed(names)),
        };
        Err(Error::new(format!("the workspace has no member `{spec}`")).help(help))
    }
}

impl Package {
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    /// Whether this is its id, or its name or a glob for that, perhaps with `@VERSION` after it.
    pub fn matches(&self, spec: &str) -> bool {
        let (name, version) = spec.split_once(['@', ':']).unwrap_or((spec, &self.version));
        let has_version =
            self.version == version || self.version.starts_with(&format!("{version}."));
        spec == self.id || has_version && Pattern::new(name).is_ok_and(|it| it.matches(&self.name))
    }
}
