//! A summary in GitHub's Markdown, short enough for a job summary.

use std::cmp::Reverse;

use muro_engine::oracle::Figures;
use muro_engine::record::Record;
use muro_engine::remedy::Remedy;
use muro_engine::text::{abbreviate, clipped, counted, listed, printable};

use muro_core::order::OrderBy;

use super::scores::{self, Row};
use super::{Report, change, faults, prose, steps};

const MOST_IN_FULL: usize = 20;
/// How many of a remedy's findings get a line of their own.
const MOST_CLOSED: usize = 20;
const MOST_ROWS: usize = 200;
/// The longest line, and the most lines, in a block of code.
const BLOCK_LIMITS: (usize, usize) = (400, 40);

pub fn text(report: &Report) -> String {
    let score = format!("Mutation score {}: {}", sentence(&report.score()), code(&report.title()));
    // A score says nothing of a false axiom or a stale entry, so it must not head such a run.
    let mut blocks = match &faults::objections(report.results)[..] {
        [] => vec![format!("## {score}")],
        objections => {
            vec![format!("## The run fails: {}", sentence(&objections.join("; "))), score]
        }
    };
    blocks.push(escaped(&report.tally.to_string()));
    blocks.extend(report.messages().map(|notice| format!("> {}", sentence(&notice.sentence()))));
    let (first, rest) = report.remedies.split_at(MOST_IN_FULL.min(report.remedies.len()));
    blocks.extend(first.iter().zip(1..).flat_map(|(remedy, number)| in_full(remedy, number)));
    if !rest.is_empty() {
        blocks.push(format!("### {}", counted(rest.len(), "more edit")));
        blocks.push(first_rows(rest.iter().map(in_brief)));
    }
    let (books, definitions): (Vec<_>, Vec<_>) =
        scores::by_book(&report.scores).into_iter().unzip();
    if !books.is_empty() {
        blocks.push("### Scores".to_owned());
        blocks.extend((books.len() > 1).then(|| score_table("Book", books)));
        blocks.push(score_table("Definition", definitions.into_iter().flatten().collect()));
    }
    blocks.extend(report.oracles.iter().flat_map(|oracle| oracle_section(oracle, report)));
    blocks.join("\n\n") + "\n"
}

fn in_full(remedy: &Remedy, number: usize) -> Vec<String> {
    let count = counted(remedy.findings.len(), "finding");
    let mut blocks = vec![format!("### {number}. {} ({count})", title(remedy))];
    blocks.extend(remedy.evidence().map(|evidence| fenced("muro", evidence.lines())));
    blocks.push(capitalised(remedy.advice()) + ".");
    let records: Vec<_> = remedy.records().collect();
    let (shown, rest) = records.split_at(MOST_CLOSED.min(records.len()));
    let mut items: Vec<_> =
        shown.iter().enumerate().map(|(at, it)| finding(it, at < remedy.explained())).collect();
    let ids = rest.iter().map(|record| &record.id);
    items.extend((!rest.is_empty()).then(|| format!("- and {}", sentence(&listed(ids)))));
    blocks.push(items.join("\n"));
    for (purpose, command) in remedy.commands() {
        // A command that was cut short would do something else.
        let command = printable(&command);
        let ticks = ticks_around(&command, 3);
        blocks.extend([capitalised(purpose) + ":", format!("{ticks}sh\n{command}\n{ticks}")]);
    }
    blocks
}

/// An item of a list, with the diff and the facts if it is explained.
fn finding(record: &Record, is_explained: bool) -> String {
    let (id, label, place) = (code(&record.id), record.standing.label(), code(&record.location));
    let mut item = format!("- {id} {label} at {place}: {}", sentence(&change::sentence(record)));
    if is_explained {
        item += &format!("\n{}", fenced("diff", change::lines(record).iter().map(String::as_str)));
        item.extend(steps::facts(record).map(|fact| format!("\n- {}", sentence(&fact))));
    }
    item.replace('\n', "\n  ")
}

fn title(remedy: &Remedy) -> String {
    let [before, name, after] = remedy.title_parts();
    capitalised(before) + &code(name) + after
}

fn in_brief(remedy: &Remedy) -> String {
    let evidence = remedy.evidence().map(|it| format!(": {}", code(it))).unwrap_or_default();
    let ids = sentence(&listed(remedy.records().map(|record| &record.id)));
    format!("- {}{evidence}, for {ids}", title(remedy))
}

fn score_table(title: &str, mut rows: Vec<Row>) -> String {
    rows.order_by(|row| Reverse(row.findings));
    let rows = rows.iter().map(|row| {
        format!("| {} | {} |", code(row.name).replace('|', "\\|"), row.cells().join(" | "))
    });
    let (columns, alignments) = (Row::COLUMNS.join(" | "), " --: |".repeat(Row::COLUMNS.len()));
    format!("| {title} | {columns} |\n| :-- |{alignments}\n{}", first_rows(rows))
}

fn oracle_section(
    Figures { name, figures, gaps, blind_spots }: &Figures,
    report: &Report,
) -> Vec<String> {
    let figures = figures.iter().map(|(label, value)| format!("- {label}: {value}"));
    let mut blocks = vec![format!("### Oracle {}", code(name)), first_rows(figures)];
    let id = |at: usize| code(&report.mutants[at].record.id);
    if !gaps.is_empty() {
        let gaps = gaps.iter().map(|(at, place)| format!("- {}: {}", id(*at), code(place)));
        blocks.extend(["It kills these, and the evidence does not:".to_owned(), first_rows(gaps)]);
    }
    if !blind_spots.is_empty() {
        let rows = first_rows(blind_spots.iter().map(|&at| format!("- {}", id(at))));
        blocks.extend(["The evidence kills these, and it does not:".to_owned(), rows]);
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

/// One of our own sentences, at the start of a line.
fn capitalised(text: &str) -> String {
    let mut text = sentence(text);
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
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
