//! One module for each subcommand: its `Args`, and their `run`.

pub mod check;
pub mod mutate;
