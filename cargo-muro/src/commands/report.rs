//! `cargo muro report`

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use muro_engine::error::Error;
use muro_engine::files::shown;
use muro_engine::message::Message;
use muro_engine::project::Project;
use muro_engine::results::{Access, RECORDS_FILE, Results};
use muro_engine::settings::Settings;
use muro_engine::{out_folder, text};

use crate::output::{self, Exit};
use crate::progress;
use crate::report::{self, Format, Gate, Report, github};
use crate::workspace::{self, Packages};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo muro report --format html
  cargo muro report specs/half.muro --only half --operators all
  git diff main | cargo muro report --in-diff - --format github
  cargo muro report --workspace --exclude xtask
  cargo muro report --stored --format junit --format markdown")]
pub struct Args {
    /// The books to judge [default: those of the project]
    #[arg(value_name = "BOOK")]
    books: Vec<PathBuf>,

    /// The folder for results and reports [default: muro in cargo's target folder]
    #[arg(long, value_name = "DIR", env = "MURO_OUT")]
    out: Option<PathBuf>,

    /// Also write this report (can be repeated)
    #[arg(long = "format", value_name = "FORMAT", value_delimiter = ',')]
    formats: Vec<Format>,

    /// Report the results stored in the folder, and judge nothing
    #[arg(long, conflicts_with = "books")]
    stored: bool,

    /// Explain this many edits in full, and list the others briefly
    #[arg(long, value_name = "N", default_value_t = 10)]
    details: usize,

    #[command(flatten)]
    gate: Gate,

    #[command(flatten)]
    packages: Packages,

    #[command(flatten, next_help_heading = "Judging")]
    settings: Settings,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let home = Project::nearest_folder()?;
        let ending = self.report(&home).map_err(output::explained);
        if let Err(Error(messages)) = &ending {
            self.annotate(|| github::errors(messages, &home))?;
        }
        Ok(ending?)
    }

    fn annotate(&self, annotations: impl FnOnce() -> String) -> anyhow::Result<()> {
        if self.formats.contains(&Format::Github) { output::print(annotations()) } else { Ok(()) }
    }

    fn report(&self, home: &Path) -> anyhow::Result<Exit> {
        let out = self.out.clone().map_or_else(|| self.packages.default_out(home), Ok)?;
        let earlier = (!self.stored).then(|| out_folder::EarlierReports::read(&out));
        // However this run ends, no report of an earlier one is left to be taken for its own.
        let names = self.formats.iter().filter_map(|format| format.file_name());
        let mut cleared =
            names.into_iter().try_for_each(|name| out_folder::remove(&out.join(name)));
        let mut written = Vec::new();
        let (results, notices) = if self.stored {
            self.load(&out, home)?
        } else {
            cleared = cleared.and(out_folder::remove_reports(&out)).and(out_folder::disown(&out));
            let forget = |_: &_| out_folder::remove_results(&out).unwrap_or_else(|it| it.eprint());
            (self.judge().inspect_err(forget)?, Vec::new())
        };
        // Where nothing can be stored, as in a read-only checkout, the findings are still shown.
        let stored = (!self.stored).then(|| cleared.and_then(|()| results.store(&out)));
        let mut report = Report::new(&results, home)?;
        notices.into_iter().for_each(|notice| report.add_notice(notice));

        let summary = report::summary(&report, self.details);
        if self.formats.contains(&Format::Github) {
            output::print_styled(&github::with_annotations(&summary, &report))?;
        } else {
            output::print_styled(&summary)?;
        }
        if let Some(stored) = stored {
            stored.map_err(|error| error.help("`--out DIR` names another folder"))?;
            earlier.unwrap_or_default().restore_if_current(&out)?;
            written.push(shown(&out.join(RECORDS_FILE)));
        }
        for (name, contents) in self.formats.iter().filter_map(|format| format.file(&report)) {
            out_folder::write_report(&out, name, &contents)?;
            written.push(shown(&out.join(name)));
        }
        if !written.is_empty() {
            Message::notice(format!("wrote {}", written.join(", "))).eprint();
        }
        let records = &results.records;
        if !records.is_empty() && !records.iter().any(|record| record.status.is_viable()) {
            Message::warning("no mutant is viable, so no evidence was put to the test").eprint();
        }
        let objections = self.objections(&results, &report, home)?;
        self.annotate(|| github::unexplained(&objections, &report))?;
        objections.iter().for_each(|objection| Message::error(objection).eprint());
        Ok(if objections.is_empty() { Exit::Fine } else { Exit::Findings })
    }

    fn judge(&self) -> Result<Results, Error> {
        let runs = workspace::open_all(&self.packages.select(&self.books)?, &self.settings)?;
        let runs = runs.into_iter().map(|run| run.with_oracles(Vec::new()));
        progress::judge(runs.collect::<Result<_, _>>()?)
    }

    /// The stored results, and what to say of them first.
    fn load(&self, out: &Path, home: &Path) -> Result<(Results, Vec<Message>), Error> {
        let project = Project::at(home)?;
        let Settings { only, skip_def, in_diff, .. } = &self.settings;
        let selects = !only.is_empty() || !skip_def.is_empty() || in_diff.is_some();
        if selects || !self.settings.mutation_flags().is_empty() {
            Message::warning("the settings for judging do not change stored results").eprint();
        }
        let mut results = workspace::load_stored(&self.packages, out, home)?;
        results.rule_again(&self.settings, &project.settings(&Settings::default()));
        let mut notices = changed_since(&results, home);
        notices.extend(results.records.is_empty().then(|| Message::warning("no mutant is stored")));
        Ok((results, notices))
    }

    /// Each member must keep within its own limits, and all together within those of the flags.
    fn objections(
        &self,
        results: &Results,
        whole: &Report,
        home: &Path,
    ) -> anyhow::Result<Vec<String>> {
        let Some(parts) = workspace::by_member(results) else {
            return Ok(self.gate.or(&Project::at(home)?.config.mutate).objections(whole));
        };
        let mut objections = Vec::new();
        for (package, part) in &parts {
            let folder = package.and_then(|package| workspace::folder_of(package, home));
            let gate = self.gate.or(&Project::at(folder.as_deref().unwrap_or(home))?.config.mutate);
            let lead = package.map_or(String::new(), |package| format!("{package}: "));
            let own = gate.objections(&Report::new(part, home)?);
            objections.extend(own.into_iter().map(|objection| format!("{lead}{objection}")));
        }
        if objections.is_empty() && self.gate.max_survivors.is_some() {
            objections = self.gate.objections(whole);
        }
        Ok(objections)
    }
}

/// A warning for each stored source that the project no longer has.
fn changed_since(results: &Results, root: &Path) -> Vec<Message> {
    let on_disk = results.books.iter().filter(|book| book.access != Access::InPlace);
    let sources: BTreeMap<_, _> = on_disk.flat_map(|book| &book.sources).collect();
    let changed = sources.into_iter().filter(|(path, judged)| {
        !fs::read(report::on_disk(path, root)).is_ok_and(|now| text::of_source(&now) == **judged)
    });
    let warn = |(path, _)| {
        Message::warning(format!("{path} has changed since it was judged, and is shown as it was"))
    };
    changed.map(warn).collect()
}
