//! End-to-end tests of the binary.

mod accept;
mod annotations;
mod audit;
mod carry;
mod check;
mod command_line;
mod diff_forms;
mod in_diff;
mod init;
mod laws;
mod ledger;
mod migration;
mod mutate;
mod oracle;
mod oracle_faults;
mod oracle_quint;
mod out_folder;
mod prove;
mod remedies;
mod report;
mod rerun;
mod stored_formats;
mod suggest;
mod support;
#[cfg(unix)]
mod surroundings;
mod terminal;
mod verdicts;
mod workspace;
