//! A folder of a test's own, and the binary run in it.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

/// Settings that keep a book's mutants few enough to name.
pub const CLASSIC: (&str, &str) = ("muro-mutants.toml", "[mutate]\noperators = \"classic\"\n");

/// A temporary project, removed when it is dropped.
pub struct Sandbox(TempDir);

/// A finished run.
#[derive(Debug, PartialEq, Eq)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// A folder with these files in it.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// A file with one JSON value on each line.
    pub fn records(&self, name: &str) -> Vec<serde_json::Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The binary, set to run here without the caller's settings.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-muro"));
        command.args(arguments).current_dir(self.path());
        let settings = ["MURO_", "CARGO_TARGET_DIR", "CARGO_TERM_COLOR", "CLICOLOR", "GITHUB_"];
        for (name, _) in env::vars_os() {
            if settings.iter().any(|start| name.to_string_lossy().starts_with(start)) {
                command.env_remove(name);
            }
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &str) -> Ran {
        let mut stdin = tempfile::NamedTempFile::new().unwrap();
        stdin.write_all(input.as_bytes()).unwrap();
        Ran::of(self.command(arguments).stdin(Stdio::from(stdin.reopen().unwrap())))
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(String::from_utf8);
        let code = output.status.code().expect("the binary was ended by a signal");
        Self { code, stdout: stdout.unwrap(), stderr: stderr.unwrap() }
    }

    /// Asserts the exit code, and shows the output if it is another.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}\n{}", self.stdout, self.stderr);
        self
    }
}
