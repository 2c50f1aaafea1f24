//! `cargo muro suggest`

mod laws;
mod proposal;

use std::path::{Path, PathBuf};

use muro_core::mutate::MutantId;
use muro_engine::book::OpenBook;
use muro_engine::error::Error;
use muro_engine::files;
use muro_engine::message::Message;
use muro_engine::pipeline::Run;
use muro_engine::project::Project;
use muro_engine::record::split_name;
use muro_engine::results::AxiomResult;
use muro_engine::settings::Settings;
use muro_engine::text::{counted, listed};

use self::proposal::{Line, Proposal};
use crate::book_edit::BookEdit;
use crate::output::{self, Exit};
use crate::workspace::Packages;

const CAUTION: &str =
    "a suggestion records what the code does today; keep it only if that is right";
/// Where a comment that lists mutants goes on to another line.
const COMMENT_WIDTH: usize = 100;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo muro suggest specs/half.muro
  cargo muro suggest specs/half.muro --only half --write
  cargo muro suggest specs/half.muro --laws
  cargo muro suggest 'half#12' --book specs/half.muro --write")]
pub struct Args {
    /// The book whose findings are to be killed, or one mutant [default: the project's only book]
    #[arg(value_name = "BOOK|ID")]
    target: Option<PathBuf>,

    /// The book that has the mutant
    #[arg(long, value_name = "BOOK")]
    book: Option<PathBuf>,

    /// Find and prove general laws, in place of examples
    #[arg(long)]
    laws: bool,

    /// Append the evidence to the book
    #[arg(long)]
    write: bool,

    #[command(flatten)]
    packages: Packages,

    #[command(flatten, next_help_heading = "Judging")]
    settings: Settings,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let (project, book) = self.book()?;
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

    fn book(&self) -> Result<(Project, PathBuf), Error> {
        let target = self.target.iter().filter(|_| self.id().is_none());
        let named: Vec<_> = target.chain(&self.book).cloned().collect();
        if let [first, _] = &named[..] {
            let title = format!("`{}` is not a mutant's id, such as `half#12`", first.display());
            return Err(Error::new(title).help("`--book` goes with an id"));
        }
        let ids = Vec::from_iter(self.id().map(str::to_owned));
        let member = self.packages.one(&named, &ids, &self.settings)?;
        let books = member.books()?;
        if let [book] = &books[..] {
            return Ok((member.project, book.clone()));
        }
        if let Some(id) = self.id() {
            let case = member.open(&self.settings)?.find(id)?;
            return Ok((member.project, case.book.flat().files()[0].path.clone()));
        }
        let names = listed(books.iter().map(|book| files::shown(book)));
        let several = Error::new(format!("the project has {}", counted(books.len(), "book")));
        Err(several.help(format!("name one of {names}")))
    }

    fn suggest(&self, project: Project, path: &Path) -> anyhow::Result<Exit> {
        let run = Run::open(project, &[path.to_owned()], &self.settings)?;
        let run = run.with_oracles(Vec::new())?;
        let book = run.books().next().expect("the one book was opened");
        let exit = match self.laws {
            true => laws::suggest(run, self.id(), self.write)?,
            false => self.examples(&run, book)?,
        };
        Ok(exit.max(tell_false_axioms(book)))
    }

    fn examples(&self, run: &Run, book: &'static OpenBook) -> anyhow::Result<Exit> {
        let mut proposal = match self.id() {
            Some(id) => Proposal::against_one(run, id)?,
            None => Proposal::against_all(run, book)?,
        };
        if proposal.lines.is_empty() {
            Message::notice(format!("there is no evidence to suggest for {}", book.path)).eprint();
            return Ok(tell_what_is_left(&proposal));
        }
        let mut edit = BookEdit::new(&run.project, book.flat(), book.checked().fuel())?;
        proposal.lines.iter_mut().for_each(|line| avoid_clash(line, &mut edit));
        let safe: Vec<_> =
            proposal.lines.iter().filter(|it| it.is_safe()).map(|it| &*it.text).collect();
        if !self.write {
            output::print(edit.addition(&preview(&proposal)))?;
        } else if !safe.is_empty() {
            edit.append(&safe.join("\n"))?;
        }
        if !safe.is_empty() {
            self.summary(&book.path, safe.len(), &proposal).eprint();
        }
        Ok(tell_what_is_left(&proposal))
    }

    fn summary(&self, book: &str, lines: usize, proposal: &Proposal) -> Message {
        let killed = proposal.open.iter().zip(proposal.killed_by(Line::is_safe));
        let killed: Vec<_> = killed.filter_map(|(record, is)| is.then_some(record)).collect();
        let (suggestions, mutants) =
            (counted(lines, "suggestion"), counted(killed.len(), "mutant"));
        let title = if self.write {
            format!("appended {suggestions} to {book}, against {mutants}")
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

/// No evidence mends a false axiom, and the code that a suggestion records may be what is wrong.
fn tell_false_axioms(book: &OpenBook) -> Exit {
    let tested = book.explainer().axioms().iter().map(|&axiom| book.test_axiom(axiom));
    let refuted: Vec<_> = tested.filter(|axiom| axiom.result == AxiomResult::False).collect();
    refuted.iter().for_each(|axiom| axiom.message().eprint());
    if refuted.is_empty() { Exit::Fine } else { Exit::Findings }
}

/// Renames a line whose name an importer of the book has.
fn avoid_clash(line: &mut Line, edit: &mut BookEdit) {
    let (old, new) = (line.name(), edit.fresh_name(line.name()));
    if new != old {
        Message::notice(format!("the name `{old}` is taken, so this one is `{new}`")).eprint();
        line.rename(&new);
    }
}

/// Each line under the ids that it kills. Ids go stale, so `--write` leaves them out.
fn preview(Proposal { open, lines }: &Proposal) -> String {
    let piece = |Line { text, kills, warning }: &Line| {
        let warning = warning.as_ref().map(|it| format!("-- Warning: {it}\n")).unwrap_or_default();
        format!("{}\n{warning}{text}", comment(kills.iter().map(|&at| &*open[at].id)))
    };
    lines.iter().map(piece).collect::<Vec<_>>().join("\n\n")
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

/// Tells of the lines that `--write` leaves out, and of the findings that have none.
fn tell_what_is_left(proposal: &Proposal) -> Exit {
    for Line { text, warning, .. } in &proposal.lines {
        let Some(warning) = warning else { continue };
        Message::warning(warning)
            .note(format!("`--write` leaves it out:\n{text}"))
            .help("if only `cargo muro` checks this book, add it yourself")
            .eprint();
    }
    let findings_beyond = |counts: fn(&Line) -> bool| {
        let open = proposal.open.iter().zip(proposal.killed_by(counts));
        let left = open.filter(|(record, is_killed)| record.finding && !is_killed);
        left.map(|(record, _)| &record.id).collect::<Vec<_>>()
    };
    let without = findings_beyond(|_| true);
    if !without.is_empty() {
        let count = counted(without.len(), "finding");
        Message::warning(format!("no evidence was found for {count}: {}", listed(without)))
            .help("`cargo muro report` explains each, and `cargo muro accept` lets it stay")
            .eprint();
    }
    if findings_beyond(Line::is_safe).is_empty() { Exit::Fine } else { Exit::Findings }
}
