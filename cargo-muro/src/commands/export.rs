//! `cargo muro export`

use std::path::PathBuf;

use muro_engine::files;
use muro_engine::json::write_lines;
use muro_engine::message::Message;
use muro_engine::project::Project;
use muro_engine::results::{RECORDS_FILE, Results};
use muro_engine::store::read_records;
use muro_engine::text::counted;

use crate::output::Exit;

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
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let out = self.out.map_or_else(|| Project::find().map(|it| it.default_out()), Ok)?;
        // One file of records will do; the parts that nextest leaves must be joined first.
        let whole = out.join(RECORDS_FILE);
        let mut records =
            if whole.exists() { read_records(&whole)? } else { Results::load(&out)?.records };
        records.retain(|record| record.finding || record.status.is_survivor());
        let path = out.join(SURVIVORS_FILE);
        write_lines(&path, &records)?;
        let survivors = counted(records.len(), "survivor");
        Message::notice(format!("wrote {survivors} to {}", files::shown(&path))).eprint();
        Ok(Exit::Fine)
    }
}
