//! The commands of `docs/ci.md`, word for word, at the root of a workspace of two crates.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::{env, fs};

use crate::support::{Crate, Ran, repository};

const PAGE: &str = include_str!("../../docs/ci.md");
const PROGRAM: &str = "def up : run Nat → Nat := λ (n : Nat) → suc(n)\n";
const EVIDENCE: &str = "def up-1 : evidence {up 1 ≡ 2 : Nat} := refl\n";

/// A repository that `init` has set up, whose last commit only adds a comment.
struct Workspace(Crate);

impl Workspace {
    fn new(name: &str) -> Self {
        let files = Crate::new(name, "[]");
        fs::remove_dir_all(files.root.join("tests")).unwrap();
        files.write("Cargo.toml", "[workspace]\nmembers = [\"crates/*\"]\nresolver = \"3\"\n");
        files.write(".gitignore", "/bin\n/change.diff\n/report\n/results\n/summary.md\n");
        for member in ["a", "b"] {
            let manifest = format!("[package]\nname = \"{name}-{member}\"\nedition = \"2024\"\n");
            files.write(&format!("crates/{member}/Cargo.toml"), manifest);
            files.write(&format!("crates/{member}/src/lib.rs"), "");
            files.write(&format!("crates/{member}/specs/up.muro"), [PROGRAM, EVIDENCE].concat());
        }
        // This stands for the step that installs the command.
        let manifest = repository().join("Cargo.toml");
        let run = format!("cargo run --quiet --package=cargo-muro --manifest-path {manifest:?}");
        files.write("bin/cargo-muro", format!("#!/bin/sh\nexec {run} -- \"$@\"\n"));
        fs::set_permissions(files.root.join("bin/cargo-muro"), PermissionsExt::from_mode(0o755))
            .unwrap();

        let made = Self(files);
        made.shell("cargo muro init --workspace").passes();
        // The profiles would have these tests build the checker a second time.
        let root = fs::read_to_string(made.0.root.join("Cargo.toml")).unwrap();
        made.0.write("Cargo.toml", root.split("[profile").next().unwrap());
        made.shell("git init && git add --all && git commit --message=first").passes();
        made.commit(&[PROGRAM, "-- A comment.\n", EVIDENCE].concat());
        made
    }

    /// Commits this text as the second member's book.
    fn commit(&self, book: &str) {
        self.0.write("crates/b/specs/up.muro", book);
        self.shell("git commit --all --message=change").passes();
    }

    fn shell(&self, line: &str) -> Ran {
        let (mut shell, root) = (Command::new("sh"), &self.0.root);
        for (name, value) in self.0.cargo().get_envs() {
            match value {
                Some(value) => shell.env(name, value),
                None => shell.env_remove(name),
            };
        }
        let path = format!("{}:{}", root.join("bin").display(), env::var("PATH").unwrap());
        // Cargo looks for a subcommand in its own folder first, unless that is on the path.
        let path = format!("{path}:{}/bin", env::var("CARGO_HOME").unwrap_or_default());
        let who = ["AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"];
        shell
            .envs(who.map(|name| (format!("GIT_{name}"), "test")))
            .env("GIT_CONFIG_GLOBAL", "/dev/null");
        shell.env("PATH", path).env("GITHUB_STEP_SUMMARY", "summary.md");
        Ran::of(shell.args(["-c", line]).current_dir(root))
    }

    /// Whether each of the commands succeeds.
    fn follow(&self, commands: &[&str]) -> Vec<bool> {
        commands.iter().map(|line| self.shell(line).passed).collect()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.root.join(name)).unwrap()
    }
}

/// The commands of a job of the workflow, but for the installation.
fn job(name: &str) -> Vec<&'static str> {
    let steps = PAGE.split_once(&format!("\n  {name}:\n")).unwrap().1.lines();
    let steps = steps.take_while(|line| line.starts_with("    "));
    let commands = steps.filter_map(|line| Some(line.split_once(" run: ")?.1));
    commands.filter(|line| !line.starts_with("cargo install")).collect()
}

#[test]
fn deleted_evidence_fails_the_job_for_pull_requests() {
    let workspace = Workspace::new("ci-changed");
    assert_eq!(workspace.follow(&job("changed")), [true, true, true]);
    workspace.commit(PROGRAM);
    assert_eq!(workspace.follow(&job("changed")), [true, false, true]);
    assert!(workspace.read("summary.md").contains("crates/b/specs/up.muro"));
    let records = workspace.0.json_lines("report/results.jsonl");
    assert!(records.iter().all(|record| record["book"] == "crates/b/specs/up.muro"));
}

#[test]
#[ignore = "needs cargo-nextest"]
fn deleted_evidence_fails_a_part_of_the_full_job() {
    let workspace = Workspace::new("ci-all");
    let part = |number| job("all")[0].replace("${{ matrix.part }}", number);
    let parts = ["1", "2", "3", "4"].map(part);
    let parts = parts.each_ref().map(String::as_str);
    assert_eq!(workspace.follow(&parts), [true; 4]);
    workspace.commit(PROGRAM);
    assert!(workspace.follow(&parts).contains(&false));
}

#[test]
fn the_results_that_both_members_store_give_one_report() {
    let workspace = Workspace::new("ci-stored");
    let block = PAGE.split_once("```sh\n").unwrap().1.split_once("```").unwrap().0;
    let commands: Vec<_> = block.lines().collect();
    assert_eq!(workspace.follow(&commands), [true, true]);

    // The second member passes, and must not hide the first.
    workspace.0.write("crates/a/specs/up.muro", PROGRAM);
    assert_eq!(workspace.follow(&commands), [false, false]);
    let page = workspace.read("results/report.html");
    assert!(["a", "b"].iter().all(|it| page.contains(&format!("crates/{it}/specs/up.muro"))));

    workspace.0.write("crates/a/specs/up.muro", [PROGRAM, &EVIDENCE.replace('2', "3")].concat());
    assert_eq!(workspace.follow(&commands), [false, false]);
    assert!(!workspace.0.root.join("results/report.html").exists());
}
