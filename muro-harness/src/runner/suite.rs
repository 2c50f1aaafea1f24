//! The selected tests, handed to libtest-mimic.

use libtest_mimic::{Arguments, ColorSetting, Completion, Conclusion, Failed, Trial};

use super::args::Args;
use crate::error::{Error, Result};

/// libtest-mimic takes only one filter, so we select the tests. It still counts those that are
/// left out, if it is given a stand-in of this name for each, and is told to skip it.
const LEFT_OUT: &str = "\0";

/// The tests of one run, in the order in which they are printed.
pub(super) struct Suite<'a> {
    args: &'a Args,
    coloured: bool,
    trials: Vec<Trial>,
}

impl<'a> Suite<'a> {
    pub fn new(args: &'a Args) -> Self {
        Self { args, coloured: args.is_coloured(), trials: Vec::new() }
    }

    /// Adds a test, if it is selected.
    pub fn add(&mut self, name: &str, test: impl FnOnce() -> Result<()> + Send + 'static) {
        if self.args.selects(name) { self.force(name, test) } else { self.leave_out(1) }
    }

    /// Adds a test whatever the filters say.
    pub fn force(&mut self, name: &str, test: impl FnOnce() -> Result<()> + Send + 'static) {
        self.trials.push(self.trial(name, test));
    }

    /// Adds a selected test that runs only under `--ignored` or `--include-ignored`.
    pub fn add_ignored(
        &mut self,
        name: &str,
        why: &'static str,
        test: impl FnOnce() -> Result<()>,
    ) {
        self.trials.push(if self.args.libtest.ignored || self.args.libtest.include_ignored {
            let outcome = test();
            self.trial(name, move || outcome).with_ignored_flag(true)
        } else {
            // Only a test that is ignored as it runs can show the reason.
            Trial::ignorable_test(name, move || Ok(Completion::ignored_with(why)))
        });
    }

    /// Adds a name to a listing, which under `--ignored` is that of the ignored tests.
    pub fn list(&mut self, name: &str) {
        self.trials.push(Trial::test(name, || Ok(())).with_ignored_flag(self.args.libtest.ignored));
    }

    fn trial(&self, name: &str, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
        let show = if self.coloured { Error::styled } else { Error::to_string };
        Trial::test(name, move || test().map_err(|error| Failed::from(show(&error))))
    }

    /// Counts tests as filtered out.
    pub fn leave_out(&mut self, count: usize) {
        self.trials.extend((0..count).map(|_| Trial::test(LEFT_OUT, || Ok(()))));
    }

    /// Runs or lists the tests.
    pub fn run(self) -> Conclusion {
        let arguments = Arguments {
            filter: None,
            skip: vec![LEFT_OUT.to_owned()],
            // The mutants are already judged, in parallel. One thread prints them in order.
            test_threads: Some(1),
            color: Some(if self.coloured { ColorSetting::Always } else { ColorSetting::Never }),
            ..self.args.libtest.clone()
        };
        libtest_mimic::run(&arguments, self.trials)
    }
}
