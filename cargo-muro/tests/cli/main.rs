//! End-to-end tests of the binary.

mod command_line;
mod support;
