//! `cargo muro`: checks Muro books, mutates them and writes the reports.

mod commands;
mod output;

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::output::Exit;

/// Mutation testing for Muro books
#[derive(Parser)]
#[command(name = "cargo-muro", bin_name = "cargo muro", version, after_help = output::EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check books
    Check(commands::check::Args),
    /// List a book's mutants and their outcomes, as `mix muro.mutate` does
    Mutate(commands::mutate::Args),
}

impl Command {
    fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Check(args) => args.run(),
            Self::Mutate(args) => args.run(),
        }
    }
}

/// The command line, less the `muro` that cargo puts first.
fn arguments() -> Vec<OsString> {
    let mut words: Vec<_> = env::args_os().collect();
    if words.get(1).is_some_and(|word| word == "muro") {
        words.remove(1);
    }
    words
}

fn main() -> ExitCode {
    let words = arguments();
    output::conclude(match Cli::try_parse_from(&words) {
        Ok(cli) => cli.command.run(),
        Err(error) if error.use_stderr() && words.get(1).is_some_and(|word| word == "mutate") => {
            Ok(commands::mutate::refuse_option(&error))
        }
        Err(error) => error.exit(),
    })
}
