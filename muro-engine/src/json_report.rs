//! The reference's JSON report: one line for a book, with every mutant's terms and outcome.

use std::fmt::Write;
use std::ptr;

use muro_core::book::{Book, EntryId};
use muro_core::mutate::{Mutant, Verdict};
use muro_core::syntax::Expr;
use serde::{Serialize, Serializer};

use crate::record::{Killer, Outcome};

/// The outcomes in the order in which a report counts them.
pub const OUTCOMES: [Outcome; 5] = [
    Outcome::Killed,
    Outcome::Surviving,
    Outcome::Equivalent,
    Outcome::OutOfFuel,
    Outcome::Discarded,
];

/// The whole report, with its newline.
pub fn line<'m, 'a: 'm>(
    path: &str,
    book: &Book,
    judged: impl Iterator<Item = (&'m Mutant<'a>, &'m Verdict)>,
) -> String {
    let judged: Vec<_> = judged.collect();
    let head = head(path, judged.iter().map(|&(_, verdict)| verdict));
    String::from_utf8_lossy(&[&head, &rows(book, judged, true), TAIL].concat()).into_owned()
}

/// The report up to its first mutant.
pub fn head<'v>(path: &str, verdicts: impl Iterator<Item = &'v Verdict> + Clone) -> Vec<u8> {
    let (path, version) = (serde_json::Value::from(path), env!("CARGO_PKG_VERSION"));
    let summary =
        OUTCOMES.map(|outcome| format!("\"{outcome}\":{}", count(verdicts.clone(), outcome)));
    let summary = summary.join(",");
    format!(r#"{{"book":{path},"version":"{version}","summary":{{{summary}}},"mutants":["#).into()
}

/// How many of the verdicts have this outcome.
pub fn count<'v>(verdicts: impl Iterator<Item = &'v Verdict>, outcome: Outcome) -> usize {
    verdicts.filter(|&verdict| Outcome::from(verdict) == outcome).count()
}

/// A stretch of the list of mutants, so that threads can each write one.
pub fn rows<'m, 'a: 'm>(
    book: &Book,
    judged: impl IntoIterator<Item = (&'m Mutant<'a>, &'m Verdict)>,
    is_first: bool,
) -> Vec<u8> {
    let (mut json, mut printed) = (Vec::new(), Printed::default());
    for (mutant, verdict) in judged {
        if !(is_first && json.is_empty()) {
            json.push(b',');
        }
        let Printed { id, location, before, after, .. } = printed.of(book, mutant);
        let (def, operator) = (mutant.id.def, mutant.operator.name());
        let (outcome, killed_by) = (verdict.into(), Killers(book, killers(verdict)));
        let row = Row { id, def, operator, location, before, after, outcome, killed_by };
        serde_json::to_writer(&mut json, &row).expect("strings can be written to memory");
    }
    json
}

/// The report after its last mutant.
pub const TAIL: &[u8] = b"]}\n";

/// The entries that a report lists under a mutant.
pub fn killers(verdict: &Verdict) -> &[EntryId] {
    if let Verdict::Killed(killers) = verdict { killers } else { &[] }
}

/// The texts that a report gives for a mutant, in buffers that serve one mutant after another.
#[derive(Default)]
pub struct Printed<'a> {
    site: Option<&'a Expr<'a>>,
    /// Its id.
    pub id: String,
    /// Where its site is.
    pub location: String,
    /// Its site.
    pub before: String,
    /// Its replacement.
    pub after: String,
}

impl<'a> Printed<'a> {
    /// Prints a mutant. Neighbours often share their site, which is then printed once.
    pub fn of(&mut self, book: &Book, mutant: &Mutant<'a>) -> &Self {
        if !self.site.replace(mutant.site).is_some_and(|last| ptr::eq(last, mutant.site)) {
            overwrite(&mut self.location, book.location(mutant.def, mutant.site.span));
            self.before.clear();
            mutant.site.print(&mut self.before);
        }
        overwrite(&mut self.id, mutant.id);
        self.after.clear();
        mutant.replacement.print(&mut self.after);
        self
    }
}

fn overwrite(text: &mut String, value: impl std::fmt::Display) {
    text.clear();
    let _ = write!(text, "{value}");
}

#[derive(Serialize)]
struct Row<'r> {
    id: &'r str,
    def: &'r str,
    operator: &'r str,
    location: &'r str,
    before: &'r str,
    after: &'r str,
    outcome: Outcome,
    killed_by: Killers<'r>,
}

struct Killers<'r>(&'r Book<'r>, &'r [EntryId]);

impl Serialize for Killers<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.1.iter().map(|&id| Killer::of(self.0, id)))
    }
}
