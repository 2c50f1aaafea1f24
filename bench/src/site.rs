//! The folder in which everything is measured, and the binary.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::books::{self, Book, TENFOLD};
use crate::stopwatch::{Clock, Job};
use crate::table;

pub struct Site {
    /// `bench` in cargo's target folder.
    pub folder: PathBuf,
    /// A project that holds the books and no crate.
    pub project: PathBuf,
    /// The selected books.
    pub books: Vec<Book>,
    pub clock: Clock,
    binary: PathBuf,
    has_named_books: bool,
}

impl Site {
    /// Builds the binary and writes the named books, or all of them if none is named.
    pub fn prepare(names: &[String], clock: Clock) -> Result<Self> {
        ensure!(!cfg!(debug_assertions), "run the benchmark with `cargo run --release -p bench`");
        let mut books = books::all();
        let known: Vec<_> = books.iter().map(|book| book.name).collect();
        if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
            bail!("there is no book `{name}`; the books are {}", known.join(", "));
        }
        books.retain(|book| names.is_empty() || names.iter().any(|name| name == book.name));

        let this = env::current_exe()?;
        let target = this.ancestors().nth(2).context("the benchmark is in no target folder")?;
        let build = cargo(checkout(), &[0]).env("CARGO_TARGET_DIR", target);
        eprintln!("building cargo-muro");
        let binary = executables(build.args(&["build", "--release", "-p", "cargo-muro"]))?
            .pop()
            .context("cargo built no binary")?;

        let folder = target.join("bench");
        let project = folder.join("project");
        clear(&project)?;
        fs::write(project.join("muro-mutants.toml"), "")?;
        for book in &books {
            fs::write(project.join(book.file()), &book.text)?;
        }
        Ok(Self { folder, project, books, clock, binary, has_named_books: !names.is_empty() })
    }

    /// The books for the sections that explain every mutant many times over. On the largest that
    /// takes minutes, so those are there only when asked for by name.
    pub fn books_to_explain(&self) -> impl Iterator<Item = &Book> {
        let is_largest = |book: &Book| TENFOLD.iter().any(|(_, large)| book.name == *large);
        self.books.iter().filter(move |book| self.has_named_books || !is_largest(book))
    }

    /// `cargo muro`, started directly. Findings are no failure.
    pub fn muro(&self, arguments: &[&str]) -> Job {
        self.muro_in(&self.project, &[0, 1]).args(arguments)
    }

    pub fn muro_in(&self, project: &Path, codes: &'static [i32]) -> Job {
        job(&self.binary, project, codes)
    }

    pub fn has_nextest(&self) -> bool {
        let is_installed = cargo(&self.folder, &[0]).args(&["nextest", "-V"]).output().is_ok();
        if !is_installed {
            eprintln!("cargo-nextest is not installed, so its column stays empty");
        }
        is_installed
    }

    /// A job's median time, as a table's cell.
    pub fn time(&self, job: Job) -> Result<String> {
        Ok(table::time(job.cost(self.clock)?.seconds))
    }
}

/// The root of this workspace.
pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("a member is inside its workspace")
}

pub fn job(program: &Path, folder: &Path, codes: &'static [i32]) -> Job {
    let mut command = Command::new(program);
    command.current_dir(folder);
    Job::new(command, codes)
}

pub fn cargo(folder: &Path, codes: &'static [i32]) -> Job {
    job(env!("CARGO").as_ref(), folder, codes)
}

/// Runs a cargo command that builds, and gives the programs that it made.
pub fn executables(build: Job) -> Result<Vec<PathBuf>> {
    let mut programs = Vec::new();
    for line in build.args(&["--message-format=json-render-diagnostics"]).output()?.lines() {
        let message: Value = serde_json::from_str(line)?;
        programs.extend(message["executable"].as_str().map(PathBuf::from));
    }
    Ok(programs)
}

/// Leaves an empty folder.
pub fn clear(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}
