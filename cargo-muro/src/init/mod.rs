//! Sets a crate up for mutation tests. Every step is planned before any file is written.

mod manifest;
mod migration;
mod source;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use muro_core::book::relative_path;
use muro_engine::cargo;
use muro_engine::config::CONFIG_FILE;
use muro_engine::files::{self, shown};
use muro_engine::message::Message;
use muro_engine::project::Project;
use toml_edit::Item;

use self::manifest::Manifest;
pub use self::source::Source;
use crate::workspace::{self, Packages, Workspace};

const TARGET: &str = "mutants";
const TEST_FILE: &str = "tests/mutants.rs";
const STARTER_BOOK: &str = "double.muro";

/// A file to write or remove, and what to tell the user of it.
struct Step {
    path: PathBuf,
    text: Option<String>,
    told: String,
}

impl Step {
    fn create(path: PathBuf, text: impl Into<String>) -> Self {
        Self { told: format!("Created {}", shown(&path)), path, text: Some(text.into()) }
    }

    fn extend(file: &Manifest, text: String, additions: &[&str]) -> Option<Self> {
        let told = format!("Added to {}: {}", shown(&file.path), additions.join(", "));
        (!additions.is_empty()).then(|| Self { path: file.path.clone(), text: Some(text), told })
    }

    fn apply(self) -> anyhow::Result<String> {
        match self.text {
            Some(text) => files::write_atomic(&self.path, text)?,
            None => fs::remove_file(&self.path)
                .with_context(|| format!("cannot remove {}", shown(&self.path)))?,
        }
        Ok(self.told)
    }
}

/// Moves the old settings of the project in `home`, and of every member if it is a workspace's
/// root or members are selected. Tells each thing that it did.
pub fn migrate(home: &Path, packages: &Packages) -> anyhow::Result<Vec<String>> {
    let mut folders = BTreeSet::from([home]);
    if packages.are_given() || Workspace::is_root(home) {
        folders.extend(Workspace::around(home)?.members.iter().map(|member| member.folder()));
    }
    let steps = folders.into_iter().map(migration::steps).collect::<anyhow::Result<Vec<_>>>()?;
    steps.into_iter().flatten().map(Step::apply).collect()
}

/// The crates to set up: those that `-p` names, else those of `--workspace` that have books, else
/// the one in `home`.
pub fn crates(home: &Path, packages: &Packages) -> anyhow::Result<Vec<PathBuf>> {
    if !cargo::governs(home) {
        return Ok(Vec::new());
    }
    let mut folders = if packages.are_named() {
        packages.folders(home)?
    } else if packages.are_given() {
        let members = packages.select(&[])?.into_iter().filter(|member| member.books().is_ok());
        members.map(|member| member.project.root).collect()
    } else {
        vec![home.to_owned()]
    };
    let workspace = Workspace::around(home)?;
    folders.retain(|folder| workspace.member_in(folder).is_some());
    Ok(folders)
}

/// Sets up the crate in a folder, and tells each thing that it did.
pub fn set_up(folder: &Path, source: Option<&Source>) -> anyhow::Result<Vec<String>> {
    let workspace = Workspace::around(folder)?;
    let is_2015 = workspace.member_in(folder).is_some_and(|member| member.edition == "2015");
    // Cargo reads profiles in the root manifest alone, so runs in two members both edit that.
    let root = workspace.root.join("Cargo.toml");
    files::exclusively(&root, || {
        let manifest = Manifest::read(&folder.join("Cargo.toml"))?;
        let mut steps = test_steps(folder, &manifest, is_2015)?;
        steps.extend(settings_step(folder));
        steps.extend(manifest_steps(folder, manifest, &root, source, is_2015)?);
        steps.into_iter().map(Step::apply).collect()
    })
}

