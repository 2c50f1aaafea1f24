//! The `cargo muro` command.

fn main() {}
