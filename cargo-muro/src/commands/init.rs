//! `cargo muro init`

use std::path::PathBuf;

use anyhow::bail;
use muro_engine::project::Project;

use crate::init::{self, Source};
use crate::output::{self, Exit};
use crate::workspace::{Packages, Workspace};

#[derive(clap::Args)]
#[command(after_help = "\
Without an option, muro-harness comes from wherever this command was installed from.

Examples:
  cargo muro init && cargo test
  cargo muro init --workspace
  cargo muro init --path ../muro")]
pub struct Args {
    /// Take muro-harness from this Git repository
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,

    /// Take muro-harness from this checkout of muro
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,

    #[command(flatten)]
    packages: Packages,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let source = match self.path {
            Some(folder) => Some(Source::within(&folder)?),
            None => self.git.map(|url| Source::Git { url, commit: None }),
        };
        let mut home = Project::nearest_folder()?;
        let moved = init::migrate(&home, &self.packages)?;
        output::print(moved.iter().map(|line| format!("{line}\n")).collect::<String>())?;
        if moved.is_empty() {
            let nearest = home.ancestors().find(|folder| folder.join("Cargo.toml").is_file());
            home = nearest.unwrap_or(&home).to_owned();
        }
        let crates = init::crates(&home, &self.packages)?;
        match &crates[..] {
            [] if !moved.is_empty() => return Ok(Exit::Fine),
            [] if Workspace::is_root(&home) => {
                bail!("this workspace has no crate to set up; name one of its members with `-p`")
            }
            [] => bail!("no Cargo.toml here or above; make a crate with `cargo new`"),
            _ => {}
        }
        let mut done = Vec::new();
        for folder in crates {
            done.extend(init::set_up(&folder, source.as_ref())?);
        }
        output::print(if done.is_empty() {
            let more = if moved.is_empty() { "" } else { " more" };
            format!("Nothing{more} to do: this crate is set up.\n")
        } else {
            done.join("\n") + "\nRun `cargo test` to judge the mutants.\n"
        })?;
        Ok(Exit::Fine)
    }
}
