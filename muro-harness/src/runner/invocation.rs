//! Turns a run's books and mutants into tests.

use std::collections::HashSet;

use muro_core::mutate::{Discard, Verdict};
use muro_engine::error::{Error, Result};
use muro_engine::message::Message;
use muro_engine::notices::{blind_spots, remarks, sample_caveat};
use muro_engine::pipeline::{Judged, Listed, Plan, Run, Wording};
use muro_engine::record::{Record, Standing};
use muro_engine::results::{BookInfo, Results};
use muro_engine::text::abbreviate;
use muro_engine::{finding, remedy};

use super::SETUP;
use super::args::Args;
use super::rerun::Rerun;
use super::suite::Suite;

/// How many characters of the reason for sameness follow an ignored test's name.
const REASON_WIDTH: usize = 100;

/// One start of a test binary.
pub(super) struct Invocation<'a> {
    pub run: Run,
    pub args: &'a Args,
    /// The Rust file that called the runner.
    pub test_file: &'a str,
    /// Each book's files.
    pub texts: Vec<&'static [(&'static str, &'static [u8])]>,
}

/// What is printed after the tests.
#[derive(Default)]
pub(super) struct Closing {
    pub notices: Vec<Message>,
    pub summary: Option<String>,
}

impl Invocation<'_> {
    /// Adds the selected tests, and judges their mutants unless they are only to be listed.
    pub fn add_tests(&self, suite: &mut Suite) -> Result<Closing> {
        let exact = self.args.exact_names().filter(|names| !names.iter().any(|name| name == SETUP));
        let mut notices: Vec<_> =
            self.run.listed.iter().filter_map(|book| self.add_check(suite, book, exact)).collect();
        self.run.listed.iter().for_each(|book| self.add_axioms(suite, book, exact));
        self.add_baselines(suite);
        let Plan { mut cases, mut books } = match exact {
            Some(names) => self.run.plan_around(names),
            None => self.run.plan()?,
        };
        self.add_stale_entries(suite);
        self.add_lists(suite)?;
        let planned = cases.len();
        cases.retain(|case| self.args.selects(&case.name));
        let flags = &self.args.libtest;
        if flags.list && !flags.ignored {
            cases.iter().for_each(|case| suite.list(&case.name));
            return Ok(Closing::default());
        }
        if cases.len() > 1 {
            muro_engine::threads::start(None);
        }
        let wording = if self.args.out.is_some() { Wording::AtOnce } else { Wording::OnDemand };
        let mut judged = self.run.judge_with(&cases, wording);
        if flags.ignored {
            judged.retain(Judged::is_ignored);
        }
        suite.leave_out(planned - judged.len());
        if flags.list {
            judged.iter().for_each(|judged| suite.list(&judged.case.name));
            return Ok(Closing::default());
        }

        if judged.len() < planned {
            drop_unjudged_definitions(&mut books, &judged);
        }
        let partial = judged.len() < planned || exact.is_some();
        books.iter_mut().for_each(|book| book.partial = partial);
        let edits = next_edits(self.add_mutants(suite, &judged, &books), &books);
        self.write_json(&judged)?;
        self.store(&judged, &books)?;

        let briefs: Vec<_> = judged.iter().map(Judged::brief).collect();
        notices.extend(self.run.passed_over());
        if !partial {
            self.run.note_axioms(&mut books);
            notices.extend(blind_spots(&books, &briefs));
        }
        notices.extend(remarks(&briefs));
        let summary = (!judged.is_empty()).then(|| edits + &summary(&judged, &books));
        Ok(Closing { notices, summary })
    }

    /// Adds a test for each mutant. Only those that fail are put into words, and their records given.
    fn add_mutants(&self, suite: &mut Suite, judged: &[Judged], books: &[BookInfo]) -> Vec<Record> {
        let runs_ignored = self.args.libtest.ignored || self.args.libtest.include_ignored;
        let fails = |it: &Judged| it.finding || (runs_ignored && it.standing == Standing::KnownGap);
        let failing: Vec<_> = judged.iter().filter(|judged| fails(judged)).collect();
        let described = self.run.describe_for_messages(&failing);
        let rerun = Rerun::new(self.test_file, &self.args.settings);
        let mut records = described.iter();
        for judged in judged {
            let record = fails(judged).then(|| records.next()).flatten();
            let outcome = record.map_or(Ok(()), |record| Err(failure(record, books, &rerun)));
            match why_ignored(judged) {
                Some(why) => suite.add_ignored(&judged.case.name, why, || outcome),
                None => suite.force(&judged.case.name, move || outcome),
            }
        }
        described
    }

    /// Adds `STEM::checks`. If it would fail but is filtered out, that is said in a notice.
    fn add_check(
        &self,
        suite: &mut Suite,
        book: &Listed,
        exact: Option<&[String]>,
    ) -> Option<Message> {
        let (name, prefix) = (format!("{}::checks", book.stem), self.run.prefix(&book.stem));
        // A filter for a mutant of a book that does not check must not pass for want of tests.
        let wants_mutant = self.args.filters.iter().any(|filter| {
            filter.contains('#')
                && (filter.starts_with(&prefix) || (exact.is_none() && !filter.contains("::")))
        });
        let is_selected = self.args.selects(&name);
        let is_needed = is_selected || wants_mutant || exact.is_none();
        let checks = if is_needed { book.open().map(drop) } else { Ok(()) };
        let fails = checks.is_err();
        if fails && wants_mutant {
            suite.force(&name, move || checks);
            return None;
        }
        suite.add(&name, move || checks);
        let warning = || {
            Message::warning(format!("{} does not check, so it has no mutant tests", book.path()))
        };
        (fails && !is_selected).then(warning)
    }

    /// An entry of the ledger is a test only while it is stale.
    fn add_stale_entries(&self, suite: &mut Suite) {
        for stale in self.run.stale_entries(|name| self.args.selects(name)) {
            suite.force(&stale.test_name(), move || Err(stale.message().into()));
        }
    }
}

