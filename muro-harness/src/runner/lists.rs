//! Turns the rows of hand-picked lists into tests.

use std::collections::HashSet;
use std::path::PathBuf;

use muro_core::book::relative_path;
use muro_engine::error::{Error, Result};
use muro_engine::list::{self, Host, Hosts, Judgement, Row};
use muro_engine::message::Message;
use muro_engine::pipeline::{Listed, Run};
use muro_engine::settings::Settings;

use super::invocation::Invocation;
use super::rerun::Rerun;
use super::suite::Suite;

/// The test of strict mode that every run definition has a row.
const COVERAGE: &str = "lists::cover-every-definition";

/// A list, with the book whose macro option names it. Those of `muro-mutants.toml` have none.
pub(super) struct Named<'r> {
    /// From the project's folder.
    path: String,
    book: Option<&'r Listed>,
}

/// The lists of a run. One that a macro names is not taken from `muro-mutants.toml` as well.
pub(super) fn named_by(run: &Run) -> Vec<Named<'_>> {
    let named = |path: &PathBuf, book| Named { path: relative_path(path, &run.project.root), book };
    let mut lists = Vec::new();
    for book in &run.listed {
        lists.extend(book.source.options.lists.iter().map(|path| named(path, Some(book))));
    }
    let mut seen: HashSet<_> = lists.iter().map(|list| list.path.clone()).collect();
    let shared = run.project.config.mutate.lists.iter().map(|path| named(path, None));
    lists.extend(shared.filter(|list| seen.insert(list.path.clone())));
    lists
}

/// A row as a test.
struct Test<'r> {
    name: String,
    row: Row,
    /// The position of its list.
    list: usize,
    settings: &'r Settings,
}

impl Invocation<'_> {
    /// Adds a test `LIST::NAME` for each row.
    pub fn add_lists(&self, suite: &mut Suite) -> Result<()> {
        let lists = named_by(&self.run);
        let mut tests = self.tests(&lists)?;
        let is_strict = tests.iter().any(|test| test.settings.is_strict());
        if self.args.libtest.list || self.args.libtest.ignored {
            // None of these will run, so none is judged.
            let names = tests.iter().map(|test| &*test.name).chain(is_strict.then_some(COVERAGE));
            names.for_each(|name| suite.add(name, || Ok(())));
            return Ok(());
        }
        let counts_for_coverage =
            |test: &Test| test.settings.is_strict() && self.args.selects(COVERAGE);
        let all = tests.len();
        tests.retain(|test| self.args.selects(&test.name) || counts_for_coverage(test));
        suite.leave_out(all - tests.len());

        let mut hosts: Vec<_> = lists.iter().map(|_| None).collect();
        let (mut ready, mut rows, mut faults) = (Vec::new(), Vec::new(), Vec::new());
        for test in &tests {
            let hosts = hosts[test.list].get_or_insert_with(|| self.hosts(&lists[test.list]));
            match hosts.as_mut().map_err(|error| error.clone()).and_then(|it| it.of(&test.row)) {
                Ok(host) => {
                    ready.push(test);
                    rows.push((&test.row, host));
                }
                Err(error) => {
                    faults.push(Message::error(format!("`{}` was not judged", test.name)));
                    suite.add(&test.name, move || Err(error));
                }
            }
        }
        let judgements = list::judge(&rows);
        for (test, judgement) in ready.iter().zip(&judgements) {
            let outcome = self.outcome(test, judgement);
            suite.add(&test.name, move || outcome);
        }
        if is_strict {
            let judged = ready.iter().zip(rows.into_iter().zip(judgements));
            let strict = judged.filter(|(test, _)| counts_for_coverage(test)).map(|(_, row)| row);
            let (rows, judgements): (Vec<(&Row, Host)>, Vec<_>) = strict.unzip();
            faults.extend(list::uncovered(&rows, &judgements));
            suite
                .add(COVERAGE, move || if faults.is_empty() { Ok(()) } else { Err(Error(faults)) });
        }
        Ok(())
    }

    fn tests<'r>(&'r self, lists: &[Named<'r>]) -> Result<Vec<Test<'r>>> {
        let mut tests = Vec::new();
        for (list, Named { path, book }) in lists.iter().enumerate() {
            let prefix = book.map(|book| self.run.prefix(&book.stem)).unwrap_or_default();
            let settings = book.map_or(&self.run.settings, |book| &book.settings);
            let test = |row: Row| Test {
                name: format!("{prefix}{path}::{}", row.name),
                row,
                list,
                settings,
            };
            tests.extend(list::read(&self.run.project.root.join(path))?.into_iter().map(test));
        }
        Ok(tests)
    }

    fn hosts(&self, list: &Named) -> Result<Hosts<'_>> {
        let project = &self.run.project;
        Ok(match list.book {
            Some(book) => Hosts::among(project, vec![book.open()?]),
            None => Hosts::among(project, self.run.books().collect()).or_alone(&self.args.settings),
        })
    }

    fn outcome(&self, test: &Test, Judgement { verdict, detail, .. }: &Judgement) -> Result<()> {
        if verdict.passes(test.settings.is_strict()) {
            return Ok(());
        }
        let Row { location, name, old, new, .. } = &test.row;
        let alone = Rerun::new(self.test_file, &self.args.settings).command(&test.name);
        let message = Message::error(format!("{location}: `{name}` is {verdict}: {detail}"))
            .note(format!("OLD: {old}"))
            .note(format!("NEW: {new}"));
        Err(message.help(format!("to run it alone: {alone}")).into())
    }
}
