//! JUnit XML: a suite for each book, and a case for each mutant, as `cargo test` sees it.

use std::io;

use muro_engine::finding;
use muro_engine::record::Status;
use muro_engine::text::printable;
use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::{ElementWriter, Writer};

use super::faults::{self, Fault};
use super::{Located, Report};

type Xml = Writer<Vec<u8>>;

struct Case<'a> {
    suite: &'a str,
    name: &'a str,
    place: Option<(&'a str, usize)>,
    problem: Option<Problem>,
}

/// Why a case did not pass.
struct Problem {
    /// `failure`, `error` or `skipped`.
    tag: &'static str,
    message: String,
    details: Option<String>,
}

impl<'a> Case<'a> {
    fn of(mutant: &Located<'a>, report: &Report) -> Self {
        let record = mutant.record;
        let fails = record.finding;
        let tag = match record.status {
            Status::OutOfFuel if fails => Some("error"),
            _ if fails => Some("failure"),
            _ => (!record.standing.is_killed()).then_some("skipped"),
        };
        let details =
            || format!("{}\n{}\n\n{}", record.location, report.explanation(mutant), record.diff);
        let problem = tag.map(|tag| Problem {
            tag,
            message: finding::title(record),
            details: fails.then(details),
        });
        Self {
            suite: &record.book,
            name: &record.id,
            place: Some((&record.file, mutant.start.line)),
            problem,
        }
    }

    fn write(&self, xml: &mut Xml) -> io::Result<()> {
        let mut attributes =
            vec![("name", self.name.to_owned()), ("classname", class_name(self.suite))];
        if let Some((file, line)) = self.place {
            attributes.extend([("file", file.to_owned()), ("line", line.to_string())]);
        }
        let case = element(xml, "testcase", &attributes);
        match &self.problem {
            None => case.write_empty().map(drop),
            Some(problem) => case.write_inner_content(|xml| problem.write(xml)).map(drop),
        }
    }
}

impl Problem {
    fn write(&self, xml: &mut Xml) -> io::Result<()> {
        let problem = element(xml, self.tag, &[("message", self.message.clone())]);
        match &self.details {
            None => problem.write_empty().map(drop),
            Some(details) => {
                problem.write_text_content(BytesText::new(&allowed(details))).map(drop)
            }
        }
    }
}

pub fn xml(report: &Report) -> String {
    let mut cases: Vec<_> = report.mutants.iter().map(|mutant| Case::of(mutant, report)).collect();
    let faults = faults::each(report.results);
    cases.extend(faults.iter().map(|Fault { test: name, message, .. }| {
        let problem = Problem { tag: "failure", message: message.sentence(), details: None };
        Case { suite: "muro", name, place: None, problem: Some(problem) }
    }));
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    write_suites(&mut xml, &cases).expect("writing to memory succeeds");
    String::from_utf8(xml.into_inner()).expect("only text was written") + "\n"
}

/// Jenkins takes what follows the last dot for the class, and what precedes it for the package.
fn class_name(book: &str) -> String {
    let path = book.trim_start_matches("../");
    path.strip_suffix(".muro").unwrap_or(path).replace('.', "_").replace('/', ".")
}

fn write_suites(xml: &mut Xml, cases: &[Case]) -> io::Result<()> {
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    element(xml, "testsuites", &totals("muro", cases)).write_inner_content(|xml| {
        for suite in cases.chunk_by(|a, b| a.suite == b.suite) {
            element(xml, "testsuite", &totals(suite[0].suite, suite))
                .write_inner_content(|xml| suite.iter().try_for_each(|case| case.write(xml)))?;
        }
        Ok(())
    })?;
    Ok(())
}

fn totals(name: &str, cases: &[Case]) -> [(&'static str, String); 5] {
    let problems = cases.iter().flat_map(|case| &case.problem);
    let count = |tag| problems.clone().filter(|problem| problem.tag == tag).count().to_string();
    [
        ("name", name.to_owned()),
        ("tests", cases.len().to_string()),
        ("failures", count("failure")),
        ("errors", count("error")),
        ("skipped", count("skipped")),
    ]
}

fn element<'x>(
    xml: &'x mut Xml,
    tag: &'static str,
    attributes: &[(&str, String)],
) -> ElementWriter<'x, Vec<u8>> {
    attributes.iter().fold(xml.create_element(tag), |element, (name, value)| {
        element.with_attribute((*name, &*allowed(value)))
    })
}

/// XML 1.0 has no way to write most control characters, nor these two.
fn allowed(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
