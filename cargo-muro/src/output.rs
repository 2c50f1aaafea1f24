//! The standard streams and the exit codes.
//!
//! A reader that has gone away, as after `| head`, is no error: the rest of the output is
//! dropped, and the exit code still tells what was found.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anstream::adapter::strip_str;
use anstream::{AutoStream, ColorChoice};
use anyhow::Context;
use muro_engine::error::Error;
use muro_engine::message::colour;

/// The exit codes, for `--help`.
pub const EXIT_CODES: &str =
    "Exit codes: 0 fine; 1 findings; 2 nothing was judged (bad usage, or a book does not check)";

/// How a command ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// Nothing needs attention.
    Fine = 0,
    /// Something was found.
    Findings = 1,
    /// Bad usage, or a book does not load or check.
    NotJudged = 2,
}

/// Writes to standard output, unbuffered: build a whole report first.
pub fn print(text: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Like [`print`], but drops the colours where they are unwanted.
pub fn print_styled(text: &str) -> anyhow::Result<()> {
    match AutoStream::new(io::stdout(), colour()).current_choice() {
        ColorChoice::Never => print(strip_str(text).to_string()),
        _ => print(text),
    }
}

/// The colour rules, for help and usage errors.
pub fn help_colour() -> clap::ColorChoice {
    match colour() {
        ColorChoice::Auto => clap::ColorChoice::Auto,
        ColorChoice::Never => clap::ColorChoice::Never,
        ColorChoice::Always | ColorChoice::AlwaysAnsi => clap::ColorChoice::Always,
    }
}

/// Writes to standard error. A failure there has nowhere to be told.
pub fn eprint(text: impl AsRef<[u8]>) {
    let _ = io::stderr().write_all(text.as_ref());
}

/// Any error, as messages.
pub fn explained(error: anyhow::Error) -> Error {
    error.downcast().unwrap_or_else(|other| Error::new(format!("{other:#}")))
}

/// Tells the error, if a command ended in one, and gives the exit code.
pub fn conclude(ending: anyhow::Result<Exit>) -> ExitCode {
    let exit = ending.unwrap_or_else(|error| {
        explained(error).eprint();
        Exit::NotJudged
    });
    ExitCode::from(exit as u8)
}
