//! Sets a crate up for mutation tests. Every step is planned before any file is written.

mod manifest;
mod migration;
mod source;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use muro_core::book::relative_path;
use muro_engine::config::CONFIG_FILE;
use muro_engine::files::{self, shown};
use muro_engine::project::{Project, cargo_in};
use toml_edit::Item;

use self::manifest::Manifest;
pub use self::source::Source;

const TARGET: &str = "mutants";
const TEST_FILE: &str = "tests/mutants.rs";
const STARTER_BOOK: &str = "specs/double.muro";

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

/// Moves the settings of the project around the working directory, and tells what it did.
pub fn migrate() -> anyhow::Result<Vec<String>> {
    migration::steps(&Project::nearest_folder()?)?.into_iter().map(Step::apply).collect()
}

/// Sets up the crate around the working directory, and tells each thing that it did.
pub fn set_up(source: Option<Source>) -> anyhow::Result<Vec<String>> {
    let here = files::working_directory()?;
    let folder = here.ancestors().find(|folder| folder.join("Cargo.toml").is_file());
    let folder = folder.context("no Cargo.toml here or above; make a crate with `cargo new`")?;
    let workspace = workspace_manifest(folder)?;
    // Runs in two members of one workspace both edit its root.
    files::exclusively(&workspace, || {
        let manifest = Manifest::read(&folder.join("Cargo.toml"))?;
        ensure!(
            manifest.get(&["package"]).is_some(),
            "{} is a workspace without a crate of its own; run this in one of its members",
            shown(&manifest.path)
        );
        let mut steps = test_steps(folder, &manifest)?;
        steps.extend(settings_step(folder));
        steps.extend(manifest_steps(folder, manifest, &workspace, source)?);
        steps.into_iter().map(Step::apply).collect()
    })
}

/// The root manifest, which is the only one whose profiles cargo reads.
fn workspace_manifest(folder: &Path) -> anyhow::Result<PathBuf> {
    let answer = cargo_in(folder)
        .args(["locate-project", "--workspace", "--message-format=plain"])
        .output()
        .context("cannot start cargo")?;
    let complaint = String::from_utf8_lossy(&answer.stderr);
    ensure!(answer.status.success(), "cargo cannot read this crate\n{}", complaint.trim_end());
    Ok(String::from_utf8_lossy(&answer.stdout).trim_end_matches(['\r', '\n']).into())
}

/// The test's source, and a book for it if the crate has none.
fn test_steps(folder: &Path, manifest: &Manifest) -> anyhow::Result<Vec<Step>> {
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
    if existing.is_some() {
        return Ok(Vec::new());
    }

    let mut steps = Vec::new();
    let mut books = Project::at(folder)?.default_books()?;
    if books.is_empty() {
        let starter = folder.join(STARTER_BOOK);
        if fs::symlink_metadata(&starter).is_err() {
            steps.push(Step::create(starter.clone(), include_str!("starter.muro")));
        }
        books.push(starter);
    }
    let calls =
        books.iter().map(|book| Ok(format!("muro_book!({:?})", written_path(book, folder)?)));
    steps.push(Step::create(path, test_source(&calls.collect::<anyhow::Result<Vec<_>>>()?)));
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
    source: Option<Source>,
) -> anyhow::Result<Vec<Step>> {
    const PROFILE: &str = "the checker's profile";
    let mut root = Manifest::read(workspace)?;
    let mut additions = Vec::new();
    if !manifest.has_dependency() {
        let source = source.or_else(|| root.shares_dependency().then_some(Source::Workspace));
        let source = source.unwrap_or_else(Source::of_this_command);
        manifest.add_dependency(source.written(folder)?)?;
        additions.push("muro-harness");
    }
    if manifest.test_target(TARGET).is_none() {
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
