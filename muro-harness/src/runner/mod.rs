//! The test runner.

mod args;
mod axioms;
mod baselines;
mod formats;
mod invocation;
mod lists;
mod outputs;
mod rerun;
mod suite;

use std::collections::HashSet;
use std::io;
use std::panic::Location;
use std::path::Path;
use std::process::ExitCode;

use muro_engine::config::CONFIG_FILE;
use muro_engine::error::{Error, Result};
use muro_engine::in_diff;
use muro_engine::message::Message;
use muro_engine::oracle::Oracle;
use muro_engine::pipeline::{BookSource, Run};
use muro_engine::project::Project;
use muro_engine::results::Access;

use self::args::Args;
use self::invocation::{Closing, Invocation};
use self::suite::Suite;
use crate::book::{self, Book, Embedding};

/// The test that a run has only if it cannot go ahead. As a test, the fault does not keep
/// nextest from running a workspace's other tests.
const SETUP: &str = "setup";

/// Runs every mutant of the books as a test, under the flags of the command line.
///
/// Return the result from the `main` of a test target that has `harness = false`.
#[track_caller]
#[must_use = "return it from `main`, or a surviving mutant will not fail the tests"]
pub fn run(books: impl IntoIterator<Item = Book>) -> ExitCode {
    run_with_oracles(books, [])
}

/// Like [`run`], with oracles that are written in Rust beside those of `muro-mutants.toml`.
#[track_caller]
#[must_use = "return it from `main`, or a surviving mutant will not fail the tests"]
pub fn run_with_oracles(
    books: impl IntoIterator<Item = Book>,
    oracles: impl IntoIterator<Item = Oracle>,
) -> ExitCode {
    run_from(books.into_iter().collect(), oracles.into_iter().collect(), Location::caller().file())
}

/// Not generic, so that the user's crate has nothing of it to compile.
fn run_from(books: Vec<Book>, oracles: Vec<Oracle>, test_file: &str) -> ExitCode {
    let args = Args::read();
    if let Some(threads) = args.libtest.test_threads {
        muro_engine::threads::start(Some(threads));
    }
    let mut suite = Suite::new(&args);
    let invocation = invocation(books, oracles, &args, test_file);
    let closing = invocation
        .and_then(|invocation| invocation.add_tests(&mut suite))
        .unwrap_or_else(|error| {
            outputs::remove_earlier(&args).unwrap_or_else(|further| further.eprint());
            suite.force(SETUP, move || Err(error));
            Closing::default()
        });
    let exit = suite.run();

    closing.notices.iter().for_each(Message::eprint);
    if let Some(summary) = closing.summary {
        let out: &mut dyn io::Write =
            if args.prints_data() { &mut io::stderr() } else { &mut io::stdout() };
        // The exit code tells the verdict even if the reader has gone.
        let _ = writeln!(out, "{summary}");
    }
    exit
}

fn project_in(folder: &Path) -> Result<Project> {
    if !["Cargo.toml", CONFIG_FILE].iter().any(|name| folder.join(name).is_file()) {
        let cause = format!("the crate is not in {}", folder.display());
        Message::warning(format!("{cause}, so its settings and its ledger are not read"))
            .help("set `CARGO_MANIFEST_DIR` to the folder that holds them")
            .eprint();
    }
    Project::at(folder)
}

fn invocation<'a>(
    books: Vec<Book>,
    oracles: Vec<Oracle>,
    args: &'a Args,
    test_file: &'a str,
) -> Result<Invocation<'a>> {
    args.settings.in_diff.as_deref().map_or(Ok(()), in_diff::refuse_shared_stream)?;
    let books = book::embeddings(books)?;
    let first =
        books.first().ok_or_else(|| Error::new("nothing to mutate: `run` was given no book"))?;
    let project = project_in(&book::crate_folder(first.folder))?;

    let mut seen = HashSet::new();
    if let Some((twice, _)) =
        books.iter().map(|book| book.sources.files[0]).find(|(path, _)| !seen.insert(*path))
    {
        return Err(Error::new(format!("{twice} is given to `run` twice")));
    }
    let texts = books.iter().map(|book| book.sources.files).collect();
    let source = |Embedding { sources, in_place, options, .. }| BookSource {
        file: sources.files[0].0.into(),
        sources: Box::leak(Box::new(sources)),
        access: if in_place { Access::InPlace } else { Access::Named },
        options,
    };
    let mut run = Run::new(project, books.into_iter().map(source).collect(), &args.settings)?;
    run.has_lists = !lists::named_by(&run).is_empty();
    Ok(Invocation { run: run.with_oracles(oracles)?, args, test_file, texts })
}
