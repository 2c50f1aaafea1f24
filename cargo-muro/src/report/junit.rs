//! JUnit XML: a suite for each book, and a case for each mutant, as `cargo test` sees it.

use std::io;

use muro_harness::finding;
use muro_harness::record::Status;
use muro_harness::text::printable;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{Located, Report};

type Xml = Writer<Vec<u8>>;

pub fn xml(report: &Report) -> String {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    write_suites(&mut xml, report).expect("writing to memory succeeds");
    String::from_utf8(xml.into_inner()).expect("only text was written") + "\n"
}

fn write_suites(xml: &mut Xml, report: &Report) -> io::Result<()> {
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let all: Vec<_> = report.mutants.iter().collect();
    element(xml, "testsuites", &totals("muro", &all, report)).write_inner_content(|xml| {
        for book in all.chunk_by(|a, b| a.record.book == b.record.book) {
            element(xml, "testsuite", &totals(&book[0].record.book, book, report))
                .write_inner_content(|xml| {
                    book.iter().try_for_each(|mutant| write_case(xml, mutant, report))
                })?;
        }
        Ok(())
    })?;
    Ok(())
}

fn write_case(xml: &mut Xml, mutant: &Located, report: &Report) -> io::Result<()> {
    let record = mutant.record;
    let attributes = [
        ("name", record.id.clone()),
        ("classname", record.book.clone()),
        ("file", record.file.clone()),
        ("line", mutant.start.line.to_string()),
    ];
    let case = element(xml, "testcase", &attributes);
    let Some(tag) = problem(mutant, report) else { return case.write_empty().map(drop) };
    let message = ("message", finding::title(record));
    case.write_inner_content(|xml| {
        if tag == "skipped" {
            return element(xml, tag, &[message]).write_empty().map(drop);
        }
        let body =
            format!("{}\n{}\n\n{}", record.location, report.explanation(mutant), record.diff);
        element(xml, tag, &[message, ("type", record.status.to_string())])
            .write_text_content(BytesText::new(&allowed(&body)))
            .map(drop)
    })
    .map(drop)
}

/// The element that says why a case did not pass.
fn problem(Located { record, .. }: &Located, report: &Report) -> Option<&'static str> {
    match record.status {
        Status::OutOfFuel => Some("error"),
        _ if finding::fails(record, report.settings) => Some("failure"),
        status if !status.is_viable() || record.accepted.is_some() => Some("skipped"),
        _ => None,
    }
}

fn totals(name: &str, mutants: &[&Located], report: &Report) -> [(&'static str, String); 5] {
    let count =
        |tag| mutants.iter().filter(|it| problem(it, report) == Some(tag)).count().to_string();
    [
        ("name", name.to_owned()),
        ("tests", mutants.len().to_string()),
        ("failures", count("failure")),
        ("errors", count("error")),
        ("skipped", count("skipped")),
    ]
}

fn element<'x>(
    xml: &'x mut Xml,
    tag: &'static str,
    attributes: &[(&str, String)],
) -> quick_xml::ElementWriter<'x, Vec<u8>> {
    attributes.iter().fold(xml.create_element(tag), |element, (name, value)| {
        element.with_attribute((*name, &*allowed(value)))
    })
}

/// XML 1.0 has no way to write most control characters, nor these two.
fn allowed(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
