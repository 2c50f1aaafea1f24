//! `cargo muro suggest`

use std::path::{Path, PathBuf};
use std::slice;

use muro_core::explain::Suggestion;
use muro_core::mutate::MutantId;
use muro_engine::error::Error;
use muro_engine::message::Message;
use muro_engine::pipeline::{OpenBook, Run};
use muro_engine::project::Project;
use muro_engine::record::{Record, split_name};
use muro_engine::settings::Settings;
use muro_engine::text::{counted, listed};
use muro_engine::{files, finding};

use crate::book_edit::BookEdit;
use crate::output::{self, Exit};

const CAUTION: &str =
    "a suggestion records what the code does today; keep it only if that is right";
/// Where a comment that lists mutants goes on to another line.
const COMMENT_WIDTH: usize = 100;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo muro suggest specs/half.muro
  cargo muro suggest specs/half.muro --only half --write
  cargo muro suggest 'half#12' --book specs/half.muro --write")]
pub struct Args {
    /// The book whose findings are to be killed, or one mutant [default: the project's only book]
    #[arg(value_name = "BOOK|ID")]
    target: Option<PathBuf>,

    /// The book that has the mutant
    #[arg(long, value_name = "BOOK")]
    book: Option<PathBuf>,

    /// Append the evidence to the book
    #[arg(long)]
    write: bool,

    #[command(flatten, next_help_heading = "Judging")]
    settings: Settings,
}

/// The mutants that no statement is false of yet, and evidence against them.
struct Proposal {
    open: Vec<Record>,
    /// Each with the positions in `open` of the mutants that it kills.
    evidence: Vec<(Suggestion, Vec<usize>)>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let project = Project::find()?;
        let book = self.book(&project)?;
        if self.write && book.is_file() {
            return files::exclusively(&book, || self.suggest(project, &book));
        }
        self.suggest(project, &book)
    }

    /// The mutant that was named, if it is not a book that was.
    fn id(&self) -> Option<&str> {
        let name = self.target.as_ref().filter(|target| !target.is_file())?.to_str()?;
        MutantId::parse(split_name(name).1).is_ok().then_some(name)
    }

    fn book(&self, project: &Project) -> Result<PathBuf, Error> {
        let target = self.target.iter().filter(|_| self.id().is_none());
        let named: Vec<_> = target.chain(&self.book).cloned().collect();
        if let [first, _] = &named[..] {
            let title = format!("`{}` is not a mutant's id, such as `half#12`", first.display());
            return Err(Error::new(title).help("`--book` goes with an id"));
        }
        let books = project.books(&named)?;
        if let [book] = &books[..] {
            return Ok(book.clone());
        }
        if let Some(id) = self.id() {
            let case = Run::open(project.clone(), &[], &self.settings)?.find(id)?;
            return Ok(case.book.flat().files()[0].path.clone());
        }
        let names = listed(books.iter().map(|book| files::shown(book)));
        let several = Error::new(format!("the project has {}", counted(books.len(), "book")));
        Err(several.help(format!("name one of {names}")))
    }

    fn suggest(&self, project: Project, path: &Path) -> anyhow::Result<Exit> {
        let run = Run::open(project, &[path.to_owned()], &self.settings)?;
        let run = run.with_oracles(Vec::new())?;
        let book = run.books().next().expect("the one book was opened");
        let Proposal { open, mut evidence } = match self.id() {
            Some(id) => against_one(&run, id)?,
            None => against_all(&run, book)?,
        };
        if evidence.is_empty() {
            Message::notice(format!("there is no evidence to suggest for {}", book.path)).eprint();
        } else {
            let mut edit = BookEdit::new(&run.project, book.flat(), book.checked().fuel())?;
            evidence.iter_mut().for_each(|(suggestion, _)| avoid_clash(suggestion, &mut edit));
            if self.write {
                let lines: Vec<_> = evidence.iter().map(|(it, _)| &*it.text).collect();
                edit.append(&lines.join("\n"))?;
            } else {
                output::print(edit.addition(&preview(&evidence, &open)))?;
            }
        }

        let mut is_killed = vec![false; open.len()];
        evidence.iter().flat_map(|(_, kills)| kills).for_each(|&at| is_killed[at] = true);
        let pick =
            |killed| open.iter().zip(&is_killed).filter(move |it| *it.1 == killed).map(|it| it.0);
        if !evidence.is_empty() {
            self.summary(book, evidence.len(), &pick(true).collect::<Vec<_>>()).eprint();
        }
        let left = pick(false).filter(|record| record.finding);
        Ok(tell_of_those_left(left.map(|record| &*record.id).collect()))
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
            return message.help(
                "the ledger accepts some of these; once they are killed, \
                 `cargo muro accept --prune` removes their entries",
            );
        }
        message
    }
}

/// Few lines that between them kill every mutant that has a witness.
fn against_all(run: &Run, book: &OpenBook) -> Result<Proposal, Error> {
    let judged = run.judge(&run.plan()?.cases);
    let open: Vec<_> = judged.iter().filter(|it| it.status.is_open()).collect();
    let records = run.describe(&open);
    let killable: Vec<_> = (0..open.len()).filter(|&at| records[at].suggestion.is_some()).collect();
    let mutants: Vec<_> = killable.iter().map(|&at| open[at].case.mutant).collect();
    let mut evidence = book.explainer().cover(&mutants);
    evidence.iter_mut().flat_map(|(_, kills)| kills).for_each(|at| *at = killable[*at]);
    Ok(Proposal { open: records, evidence })
}

/// The line that the mutant's failure shows.
fn against_one(run: &Run, id: &str) -> Result<Proposal, Error> {
    let record = run.records(slice::from_ref(&run.find(id)?)).remove(0);
    if !record.status.is_open() {
        Message::notice(finding::title(&record)).eprint();
    }
    let evidence = record.suggestion.iter().map(|text| {
        let name = text.split_whitespace().nth(1).unwrap_or_default().to_owned();
        (Suggestion { name, text: text.clone() }, vec![0])
    });
    Ok(Proposal { evidence: evidence.collect(), open: vec![record] })
}

/// Renames a suggestion whose name an importer of the book has.
fn avoid_clash(suggestion: &mut Suggestion, edit: &mut BookEdit) {
    let (old, new) = (&suggestion.name, edit.fresh_name(&suggestion.name));
    if new != *old {
        Message::notice(format!("an importer has the name `{old}`, so this one is `{new}`"))
            .eprint();
        suggestion.text = suggestion.text.replacen(&format!(" {old} "), &format!(" {new} "), 1);
        suggestion.name = new;
    }
}

/// Each suggestion under the ids that it kills. Ids go stale, so `--write` leaves them out.
fn preview(evidence: &[(Suggestion, Vec<usize>)], open: &[Record]) -> String {
    let piece = |(suggestion, kills): &(Suggestion, Vec<usize>)| {
        format!("{}\n{}", comment(kills.iter().map(|&at| &*open[at].id)), suggestion.text)
    };
    evidence.iter().map(piece).collect::<Vec<_>>().join("\n\n")
}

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

fn tell_of_those_left(findings: Vec<&str>) -> Exit {
    if findings.is_empty() {
        return Exit::Fine;
    }
    let count = counted(findings.len(), "finding");
    Message::warning(format!("no evidence was found for {count}: {}", listed(findings)))
        .help("`cargo muro report` explains each, and `cargo muro accept` lets it stay")
        .eprint();
    Exit::Findings
}
