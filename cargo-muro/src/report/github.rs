//! Workflow commands that GitHub Actions shows beside the lines of a pull request.

use std::fmt::Write;
use std::path::Path;

use anstream::adapter::strip_str;
use muro_core::book::relative_path;
use muro_engine::in_diff::repository_root;
use muro_engine::message::Message;
use muro_engine::text::{counted, printable};

use super::{Located, Report, on_disk, steps};

/// The summary, then an annotation for each fault, and for each remedy at the first finding that
/// it closes.
pub fn with_annotations(summary: &str, report: &Report) -> String {
    // The runner obeys a `##[command]` anywhere in a line, so it is told to pass over the
    // summary, up to a word that no book in it can have written.
    let mut word = "muro-summary".to_owned();
    let lowered = summary.to_lowercase();
    while lowered.contains(&word) {
        word += "-";
    }
    let mut text = format!("::stop-commands::{word}\n{summary}::{word}::\n");
    let repository = repository_root(report.root).unwrap_or(report.root);
    for fault in &report.faults {
        text += &error(&fault.message, Some(fault.location), report.root);
    }
    for remedy in &report.remedies {
        let mutant = &report.mutants[remedy.findings[0].0];
        let place = place(mutant, &on_disk(&mutant.record.file, report.root), repository);
        let title = property(&match remedy.findings.len() - 1 {
            0 => format!("{} {}", mutant.record.id, mutant.record.standing.label()),
            others => format!("{} and {}", mutant.record.id, counted(others, "more finding")),
        });
        let body = steps::body(remedy).join("\n");
        let message = data(&format!("{}\n{}", remedy.title(), strip_str(&body)));
        let _ = writeln!(text, "::warning {place},title={title}::{message}");
    }
    text
}

/// Annotations for the reasons why a run fails, if nothing else in its report has one.
pub fn unexplained(objections: &[String], report: &Report) -> String {
    if !report.faults.is_empty() || !report.remedies.is_empty() {
        return String::new();
    }
    objections.iter().map(|it| error(&Message::error(it), None, report.root)).collect()
}

/// Annotations for what ended a run, such as a book that does not check.
pub fn errors(messages: &[Message], root: &Path) -> String {
    messages.iter().map(|message| error(message, message.location(), root)).collect()
}

fn error(message: &Message, location: Option<&str>, root: &Path) -> String {
    let place = location.and_then(|location| line_of(location, root)).unwrap_or_default();
    format!("::error {place}title=muro::{}\n", data(&Vec::from_iter(message.texts()).join("\n")))
}

/// The properties for `file`, `file:line` or `file:line:column`, if that file is on the disk.
fn line_of(location: &str, root: &Path) -> Option<String> {
    let (mut file, mut line) = (location, 1);
    for _ in ["column", "line"] {
        if let Some((rest, Ok(number))) =
            file.rsplit_once(':').map(|(a, b)| (a, b.parse::<usize>()))
        {
            (file, line) = (rest, number);
        }
    }
    let file = Some(on_disk(file, root)).filter(|file| file.exists())?;
    let file = relative_path(&file, repository_root(root).unwrap_or(root));
    Some(format!("file={},line={line},", property(&file)))
}

/// Paths start at the repository's root, and only a place within one line may have columns.
fn place(Located { start, end, .. }: &Located, file: &Path, repository: &Path) -> String {
    let file = property(&relative_path(file, repository));
    let mut place = format!("file={file},line={},endLine={}", start.line, end.line);
    if start.line == end.line {
        let _ = write!(place, ",col={},endColumn={}", start.char_column(), end.char_column() - 1);
    }
    place
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
