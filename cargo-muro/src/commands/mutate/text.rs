//! The reference's text report, and its lines on standard error.

use std::collections::BTreeMap;
use std::fmt::Write;

use muro_core::book::Book;
use muro_core::mutate::{Discard, Mutant, Operator, Operators, Verdict};
use muro_core::syntax::Mode;
use muro_engine::json_report::{OUTCOMES, Printed, killers};
use muro_engine::record::Outcome;

use super::{Judged, VERSION_LINE};

/// The report up to its first mutant.
pub fn head(path: &str, judged: &Judged, operators: Operators) -> Vec<u8> {
    let book = judged.checked.book();
    let mut text = format!("{VERSION_LINE}{path}\n");
    let evidence = book.evidence_count();
    for &def in &judged.targets {
        let rechecked = judged
            .checked
            .dependents(def)
            .iter()
            .filter(|&&id| book.entry(id).mode() == Mode::Evidence);
        let (name, rechecked) = (book.entry(def).name, rechecked.count());
        let _ = writeln!(text, "{name}: re-checked {rechecked} of {evidence} evidence definitions");
    }

    let mut discards = [[0; 2]; Operator::ALL.len()];
    for (mutant, verdict) in judged.mutants.iter().zip(&judged.verdicts) {
        if let Verdict::Discarded(kind) = verdict {
            discards[mutant.operator as usize][usize::from(*kind == Discard::Termination)] += 1;
        }
    }
    let [ill_typed, endless] =
        [0, 1].map(|kind| discards.iter().map(|row| row[kind]).sum::<usize>());
    let counts = OUTCOMES.map(|outcome| format!("{outcome}: {}", judged.count(outcome))).join("\n");
    let _ = writeln!(text, "{counts} (type {ill_typed}, termination {endless})");
    for operator in operators.iter() {
        let [ill_typed, endless] = discards[operator as usize];
        let _ = writeln!(text, "{operator}: discarded type {ill_typed}, termination {endless}");
    }
    text.into()
}

/// A stretch of the list of mutants.
pub fn rows<'m>(
    book: &Book,
    judged: impl Iterator<Item = (&'m Mutant<'m>, &'m Verdict)>,
) -> Vec<u8> {
    let (mut text, mut printed) = (String::new(), Printed::default());
    let mut killer_lines = BTreeMap::new();
    for (mutant, verdict) in judged {
        let Printed { id, location, before, after, .. } = printed.of(book, mutant);
        let (operator, outcome) = (mutant.operator.name(), Outcome::from(verdict).as_str());
        let kind = match verdict {
            Verdict::Discarded(Discard::Type) => " type",
            Verdict::Discarded(Discard::Termination) => " termination",
            _ => "",
        };
        text.extend([id, " ", operator, " ", location, " ", outcome, kind, "\n"]);
        for &killer in killers(verdict) {
            text.push_str(killer_lines.entry(killer).or_insert_with(|| {
                format!("  by {} at {}\n", book.entry(killer).name, book.entry_location(killer))
            }));
        }
        text.extend(["  before: ", before, "\n  after: ", after, "\n"]);
    }
    text.into()
}

/// One line for each mutant.
pub fn progress<'m>(
    judged: impl ExactSizeIterator<Item = (&'m Mutant<'m>, &'m Verdict)>,
) -> String {
    let mut text = String::with_capacity(judged.len() * 48);
    for (mutant, verdict) in judged {
        let _ = write!(text, "{}", mutant.id);
        text.extend([" ", mutant.operator.name(), " ", Outcome::from(verdict).as_str(), "\n"]);
    }
    text
}
