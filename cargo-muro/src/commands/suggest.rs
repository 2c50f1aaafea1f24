//! `cargo muro suggest`

use std::fs;
use std::path::{Path, PathBuf};

use muro_core::Arena;
use muro_core::book::Overlay;
use muro_engine::error::Error;
use muro_engine::files;
use muro_engine::message::Message;
use muro_engine::pipeline::{Detail, OpenBook, Run};
use muro_engine::project::Project;
use muro_engine::record::{Record, Status};
use muro_engine::settings::Settings;
use muro_engine::text::{counted, listed};

use crate::line_ends::LineEnds;
use crate::output::{self, Exit};

const CAUTION: &str =
    "a suggestion records what the code does today; keep it only if that is right";
/// Where a comment that lists mutants goes on to another line.
const COMMENT_WIDTH: usize = 100;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo muro suggest specs/half.muro
  cargo muro suggest specs/half.muro --only half --operators all --write")]
pub struct Args {
    /// The book whose survivors are to be killed [default: the project's, if it has only one]
    book: Option<PathBuf>,

    /// Append the evidence to the book
    #[arg(long)]
    write: bool,

    #[command(flatten, next_help_heading = "Judging")]
    settings: Settings,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let project = Project::find()?;
        let books = project.books(self.book.as_slice())?;
        let [book] = &books[..] else {
            let names = listed(books.iter().map(|book| files::shown(book)));
            let several = Error::new(format!("the project has {}", counted(books.len(), "book")));
            return Err(several.help(format!("name one of {names}")).into());
        };
        if self.write && book.is_file() {
            return files::exclusively(book, || self.suggest(project, book));
        }
        self.suggest(project, book)
    }

    fn suggest(&self, project: Project, book: &Path) -> anyhow::Result<Exit> {
        let run = Run::open(project, &[book.to_owned()], &self.settings)?;
        let book = run.books().next().expect("the one book was opened");
        let cases = run.plan()?.cases;
        let records = run.judge(&cases, Detail::Verdicts);
        let is_open =
            |record: &Record| record.status.is_survivor() || record.status == Status::KilledByError;
        let open = cases.iter().zip(&records).filter(|(_, record)| is_open(record));
        let (mutants, open): (Vec<_>, Vec<_>) =
            open.map(|(case, record)| (case.mutant, record)).unzip();

        let cover = book.explainer().cover(&mutants);
        let mut is_killed = vec![false; open.len()];
        let mut text = String::new();
        for (suggestion, kills) in &cover {
            kills.iter().for_each(|&at| is_killed[at] = true);
            text += &format!(
                "\n{}\n{}\n",
                comment(kills.iter().map(|&at| &*open[at].id)),
                suggestion.text
            );
        }
        let pick =
            |killed| open.iter().zip(&is_killed).filter(move |it| *it.1 == killed).map(|it| *it.0);
        if cover.is_empty() {
            Message::notice(format!("there is no evidence to suggest for {}", book.path)).eprint();
        } else {
            let text = in_style_of(book.flat().files()[0].text, &text);
            if self.write {
                append(book, &text)?
            } else {
                output::print(text)?
            }
            self.summary(book, cover.len(), &pick(true).collect::<Vec<_>>()).eprint();
        }

        let unjudged = records.iter().filter(|record| record.status == Status::OutOfFuel);
        let left: Vec<_> =
            pick(false).filter(|it| it.is_finding()).chain(unjudged).map(|it| &it.id).collect();
        if left.is_empty() {
            return Ok(Exit::Fine);
        }
        let title = format!(
            "no evidence was found for {}: {}",
            counted(left.len(), "finding"),
            listed(left)
        );
        Message::warning(title).help("`cargo muro report` explains each").eprint();
        Ok(Exit::Findings)
    }

    fn summary(&self, book: &OpenBook, suggestions: usize, killed: &[&Record]) -> Message {
        let (suggestions, mutants) =
            (counted(suggestions, "suggestion"), counted(killed.len(), "mutant"));
        let title = if self.write {
            format!("appended {suggestions} to {}, against {mutants}", book.path)
        } else {
            format!("{suggestions} against {mutants}; `--write` appends them")
        };
        let message = Message::notice(title).note(CAUTION);
        if killed.iter().any(|record| record.accepted.is_some()) {
            return message.help("the ledger accepts some of these; `cargo muro accept --prune` removes them once they are killed");
        }
        message
    }
}

/// A Muro comment that names the mutants.
fn comment<'a>(ids: impl Iterator<Item = &'a str>) -> String {
    let mut lines = vec!["-- Kills".to_owned()];
    for id in ids {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + id.len() <= COMMENT_WIDTH => *line += &format!(" {id}"),
            _ => lines.push(format!("-- {id}")),
        }
    }
    lines.join("\n")
}

/// The text to append to a file: with its line ends, and after one if its last line has none.
fn in_style_of(file: &[u8], text: &str) -> String {
    let text = if file.ends_with(b"\n") { text.to_owned() } else { format!("\n{text}") };
    LineEnds::of(file).apply(&text)
}

/// Appends to the book's own file, if the book then still checks.
fn append(book: &OpenBook, text: &str) -> Result<(), Error> {
    let file = &book.flat().files()[0];
    let longer = [file.text, text.as_bytes()].concat();
    let untouched = |error: Error| error.help(format!("{} was left as it is", book.path));
    let sources = Overlay::new(book.sources(), &file.path, &longer);
    muro_core::open(&Arena::new(), &sources, &file.path, book.checked().fuel())
        .map_err(|faults| untouched(faults.into()))?;
    if !fs::read(&file.path).is_ok_and(|now| now == file.text) {
        return Err(untouched(Error::new("the book changed while its mutants were being judged")));
    }
    files::write_atomic(&file.path, longer)
}
