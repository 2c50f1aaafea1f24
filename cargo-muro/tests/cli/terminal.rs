//! Colour, closed pipes, help and completions.

use std::process::{Command, Stdio};

use crate::support::{Ran, Sandbox};

const BOOK: [(&str, &str); 1] = [("zero.muro", "def zero : run Nat := 0\n")];

#[test]
fn colours_a_pipe_only_when_told_to() {
    let sandbox = Sandbox::with(&BOOK);
    let coloured = |settings: &[(&str, &str)]| {
        Ran::of(sandbox.command(&["report", "--out=out"]).envs(settings.iter().copied()))
            .stdout
            .contains('\x1b')
    };
    assert!(!coloured(&[]));
    assert!(coloured(&[("CARGO_TERM_COLOR", "always")]));
    assert!(!coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
    assert!(!coloured(&[("CLICOLOR_FORCE", "1"), ("CARGO_TERM_COLOR", "never")]));
}

#[test]
fn a_closed_pipe_loses_neither_the_files_nor_the_exit_code() {
    let sandbox = Sandbox::with(&BOOK);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = sandbox.command(&["report", "--out=out", "--format=markdown"]);
    let ran = Ran::of(command.stdout(Stdio::from(writer))).exits(1);
    assert!(!ran.stderr.contains("pipe"), "{}", ran.stderr);
    assert!(sandbox.read("out/report.md").contains("zero#1"));
}

#[test]
fn every_subcommand_has_examples_and_is_completed() {
    let sandbox = Sandbox::with(&[]);
    let help = sandbox.run(&["--help"]).exits(0).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"report"));
    let script = sandbox.run(&["completions", "bash"]).exits(0).stdout;
    for name in names.into_iter().filter(|&name| name != "help") {
        let help = sandbox.run(&[name, "--help"]).exits(0).stdout;
        assert!(help.contains(&format!("  cargo muro {name}")), "no example in:\n{help}");
        assert!(script.contains(&format!(",{name})")), "{name}");
    }
}

#[test]
#[cfg(unix)]
fn bash_completes_the_flags_of_a_subcommand() {
    let script = Sandbox::with(&[]).run(&["completions", "bash"]).exits(0).stdout;
    let ask = "COMP_WORDS=(cargo-muro report --in); COMP_CWORD=2
        _cargo__muro cargo-muro --in report; echo ${COMPREPLY[@]}";
    let answer = Ran::of(Command::new("bash").args(["-c", &(script + ask)]));
    assert_eq!(answer.exits(0).stdout, "--in-diff\n");
}
