//! The summary for a terminal: the next edits, then scores, then what qualifies them.

use anstyle::{AnsiColor, Style};
use muro_engine::message::Message;
use muro_engine::oracle::Figures;
use muro_engine::record::split_name;
use muro_engine::text::abbreviate;

use super::scores::{self, Row};
use super::table::{BOLD, table};
use super::{Report, steps};

const RED: Style = AnsiColor::Red.on_default();

/// The summary, with colours. The first `details` remedies are given in full.
pub fn summary(report: &Report, details: usize) -> String {
    let mut paragraphs = steps::list(&report.remedies, details);
    if !report.scores.is_empty() {
        paragraphs.push(score_table(report));
    }
    paragraphs.extend(report.oracles.iter().map(|oracle| oracle_figures(oracle, report)));
    let messages = report.messages().map(Message::styled);
    let closing =
        messages.chain([format!("{BOLD}{}; score {}{BOLD:#}", report.tally, report.score())]);
    paragraphs.push(closing.collect::<Vec<_>>().join("\n"));
    paragraphs.join("\n\n") + "\n"
}

fn oracle_figures(
    Figures { name, figures, gaps, blind_spots }: &Figures,
    report: &Report,
) -> String {
    let mut lines = vec![format!("{BOLD}Oracle `{}`{BOLD:#}", abbreviate(name, 200))];
    lines.extend(figures.iter().map(|(label, value)| format!("  {label:18}{value}")));
    lines.extend((!gaps.is_empty()).then(|| "  It kills these, and the evidence does not:".into()));
    lines.extend(gaps.iter().map(|(at, place)| {
        format!("    {}", abbreviate(&format!("{}: {place}", report.mutants[*at].record.id), 400))
    }));
    let heading = "  The evidence kills these, and it does not, so they are its blind spots:";
    lines.extend((!blind_spots.is_empty()).then(|| heading.into()));
    lines.extend(blind_spots.iter().map(|&at| {
        let record = report.mutants[at].record;
        format!("    {}: {}", abbreviate(&record.id, 200), super::change::sentence(record))
    }));
    lines.join("\n")
}

/// In a run of several books, each book's row is followed by those of its definitions.
fn score_table(report: &Report) -> String {
    let has_several = report.results.books.len() > 1;
    let indent = if has_several { "  " } else { "" };
    let mut rows = Vec::new();
    for (book, definitions) in scores::by_book(&report.scores) {
        if has_several {
            rows.push((BOLD, book.name.to_owned(), book.cells()));
        }
        rows.extend(definitions.iter().map(|row| {
            let style = if row.findings > 0 { RED } else { Style::new() };
            (style, format!("{indent}{}", split_name(row.name).1), row.cells())
        }));
    }
    table("Definition", Row::COLUMNS, rows)
}
