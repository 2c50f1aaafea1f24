//! The flags of the commands that take mutants by name rather than by selection.

use std::num::NonZeroU32;
use std::path::PathBuf;

use muro_engine::settings::Settings;

use crate::workspace::Packages;

/// Where mutants are judged.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Scope {
    /// Judge in this book (can be repeated)
    #[arg(long = "book", value_name = "BOOK")]
    pub books: Vec<PathBuf>,

    /// How much work one comparison may take [default: 2000]
    #[arg(long, value_name = "N", env = "MURO_FUEL")]
    fuel: Option<NonZeroU32>,

    /// The file of accepted mutants [default: muro-accepted.toml]
    #[arg(long, value_name = "FILE", env = "MURO_LEDGER")]
    ledger: Option<PathBuf>,

    #[command(flatten)]
    pub packages: Packages,
}

impl Scope {
    /// What these flags say.
    pub fn settings(&self) -> Settings {
        Settings { fuel: self.fuel, ledger: self.ledger.clone(), ..Settings::default() }
    }
}
