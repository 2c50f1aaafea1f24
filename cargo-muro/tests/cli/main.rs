//! End-to-end tests of the binary.

mod command_line;
mod in_diff;
mod init;
mod report;
mod support;
