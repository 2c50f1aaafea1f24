//! Crates set up as a user's would be, and what their test runs print.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

/// The book of the README.
pub const EXAMPLE: &str = include_str!("../../examples/boxes/specs/boxes.muro");
/// That book with a loose bound, which leaves it one survivor.
pub const BOXES: &str = concat!(
    include_str!("../../examples/boxes/specs/boxes.muro"),
    "def at-most-one : evidence {pred (boxes 1) ≡ 0 : Nat} := refl\n"
);
/// That survivor.
pub const SURVIVOR: &str = "boxes#10";
/// The evidence that kills it.
pub const ONE_ITEM: &str = "\ndef one-item : evidence {boxes 1 ≡ 1 : Nat} := refl\n";
/// A book whose mutants are all killed.
pub const STACK: &str = include_str!("../../examples/stack/specs/stack.muro");

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Cargo in a folder, with the one target folder of all these tests, and none of the settings
/// of the run that started them.
pub fn cargo_in(folder: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    for (name, _) in env::vars_os() {
        if ["MURO_", "NEXTEST", "RUST_TEST_"]
            .iter()
            .any(|ours| name.to_string_lossy().starts_with(ours))
        {
            cargo.env_remove(name);
        }
    }
    cargo
        .current_dir(folder)
        .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("user-target"))
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env("CARGO_INCREMENTAL", "0")
        .env("CARGO_TERM_COLOR", "never");
    cargo
}

/// A crate with a test target `mutants`.
pub struct Crate {
    pub root: PathBuf,
}

impl Crate {
    /// A crate whose tests run `books`, a Rust expression. No two tests may give one `name`.
    pub fn new(name: &str, books: &str) -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("user crates").join(name);
        if root.exists() {
            fs::remove_dir_all(&root).unwrap();
        }
        let [harness, build] = ["muro-harness", "muro-build"].map(|name| repository().join(name));
        let manifest = format!(
            "[workspace]\n[package]\nname = {name:?}\nedition = \"2024\"\n\
             [dev-dependencies]\nmuro-harness = {{ path = {harness:?} }}\n\
             [build-dependencies]\nmuro-build = {{ path = {build:?} }}\n\
             [[test]]\nname = \"mutants\"\nharness = false\n"
        );
        let made = Self { root };
        made.write("Cargo.toml", manifest);
        made.write("Cargo.lock", fs::read(repository().join("Cargo.lock")).unwrap());
        made.set_books(books);
        made
    }

    /// A crate with the one book [`BOXES`].
    pub fn with_boxes(name: &str) -> Self {
        let made = Self::new(name, r#"[muro_book!("specs/boxes.muro")]"#);
        made.write("specs/boxes.muro", BOXES);
        made
    }

    /// A crate with the one book [`EXAMPLE`].
    pub fn with_example(name: &str) -> Self {
        let made = Self::with_boxes(name);
        made.write("specs/boxes.muro", EXAMPLE);
        made
    }

    pub fn set_books(&self, books: &str) {
        let main = format!("fn main() -> std::process::ExitCode {{ run({books}) }}");
        self.write("tests/mutants.rs", format!("use muro_harness::*;\n{main}\n"));
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// The values in a file that has JSON on each line.
    pub fn json_lines(&self, path: impl AsRef<Path>) -> Vec<Value> {
        let text = fs::read_to_string(self.root.join(path)).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn cargo(&self) -> Command {
        cargo_in(&self.root)
    }

    /// A command as it would be pasted. `cargo muro` is the repository's, not an installed one.
    pub fn shell(&self, line: &str) -> Ran {
        let (words, mut cargo) = (shlex::split(line).unwrap(), self.cargo());
        assert_eq!(words[0], "cargo");
        if words[1] == "muro" {
            cargo.args(["run", "--quiet", "--package=cargo-muro", "--manifest-path"]);
            cargo.arg(repository().join("Cargo.toml")).arg("--");
        }
        Ran::of(cargo.args(&words[1..]))
    }

    /// `cargo test -- FLAGS`
    pub fn test(&self, flags: &[&str]) -> Ran {
        self.test_with(&[], flags)
    }

    /// The same, with variables in the environment.
    pub fn test_with(&self, variables: &[(&str, &str)], flags: &[&str]) -> Ran {
        Ran::of(self.cargo().envs(variables.iter().copied()).args(["test", "--"]).args(flags))
    }
}

/// A finished command.
pub struct Ran {
    pub passed: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        // Shown if the calling test fails.
        println!("{command:?}\n{stderr}{stdout}");
        Self { passed: output.status.success(), stdout, stderr }
    }

    #[track_caller]
    pub fn passes(self) -> Self {
        assert!(self.passed, "the command failed");
        self
    }

    #[track_caller]
    pub fn fails(self) -> Self {
        assert!(!self.passed, "the command succeeded");
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stdout.contains(text) || self.stderr.contains(text), "nothing says {text:?}");
        self
    }

    /// The rest of the first line of standard output that has these words.
    #[track_caller]
    pub fn after(&self, words: &str) -> &str {
        self.stdout.lines().find_map(|line| line.split_once(words)).unwrap().1
    }

    /// Each test's name, with `ok`, `FAILED` or `ignored`.
    pub fn verdicts(&self) -> BTreeMap<&str, &str> {
        let lines =
            self.stdout.lines().filter_map(|line| line.strip_prefix("test ")?.split_once(" ... "));
        lines.map(|(name, end)| (name.trim_end(), end.split(' ').next().unwrap())).collect()
    }

    /// The names of all the tests, sorted.
    pub fn names(&self) -> Vec<&str> {
        self.verdicts().into_keys().collect()
    }

    /// The names of the tests with this verdict, sorted.
    pub fn with(&self, verdict: &str) -> Vec<&str> {
        self.verdicts().into_iter().filter(|test| test.1 == verdict).map(|test| test.0).collect()
    }

    /// The names in a listing, which must hold nothing else, sorted.
    pub fn listed(&self) -> Vec<&str> {
        let mut names: Vec<_> =
            self.stdout.lines().map(|line| line.strip_suffix(": test").unwrap()).collect();
        names.sort_unstable();
        names
    }
}
