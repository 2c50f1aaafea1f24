//! What all the subcommands share.

use crate::support::Sandbox;

#[test]
fn it_runs_the_same_through_cargo_and_directly() {
    let sandbox = Sandbox::with(&[]);
    let direct = sandbox.run(&["--version"]).exits(0);
    assert_eq!(direct.stdout, concat!("cargo-muro ", env!("CARGO_PKG_VERSION"), "\n"));
    assert_eq!(sandbox.run(&["muro", "--version"]), direct);
}

#[test]
fn bad_usage_exits_with_2() {
    let sandbox = Sandbox::with(&[]);
    assert!(sandbox.run(&["muro"]).exits(2).stderr.contains("Usage: cargo muro"));
    assert!(sandbox.run(&["chekc"]).exits(2).stderr.contains("'check'"));
}
