//! Turns results into reports. Each format is one module that reads a [`Report`].

mod change;
mod entries;
mod faults;
mod gate;
pub mod github;
mod html;
mod junit;
mod lines;
mod markdown;
pub mod matrix;
mod prose;
mod scores;
mod steps;
mod stryker;
mod summary;
mod table;

use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};

use anyhow::Context;
use muro_engine::message::Message;
use muro_engine::notices::{Brief, blind_spots, remarks, sample_caveat};
use muro_engine::oracle::{self, Figures};
use muro_engine::record::Record;
use muro_engine::remedy::{self, Remedy};
use muro_engine::results::{BookInfo, Results};
use muro_engine::tally::Tally;
use muro_engine::{finding, json};

use self::faults::Fault;
pub use self::gate::Gate;
use self::lines::{Lines, Place};
use self::scores::{Score, percent};
pub use self::summary::summary;

/// A report that is asked for by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// report.html: one page that works offline
    Html,
    /// stryker.json: for the mutation-testing-elements viewer
    Stryker,
    /// junit.xml: a test case for each mutant
    Junit,
    /// report.md: for a pull request or a job summary
    Markdown,
    /// Annotations for GitHub Actions, on standard output
    Github,
}

impl Format {
    /// The name of its file, if it has one.
    pub fn file_name(self) -> Option<&'static str> {
        match self {
            Self::Html => Some("report.html"),
            Self::Stryker => Some("stryker.json"),
            Self::Junit => Some("junit.xml"),
            Self::Markdown => Some("report.md"),
            Self::Github => None,
        }
    }

    /// The name and the contents of that file.
    pub fn file(self, report: &Report) -> Option<(&'static str, String)> {
        self.file_name().zip(Some(match self {
            Self::Html => html::page(report),
            Self::Stryker => stryker::json(report),
            Self::Junit => junit::xml(report),
            Self::Markdown => markdown::text(report),
            Self::Github => return None,
        }))
    }
}

/// Results, with what several formats work out from them.
pub struct Report<'a> {
    results: &'a Results,
    /// The project's folder.
    root: &'a Path,
    files: BTreeMap<&'a str, Lines<'a>>,
    mutants: Vec<Located<'a>>,
    scores: Vec<Score<'a>>,
    tally: Tally,
    remedies: Vec<Remedy<'a>>,
    oracles: Vec<Figures>,
    /// What fails without being a mutant.
    faults: Vec<Fault<'a>>,
    /// What limits the meaning of the score.
    notices: Vec<Message>,
}

/// A record, with the place of its change.
struct Located<'a> {
    record: &'a Record,
    start: Place<'a>,
    /// Just after the replaced text.
    end: Place<'a>,
    /// The index of its definition's score.
    definition: usize,
}

impl<'a> Report<'a> {
    /// Fails on stored records that do not go with the stored sources.
    pub fn new(results: &'a Results, root: &'a Path) -> anyhow::Result<Self> {
        let sources = results.books.iter().flat_map(|book| &book.sources);
        let files: BTreeMap<_, _> =
            sources.map(|(path, text)| (&**path, Lines::new(text))).collect();
        let mut scores = scores::Scores::new(results);
        let mut locate = |record: &'a Record| {
            let lines = files.get(&*record.file)?;
            let (start, end) = (lines.place(record.span.start)?, lines.place(record.span.end)?);
            (record.span.start <= record.span.end).then_some(())?;
            Some(Located { record, start, end, definition: scores.add(record)? })
        };
        let mutants = results.records.iter().map(|record| {
            locate(record).with_context(|| {
                format!("the stored sources do not hold `{}`; judge the books again", record.id)
            })
        });
        let mutants = mutants.collect::<anyhow::Result<_>>()?;
        let scores = scores.finish();
        let tally = Tally::of(&results.records);
        let faults = faults::grouped(results);
        let briefs: Vec<_> = results.records.iter().map(Brief::from).collect();
        let mut notices = blind_spots(&results.books, &briefs);
        notices.extend(remarks(&briefs));
        let oracles = oracle::figures(results);
        Ok(Self {
            results,
            root,
            files,
            mutants,
            scores,
            tally,
            remedies: remedy::remedies(results),
            oracles,
            faults,
            notices,
        })
    }

    /// Adds something that the reader of any format should know first.
    pub fn add_notice(&mut self, notice: Message) {
        self.notices.insert(0, notice);
    }

    fn book(&self, mutant: &Located) -> &'a BookInfo {
        self.scores[mutant.definition].book
    }

    /// The books' paths, or their number if they are many.
    fn title(&self) -> String {
        let paths: Vec<_> = self.results.books.iter().map(|book| &*book.path).collect();
        if paths.len() > 2 { format!("{} books", paths.len()) } else { paths.join(", ") }
    }

    /// The score, with what must be known beside it.
    fn score(&self) -> String {
        let score = percent(self.tally.score());
        sample_caveat(&self.results.books).map_or(score.clone(), |it| format!("{score} ({it})"))
    }

    /// What fails without being a mutant, then the notices.
    fn messages(&self) -> impl Iterator<Item = &Message> {
        self.faults.iter().map(|fault| &fault.message).chain(&self.notices)
    }

    /// The mutants that fail as tests.
    fn failures(&self) -> impl Iterator<Item = &Located<'a>> {
        self.mutants
            .iter()
            .filter(|mutant| mutant.record.finding && mutant.record.duplicate_of.is_none())
    }

    /// What is known of a mutant and what to do next, as plain text.
    fn explanation(&self, mutant: &Located) -> String {
        let record = mutant.record;
        let mut lines = vec![finding::title(record), change::sentence(record)];
        lines.extend(finding::witness_note(record));
        lines.extend(finding::notes(record));
        lines.extend(suggestion(record).map(|text| format!("{SUGGESTION_LEAD}\n{text}")));
        let commands = finding::commands(&[record], self.book(mutant));
        lines.extend(commands.iter().map(|(purpose, command)| format!("{purpose}: {command}")));
        lines.join("\n")
    }
}

/// JSON without a `<`, so that nothing in it can end a script element or open a comment there.
fn json_for_script(value: &impl serde::Serialize) -> String {
    json::to_line(value).replace('<', "\\u003c")
}

/// The suggested evidence: the witness's, or else an oracle's.
fn suggestion(record: &Record) -> Option<&str> {
    record.suggestion.as_deref().or_else(|| finding::oracle_suggestion(record))
}

/// A record's file. The command shows it from the working directory, a test from the project's.
pub fn on_disk(file: &str, root: &Path) -> PathBuf {
    path::absolute(file).ok().filter(|path| path.exists()).unwrap_or_else(|| root.join(file))
}

/// A suggestion records what the book does today, right or wrong.
const SUGGESTION_LEAD: &str = "If the book's answer is right, this evidence kills the mutant:";
