//! The environment. An empty variable is unset, since that is what a CI expression gives for none.

use std::env;
use std::ffi::{OsStr, OsString};

use clap::Command;
use clap::builder::Resettable;

/// A variable's value, unless it is empty.
pub fn variable(name: impl AsRef<OsStr>) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// Whether nextest started this process.
pub fn is_nextest() -> bool {
    variable("NEXTEST").is_some()
}

/// The command, with no flag of it or of its subcommands taking its value from an empty variable.
pub fn without_empty_variables(command: Command) -> Command {
    command.mut_subcommands(without_empty_variables).mut_args(|arg| match arg.get_env() {
        Some(name) if variable(name).is_none() && env::var_os(name).is_some() => {
            arg.env(Resettable::Reset)
        }
        _ => arg,
    })
}
