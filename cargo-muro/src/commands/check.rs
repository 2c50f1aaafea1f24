//! `cargo muro check`

use std::path::PathBuf;

use crate::output::Exit;

#[derive(clap::Args)]
pub struct Args {
    /// The books to check
    #[arg(value_name = "BOOK")]
    books: Vec<PathBuf>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        anyhow::bail!("cannot check {:?}: the checker is not built yet", self.books)
    }
}
