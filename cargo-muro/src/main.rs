//! `cargo muro`: checks Muro books, mutates them and writes the reports.

mod book_edit;
mod commands;
mod init;
mod ledger_text;
mod line_ends;
mod output;
mod progress;
mod report;
mod threads;
mod workspace;

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use muro_engine::environment;

use crate::output::Exit;
use crate::threads::Threads;

const EXAMPLES: &str = "\
Examples:
  cargo muro init && cargo test
  cargo muro report --format html
  cargo muro suggest specs/half.muro --write";

/// Mutation testing for Muro books
#[derive(Parser)]
#[command(name = "cargo-muro", bin_name = "cargo muro", version, color = output::help_colour())]
#[command(after_help = format!("{EXAMPLES}\n\n{}", output::EXIT_CODES))]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Deferred, so that a run builds the arguments of its own subcommand only.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Check books
    Check(commands::check::Args),
    /// List a book's mutants and their outcomes, as `mix muro.mutate` does
    Mutate(commands::mutate::Args),
    /// Judge every mutant, explain the findings, and write reports
    Report(commands::report::Args),
    /// Show which mutants each piece of evidence reaches, and which it kills
    Matrix(commands::matrix::Args),
    /// Print evidence that kills a book's survivors, or append it
    Suggest(commands::suggest::Args),
    /// Prove the evidence whose body is `?`, or show that it is false
    Prove(commands::prove::Args),
    /// Copy the survivors of the last report to survivors.jsonl
    Export(commands::export::Args),
    /// Judge some mutants afresh, by their ids
    Run(commands::run::Args),
    /// Record in the ledger that a finding may stay, or take that back
    Accept(commands::accept::Args),
    /// Judge lists of hand-picked mutants
    Audit(commands::audit::Args),
    /// Set the current crate up, so that `cargo test` runs its mutants, and move old settings
    Init(commands::init::Args),
    /// Print a completion script for a shell
    Completions(commands::completions::Args),
}

impl Command {
    fn run(self) -> anyhow::Result<Exit> {
        // The others need few threads, or start their own.
        if matches!(self, Self::Report(_) | Self::Matrix(_) | Self::Suggest(_) | Self::Audit(_)) {
            Threads::new(None)?.start_all();
        }
        match self {
            Self::Check(args) => args.run(),
            Self::Mutate(args) => args.run(),
            Self::Report(args) => args.run(),
            Self::Matrix(args) => args.run(),
            Self::Suggest(args) => args.run(),
            Self::Prove(args) => args.run(),
            Self::Export(args) => args.run(),
            Self::Run(args) => args.run(),
            Self::Accept(args) => args.run(),
            Self::Audit(args) => args.run(),
            Self::Init(args) => args.run(),
            Self::Completions(args) => args.run(),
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

fn parse(words: &[OsString]) -> Result<Cli, clap::Error> {
    let mut command = Cli::command();
    let is_ours = |name: &OsString| name.as_encoded_bytes().starts_with(b"MURO_");
    if env::vars_os().any(|(name, value)| value.is_empty() && is_ours(&name)) {
        // The deferred arguments exist only once it is built.
        command.build();
        command = environment::without_empty_variables(command);
    }
    Cli::from_arg_matches_mut(&mut command.try_get_matches_from(words)?)
}

fn main() -> ExitCode {
    let words = arguments();
    output::conclude(match parse(&words) {
        Ok(cli) => cli.command.run(),
        Err(error) if error.use_stderr() && words.get(1).is_some_and(|word| word == "mutate") => {
            Ok(commands::mutate::refuse_option(&error))
        }
        Err(error) => error.exit(),
    })
}
