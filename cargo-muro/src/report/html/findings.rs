//! The mutants and the edits, as the page's scripts read them.

use std::borrow::Cow;

use muro_engine::finding;
use muro_engine::message::Message;
use muro_engine::record::Witness;
use muro_engine::remedy::Remedy;
use muro_engine::results::ComparedStep;
use muro_engine::text::printable;
use serde::Serialize;

use super::data::{Prose, book_number, file_number, prose};
use crate::report::change::Difference;
use crate::report::entries::Judges;
use crate::report::faults::{Fault, baseline};
use crate::report::lines::Place;
use crate::report::{Located, Report, suggestion};

type Commands<'a> = Vec<(&'a str, String)>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Mutant<'a> {
    id: Cow<'a, str>,
    name: &'a str,
    kind: usize,
    finding: bool,
    duplicate_of: Option<Cow<'a, str>>,
    definition: usize,
    operator: &'a str,
    file: usize,
    from: [usize; 2],
    to: [usize; 2],
    mutated: Cow<'a, str>,
    shared: [usize; 2],
    killers: Vec<usize>,
    broken: Vec<usize>,
    reachers: Vec<usize>,
    verdict: Prose,
    notes: Vec<Prose>,
    witness: &'a Option<Witness>,
    proof: Option<&'a str>,
    suggestion: Option<&'a str>,
    commands: Commands<'a>,
}

#[derive(Default, Serialize)]
pub struct Edit<'a> {
    title: Prose,
    advice: Vec<Prose>,
    book: Option<usize>,
    evidence: Option<&'a str>,
    commands: Commands<'a>,
    mutants: Vec<usize>,
    trace: Option<Trace<'a>>,
}

#[derive(Serialize)]
struct Trace<'a> {
    other: &'a str,
    last: Option<usize>,
    steps: &'a [ComparedStep],
}

impl<'a> Mutant<'a> {
    pub fn of(located: &Located<'a>, judges: Judges, report: &Report) -> Self {
        let record = located.record;
        let from_zero = |place: Place| [place.line - 1, place.utf16_column() - 1];
        let Difference { lead, trail, .. } = Difference::between(&record.original, &record.mutated);
        Self {
            id: printable(&record.id),
            name: record.local_id(),
            kind: record.standing as usize,
            finding: record.finding,
            duplicate_of: record.duplicate_of.as_deref().map(printable),
            definition: located.definition,
            operator: &record.operator,
            file: file_number(&record.file, report).expect("a located record's file is stored"),
            from: from_zero(located.start),
            to: from_zero(located.end),
            mutated: printable(&record.mutated),
            shared: [lead, trail].map(|text| printable(text).encode_utf16().count()),
            killers: judges.killers,
            broken: judges.broken,
            reachers: judges.reachers,
            verdict: prose(&format!("it {}", finding::verdict(record))),
            notes: finding::notes(record).iter().map(|note| prose(note)).collect(),
            witness: &record.witness,
            proof: record.same.as_ref().and_then(|same| same.proof.as_deref()),
            suggestion: suggestion(record),
            commands: finding::commands(&[record], report.book(located)),
        }
    }
}

impl<'a> Edit<'a> {
    /// What fails without being a mutant comes first, since it may make the rest untrue.
    pub fn all(report: &'a Report) -> Vec<Self> {
        let faults = report.faults.iter().map(|Fault { test, message, .. }| Self {
            trace: Trace::of(test, message, report),
            ..Self::mending(message)
        });
        faults.chain(report.remedies.iter().map(|remedy| Self::of(remedy, report))).collect()
    }

    fn mending(fault: &'a Message) -> Self {
        let mut texts = fault.texts();
        let mut edit = Self { title: prose(texts.next().unwrap_or_default()), ..Self::default() };
        for text in texts {
            match text.split_once(": ").filter(|(_, rest)| rest.starts_with("cargo muro ")) {
                Some((purpose, command)) => edit.commands.push((purpose, command.to_owned())),
                None => edit.advice.push(prose(text)),
            }
        }
        edit
    }

    fn of(remedy: &Remedy<'a>, report: &Report) -> Self {
        Self {
            title: remedy.title_parts().map(|part| printable(part).into_owned()).into(),
            advice: [remedy.advice()].into_iter().chain(remedy.warning()).map(prose).collect(),
            book: book_number(remedy.path(), report),
            evidence: remedy.evidence(),
            trace: None,
            commands: remedy.commands(),
            mutants: remedy.findings.iter().map(|&(at, _)| at).collect(),
        }
    }
}

impl<'a> Trace<'a> {
    /// The steps behind a failing test, if it is an oracle's and they are known.
    fn of(test: &str, fault: &Message, report: &'a Report) -> Option<Self> {
        let mut all = report.results.books.iter().flat_map(|book| &book.disagreements);
        let headline = fault.texts().next()?;
        let found = all.find(|it| baseline(&it.oracle) == test && it.headline == headline)?;
        let trace = Self { other: &found.other, last: found.step, steps: &found.steps };
        (!trace.steps.is_empty()).then_some(trace)
    }
}
