//! One module for each subcommand: its `Args`, and their `run`.

pub mod accept;
pub mod audit;
pub mod check;
pub mod completions;
pub mod export;
pub mod init;
pub mod matrix;
pub mod mutate;
pub mod prove;
pub mod report;
pub mod run;
mod scope;
pub mod suggest;
