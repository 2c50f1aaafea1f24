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

#[test]
fn an_empty_variable_is_unset() {
    let sandbox =
        Sandbox::with(&[("b.muro", "def next : run Nat → Nat := λ (n : Nat) → suc(n)\n")]);
    let names = "ONLY SKIP_DEF IN_DIFF FUEL MAX_MUTANTS_PER_DEF OPERATORS LEDGER STRICT OUT \
        REQUIRE_COUNTEREXAMPLE ORACLES_COUNT";
    for words in [&["report"][..], &["check"], &["matrix"], &["export"], &["run", "next#1"]] {
        let mut command = sandbox.command(words);
        command.envs(names.split(' ').map(|name| (format!("MURO_{name}"), "")));
        let ran = crate::support::Ran::of(command.env("CARGO_TARGET_DIR", "").env("CARGO", ""));
        assert!(ran.code < 2, "{}", ran.stderr);
        assert_eq!(ran, sandbox.run(words));
    }
}
