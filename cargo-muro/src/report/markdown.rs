//! A summary in GitHub's Markdown, short enough for a job summary.

use std::cmp::Reverse;

use muro_engine::finding;
use muro_engine::oracle::Figures;
use muro_engine::text::{abbreviate, clipped, counted, printable};

use super::kind::Kind;
use super::scores::{Score, percent};
use super::{Located, Report, SUGGESTION_LEAD, change, prose, suggestion};

const MOST_IN_FULL: usize = 20;
const MOST_ROWS: usize = 200;
/// The longest line, and the most lines, in a block of code.
const BLOCK_LIMITS: (usize, usize) = (400, 40);

pub fn text(report: &Report) -> String {
    let mut blocks = vec![
        format!("## Mutation score {}: {}", percent(report.tally.score()), code(&report.title())),
        escaped(&report.tally.to_string()),
    ];
    blocks
        .extend(report.notices.iter().map(|notice| format!("> {}", sentence(&notice.sentence()))));
    let failures: Vec<_> = report.failures().collect();
    let (first, rest) = failures.split_at(MOST_IN_FULL.min(failures.len()));
    blocks.extend(first.iter().flat_map(|mutant| finding_in_full(mutant)));
    if !rest.is_empty() {
        let items = rest.iter().map(|Located { record, .. }| {
            let (id, label) = (code(&record.id), Kind::of(record).label());
            format!(
                "- {id} {label} at {}: {}",
                code(&record.location),
                sentence(&change::sentence(record))
            )
        });
        blocks.push(format!("### {}", counted(rest.len(), "more finding")));
        blocks.push(first_rows(items));
    }
    if !report.scores.is_empty() {
        blocks.extend(["### Definitions".to_owned(), score_table(&report.scores)]);
    }
    blocks.extend(report.oracles.iter().flat_map(|oracle| oracle_section(oracle, report)));
    blocks.join("\n\n") + "\n"
}

fn finding_in_full(Located { record, .. }: &Located) -> Vec<String> {
    let mut blocks = vec![
        format!("### {} {}", code(&record.id), Kind::of(record).label()),
        format!("{}, {}", code(&record.location), code(&record.operator)),
        fenced("diff", change::lines(record).iter().map(String::as_str)),
    ];
    let notes = finding::witness_note(record).into_iter().chain(finding::notes(record));
    let notes: Vec<_> = notes.map(|note| format!("- {}", sentence(&note))).collect();
    blocks.extend((!notes.is_empty()).then(|| notes.join("\n")));
    if let Some(suggestion) = suggestion(record) {
        blocks.extend([SUGGESTION_LEAD.to_owned(), fenced("muro", suggestion.lines())]);
    }
    blocks
}

fn score_table(scores: &[Score]) -> String {
    let mut scores: Vec<_> = scores.iter().collect();
    scores.sort_by_cached_key(|score| Reverse(score.findings()));
    let rows = scores.iter().map(|score| {
        format!("| {} | {} |", code(&score.name).replace('|', "\\|"), score.cells().join(" | "))
    });
    let alignments = " --: |".repeat(Score::COLUMNS.len());
    format!(
        "| Definition | {} |\n| :-- |{alignments}\n{}",
        Score::COLUMNS.join(" | "),
        first_rows(rows)
    )
}

fn oracle_section(Figures { name, figures, gaps }: &Figures, report: &Report) -> Vec<String> {
    let figures = figures.iter().map(|(label, value)| format!("- {label}: {value}"));
    let mut blocks = vec![format!("### Oracle {}", code(name)), first_rows(figures)];
    if !gaps.is_empty() {
        let id = |at: usize| code(&report.mutants[at].record.id);
        let gaps = gaps.iter().map(|(at, place)| format!("- {}: {}", id(*at), code(place)));
        blocks.extend(["It kills these, and the evidence does not:".to_owned(), first_rows(gaps)]);
    }
    blocks
}

fn first_rows(rows: impl ExactSizeIterator<Item = String>) -> String {
    let left_out = rows.len().saturating_sub(MOST_ROWS);
    let ending = (left_out > 0).then(|| format!("\nAnd {left_out} more, in `results.jsonl`."));
    rows.take(MOST_ROWS).chain(ending).collect::<Vec<_>>().join("\n")
}

fn sentence(text: &str) -> String {
    let pieces = prose::pieces(text).into_iter().enumerate();
    pieces.map(|(at, piece)| if at % 2 == 0 { escaped(piece) } else { code(piece) }).collect()
}

/// Text that does not begin a line.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for sign in printable(text).chars() {
        escaped.extend("\\`*_[]<>&|~$@#".contains(sign).then_some('\\'));
        escaped.push(if sign == '\n' { ' ' } else { sign });
    }
    escaped
}

fn code(text: &str) -> String {
    let text = abbreviate(text, BLOCK_LIMITS.0);
    let ticks = ticks_around(&text, 1);
    let gap = if text.contains('`') { " " } else { "" };
    format!("{ticks}{gap}{text}{gap}{ticks}")
}

fn fenced<'a>(language: &str, mut lines: impl Iterator<Item = &'a str>) -> String {
    let (longest, most) = BLOCK_LIMITS;
    let mut text = String::new();
    for line in lines.by_ref().take(most) {
        text += &printable(&clipped(line, longest));
        text.push('\n');
    }
    text.extend(lines.next().map(|_| "…\n"));
    let ticks = ticks_around(&text, 3);
    format!("{ticks}{language}\n{text}{ticks}")
}

/// More backticks than any run of them in the text.
fn ticks_around(text: &str, least: usize) -> String {
    let longest = text.split(|sign| sign != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
