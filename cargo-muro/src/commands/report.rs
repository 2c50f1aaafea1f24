//! `cargo muro report`

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use muro_engine::files::{self, shown};
use muro_engine::message::Message;
use muro_engine::pipeline::Run;
use muro_engine::project::Project;
use muro_engine::results::{Access, RECORDS_FILE, Results};
use muro_engine::settings::Settings;
use muro_engine::text;

use crate::output::{self, Exit};
use crate::progress;
use crate::report::{self, Format, Gate, Report};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo muro report --format html
  cargo muro report specs/half.muro --only half --operators all
  git diff main | cargo muro report --in-diff - --format github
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

    #[command(flatten, next_help_heading = "Judging")]
    settings: Settings,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let project = Project::find()?;
        let out = self.out.clone().unwrap_or_else(|| project.default_out());
        let mut written = Vec::new();
        let (results, notices) = if self.stored {
            let Settings { only, skip_def, in_diff, .. } = &self.settings;
            let selects = !only.is_empty() || !skip_def.is_empty() || in_diff.is_some();
            if selects || !self.settings.mutation_flags().is_empty() {
                Message::warning("the settings for judging do not change stored results").eprint();
            }
            let mut results = Results::load(&out)?;
            results.rule_again(&self.settings, &project.settings(&Settings::default()));
            let mut notices = changed_since(&results, &project.root);
            notices.extend(
                results.records.is_empty().then(|| Message::warning("no mutant is stored")),
            );
            (results, notices)
        } else {
            let run = Run::open(project.clone(), &self.books, &self.settings)?;
            let results = progress::judge(run.with_oracles(Vec::new())?)?;
            (results, Vec::new())
        };
        // Where nothing can be stored, as in a read-only checkout, the findings are still shown.
        let stored = (!self.stored).then(|| results.store(&out));
        let mut report = Report::new(&results, &project.root)?;
        notices.into_iter().for_each(|notice| report.add_notice(notice));

        let summary = report::summary(&report, self.details);
        if self.formats.contains(&Format::Github) {
            output::print_styled(&report::with_annotations(&summary, &report))?;
        } else {
            output::print_styled(&summary)?;
        }
        if let Some(stored) = stored {
            stored.map_err(|error| error.help("`--out DIR` names another folder"))?;
            written.push(shown(&out.join(RECORDS_FILE)));
        }
        for (name, contents) in self.formats.iter().filter_map(|format| format.file(&report)) {
            files::write_atomic(&out.join(name), contents)?;
            written.push(shown(&out.join(name)));
        }
        if !written.is_empty() {
            Message::notice(format!("wrote {}", written.join(", "))).eprint();
        }
        let records = &results.records;
        if !records.is_empty() && !records.iter().any(|record| record.status.is_viable()) {
            Message::warning("no mutant is viable, so no evidence was put to the test").eprint();
        }
        let objections = self.gate.or(&project.config.mutate).objections(&report);
        objections.iter().for_each(|objection| Message::error(objection).eprint());
        Ok(if objections.is_empty() { Exit::Fine } else { Exit::Findings })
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
