//! Judges the mutants of a project's Muro books, for the test runner and for `cargo muro`.
//!
//! To run mutants as tests, use `muro-harness`. This crate's interface may change in any release.

pub mod book;
pub mod cargo;
pub mod config;
pub mod discovery;
pub mod environment;
pub mod error;
pub mod files;
pub mod finding;
pub mod in_diff;
pub mod json;
pub mod json_report;
pub mod ledger;
pub mod list;
pub mod manifest;
pub mod message;
pub mod notices;
pub mod oracle;
pub mod out_folder;
pub mod parts;
pub mod pipeline;
pub mod policy;
pub mod project;
pub mod record;
pub mod remedy;
pub mod results;
pub mod settings;
pub mod store;
pub mod tally;
pub mod text;
pub mod threads;

mod oracle_table;
mod toml_file;
