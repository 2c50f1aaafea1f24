//! The run as the page's scripts read it. `types.d.ts` declares the same shapes for them.

use std::borrow::Cow;
use std::collections::HashMap;

use muro_engine::finding;
use muro_engine::oracle::Figures;
use muro_engine::record::{Record, Witness};
use muro_engine::tally;
use muro_engine::text::printable;
use serde::Serialize;

use crate::report::change::Difference;
use crate::report::entries::{self, Judges};
use crate::report::lines::{Place, file_and_line};
use crate::report::scores::percent;
use crate::report::{Located, Report, kind, prose, suggestion};

type Prose = Vec<String>;

#[derive(Serialize)]
pub struct Run<'a> {
    title: String,
    notices: Vec<Prose>,
    tally: Tally,
    kinds: [Kind; kind::Kind::ALL.len()],
    files: Vec<File<'a>>,
    definitions: Vec<Definition<'a>>,
    entries: Vec<Entry>,
    mutants: Vec<Mutant<'a>>,
    oracles: Vec<Oracle<'a>>,
}

#[derive(Serialize)]
struct Kind {
    key: String,
    label: &'static str,
    finding: bool,
    viable: bool,
}

#[derive(Serialize)]
struct Tally {
    score: String,
    findings: usize,
    counts: [usize; kind::Kind::ALL.len()],
}

#[derive(Serialize)]
struct File<'a> {
    path: Cow<'a, str>,
    lines: Vec<Cow<'a, str>>,
}

#[derive(Serialize)]
struct Entry {
    name: String,
    file: Option<usize>,
    line: usize,
    evidence: bool,
}

#[derive(Serialize)]
struct Definition<'a> {
    name: Cow<'a, str>,
    file: usize,
    line: usize,
    capped: bool,
    tally: Tally,
}

#[derive(Serialize)]
struct Mutant<'a> {
    id: Cow<'a, str>,
    kind: usize,
    definition: usize,
    operator: &'a str,
    from: [usize; 2],
    to: [usize; 2],
    mutated: Cow<'a, str>,
    shared: [usize; 2],
    killers: Vec<usize>,
    reachers: Vec<usize>,
    notes: Vec<Prose>,
    witness: &'a Option<Witness>,
    suggestion: Option<&'a str>,
    commands: Vec<(&'static str, String)>,
}

#[derive(Serialize)]
struct Oracle<'a> {
    name: Cow<'a, str>,
    figures: &'a [(&'static str, String)],
    gaps: Vec<(usize, Cow<'a, str>)>,
}

impl<'a> Run<'a> {
    pub fn of(report: &'a Report) -> Self {
        let numbers: HashMap<_, _> = report.files.keys().copied().zip(0..).collect();
        let numbered =
            |(file, line): (&str, usize)| Some((*numbers.get(file)?, line.saturating_sub(1)));
        let files = report.files.iter().map(|(path, lines)| File {
            path: printable(path),
            lines: lines.text().lines().map(printable).collect(),
        });
        let definitions = report.scores.iter().map(|score| {
            let place = file_and_line(&score.definition.location).and_then(numbered);
            let (file, line) = place.unwrap_or_default();
            let (capped, tally) =
                (score.definition.capped, Tally::of(score.records.iter().copied()));
            Definition { name: printable(&score.name), file, line, capped, tally }
        });
        let (entries, judges) = entries::number(report.results);
        let entries = entries.into_iter().map(|entry| {
            let (file, line) = entry.place.and_then(numbered).unzip();
            let name = printable(&entry.name).into_owned();
            Entry { name, file, line: line.unwrap_or_default(), evidence: entry.is_evidence }
        });
        let mutants = report.mutants.iter().zip(judges);
        let tally = Tally::of(report.results.records.iter());
        Self {
            title: printable(&report.title()).into_owned(),
            notices: report.notices.iter().map(|notice| prose(&notice.sentence())).collect(),
            tally,
            kinds: kind::Kind::ALL.map(Kind::of),
            files: files.collect(),
            definitions: definitions.collect(),
            entries: entries.collect(),
            mutants: mutants.map(|(mutant, judges)| Mutant::of(mutant, judges, report)).collect(),
            oracles: report.oracles.iter().map(Oracle::of).collect(),
        }
    }
}

impl Kind {
    fn of(kind: kind::Kind) -> Self {
        let (label, finding, viable) = (kind.label(), kind.is_finding(), kind.is_viable());
        Self { key: label.replace(' ', "-"), label, finding, viable }
    }
}

impl Tally {
    fn of<'a>(records: impl Iterator<Item = &'a Record> + Clone) -> Self {
        let mut counts = [0; kind::Kind::ALL.len()];
        records.clone().for_each(|record| counts[kind::Kind::of(record) as usize] += 1);
        let findings = records.clone().filter(|record| record.finding).count();
        Self { score: percent(tally::Tally::of(records).score()), findings, counts }
    }
}

impl<'a> Mutant<'a> {
    fn of(located: &Located<'a>, Judges { killers, reachers }: Judges, report: &Report) -> Self {
        let record = located.record;
        let from_zero = |place: Place| [place.line - 1, place.utf16_column() - 1];
        let notes =
            [format!("it {}", finding::verdict(record))].into_iter().chain(finding::notes(record));
        let Difference { lead, trail, .. } = Difference::between(&record.original, &record.mutated);
        Self {
            id: printable(&record.id),
            kind: kind::Kind::of(record) as usize,
            definition: located.definition,
            operator: &record.operator,
            from: from_zero(located.start),
            to: from_zero(located.end),
            mutated: printable(&record.mutated),
            shared: [lead, trail].map(|text| printable(text).encode_utf16().count()),
            killers,
            reachers,
            notes: notes.map(|note| prose(&note)).collect(),
            witness: &record.witness,
            suggestion: suggestion(record),
            commands: finding::commands(record, report.book(located)),
        }
    }
}

impl<'a> Oracle<'a> {
    fn of(Figures { name, figures, gaps }: &'a Figures) -> Self {
        let gaps = gaps.iter().map(|(mutant, place)| (*mutant, printable(place))).collect();
        Self { name: printable(name), figures, gaps }
    }
}

fn prose(sentence: &str) -> Prose {
    prose::pieces(&printable(sentence)).into_iter().map(str::to_owned).collect()
}
