//! One module for each subcommand: its `Args`, and their `run`.

pub mod check;
pub mod completions;
pub mod init;
pub mod matrix;
pub mod mutate;
pub mod report;
