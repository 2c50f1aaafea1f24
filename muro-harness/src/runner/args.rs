//! The test binary's command line: libtest's flags, and ours.

use std::path::PathBuf;

use anstream::{AutoStream, ColorChoice};
use clap::builder::{RangedU64ValueParser, Resettable};
use clap::{Arg, ArgAction, CommandFactory, FromArgMatches, Parser};
use libtest_mimic::{Arguments, ColorSetting, FormatSetting};
use muro_engine::message;
use muro_engine::settings::Settings;

/// Flags of libtest that have no bearing on mutants. Cargo hands them to every test binary.
const PASSED_OVER: [&str; 5] =
    ["report-time", "ensure-time", "exclude-should-panic", "force-run-in-process", "shuffle"];

#[derive(Parser)]
pub(super) struct Args {
    #[command(flatten)]
    pub libtest: Arguments,

    #[arg(skip)]
    pub filters: Vec<String>,

    #[command(flatten, next_help_heading = "Mutation")]
    pub settings: Settings,

    /// Write the JSON report of the selected mutants, one line for each book
    #[arg(long, value_name = "FILE", env = "MURO_JSON")]
    pub json: Option<PathBuf>,

    /// Store the results in this folder, for `cargo muro report` to render
    #[arg(long, value_name = "DIR", env = "MURO_OUT")]
    pub out: Option<PathBuf>,
}

impl Args {
    /// Reads the command line and the environment, or exits with the reason.
    pub fn read() -> Self {
        // Where libtest-mimic takes less than libtest does, its arguments are widened.
        let threads = RangedU64ValueParser::<usize>::new().range(1..);
        let matches = Self::command()
            .about("Runs the mutants of Muro books as tests")
            .long_about(None)
            .mut_arg("filter", |arg| arg.action(ArgAction::Append).num_args(1..))
            .mut_arg("nocapture", |arg| arg.visible_alias("no-capture"))
            .mut_arg("quiet", |arg| arg.conflicts_with(Resettable::Reset))
            .mut_arg("test_threads", |arg| arg.env("RUST_TEST_THREADS").value_parser(threads))
            .args(
                PASSED_OVER
                    .map(|name| Arg::new(name).long(name).action(ArgAction::SetTrue).hide(true)),
            )
            .get_matches();
        let mut args = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        args.filters = matches.get_many("filter").into_iter().flatten().cloned().collect();
        args.libtest.quiet &= args.libtest.format.is_none();
        args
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
        let per_test = std::env::var_os("NEXTEST").is_some();
        self.exact_names().filter(|_| per_test).map(|names| &*names[0])
    }

    /// Whether standard output is libtest's stream of JSON events.
    pub fn prints_json(&self) -> bool {
        self.libtest.format == Some(FormatSetting::Json)
    }

    /// Whether the tests' output is coloured.
    pub fn is_coloured(&self) -> bool {
        let choice = match self.libtest.color {
            Some(ColorSetting::Always) => ColorChoice::Always,
            Some(ColorSetting::Never) => ColorChoice::Never,
            _ => message::colour(),
        };
        let chosen = AutoStream::new(std::io::stdout(), choice).current_choice();
        chosen != ColorChoice::Never && !self.prints_json()
    }
}
