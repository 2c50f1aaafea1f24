//! `cargo muro matrix`

use std::path::PathBuf;

use muro_engine::pipeline::Run;
use muro_engine::project::Project;
use muro_engine::settings::Settings;

use crate::output::{self, Exit};
use crate::progress;
use crate::report::matrix::Matrix;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo muro matrix specs/half.muro
  cargo muro matrix specs/half.muro --operators all --json")]
pub struct Args {
    /// The books to judge [default: those of the project]
    #[arg(value_name = "BOOK")]
    books: Vec<PathBuf>,

    /// Print the ids that each piece of evidence reaches and kills, as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten, next_help_heading = "Judging")]
    settings: Settings,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let run = Run::open(Project::find()?, &self.books, &self.settings)?;
        let results = progress::judge(run)?;
        let matrix = Matrix::new(&results);
        output::print_styled(&if self.json { matrix.json() } else { matrix.text() })?;
        Ok(Exit::Fine)
    }
}
