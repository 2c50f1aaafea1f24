//! End-to-end tests of the binary.

mod check;
mod command_line;
mod in_diff;
mod init;
mod mutate;
mod oracle;
mod oracle_faults;
mod oracle_quint;
mod report;
mod support;
mod terminal;
