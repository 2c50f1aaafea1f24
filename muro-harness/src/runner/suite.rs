//! The selected tests, handed to libtest-mimic.

use libtest_mimic::{Arguments, ColorSetting, Completion, Conclusion, Failed, Trial};
use muro_engine::error::{Error, Result};
use rayon::prelude::*;

use super::args::Args;

/// libtest-mimic takes only one filter, so we select the tests. It still counts those that are
/// left out, if it is given a stand-in of this name for each, and is told to skip it.
const LEFT_OUT: &str = "\0";

/// The tests of one run, in the order in which they are printed.
pub(super) struct Suite<'a> {
    args: &'a Args,
    tests: Vec<(String, Test)>,
}

enum Test {
    /// It runs. If it is `ignored`, that is under `--ignored` or `--include-ignored`.
    Runs { body: Box<dyn FnOnce() -> Result<()> + Send>, ignored: bool },
    /// It is ignored, for this reason.
    Skipped(String),
}

impl<'a> Suite<'a> {
    pub fn new(args: &'a Args) -> Self {
        Self { args, tests: Vec::new() }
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
        let Arguments { list, ignored, include_ignored, .. } = self.args.libtest;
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
        self.tests.extend((0..count).map(|_| (LEFT_OUT.into(), Test::Skipped(String::new()))));
    }

    /// Runs the tests in parallel and prints them in order, or only lists them.
    pub fn run(self) -> Conclusion {
        let (given, coloured) = (&self.args.libtest, self.args.is_coloured());
        let show = if coloured { Error::styled } else { Error::to_string };
        let trial = |(name, test): (String, Test)| match test {
            Test::Runs { body, ignored } => {
                let is_wanted = !given.list && (ignored || !given.ignored);
                let outcome = if is_wanted { body() } else { Ok(()) };
                let outcome = outcome.map_err(|error| Failed::from(show(&error)));
                Trial::test(name, || outcome).with_ignored_flag(ignored)
            }
            // Only a test that is ignored as it runs can show the reason.
            Test::Skipped(why) => {
                Trial::ignorable_test(name, move || Ok(Completion::ignored_with(why)))
                    .with_ignored_flag(given.list)
            }
        };
        let arguments = Arguments {
            filter: None,
            skip: vec![LEFT_OUT.to_owned()],
            test_threads: Some(1),
            color: Some(if coloured { ColorSetting::Always } else { ColorSetting::Never }),
            ..given.clone()
        };
        libtest_mimic::run(&arguments, self.tests.into_par_iter().map(trial).collect())
    }
}
