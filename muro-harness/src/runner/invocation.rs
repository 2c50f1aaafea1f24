//! Turns a run's books and mutants into tests.

use std::collections::HashSet;

use muro_engine::error::{Error, Result};
use muro_engine::finding;
use muro_engine::message::Message;
use muro_engine::notices::{blind_spots, kills_elsewhere};
use muro_engine::pipeline::{Case, Detail, Listed, Plan, Run};
use muro_engine::record::{Accepted, Record, Standing};
use muro_engine::results::{BookInfo, Results};
use muro_engine::tally::Tally;

use super::args::Args;
use super::suite::Suite;
use super::{SETUP, rerun};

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
    pub tally: Option<Tally>,
}

impl Invocation<'_> {
    /// Adds the selected tests, and judges their mutants unless they are only to be listed.
    pub fn add_tests(&self, suite: &mut Suite) -> Result<Closing> {
        let exact = self.args.exact_names().filter(|names| !names.iter().any(|name| name == SETUP));
        let mut notices: Vec<_> =
            self.run.listed.iter().filter_map(|book| self.add_check(suite, book, exact)).collect();
        self.add_baselines(suite);
        let Plan { mut cases, mut books } = match exact {
            Some(names) => self.run.plan_around(names),
            None => self.run.plan()?,
        };
        self.add_stale_entries(suite);
        self.add_lists(suite)?;
        let planned = cases.len();
        cases.retain(|case| self.args.selects(&case.name));
        if self.args.libtest.ignored {
            cases = self.run.ignored_among(&cases);
        }
        suite.leave_out(planned - cases.len());
        if self.args.libtest.list {
            cases.iter().for_each(|case| suite.list(&case.name));
            return Ok(Closing::default());
        }

        if cases.len() < planned {
            drop_unjudged_definitions(&mut books, &cases);
        }
        let partial = cases.len() < planned || exact.is_some();
        books.iter_mut().for_each(|book| book.partial = partial);
        let results = self.add_mutants(suite, &cases, books)?;

        notices.extend(self.run.passed_over());
        if !partial {
            notices.extend(blind_spots(&results.books, &results.records));
        }
        notices.extend(kills_elsewhere(&results.records));
        Ok(Closing { notices, tally: (!cases.is_empty()).then(|| Tally::of(&results.records)) })
    }

    /// Judges the cases, adds them as tests, and writes the files that were asked for.
    fn add_mutants(
        &self,
        suite: &mut Suite,
        cases: &[Case],
        books: Vec<BookInfo>,
    ) -> Result<Results> {
        let verdicts = self.run.classify(cases);
        let detail = if self.args.out.is_some() { Detail::Full } else { Detail::Failures };
        let mut results = Results { records: self.run.records(cases, &verdicts, detail), books };
        for (case, record) in cases.iter().zip(&results.records) {
            self.add_mutant(suite, case, record, &results.books);
        }
        self.write_json(cases, &verdicts)?;
        self.store(&mut results)?;
        Ok(results)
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

    fn add_mutant(&self, suite: &mut Suite, case: &Case, record: &Record, books: &[BookInfo]) {
        let failure = |record: &Record| -> Result<()> {
            let book = books
                .iter()
                .find(|book| book.path == record.book)
                .expect("a plan has its cases' books");
            let alone = rerun::command(&record.id, self.test_file, &self.args.settings);
            Err(Error::from(finding::message(record, book))
                .help(format!("to run it alone: {alone}")))
        };
        if finding::fails(record, &case.book.settings) {
            let outcome = failure(record);
            return suite.force(&record.id, move || outcome);
        }
        let Some(why) = why_ignored(record) else { return suite.force(&record.id, || Ok(())) };
        suite.add_ignored(&record.id, why, || match record.accepted {
            Some(Accepted::Gap) => {
                failure(&self.run.judge(std::slice::from_ref(case), Detail::Full)[0])
            }
            _ => Ok(()),
        });
    }
}

/// A report would take a definition whose mutants were all filtered out for one that has none.
fn drop_unjudged_definitions(books: &mut [BookInfo], cases: &[Case]) {
    let judged: HashSet<_> =
        cases.iter().map(|case| (&*case.book.path, case.mutant.id.def)).collect();
    for BookInfo { path, definitions, .. } in books {
        definitions.retain(|def| judged.contains(&(&**path, &*def.name)));
    }
}

fn why_ignored(record: &Record) -> Option<&'static str> {
    match record.standing() {
        Standing::Equivalent => Some("equivalent"),
        Standing::IllTyped => Some("discarded: ill-typed"),
        Standing::MayNotTerminate => Some("discarded: may not terminate"),
        Standing::SameFunction => Some("accepted: same function"),
        Standing::KnownGap => Some("accepted: known gap"),
        _ => None,
    }
}
