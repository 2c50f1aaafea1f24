//! The tables, each with its own measurements and confirmations.

mod build;
mod closing;
mod growth;
pub mod library;
mod mutate;
mod oracles;
mod report;
mod tests;

use anyhow::Result;
use clap::ValueEnum;

use crate::site::Site;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Section {
    /// `check` and `mutate`
    Mutate,
    /// The cost of a mutant in a book ten times the size
    Growth,
    /// `report`, its formats, and `matrix`
    Report,
    /// `suggest`, `prove`, `export`, `run` and `audit`
    Loop,
    /// `report` with a model's traces, and tests with Rust oracles
    Oracles,
    /// muro-core, called from this process
    Library,
    /// A crate's first build, and the build after an edit to a book
    Build,
    /// The test binary, `cargo test` and nextest
    Tests,
}

impl Section {
    pub fn print(self, site: &Site) -> Result<()> {
        match self {
            Self::Mutate => mutate::print(site),
            Self::Growth => growth::print(site),
            Self::Report => report::print(site),
            Self::Loop => closing::print(site),
            Self::Oracles => oracles::print(site),
            Self::Library => library::print(site),
            Self::Build => build::print(site),
            Self::Tests => tests::print(site),
        }
    }
}
