//! `cargo muro matrix`

use std::path::PathBuf;

use muro_engine::settings::Settings;

use crate::output::{self, Exit};
use crate::progress;
use crate::report::matrix::Matrix;
use crate::workspace::{self, Packages};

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

    #[command(flatten)]
    packages: Packages,

    #[command(flatten, next_help_heading = "Judging")]
    settings: Settings,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let runs = workspace::open_all(&self.packages.select(&self.books)?, &self.settings)?;
        let results = progress::judge(runs)?;
        let matrix = Matrix::new(&results);
        output::print_styled(&if self.json { matrix.json() } else { matrix.text() })?;
        Ok(Exit::Fine)
    }
}
