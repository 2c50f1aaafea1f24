//! The run as the page's scripts read it. `types.d.ts` declares the same shapes for them.

use std::borrow::Cow;

use muro_engine::notices::sample_caveat;
use muro_engine::oracle::Figures;
use muro_engine::record::{Record, Standing, split_name};
use muro_engine::tally;
use muro_engine::text::printable;
use serde::Serialize;

use super::findings::{Edit, Mutant};
use super::meanings;
use crate::report::lines::file_and_line;
use crate::report::scores::percent;
use crate::report::{Report, entries, prose};

pub type Prose = Vec<String>;

#[derive(Serialize)]
pub struct Run<'a> {
    title: String,
    sampled: bool,
    notices: Vec<Prose>,
    tally: Tally,
    kinds: [Kind; Standing::ALL.len()],
    books: Vec<Book<'a>>,
    files: Vec<File<'a>>,
    definitions: Vec<Definition>,
    entries: Vec<Entry>,
    mutants: Vec<Mutant<'a>>,
    edits: Vec<Edit<'a>>,
    oracles: Vec<Oracle<'a>>,
}

#[derive(Serialize)]
struct Kind {
    key: String,
    label: &'static str,
    meaning: &'static str,
    viable: bool,
}

#[derive(Serialize)]
struct Tally {
    score: String,
    percent: f64,
    mutants: usize,
    kills: usize,
    findings: usize,
    counts: [usize; Standing::ALL.len()],
}

#[derive(Serialize)]
struct Book<'a> {
    path: Cow<'a, str>,
    tally: Tally,
}

#[derive(Serialize)]
struct File<'a> {
    path: Cow<'a, str>,
    lines: Vec<Cow<'a, str>>,
}

#[derive(Serialize)]
struct Declared {
    key: String,
    name: String,
    book: usize,
    file: Option<usize>,
    line: usize,
}

#[derive(Serialize)]
struct Entry {
    #[serde(flatten)]
    declared: Declared,
    evidence: bool,
    axiom: Option<Prose>,
}

#[derive(Serialize)]
struct Definition {
    #[serde(flatten)]
    declared: Declared,
    capped: bool,
    shown: bool,
    tally: Tally,
}

#[derive(Serialize)]
struct Oracle<'a> {
    name: Cow<'a, str>,
    figures: Vec<(&'a str, &'a str, &'static str)>,
    gaps: Vec<(usize, Cow<'a, str>)>,
    missed: &'a [usize],
}

impl<'a> Run<'a> {
    pub fn of(report: &'a Report) -> Self {
        let records = || report.results.distinct();
        let books = report.results.books.iter().map(|book| Book {
            path: printable(&book.path),
            tally: Tally::of(records().filter(|record| record.book == book.path)),
        });
        let files = report.files.iter().map(|(path, lines)| File {
            path: printable(path),
            lines: lines.text().lines().map(printable).collect(),
        });
        let definitions = report.scores.iter().map(|score| {
            let place = file_and_line(&score.definition.location);
            Definition {
                declared: Declared::new(&score.name, &score.book.path, place, report),
                capped: score.definition.capped,
                shown: score.is_shown(),
                tally: Tally::of(score.records.iter().copied()),
            }
        });
        let (entries, judges) = entries::number(report.results);
        let entries = entries.into_iter().map(|entry| Entry {
            declared: Declared::new(&entry.name, entry.book, entry.place, report),
            evidence: entry.is_evidence,
            axiom: entry.axiom.map(|it| prose(&format!("the axiom {}", it.summary()))),
        });
        let mutants = report.mutants.iter().zip(judges);
        Self {
            title: printable(&report.title()).into_owned(),
            sampled: sample_caveat(&report.results.books).is_some(),
            notices: report.notices.iter().map(|notice| prose(&notice.sentence())).collect(),
            tally: Tally::of(records()),
            kinds: Standing::ALL.map(Kind::of),
            books: books.collect(),
            files: files.collect(),
            definitions: definitions.collect(),
            entries: entries.collect(),
            mutants: mutants.map(|(mutant, judges)| Mutant::of(mutant, judges, report)).collect(),
            edits: Edit::all(report),
            oracles: report.oracles.iter().map(Oracle::of).collect(),
        }
    }
}

impl Kind {
    fn of(standing: Standing) -> Self {
        let (label, viable) = (standing.label(), standing.is_scored());
        Self {
            key: label.replace(' ', "-"),
            label,
            meaning: meanings::of_standing(standing),
            viable,
        }
    }
}

impl Tally {
    fn of<'a>(records: impl Iterator<Item = &'a Record>) -> Self {
        let (mut counts, mut findings) = ([0; Standing::ALL.len()], 0);
        let tally = tally::Tally::of(records.inspect(|record| {
            counts[record.standing as usize] += 1;
            findings += usize::from(record.finding);
        }));
        Self {
            score: percent(tally.score()),
            percent: tally.score().unwrap_or(-1.0),
            mutants: tally.total(),
            kills: tally.kills(),
            findings,
            counts,
        }
    }
}

impl Declared {
    fn new(key: &str, book: &str, place: Option<(&str, usize)>, report: &Report) -> Self {
        let key = printable(key).into_owned();
        Self {
            name: split_name(&key).1.to_owned(),
            key,
            book: book_number(book, report).unwrap_or_default(),
            file: place.and_then(|(file, _)| file_number(file, report)),
            line: place.map_or(0, |(_, line)| line.saturating_sub(1)),
        }
    }
}

impl<'a> Oracle<'a> {
    fn of(Figures { name, figures, gaps, blind_spots }: &'a Figures) -> Self {
        let figures = figures
            .iter()
            .map(|(label, value)| (*label, &**value, meanings::of_figure(label)))
            .collect();
        let gaps = gaps.iter().map(|(mutant, place)| (*mutant, printable(place))).collect();
        Self { name: printable(name), figures, gaps, missed: blind_spots }
    }
}

pub fn book_number(path: &str, report: &Report) -> Option<usize> {
    report.results.books.iter().position(|book| book.path == path)
}

pub fn file_number(path: &str, report: &Report) -> Option<usize> {
    report.files.keys().position(|known| *known == path)
}

pub fn prose(sentence: &str) -> Prose {
    prose::pieces(&printable(sentence)).into_iter().map(str::to_owned).collect()
}
