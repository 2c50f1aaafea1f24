//! The remedies as plain text, for a terminal and for annotations.

use anstyle::{AnsiColor, Style};
use muro_engine::finding;
use muro_engine::record::Record;
use muro_engine::remedy::Remedy;
use muro_engine::text::{abbreviate, clipped, counted, listed, printable};

use super::change;
use super::table::BOLD;

const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();

/// How many of a remedy's findings get a line of their own, and the longest such line.
const MOST_LINES: usize = 12;
const LINE_WIDTH: usize = 1000;

/// A numbered list, with colours. The first `details` remedies are given in full.
pub fn list(remedies: &[Remedy], details: usize) -> Vec<String> {
    let (first, rest) = remedies.split_at(details.min(remedies.len()));
    let numbered = first.iter().zip(1..).map(|(remedy, number)| {
        let body = body(remedy).join("\n    ").replace("\n    \n", "\n\n");
        format!("{BOLD}{number:>2}. {}{BOLD:#}\n    {body}", printable(&remedy.headline()))
    });
    let mut paragraphs: Vec<_> = numbered.collect();
    if !rest.is_empty() {
        let count = counted(rest.len(), if first.is_empty() { "edit" } else { "more edit" });
        let lead = format!("{BOLD}{count}{BOLD:#} (`--details N` explains the first N):");
        let items = rest.iter().zip(first.len() + 1..).map(|(remedy, number)| remedy.brief(number));
        paragraphs.push([lead].into_iter().chain(items).collect::<Vec<_>>().join("\n"));
    }
    paragraphs
}

/// All that follows a remedy's headline, line by line, with colours.
pub fn body(remedy: &Remedy) -> Vec<String> {
    let evidence = printable(remedy.evidence().unwrap_or_default());
    let mut lines: Vec<_> = evidence.lines().map(|it| format!("  {GREEN}{it}{GREEN:#}")).collect();
    lines.extend([remedy.advice().to_owned(), String::new()]);
    let records: Vec<_> = remedy.records().collect();
    let (shown, rest) = records.split_at(MOST_LINES.min(records.len()));
    for (at, record) in shown.iter().enumerate() {
        let (id, location) = (abbreviate(&record.id, 200), abbreviate(&record.location, 400));
        let (label, change) = (record.standing.label(), change::sentence(record));
        lines.push(format!("{location}: {id} {RED}{label}{RED:#}: {change}"));
        if at < remedy.explained() {
            let facts = change::lines(record).into_iter().chain(facts(record));
            let fitted = |fact: String| printable(&clipped(&fact, LINE_WIDTH)).replace('\n', " ");
            lines.extend(facts.map(|fact| format!("    {}", fitted(fact))));
        }
    }
    if !rest.is_empty() {
        lines.push(format!("and {}", printable(&listed(rest.iter().map(|record| &record.id)))));
    }
    let commands = remedy.commands();
    lines.extend((!commands.is_empty()).then(String::new));
    lines.extend(commands.iter().map(|(purpose, line)| format!("{purpose}: {}", printable(line))));
    lines
}

/// What is known of a mutant, a sentence each.
pub fn facts(record: &Record) -> impl Iterator<Item = String> {
    let verdict = format!("it {}", finding::verdict(record));
    [verdict].into_iter().chain(finding::witness_note(record)).chain(finding::notes(record))
}
