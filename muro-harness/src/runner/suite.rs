//! The selected tests.

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Instant;

use muro_core::parallel;
use muro_engine::error::{Error, Result};
use muro_engine::files;

use super::args::{Args, Libtest};
use super::formats::{Outcome, Transcript};

/// libtest's exit code after a failure.
const FAILED: u8 = 101;

/// The tests of one run, in the order in which they are printed.
pub(super) struct Suite<'a> {
    args: &'a Args,
    tests: Vec<(String, Test)>,
    filtered_out: usize,
}

enum Test {
    /// It runs. If it is `ignored`, that is under `--ignored` or `--include-ignored`.
    Runs { body: Box<dyn FnOnce() -> Result<()> + Send>, ignored: bool },
    /// It is ignored, for this reason.
    Skipped(String),
}

impl<'a> Suite<'a> {
    pub fn new(args: &'a Args) -> Self {
        Self { args, tests: Vec::new(), filtered_out: 0 }
    }

    /// Adds a test, if it is selected.
    pub fn add(&mut self, name: &str, test: impl FnOnce() -> Result<()> + Send + 'static) {
        if self.args.selects(name) { self.force(name, test) } else { self.leave_out(1) }
    }

    /// Adds a test whatever the filters say.
    pub fn force(&mut self, name: &str, test: impl FnOnce() -> Result<()> + Send + 'static) {
        self.tests.push((name.into(), Test::Runs { body: Box::new(test), ignored: false }));
    }

    /// Adds a selected test that runs only under `--ignored` or `--include-ignored`.
    pub fn add_ignored(&mut self, name: &str, why: String, test: impl FnOnce() -> Result<()>) {
        let Libtest { list, ignored, include_ignored, .. } = self.args.libtest;
        let test = if !list && (ignored || include_ignored) {
            let outcome = test();
            Test::Runs { body: Box::new(|| outcome), ignored: true }
        } else {
            Test::Skipped(why)
        };
        self.tests.push((name.into(), test));
    }

    /// Adds a name to a listing, which under `--ignored` is that of the ignored tests.
    pub fn list(&mut self, name: &str) {
        let ignored = self.args.libtest.ignored;
        self.tests.push((name.into(), Test::Runs { body: Box::new(|| Ok(())), ignored }));
    }

    /// Counts tests as filtered out.
    pub fn leave_out(&mut self, count: usize) {
        self.filtered_out += count;
    }

    /// Runs the tests in parallel and prints them in order, or only lists them.
    pub fn run(self) -> ExitCode {
        let args = self.args;
        let transcript = self.transcript();
        let render = if args.libtest.list { Transcript::listing } else { Transcript::render };
        let mut out = anstream::AutoStream::always(io::stdout().lock());
        let printed = match out.write_all(render(&transcript, args.format()).as_bytes()) {
            // The exit code tells the verdict even if the reader has gone.
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::new(format!("cannot write to standard output: {cause}")))
            }
            _ => Ok(()),
        };
        let log = |file: &_| files::write_atomic(file, transcript.log());
        let written = printed.and(args.libtest.logfile.as_deref().map_or(Ok(()), log));
        let [_, failed, _] = transcript.counts();
        let is_written = written.inspect_err(Error::eprint).is_ok();
        if failed == 0 && is_written { ExitCode::SUCCESS } else { FAILED.into() }
    }

    fn transcript(self) -> Transcript {
        let Self { args, mut tests, filtered_out } = self;
        let (start, added, is_coloured) = (Instant::now(), tests.len(), args.is_coloured());
        if args.libtest.ignored {
            tests.retain(|(_, test)| !matches!(test, Test::Runs { ignored: false, .. }));
        }
        let (selected, filtered_out) = (tests.len(), filtered_out + added - tests.len());
        let show = if is_coloured { Error::styled } else { Error::to_string };
        let outcome = |test| match test {
            Test::Skipped(why) => Outcome::Ignored(why),
            Test::Runs { ignored: true, .. } if args.libtest.list => {
                Outcome::Ignored(String::new())
            }
            _ if args.libtest.list => Outcome::Passed,
            _ if args.wants_no_tests() => Outcome::Ignored("no benchmark".into()),
            Test::Runs { body, .. } => match body() {
                Ok(()) => Outcome::Passed,
                Err(error) => Outcome::Failed(show(&error)),
            },
        };
        let pending: Vec<_> = tests.into_iter().map(|test| Mutex::new(Some(test))).collect();
        let mut tests = parallel::map(selected, &|at| {
            let taken = pending[at].lock().ok().and_then(|mut test| test.take());
            let (name, test) = taken.expect("each test is run once");
            (name, outcome(test))
        });
        let failure = tests.iter().position(|(_, outcome)| matches!(outcome, Outcome::Failed(_)));
        tests.truncate(failure.filter(|_| args.libtest.fail_fast).map_or(selected, |at| at + 1));
        Transcript { tests, selected, filtered_out, took: start.elapsed(), is_coloured }
    }
}
