//! `cargo muro accept`

mod carry;
mod decide;

use std::path::Path;

use clap::ArgGroup;
use muro_engine::error::Error;
use muro_engine::files;
use muro_engine::ledger::Entry;
use muro_engine::message::Message;
use muro_engine::pipeline::Run;
use muro_engine::record::{Accepted, Identity};
use muro_engine::text::{abbreviate, printable};

use super::scope::Scope;
use crate::ledger_text::LedgerText;
use crate::output::{self, Exit};
use crate::workspace::Member;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("action").required(true), after_help = "\
Examples:
  cargo muro accept 'half#12' --gap \"odd inputs are not specified yet\"
  cargo muro accept 'max#3' --same \"the two are equal in this arm\"
  cargo muro accept half --gap \"not specified yet\"
  cargo muro accept --carry
  cargo muro accept --carry half=halve
  cargo muro accept --remove half@9f3a12c4
  cargo muro accept --prune")]
pub struct Args {
    /// Mutants, or definitions for all their findings, with `STEM::` before if need be. With
    /// --remove, mutants or the keys of entries. With --carry, renamings as OLD=NEW
    #[arg(value_name = "ID", required_unless_present_any = ["prune", "carry"])]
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

    /// Carry entries over to renamed definitions and moved files
    #[arg(long, group = "action")]
    carry: bool,

    /// Take every stale or unneeded entry out of the ledger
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
        let (Scope { books, packages, .. }, given) = (&self.scope, self.scope.settings());
        let members = match self.ids.is_empty() {
            true => packages.select(books)?,
            false => vec![packages.one(books, &self.ids, &given)?],
        };
        members.iter().try_fold(Exit::Fine, |exit, member| {
            let path = member.project.ledger_path(&given);
            Ok(exit.max(files::exclusively(&path, || self.edit(member, &path))?))
        })
    }

    /// Changes the ledger for all of the ids, or for none.
    fn edit(&self, member: &Member, path: &Path) -> anyhow::Result<Exit> {
        let mut ledger = LedgerText::read(path)?;
        let open = || member.open(&self.scope.settings());
        let decision = [(Accepted::Same, &self.same), (Accepted::Gap, &self.gap)]
            .into_iter()
            .find_map(|(decision, reason)| Some((decision, reason.as_ref()?)));
        let mut exit = Exit::Fine;
        let (done, if_nothing) = if let Some((decision, reason)) = decision {
            let run = open()?.with_oracles(Vec::new())?;
            let cases = decide::cases(&run, &self.ids)?;
            let refusals = decide::refusals(&run, &cases, decision);
            if !refusals.is_empty() {
                Error(refusals).eprint();
                return Ok(Exit::Findings);
            }
            let done = decide::record(&mut ledger, &run, &cases, decision, reason);
            (done, "there is no finding to accept")
        } else if self.carry {
            let given = carry::old_names(&self.ids)?;
            let (done, ending) = carry::carry(&mut ledger, &open()?, &given);
            exit = ending;
            (done, "no entry was carried over")
        } else if self.prune {
            let review = open()?.with_oracles(Vec::new())?.review_ledger(|_| true);
            let keys = review.stale.into_iter().map(|stale| stale.key).chain(review.unneeded);
            (keys.filter_map(|key| ledger.remove(&key)).map(removed).collect(), "no entry is stale")
        } else {
            (self.remove_named(&mut ledger, open)?, "no entry was named")
        };
        if done.is_empty() {
            Message::notice(if_nothing).eprint();
            return Ok(exit);
        }
        ledger.write()?;
        output::print(printable(&done.concat()).as_bytes())?;
        Message::notice(format!("wrote {}", files::shown(path))).eprint();
        Ok(exit)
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

fn removed(entry: Entry) -> String {
    format!("removed {} ({}): {}\n", entry.key(), entry.decision, change(&entry))
}

fn change(entry: &Entry) -> String {
    let Identity { original, mutated, at, .. } = &entry.change;
    let [original, mutated, at] = [original, mutated, at].map(|text| abbreviate(text, 80));
    let place = if at.is_empty() { String::new() } else { format!(" ({at})") };
    format!("`{original}` becomes `{mutated}`{place}")
}