fn failure(record: &Record, books: &[BookInfo], rerun: &Rerun) -> Error {
    let book = books.iter().find(|book| book.path == record.book).expect("a plan has its books");
    let explained = finding::explanation(record, book);
    let explained = explained.help(format!("to run it alone: {}", rerun.command(&record.id)));
    finding::with_ways_out(explained, record, book).into()
}

/// A report would take a definition whose mutants were all filtered out for one that has none.
fn drop_unjudged_definitions(books: &mut [BookInfo], judged: &[Judged]) {
    let judged: HashSet<_> =
        judged.iter().map(|Judged { case, .. }| (&*case.book.path, case.mutant.id.def)).collect();
    for BookInfo { path, definitions, .. } in books {
        definitions.retain(|def| judged.contains(&(&**path, &*def.name)));
    }
}

fn why_ignored(judged: &Judged) -> Option<String> {
    if let Some(same) = judged.same() {
        return Some(format!("the same function: {}", abbreviate(&same.reason, REASON_WIDTH)));
    }
    let why = match judged.standing {
        _ if !judged.is_ignored() => return None,
        Standing::AcceptedSame => "accepted: same function",
        Standing::KnownGap => "accepted: known gap",
        Standing::Equivalent => "equivalent",
        _ if judged.verdict == Verdict::Discarded(Discard::Type) => "discarded: ill-typed",
        _ => "discarded: may not terminate",
    };
    Some(why.to_owned())
}

/// The short list of remedies. A single failure, as under nextest, has said all that it would.
fn next_edits(records: Vec<Record>, books: &[BookInfo]) -> String {
    if records.len() < 2 {
        return String::new();
    }
    let mut failures = Results { records, books: books.to_vec() };
    failures.mark_duplicates();
    remedy::short_list(&failures).map_or_else(String::new, |list| list + "\n")
}

/// The line that counts the mutants.
fn summary(judged: &[Judged], books: &[BookInfo]) -> String {
    let tally = Judged::tally(judged);
    sample_caveat(books).map_or(tally.to_string(), |caveat| format!("{tally}; {caveat}"))
}
