//! The summary for a terminal: findings, then scores, then what qualifies them.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use muro_engine::finding;
use muro_engine::message::Message;
use muro_engine::oracle::Figures;
use muro_engine::text::{abbreviate, counted};

use super::kind::Kind;
use super::scores::{Score, percent};
use super::table::{BOLD, table};
use super::{Located, Report, change};

const RED: Style = AnsiColor::Red.on_default();

/// The summary, with colours. The first `details` findings get a whole message, the rest a line.
pub fn summary(report: &Report, details: usize) -> String {
    let failures: Vec<_> = report.failures().collect();
    let (first, rest) = failures.split_at(details.min(failures.len()));
    let mut paragraphs: Vec<_> = first.iter().map(|mutant| in_full(mutant, report)).collect();
    if !rest.is_empty() {
        paragraphs.push(brief_findings(rest, !first.is_empty()));
    }
    if !report.scores.is_empty() {
        paragraphs.push(score_table(&report.scores));
    }
    paragraphs.extend(report.oracles.iter().map(|oracle| oracle_figures(oracle, report)));
    let notices = report.notices.iter().map(Message::styled);
    let score = percent(report.tally.score());
    let closing = notices.chain([format!("{BOLD}{}; score {score}{BOLD:#}", report.tally)]);
    paragraphs.push(closing.collect::<Vec<_>>().join("\n"));
    paragraphs.join("\n\n") + "\n"
}

fn in_full(mutant: &Located, report: &Report) -> String {
    let diff = format!("as a diff:\n{}", change::lines(mutant.record).join("\n"));
    finding::message_showing(Some(diff), mutant.record, report.book(mutant)).styled()
}

fn brief_findings(findings: &[&Located], follows_others: bool) -> String {
    let count = counted(findings.len(), if follows_others { "more finding" } else { "finding" });
    let mut text = format!("{BOLD}{count}{BOLD:#} (`--details N` explains the first N):");
    for Located { record, .. } in findings {
        let (id, location) = (abbreviate(&record.id, 200), abbreviate(&record.location, 400));
        let label = Kind::of(record).label();
        let _ =
            write!(text, "\n  {location}: {id} {RED}{label}{RED:#}: {}", change::sentence(record));
    }
    text
}

fn oracle_figures(Figures { name, figures, gaps }: &Figures, report: &Report) -> String {
    let mut lines = vec![format!("{BOLD}Oracle `{}`{BOLD:#}", abbreviate(name, 200))];
    lines.extend(figures.iter().map(|(label, value)| format!("  {label:18}{value}")));
    lines.extend((!gaps.is_empty()).then(|| "  It kills these, and the evidence does not:".into()));
    lines.extend(gaps.iter().map(|(at, place)| {
        format!("    {}", abbreviate(&format!("{}: {place}", report.mutants[*at].record.id), 400))
    }));
    lines.join("\n")
}

fn score_table(scores: &[Score]) -> String {
    let rows = scores.iter().map(|score| {
        let style = if score.findings() > 0 { RED } else { Style::new() };
        (style, &*score.name, score.cells())
    });
    table("Definition", Score::COLUMNS, rows.collect())
}
