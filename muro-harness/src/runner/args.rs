//! The test binary's command line: libtest's flags, and ours.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anstream::{AutoStream, ColorChoice};
use clap::{Arg, ArgAction, CommandFactory, FromArgMatches, Parser, ValueEnum, value_parser};
use muro_engine::settings::Settings;
use muro_engine::{environment, message};

/// Switches of libtest that have no bearing on mutants. Cargo hands them to every test binary.
const PASSED_OVER: [&str; 8] = [
    "nocapture",
    "no-capture",
    "show-output",
    "report-time",
    "ensure-time",
    "exclude-should-panic",
    "force-run-in-process",
    "shuffle",
];

/// Runs the mutants of Muro books as tests
#[derive(Parser)]
#[command(args_override_self = true)]
pub(super) struct Args {
    /// Run only the tests whose names contain one of these
    #[arg(value_name = "FILTER")]
    pub filters: Vec<String>,

    #[command(flatten)]
    pub libtest: Libtest,

    #[command(flatten, next_help_heading = "Mutation")]
    pub settings: Settings,

    /// Write the JSON report of the selected mutants, one line for each book
    #[arg(long, value_name = "FILE", env = "MURO_JSON")]
    pub json: Option<PathBuf>,

    /// Store the results in this folder, for `cargo muro report` to render
    #[arg(long, value_name = "DIR", env = "MURO_OUT")]
    pub out: Option<PathBuf>,
}

/// The flags that every Rust test takes.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct Libtest {
    /// Run the ignored tests too
    #[arg(long)]
    pub include_ignored: bool,

    /// Run only the ignored tests
    #[arg(long)]
    pub ignored: bool,

    /// List the tests, and run none
    #[arg(long)]
    pub list: bool,

    /// Match whole names
    #[arg(long)]
    exact: bool,

    /// Leave out the tests whose names contain this (can be repeated)
    #[arg(long, value_name = "FILTER")]
    skip: Vec<String>,

    /// Report no test after the first that fails
    #[arg(long)]
    pub fail_fast: bool,

    /// Run the tests, even with --bench
    #[arg(long)]
    test: bool,

    /// Ignore the tests, since there are no benchmarks
    #[arg(long)]
    bench: bool,

    /// How many mutants are judged at once
    #[arg(long, value_name = "N", env = "RUST_TEST_THREADS")]
    pub test_threads: Option<NonZeroUsize>,

    /// The same as --format terse
    #[arg(short, long)]
    quiet: bool,

    /// How the tests are printed
    #[arg(long)]
    format: Option<Format>,

    /// When to colour the output
    #[arg(long, value_name = "WHEN")]
    color: Option<clap::ColorChoice>,

    /// Also write each test's verdict to this file
    #[arg(long, value_name = "PATH")]
    pub logfile: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Format {
    Pretty,
    Terse,
    Json,
    Junit,
}

impl Args {
    /// Reads the command line and the environment, or exits with the reason.
    pub fn read() -> Self {
        let switch = |name| Arg::new(name).long(name).action(ArgAction::SetTrue);
        let with_values = [
            Arg::new("shuffle-seed").long("shuffle-seed").value_parser(value_parser!(u64)),
            Arg::new("unstable").short('Z').value_parser(["unstable-options"]),
        ];
        let passed_over = PASSED_OVER.map(switch).into_iter().chain(with_values);
        let command = Self::command().args(passed_over.map(|arg| arg.hide(true)));
        let matches = environment::without_empty_variables(command).get_matches();
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }

    /// Whether the filters and `--skip` let a test through.
    pub fn selects(&self, test: &str) -> bool {
        let matches = |filter: &String| {
            if self.libtest.exact { test == filter } else { test.contains(filter) }
        };
        (self.filters.is_empty() || self.filters.iter().any(matches))
            && !self.libtest.skip.iter().any(matches)
    }

    /// The tests that are asked for by their whole names, if only those are.
    pub fn exact_names(&self) -> Option<&[String]> {
        (self.libtest.exact && !self.filters.is_empty()).then_some(&self.filters)
    }

    /// The one test of this process, if nextest started it.
    pub fn nextest_case(&self) -> Option<&str> {
        self.exact_names().filter(|_| environment::is_nextest()).map(|names| &*names[0])
    }

    /// Whether only benchmarks are asked for, as by `cargo bench`.
    pub fn wants_no_tests(&self) -> bool {
        self.libtest.bench && !self.libtest.test
    }

    pub fn format(&self) -> Format {
        let unnamed = if self.libtest.quiet { Format::Terse } else { Format::Pretty };
        self.libtest.format.unwrap_or(unnamed)
    }

    /// Whether a program reads standard output, which must then hold nothing else.
    pub fn prints_data(&self) -> bool {
        matches!(self.format(), Format::Json | Format::Junit)
    }

    /// Whether the tests' output is coloured.
    pub fn is_coloured(&self) -> bool {
        let choice = match self.libtest.color {
            Some(clap::ColorChoice::Always) => ColorChoice::Always,
            Some(clap::ColorChoice::Never) => ColorChoice::Never,
            _ => message::colour(),
        };
        let chosen = AutoStream::new(std::io::stdout(), choice).current_choice();
        chosen != ColorChoice::Never && !self.prints_data()
    }
}
