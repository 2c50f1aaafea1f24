//! `cargo muro init`

use std::path::PathBuf;

use crate::init::{self, Source};
use crate::output::{self, Exit};

#[derive(clap::Args)]
#[command(after_help = "\
Without an option, muro-harness comes from wherever this command was installed from.

Examples:
  cargo muro init && cargo test
  cargo muro init --path ../muro")]
pub struct Args {
    /// Take muro-harness from this Git repository
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,

    /// Take muro-harness from this checkout of muro
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let source = match self.path {
            Some(folder) => Some(Source::within(&folder)?),
            None => self.git.map(|url| Source::Git { url, commit: None }),
        };
        let moved = init::migrate()?;
        if !moved.is_empty() {
            return output::print(moved.join("\n") + "\n").map(|()| Exit::Fine);
        }
        let done = init::set_up(source)?;
        output::print(if done.is_empty() {
            "Nothing to do: this crate is set up.\n".to_owned()
        } else {
            done.join("\n") + "\nRun `cargo test` to judge the mutants.\n"
        })?;
        Ok(Exit::Fine)
    }
}
