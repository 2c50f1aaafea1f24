//! `-p`, `--workspace` and `--exclude`: which projects a command is about.

use std::path::{Path, PathBuf};

use muro_core::book::relative_path;
use muro_engine::error::Result;
use muro_engine::project::{Membership, Project};
use muro_engine::{cargo, environment};

use super::metadata::{Package, Workspace};

/// The members that are selected, as in cargo.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Packages {
    /// Take this member of the workspace (can be repeated, or a glob)
    #[arg(short, long = "package", value_name = "SPEC")]
    packages: Vec<String>,

    /// Take every member of the workspace
    #[arg(long, alias = "all")]
    workspace: bool,

    /// With --workspace, leave this member out (can be repeated, or a glob)
    #[arg(long, value_name = "SPEC", requires = "workspace")]
    exclude: Vec<String>,
}

impl Packages {
    /// Whether any of the flags is given.
    pub fn are_given(&self) -> bool {
        self.workspace || !self.packages.is_empty()
    }

    /// Whether the flags name members, rather than take them as they come.
    pub fn are_named(&self) -> bool {
        !self.workspace && !self.packages.is_empty()
    }

    /// The folders of the selected projects, for a command that is run in the project `home`.
    pub fn folders(&self, home: &Path) -> Result<Vec<PathBuf>> {
        let is_alone = !self.are_given() && !Workspace::is_root(home);
        if is_alone || !self.are_named() && !cargo::governs(home) {
            return Ok(vec![home.to_owned()]);
        }
        let workspace = Workspace::around(home)?;
        self.packages.iter().try_for_each(|spec| workspace.require(spec))?;
        let among = |specs: &[String], member: &Package| specs.iter().any(|it| member.matches(it));
        let members = workspace.members.iter();
        let members = if self.workspace {
            members.filter(|member| !among(&self.exclude, member)).collect()
        } else if self.are_named() {
            members.filter(|member| among(&self.packages, member)).collect()
        } else {
            workspace.default_members()
        };
        let mut folders: Vec<_> = members.iter().map(|it| it.folder().to_owned()).collect();
        // A root that is no crate may have books of its own.
        if !self.are_named() && workspace.member_in(&workspace.root).is_none() {
            folders.push(workspace.root.clone());
        }
        Ok(folders)
    }

    /// The folder of results when none is named: `muro` in cargo's target folder, and beneath that
    /// the path of a project that is judged apart from its workspace.
    pub fn default_out(&self, home: &Path) -> Result<PathBuf> {
        let workspace = cargo::governs(home).then(|| Workspace::around(home).ok()).flatten();
        let Some(workspace) = workspace else {
            let target = environment::variable("CARGO_TARGET_DIR");
            return Ok(target.map_or(home.join("target"), PathBuf::from).join("muro"));
        };
        let folders = self.folders(home)?;
        let project = match &folders[..] {
            [only] if self.are_named() => only,
            _ if self.are_given() => &workspace.root,
            _ => home,
        };
        let way = relative_path(project, &workspace.root).replace("..", "__");
        Ok(workspace.target.join("muro").join(way))
    }
}

/// The project in a folder, as a command that is run in the project `home` sees it.
pub fn project_in(folder: &Path, home: &Path) -> Result<Project> {
    let mut project = Project::at(folder)?;
    if folder != home {
        let member = Workspace::around(home)?.member_in(folder);
        project.membership =
            member.map(|it| Membership { package: it.name.clone(), home: home.to_owned() });
    }
    Ok(project)
}
