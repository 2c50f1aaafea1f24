//! Stryker's mutation testing report, which mutation-testing-elements shows.

use std::collections::BTreeMap;

use muro_engine::record::Standing;
use serde::Serialize;
use serde_json::{Value, json};

use super::entries::{self, Entry, Judges};
use super::lines::Place;
use super::{Located, Report, json_for_script};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Root<'a> {
    schema_version: &'static str,
    framework: Value,
    thresholds: Value,
    files: BTreeMap<&'a str, File<'a>>,
    test_files: BTreeMap<&'a str, Value>,
}

#[derive(Serialize)]
struct File<'a> {
    language: &'static str,
    source: &'a str,
    mutants: Vec<Mutant<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Mutant<'a> {
    id: &'a str,
    mutator_name: &'a str,
    replacement: &'a str,
    location: Location,
    status: &'static str,
    status_reason: String,
    killed_by: Vec<&'a str>,
    covered_by: Vec<&'a str>,
}

#[derive(Serialize)]
struct Location {
    start: Position,
    end: Position,
}

#[derive(Serialize)]
struct Position {
    line: usize,
    column: usize,
}

impl From<Place<'_>> for Position {
    fn from(place: Place) -> Self {
        Self { line: place.line, column: place.utf16_column() }
    }
}

pub fn json(report: &Report) -> String {
    let (entries, judges) = entries::number(report.results);
    let mut files = BTreeMap::new();
    for (located, judges) in
        report.mutants.iter().zip(&judges).filter(|(it, _)| it.record.duplicate_of.is_none())
    {
        let path = &*located.record.file;
        let source = report.files[path].text();
        let file = files.entry(path).or_insert(File { language: "muro", source, mutants: vec![] });
        file.mutants.push(mutant(report, located, judges, &entries));
    }
    let root = Root {
        schema_version: "2",
        framework: json!({ "name": "muro", "version": env!("CARGO_PKG_VERSION") }),
        thresholds: json!({ "high": 80, "low": 60 }),
        files,
        test_files: test_files(report, &entries),
    };
    // Pipelines paste this file into a script element.
    json_for_script(&root) + "\n"
}

fn mutant<'a>(
    report: &Report,
    at: &Located<'a>,
    judges: &Judges,
    entries: &'a [Entry],
) -> Mutant<'a> {
    let names = |indices: &[usize]| indices.iter().map(|&index| &*entries[index].name).collect();
    let record = at.record;
    Mutant {
        id: &record.id,
        mutator_name: &record.operator,
        replacement: &record.mutated,
        location: Location { start: at.start.into(), end: at.end.into() },
        status: match record.standing {
            Standing::Killed | Standing::KilledByError | Standing::KilledByOracle => "Killed",
            Standing::Survived | Standing::BrokenProof | Standing::KnownGap => "Survived",
            Standing::NoCoverage => "NoCoverage",
            // Stryker would count a `Timeout` as a kill.
            Standing::OutOfFuel => "RuntimeError",
            Standing::Equivalent | Standing::AcceptedSame => "Ignored",
            Standing::Discarded => "CompileError",
        },
        status_reason: report.explanation(at),
        killed_by: names(&judges.killers),
        covered_by: names(&judges.reachers),
    }
}

/// The entries as tests. Those without a stored source go in the file without a name.
fn test_files<'a>(report: &Report, entries: &[Entry<'a>]) -> BTreeMap<&'a str, Value> {
    let mut tests = BTreeMap::<_, Vec<_>>::new();
    for Entry { name, place, .. } in entries {
        let mut test = json!({ "id": name, "name": name });
        let place = place.filter(|(file, _)| report.files.contains_key(file));
        if let Some((_, line)) = place {
            test["location"] = json!({ "start": { "line": line, "column": 1 } });
        }
        tests.entry(place.map_or("", |(file, _)| file)).or_default().push(test);
    }
    let file = |(path, tests)| match report.files.get(path) {
        Some(lines) => (path, json!({ "source": lines.text(), "tests": tests })),
        None => (path, json!({ "tests": tests })),
    };
    tests.into_iter().map(file).collect()
}
