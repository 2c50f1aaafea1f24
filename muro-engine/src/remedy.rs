//! Findings, grouped by the edit that closes them. Every report, and the end of a test run, lists
//! these.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use muro_core::order::OrderBy;

use crate::finding;
use crate::record::{Record, Status};
use crate::results::{BookInfo, Results};
use crate::text::{counted, listed, printable};

/// How many remedies end a test run.
const SHORT_LIST: usize = 5;
/// How many findings are explained in full, where no line closes them.
const EXPLAINED: usize = 4;

/// One edit, and the findings that it closes.
pub struct Remedy<'a> {
    /// The book in which its findings were judged.
    pub book: &'a BookInfo,
    /// What to do there.
    pub action: Action<'a>,
    /// The findings in book order, each with its index among the run's records. Never empty.
    pub findings: Vec<(usize, &'a Record)>,
}

/// What closes a finding. Where there is no line to add, it names the mutated definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action<'a> {
    /// Add this evidence. The kernel has checked it in the book, and against each of the mutants.
    Add(&'a str),
    /// Write evidence: the mutants are known to differ, but no line states how.
    Specify(&'a str),
    /// Read the mutants, which were shown neither to differ nor to be the same.
    Decide(&'a str),
    /// Give the check more fuel.
    Refuel(&'a str),
    /// Accept the mutants, whose check no amount of fuel would end.
    Accept(&'a str),
}

impl<'a> Action<'a> {
    fn closing(record: &'a Record) -> Self {
        let def = &record.def;
        match record.suggestion.as_deref().or_else(|| finding::oracle_suggestion(record)) {
            Some(evidence) => Self::Add(evidence.trim_end()),
            None if record.endless => Self::Accept(def),
            None if record.status == Status::OutOfFuel => Self::Refuel(def),
            None if finding::difference(record).is_some() => Self::Specify(def),
            None => Self::Decide(def),
        }
    }
}

/// The remedies of a run: the lines to add and then the rest, those that close the most first.
pub fn remedies(results: &Results) -> Vec<Remedy<'_>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    let counts = |(_, record): &(usize, &Record)| record.finding && record.duplicate_of.is_none();
    for (at, record) in results.records.iter().enumerate().filter(counts) {
        let action = Action::closing(record);
        let other = record.decided_in.as_ref().filter(|_| matches!(action, Action::Add(_)));
        let key = (&*record.book, other.map(|other| &other.book), action);
        groups.entry(key).or_default().push((at, record));
    }
    let mut remedies = Vec::new();
    for ((path, _, action), findings) in groups {
        let book = results.books.iter().find(|book| book.path == path);
        remedies.extend(book.map(|book| Remedy { book, action, findings }));
    }
    remedies.order_by(|it| (it.evidence().is_none(), Reverse(it.findings.len()), it.findings[0].0));
    remedies
}

impl<'a> Remedy<'a> {
    /// The book to edit. For an imported file, a line may have been checked in another book.
    pub fn path(&self) -> &'a str {
        let other = self.findings[0].1.decided_in.as_ref().filter(|_| self.evidence().is_some());
        other.map_or(&self.book.path, |other| &other.book)
    }

    /// The line to add, if there is one.
    pub fn evidence(&self) -> Option<&'a str> {
        if let Action::Add(evidence) = self.action { Some(evidence) } else { None }
    }

    /// Its findings' records.
    pub fn records(&self) -> impl ExactSizeIterator<Item = &'a Record> + '_ {
        self.findings.iter().map(|&(_, record)| record)
    }

    /// What to do, in a few words.
    pub fn title(&self) -> String {
        self.title_parts().join("`")
    }

    /// The title's words before its path or name, that name, and the words after it.
    pub fn title_parts(&self) -> [&'a str; 3] {
        match self.action {
            Action::Add(_) => ["add this evidence to ", self.path(), ""],
            Action::Specify(def) => ["write evidence for ", def, ""],
            Action::Decide(def) => ["review the undecided mutants of ", def, ""],
            Action::Refuel(def) => ["give the mutants of ", def, " more fuel"],
            Action::Accept(def) => ["accept the endless mutants of ", def, ""],
        }
    }

    /// What to know before doing it, in a sentence.
    pub fn advice(&self) -> &'static str {
        match self.action {
            Action::Add(_) => {
                "a suggested line records what the book computes today, so check that it is right"
            }
            Action::Specify(_) => {
                "each differs from the book, but no line that checks was found; \
                 state the difference in evidence of your own, or accept the gap"
            }
            Action::Decide(_) => {
                "no difference was found, and no proof that there is none; \
                 add evidence for those that differ, and accept the others"
            }
            Action::Refuel(_) => {
                "raise `--fuel`, `MURO_FUEL` or the setting `fuel`, or accept them"
            }
            Action::Accept(_) => "checking them would never end, whatever the fuel",
        }
    }

    /// Why the language's own checker would refuse the line, if it would.
    pub fn warning(&self) -> Option<&'a str> {
        self.findings[0].1.suggestion_warning.as_deref()
    }

    /// The commands that carry it out, each after its purpose.
    pub fn commands(&self) -> Vec<(&'static str, String)> {
        let mut commands = finding::commands(&self.records().collect::<Vec<_>>(), self.book);
        // Where a command appends the line, nobody need accept the gap.
        if self.findings[0].1.suggestion.is_some() {
            commands.drain(..commands.len().saturating_sub(1));
        }
        commands
    }

    /// How many of its findings a report explains in full. One is enough to judge a line by.
    pub fn explained(&self) -> usize {
        if self.evidence().is_some() { 1 } else { EXPLAINED }
    }

    /// The title, with how much it closes.
    pub fn headline(&self) -> String {
        format!("{} ({})", self.title(), counted(self.findings.len(), "finding"))
    }

    /// The remedy as a short item of a numbered list.
    pub fn brief(&self, number: usize) -> String {
        let mut text = format!("{number:>2}. {}", self.headline());
        for line in self.evidence().unwrap_or(self.advice()).lines().chain(self.warning()) {
            let _ = write!(text, "\n      {line}");
        }
        let verb = if self.evidence().is_some() { "kills" } else { "for" };
        let _ = write!(text, "\n    {verb} {}", listed(self.records().map(|record| &record.id)));
        printable(&text).into_owned()
    }
}

/// The first few remedies of a run that has findings.
pub fn short_list(results: &Results) -> Option<String> {
    let remedies = remedies(results);
    let first = remedies.first()?;
    let mut text = "next edits:\n".to_owned();
    for (at, remedy) in remedies.iter().take(SHORT_LIST).enumerate() {
        let _ = writeln!(text, "{}", remedy.brief(at + 1));
    }
    if remedies.len() > SHORT_LIST {
        let rest = counted(remedies.len() - SHORT_LIST, "more edit");
        let _ = writeln!(text, "and {rest}; `cargo muro report` lists them all");
    }
    if first.evidence().is_some() {
        let _ = writeln!(text, "{}", first.advice());
    }
    Some(text)
}
