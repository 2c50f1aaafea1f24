//! Workflow commands that GitHub Actions shows beside the lines of a pull request.

use std::fmt::Write;
use std::path::Path;

use anstream::adapter::strip_str;
use muro_core::book::relative_path;
use muro_engine::in_diff::repository_root;
use muro_engine::text::{counted, printable};

use super::{Located, Report, on_disk, steps};

/// The summary, then an annotation for each remedy, at the first finding that it closes.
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
