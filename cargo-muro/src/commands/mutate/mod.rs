//! `cargo muro mutate`: the reference's command, with its flags, reports and exit codes.

mod text;
mod usage;

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::time::Instant;

use muro_core::book::{Disk, EntryId};
use muro_core::kernel::{Checked, Fuel};
use muro_core::mutate::{Mutant, Mutator, Operators, Selection, Verdict, classify_all};
use muro_core::{Arena, parallel};
use muro_engine::error::Error;
use muro_engine::message::Message;
use muro_engine::record::Outcome;
use muro_engine::{files, json_report};

pub use self::usage::refuse_option;
use crate::output::{self, Exit};
use crate::threads::Threads;

const VERSION_LINE: &str = concat!("Muro v", env!("CARGO_PKG_VERSION"), "\n");

/// In how many shares the definitions are mutated.
const SHARES: usize = 16;
/// How many mutants a thread prints at a time.
const STRETCH: usize = 128;

#[derive(clap::Args)]
#[command(
    args_override_self = true,
    override_usage = "cargo muro mutate [OPTIONS] <BOOK>",
    after_help = "\
Examples:
  cargo muro mutate specs/half.muro --only half
  cargo muro mutate specs/half.muro --json --max-survivors 0

Exit codes: 0 whatever survived; 1 bad usage, or too many survivors; 2 the book does not check"
)]
pub struct Args {
    /// The book to mutate
    #[arg(value_name = "BOOK")]
    books: Vec<PathBuf>,

    /// Mutate only this definition (can be repeated)
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,

    /// Print the report as one line of JSON
    #[arg(long)]
    json: bool,

    /// How much work one comparison may take [default: 2000]
    #[arg(long, value_name = "N", value_parser = usage::integer, allow_negative_numbers = true)]
    fuel: Option<i64>,

    /// Keep at most this many mutants of a definition [default: 100]
    #[arg(long, value_name = "N", value_parser = usage::integer, allow_negative_numbers = true)]
    max_mutants_per_def: Option<i64>,

    /// Exit with 1 if more mutants than this survive
    #[arg(long, value_name = "N", value_parser = usage::integer, allow_negative_numbers = true)]
    max_survivors: Option<i64>,

    /// The operators to apply [default: classic]
    #[arg(long, value_name = "classic|all|NAME,…")]
    operators: Option<Operators>,

    /// How many threads to use [default: as many as pay, up to one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroU16>,
}

/// What valid arguments ask for.
struct Request<'r> {
    path: &'r Path,
    selection: Selection,
    fuel: Fuel,
    max_survivors: usize,
}

/// The selected mutants of a book, with their verdicts.
struct Judged {
    checked: &'static Checked<'static>,
    targets: Vec<EntryId>,
    mutants: Vec<Mutant<'static>>,
    verdicts: Vec<Verdict>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let request = match self.request() {
            Ok(request) => request,
            Err(complaint) => return Ok(complain(complaint)),
        };
        let disk = Disk::new(files::working_directory()?);
        let mut threads = Threads::new(self.jobs)?;
        threads.start_for_file(request.path);
        let started = Instant::now();
        let checked = match muro_core::open(leaked_arena(), &disk, request.path, request.fuel) {
            Ok(checked) => &*Box::leak(Box::new(checked)),
            Err(diagnostics) => {
                output::print(VERSION_LINE)?;
                Error::from(diagnostics).eprint();
                output::eprint("refusing to mutate a book that does not check\n");
                return Ok(Exit::NotJudged);
            }
        };
        let mutator = Mutator::new(checked);
        let targets = match mutator.select(&request.selection) {
            Ok(targets) => targets,
            Err(unknown) => return Ok(complain(format_args!("--only {unknown}"))),
        };
        Message::passed_over([checked.book()]).iter().for_each(Message::eprint);
        if targets.is_empty() {
            Message::warning("the book has no run definition to mutate").eprint();
        }
        let per_entry = started.elapsed() / checked.book().ids().len().max(1) as u32;

        let shares = Vec::from_iter(targets.chunks(targets.len().div_ceil(SHARES).max(1)));
        let lists = parallel::map(shares.len(), &|at| {
            let arena = leaked_arena();
            Vec::from_iter(
                shares[at].iter().map(|&def| mutator.mutants(arena, def, &request.selection).list),
            )
        });
        let mutants = Vec::from_iter(lists.into_iter().flatten()).concat();
        threads.start_for_mutants(mutants.len(), per_entry);
        let verdicts = classify_all(checked, &mutants);
        // Freeing all this just before the exit would only take time.
        let judged = Box::leak(Box::new(Judged { checked, targets, mutants, verdicts }));
        judged.print(&request, self.json)?;

        let (survivors, limit) = (judged.count(Outcome::Surviving), request.max_survivors);
        if survivors > limit {
            return Ok(complain(format_args!(
                "{survivors} survivors exceed --max-survivors {limit}"
            )));
        }
        Ok(Exit::Fine)
    }
}

impl Judged {
    fn count(&self, outcome: Outcome) -> usize {
        json_report::count(self.verdicts.iter(), outcome)
    }

    fn print(&self, request: &Request, json: bool) -> anyhow::Result<()> {
        let (book, path) = (self.checked.book(), request.path.to_string_lossy());
        let stretches =
            Vec::from_iter(self.mutants.chunks(STRETCH).zip(self.verdicts.chunks(STRETCH)));
        let stretches = parallel::map(stretches.len(), &|at| {
            let judged = stretches[at].0.iter().zip(stretches[at].1);
            let progress = text::progress(judged.clone());
            (
                progress,
                if json {
                    json_report::rows(book, judged, at == 0)
                } else {
                    text::rows(book, judged)
                },
            )
        });
        let (head, tail) = if json {
            (json_report::head(&path, self.verdicts.iter()), json_report::TAIL)
        } else {
            (text::head(&path, self, request.selection.operators), &b""[..])
        };
        stretches.iter().for_each(|(progress, _)| output::eprint(progress));
        output::print(head)?;
        stretches.iter().try_for_each(|(_, rows)| output::print(rows))?;
        output::print(tail)
    }
}

fn leaked_arena() -> &'static Arena {
    Box::leak(Box::default())
}

/// The reference ends with 1 where our other commands tell bad usage by 2.
fn complain(complaint: impl std::fmt::Display) -> Exit {
    output::eprint(format!("{complaint}\n"));
    Exit::Findings
}
