//! `cargo muro accept`

use std::path::Path;

use clap::ArgGroup;
use muro_engine::error::Error;
use muro_engine::ledger::{Entry, Identity};
use muro_engine::message::Message;
use muro_engine::pipeline::{Case, Run};
use muro_engine::project::Project;
use muro_engine::record::{Accepted, Record};
use muro_engine::text::{abbreviate, printable};
use muro_engine::{files, finding};

use super::scope::Scope;
use crate::ledger_text::LedgerText;
use crate::output::{self, Exit};

#[derive(clap::Args)]
#[command(group = ArgGroup::new("action").required(true), after_help = "\
Examples:
  cargo muro accept 'half#12' --gap \"odd inputs are not specified yet\"
  cargo muro accept 'max#3' --same \"the two are equal in this arm\"
  cargo muro accept --remove half@9f3a12c4
  cargo muro accept --prune")]
pub struct Args {
    /// The mutants, as ID or STEM::ID; with --remove, also the keys of stale entries
    #[arg(value_name = "ID", required_unless_present = "prune")]
    ids: Vec<String>,

    /// The mutant is the same function as the original
    #[arg(long, value_name = "REASON", group = "action", value_parser = reason)]
    same: Option<String>,

    /// The mutant differs, and no evidence says so yet
    #[arg(long, value_name = "REASON", group = "action", value_parser = reason)]
    gap: Option<String>,

    /// Take these entries out of the ledger
    #[arg(long, group = "action")]
    remove: bool,

    /// Take every stale entry out of the ledger
    #[arg(long, group = "action", conflicts_with = "ids")]
    prune: bool,

    #[command(flatten)]
    scope: Scope,
}

fn reason(text: &str) -> Result<String, &'static str> {
    let text = text.trim();
    if text.is_empty() { Err("say why, for those who review the ledger") } else { Ok(text.into()) }
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let project = Project::find()?;
        let path = project.ledger_path(&self.scope.settings());
        files::exclusively(&path, || self.edit(project, &path))
    }

    /// Changes the ledger for all of the ids, or for none.
    fn edit(&self, project: Project, path: &Path) -> anyhow::Result<Exit> {
        let mut ledger = LedgerText::read(path)?;
        let open = || Run::open(project, &self.scope.books, &self.scope.settings());
        let decision = [(Accepted::Same, &self.same), (Accepted::Gap, &self.gap)]
            .into_iter()
            .find_map(|(decision, reason)| Some((decision, reason.as_ref()?)));
        let done = if let Some((decision, reason)) = decision {
            let run = open()?.with_oracles(Vec::new())?;
            let cases = self.ids.iter().map(|id| run.find(id)).collect::<Result<Vec<_>, _>>()?;
            let records = run.records(&cases);
            let refusals: Vec<_> = records.iter().filter_map(|it| refusal(it, decision)).collect();
            if !refusals.is_empty() {
                Error(refusals).eprint();
                return Ok(Exit::Findings);
            }
            cases.iter().map(|case| accept(&mut ledger, &run, case, decision, reason)).collect()
        } else if self.prune {
            let stale = open()?.stale_entries(|_| true);
            stale.iter().filter_map(|stale| ledger.remove(&stale.key)).map(removed).collect()
        } else {
            self.remove_named(&mut ledger, open)?
        };
        if done.is_empty() {
            Message::notice("no entry is stale").eprint();
            return Ok(Exit::Fine);
        }
        ledger.write()?;
        output::print(printable(&done.concat()).as_bytes())?;
        Message::notice(format!("wrote {}", files::shown(path))).eprint();
        Ok(Exit::Fine)
    }

    /// A key needs no book, so its entry can go even when the book has.
    fn remove_named(
        &self,
        ledger: &mut LedgerText,
        open: impl FnOnce() -> Result<Run, Error>,
    ) -> Result<Vec<String>, Error> {
        let is_id = |name: &str| name.contains('#');
        let run = self.ids.iter().any(|name| is_id(name)).then(open).transpose()?;
        let mut done = Vec::new();
        for name in &self.ids {
            let keys = match run.as_ref().filter(|_| is_id(name)) {
                Some(run) => {
                    run.ledger.entries_of(&run.find(name)?).into_iter().map(Entry::key).collect()
                }
                None => vec![name.trim_start_matches("ledger::").to_owned()],
            };
            let before = done.len();
            done.extend(keys.iter().filter_map(|key| ledger.remove(key)).map(removed));
            if done.len() == before {
                return Err(Error::new(format!("the ledger has no entry for `{name}`")));
            }
        }
        Ok(done)
    }
}

fn refusal(record: &Record, decision: Accepted) -> Option<Message> {
    if !record.finding && record.accepted.is_none() {
        return Some(Message::error(finding::title(record)).help("only a finding can be accepted"));
    }
    let difference = finding::difference(record).filter(|_| decision == Accepted::Same)?;
    let title = format!("mutant `{}` is not the same function", record.id);
    let help = "kill it with `cargo muro suggest`, or accept it with `--gap`";
    Some(Message::error(title).note(difference).help(help))
}

fn accept(
    ledger: &mut LedgerText,
    run: &Run,
    case: &Case,
    decision: Accepted,
    reason: &str,
) -> String {
    let entry = run.ledger.entry_for(case, decision, reason);
    let done = format!("accepted {} ({decision}): {}\n", case.name, change(&entry));
    let keys = run.ledger.entries_of(case).into_iter().map(Entry::key).chain([entry.key()]);
    if keys.filter(|key| ledger.revise(key, decision, reason)).count() == 0 {
        ledger.add(entry);
    }
    done
}

fn removed(entry: Entry) -> String {
    format!("removed {} ({}): {}\n", entry.key(), entry.decision, change(&entry))
}

fn change(entry: &Entry) -> String {
    let Identity { original, mutated, at, .. } = &entry.change;
    let [original, mutated, at] = [original, mutated, at].map(|text| abbreviate(text, 80));
    let place = if at.is_empty() { String::new() } else { format!(" ({at})") };
    format!("`{original}` becomes `{mutated}`{place}")
}