/// The test's source, and a book for it if the crate has none.
fn test_steps(folder: &Path, manifest: &Manifest, is_2015: bool) -> anyhow::Result<Vec<Step>> {
    let target = manifest.test_target(TARGET);
    let path = target.and_then(|target| target.get("path")?.as_str());
    let in_folder = Some("tests/mutants/main.rs").filter(|main| folder.join(main).exists());
    let path = folder.join(path.or(in_folder).unwrap_or(TEST_FILE));
    let existing = files::read_text_if_present(&path)?;
    if existing.as_ref().is_some_and(|text| !text.contains("muro_harness")) {
        bail!("{} is a test of another kind; rename it, and run this again", shown(&path));
    }
    if target.is_some_and(|target| target.get("harness").and_then(Item::as_bool) != Some(false)) {
        bail!("the test `{TARGET}` in {} needs `harness = false`", shown(&manifest.path));
    }
    let mut books = workspace::default_books(&Project::at(folder)?)?;
    if let Some(source) = existing {
        // A test that includes a build script's list has no names to look for.
        for book in books.iter().filter(|_| !source.contains("include!")) {
            let book = written_path(book, folder)?;
            if !source.contains(&book) {
                let warning = format!("{} does not test {book}", shown(&path));
                Message::warning(warning)
                    .help(format!("add `muro_book!({book:?})` to it"))
                    .eprint();
            }
        }
        return Ok(Vec::new());
    }

    let mut steps = Vec::new();
    if books.is_empty() {
        // The language's own `init` makes a folder `muro` for the books.
        let shelf = if folder.join("muro").is_dir() { "muro" } else { "specs" };
        let starter = folder.join(shelf).join(STARTER_BOOK);
        if fs::symlink_metadata(&starter).is_err() {
            steps.push(Step::create(starter.clone(), include_str!("starter.muro")));
        }
        books.push(starter);
    }
    let calls =
        books.iter().map(|book| Ok(format!("muro_book!({:?})", written_path(book, folder)?)));
    let source = test_source(&calls.collect::<anyhow::Result<Vec<_>>>()?);
    let preamble = if is_2015 { "extern crate muro_harness;\n\n" } else { "" };
    steps.push(Step::create(path, preamble.to_owned() + &source));
    Ok(steps)
}

fn test_source(calls: &[String]) -> String {
    let books = match calls {
        [call] => call.clone(),
        _ => calls.iter().map(|call| format!("\n        {call},")).collect::<String>() + "\n    ",
    };
    format!(
        "use muro_harness::muro_book;\n\n\
         fn main() -> std::process::ExitCode {{\n    muro_harness::run([{books}])\n}}\n"
    )
}

/// A path from the crate's folder, with `/`, so that it holds in any checkout.
fn written_path(path: &Path, folder: &Path) -> anyhow::Result<String> {
    let text = relative_path(path, folder);
    // The folder's own name may be anything, so it is the way from there that is tested.
    let is_lossy = path.to_str().is_none() && text.contains(char::REPLACEMENT_CHARACTER);
    ensure!(!is_lossy, "{} is not UTF-8", path.display());
    Ok(text)
}

fn settings_step(folder: &Path) -> Option<Step> {
    let path = folder.join(CONFIG_FILE);
    (!path.exists()).then(|| Step::create(path, include_str!("settings.toml")))
}

fn manifest_steps(
    folder: &Path,
    mut manifest: Manifest,
    workspace: &Path,
    source: Option<&Source>,
    is_2015: bool,
) -> anyhow::Result<Vec<Step>> {
    const PROFILE: &str = "the checker's profile";
    let mut root = Manifest::read(workspace)?;
    let mut additions = Vec::new();
    if !manifest.has_dependency() {
        let source =
            source.cloned().or_else(|| root.shares_dependency().then_some(Source::Workspace));
        let source = source.unwrap_or_else(Source::of_this_command);
        manifest.add_dependency(source.written(folder)?)?;
        additions.push("muro-harness");
    }
    if manifest.test_target(TARGET).is_none() {
        if is_2015 {
            manifest.keep_finding_tests()?;
        }
        manifest.add_test_target(TARGET)?;
        additions.push("the test target");
    }
    let mut steps = Vec::new();
    if workspace.canonicalize()? == manifest.path.canonicalize()? {
        additions.extend(manifest.optimise_checker()?.then_some(PROFILE));
    } else if root.optimise_checker()? {
        steps.extend(Step::extend(&root, root.text(), &[PROFILE]));
    }
    steps.extend(Step::extend(&manifest, manifest.text(), &additions));
    Ok(steps)
}
