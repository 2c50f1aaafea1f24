//! The files that a test run writes when it is asked to.

use std::path::{Path, PathBuf};
use std::ptr;

use muro_engine::config::CONFIG_FILE;
use muro_engine::error::Result;
use muro_engine::parts::{self, Outline};
use muro_engine::pipeline::{Judged, Listed, Plan};
use muro_engine::record::SCHEMA;
use muro_engine::results::{BookInfo, Results};
use muro_engine::settings::Settings;
use muro_engine::{environment, files, json_report, out_folder};

use super::args::Args;
use super::invocation::Invocation;

impl Invocation<'_> {
    /// `--json FILE`: a line for each book that was opened.
    pub fn write_json(&self, all: &[Judged]) -> Result<()> {
        let Some(file) = &self.args.json else { return Ok(()) };
        let own_file = self.args.nextest_case().map(|test| {
            let mut folder = file.clone().into_os_string();
            folder.push(".d");
            Path::new(&folder).join(parts::file_name(test, "json"))
        });
        let mut report = String::new();
        for book in self.run.listed.iter().filter_map(Listed::opened) {
            let judged = all.iter().filter(|judged| ptr::eq(judged.case.book, book));
            // With exact names, another book may be open only because it shares a file.
            if self.args.exact_names().is_none()
                || all.is_empty()
                || judged.clone().next().is_some()
            {
                let judged = judged.map(|judged| (&judged.case.mutant, &judged.verdict));
                report += &json_report::line(&book.path, book.flat(), judged);
            }
        }
        files::write_atomic(own_file.as_ref().unwrap_or(file), report)
    }

    /// `--out DIR`
    pub fn store(&self, judged: &[Judged], books: &[BookInfo]) -> Result<()> {
        let Some(folder) = &out_folder(self.args)? else { return Ok(()) };
        out_folder::remove_reports(folder)?;
        let records = self.run.describe(&Vec::from_iter(judged));
        if self.args.nextest_case().is_some() {
            return parts::store(folder, &self.digest()?, &records, || self.outline());
        }
        if !self.all_books_check() {
            return out_folder::remove_results(folder);
        }
        let mut results = Results { books: books.to_vec(), records };
        self.run.note_axioms(&mut results.books);
        self.run.note_stale_entries(&mut results.books);
        self.run.note_failed_oracles(&mut results.books);
        results.mark_duplicates();
        results.store(folder)
    }

    /// Stands for all that decides the verdicts, wherever the crate is checked out.
    fn digest(&self) -> Result<String> {
        let project = &self.run.project;
        let inputs = [project.root.join(CONFIG_FILE), project.ledger_path(&self.args.settings)];
        let inputs = inputs
            .iter()
            .map(|file| files::read_text_if_present(file))
            .collect::<Result<Vec<_>>>()?;
        let settings = self.run.listed.iter().map(|book| {
            format!("{:?}", Settings { ledger: None, in_diff: None, ..book.settings.clone() })
        });
        let diff = self.run.settings.in_diff.as_ref().map(|diff| std::fs::read(diff).ok());
        Ok(parts::digest((
            env!("CARGO_PKG_VERSION"),
            &self.texts,
            self.run.oracles.digest(project),
            inputs,
            diff,
            settings.collect::<Vec<_>>(),
        )))
    }

    /// Results that leave out a book which does not check would look better than they are.
    fn all_books_check(&self) -> bool {
        self.run.books().count() == self.run.listed.len()
    }

    fn outline(&self) -> Result<Option<Outline>> {
        if !self.all_books_check() {
            return Ok(None);
        }
        let Plan { cases, mut books } = self.run.plan()?;
        self.run.note_axioms(&mut books);
        self.run.note_stale_entries(&mut books);
        self.run.note_failed_oracles(&mut books);
        let ids = cases.iter().map(|case| case.name.clone()).collect();
        let judged = self.run.judge(&cases);
        let ignored: Vec<_> = judged.iter().filter(|judged| judged.is_ignored()).collect();
        Ok(Some(Outline { schema: SCHEMA, books, ids, ignored: self.run.describe(&ignored) }))
    }
}

/// This package's folder of results, if one is asked for.
fn out_folder(args: &Args) -> Result<Option<PathBuf>> {
    let Some(out) = &args.out else { return Ok(None) };
    match ["CARGO_MANIFEST_DIR", "CARGO_PKG_NAME"].map(environment::variable) {
        [Some(root), Some(package)] => {
            out_folder::for_package(out, root.as_ref(), &package.to_string_lossy()).map(Some)
        }
        _ => Ok(Some(out.clone())),
    }
}

/// Removes what an earlier run wrote, after one that could not go ahead.
pub(super) fn remove_earlier(args: &Args) -> Result<()> {
    if let Some(folder) = out_folder(args)? {
        out_folder::remove_reports(&folder)?;
        out_folder::remove_results(&folder)?;
    }
    args.json.as_deref().map_or(Ok(()), out_folder::remove)
}
