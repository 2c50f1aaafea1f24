//! `cargo muro run`

mod earlier;
mod lines;

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use muro_engine::error::Error;
use muro_engine::files;
use muro_engine::json::{parse_lines, read_lines};
use muro_engine::pipeline::Case;
use muro_engine::project::Project;
use muro_engine::record::Record;
use muro_engine::results::RECORDS_FILE;

use self::earlier::{Earlier, Lookup};
use super::scope::Scope;
use crate::output::{self, Exit};
use crate::workspace;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo muro run 'half#12' 'half#x1'
  cargo muro run --against target/muro/survivors.jsonl
  jq -r .id target/muro/survivors.jsonl | cargo muro run - --trace-json")]
pub struct Args {
    /// The mutants, as ID or STEM::ID; `-` reads one from each line of standard input
    /// [default: those in the file of --against]
    #[arg(value_name = "ID", required_unless_present = "against")]
    ids: Vec<String>,

    /// Print a record for each mutant, in place of its verdict line
    #[arg(long)]
    trace_json: bool,

    /// Compare each verdict with the one in this file of records
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,

    /// Where an edit has renumbered a mutant of that file, judge it under its new id
    #[arg(long, requires = "against")]
    follow: bool,

    /// The folder of the report that the ids come from, which tells their book. It is only read
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    scope: Scope,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let earlier = self.against.as_deref().map(Earlier::read).transpose()?;
        let ids = self.ids(earlier.as_ref())?;
        let books = self.books(&Project::nearest_folder()?, &ids, earlier.as_ref());
        let runs =
            workspace::open_all(&self.scope.packages.select(&books)?, &self.scope.settings())?;
        let runs = runs.into_iter().map(|run| run.with_oracles(Vec::new()));
        let runs = runs.collect::<Result<Vec<_>, _>>()?;

        let (mut cases, mut before, mut moved) = (Vec::new(), Vec::new(), 0);
        for id in &ids {
            let owner = workspace::owner(&runs, id)?;
            let run = &runs[owner];
            let Some(record) = earlier.as_ref().and_then(|earlier| earlier.record(id)) else {
                cases.push((owner, named(run.find(id)?, id)));
                before.push(None);
                continue;
            };
            let case = match earlier::look_up(run, record) {
                Lookup::InPlace(case) => named(case, id),
                Lookup::Moved(Some(case)) if self.follow => case,
                Lookup::Moved(now) => {
                    earlier::moved(record, now.as_ref()).eprint();
                    moved += 1;
                    continue;
                }
            };
            cases.push((owner, case));
            before.push(Some(record));
        }

        let records = cases.chunk_by(|a, b| a.0 == b.0).flat_map(|chunk| {
            runs[chunk[0].0].records(&Vec::from_iter(chunk.iter().map(|(_, case)| case.clone())))
        });
        let records: Vec<_> = records.collect();
        let line = if self.trace_json { lines::trace } else { lines::verdict };
        let compared = records.iter().zip(before).map(|(record, before)| {
            (record, earlier.is_some().then(|| lines::Reinject::new(before, record)))
        });
        let compared: Vec<_> = compared.collect();
        output::print(
            compared.iter().map(|(record, with)| line(record, with.as_ref())).collect::<String>(),
        )?;
        if earlier.is_some() {
            output::eprint(lines::tally(compared.iter().flat_map(|(_, with)| with), moved));
        }
        let is_settled = |record: &Record| record.standing.is_killed() || record.same.is_some();
        Ok(match moved {
            _ if records.is_empty() => Exit::NotJudged,
            0 if records.iter().all(is_settled) => Exit::Fine,
            _ => Exit::Findings,
        })
    }

    /// Each id once, in the order given.
    fn ids(&self, earlier: Option<&Earlier>) -> Result<Vec<String>, Error> {
        let mut ids = Vec::new();
        for id in &self.ids {
            ids.extend(if id == "-" { ids_from_input()? } else { vec![id.clone()] });
        }
        if let Some(earlier) = earlier.filter(|_| self.ids.is_empty()) {
            ids.extend(earlier.records().iter().map(|record| record.id.clone()));
        }
        if ids.is_empty() {
            return Err(Error::new("nothing was judged: there are no ids"));
        }
        let mut seen = HashSet::new();
        ids.retain(|id| seen.insert(id.clone()));
        Ok(ids)
    }

    /// The books of `--book`; else the one book of the run that the ids come from; else none, which
    /// stands for the project's.
    fn books(&self, root: &Path, ids: &[String], earlier: Option<&Earlier>) -> Vec<PathBuf> {
        let sole_book = |earlier: &Earlier| {
            let book = earlier.sole_book(ids)?;
            [book.into(), root.join(book)].into_iter().find(|path: &PathBuf| path.is_file())
        };
        let of_report = || {
            // The results are only a hint, so it is no fault if there are none.
            let records = read_lines(&self.out.as_ref()?.join(RECORDS_FILE)).ok()?;
            sole_book(&Earlier::new(records))
        };
        if self.scope.books.is_empty() {
            return Vec::from_iter(earlier.and_then(sole_book).or_else(of_report));
        }
        self.scope.books.clone()
    }
}

/// The case under the name that it was asked for by.
fn named(case: Case, id: &str) -> Case {
    Case { name: id.to_owned(), ..case }
}

/// An id on each line, or else a record on each.
fn ids_from_input() -> Result<Vec<String>, Error> {
    const NAME: &str = "standard input";
    let text = files::read_text_from(io::stdin().lock(), Path::new(NAME))?;
    if text.trim_start().starts_with('{') {
        return Ok(parse_lines::<Record>(&text, NAME)?
            .into_iter()
            .map(|record| record.id)
            .collect());
    }
    Ok(text.lines().map(str::trim).filter(|id| !id.is_empty()).map(str::to_owned).collect())
}
