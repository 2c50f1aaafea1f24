//! `cargo muro export`

use std::path::PathBuf;

use muro_engine::json::write_lines;
use muro_engine::message::Message;
use muro_engine::project::Project;
use muro_engine::results::RECORDS_FILE;
use muro_engine::store::read_records;
use muro_engine::text::counted;
use muro_engine::{files, out_folder};

use crate::output::Exit;
use crate::workspace::{self, Packages};

const SURVIVORS_FILE: &str = "survivors.jsonl";

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo muro export
  cargo muro export --out mutation")]
pub struct Args {
    /// The folder of the results [default: muro in cargo's target folder]
    #[arg(long, value_name = "DIR", env = "MURO_OUT")]
    out: Option<PathBuf>,

    #[command(flatten)]
    packages: Packages,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let home = Project::at(&Project::nearest_folder()?)?.root;
        let out = self.out.map_or_else(|| self.packages.default_out(&home), Ok)?;
        // One file of records will do; what tests leave may have to be joined first.
        let whole = out.join(RECORDS_FILE);
        let mut records = if whole.exists() && out_folder::packages(&out).is_empty() {
            read_records(&whole)?
        } else {
            workspace::load_stored(&self.packages, &out, &home)?.records
        };
        records.retain(|record| record.finding || record.status.is_survivor());
        let path = out.join(SURVIVORS_FILE);
        write_lines(&path, &records)?;
        let survivors = counted(records.len(), "survivor");
        Message::notice(format!("wrote {survivors} to {}", files::shown(&path))).eprint();
        Ok(Exit::Fine)
    }
}
