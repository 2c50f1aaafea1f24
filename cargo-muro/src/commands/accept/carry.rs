//! `accept --carry`

use std::collections::BTreeSet;

use muro_engine::error::Error;
use muro_engine::ledger::{Entry, OldNames};
use muro_engine::message::Message;
use muro_engine::pipeline::{Carried, Run};
use muro_engine::text::{counted, listed};

use super::change;
use crate::ledger_text::LedgerText;
use crate::output::Exit;

/// Reads renamings that are written `OLD=NEW`.
pub fn old_names(renamings: &[String]) -> Result<OldNames, Error> {
    let read = |text: &String| match text.split_once('=') {
        Some((old, new)) if !old.is_empty() && !new.is_empty() => Ok((new.into(), old.into())),
        _ => Err(Error::new(format!("`{text}` is not a renaming, such as `half=halve`"))),
    };
    renamings.iter().map(read).collect()
}

/// Rewrites the entries with today's names and paths, and gives a line for each. It is a finding
/// if some entry still has no mutant.
pub fn carry(ledger: &mut LedgerText, run: &Run, given: &OldNames) -> (Vec<String>, Exit) {
    let (carried, lost) = run.carry_entries(given);
    let rewrite = |Carried { position, entry, found_again }| {
        let (key, change) = (run.ledger.entries[position].key(), change(&entry));
        ledger.rewrite(position, entry);
        match found_again {
            Some(name) => format!("carried {key} over to {name}: {change}\n"),
            None => format!("updated {key}: {change}\n"),
        }
    };
    let done = carried.into_iter().map(rewrite).collect();
    if lost.is_empty() {
        return (done, Exit::Fine);
    }
    advice(run, &lost).eprint();
    (done, Exit::Findings)
}

/// What to do about entries that still have no mutant.
fn advice(run: &Run, lost: &[&Entry]) -> Message {
    let defs: BTreeSet<_> = lost.iter().map(|entry| &*entry.def).collect();
    let is_missing = |def: &&&str| run.books().all(|book| book.mutator().target(def).is_none());
    let missing: Vec<_> = defs.iter().filter(is_missing).map(|def| format!("{def}=NEW")).collect();
    let renaming = match missing.is_empty() {
        true => "if a name in the body has changed: `cargo muro accept --carry OLD=NEW`".into(),
        false => format!("give each new name: `cargo muro accept --carry {}`", missing.join(" ")),
    };
    let entries = counted(lost.len(), "entry");
    Message::warning(format!("no mutant was found for {entries} of {}", listed(defs)))
        .help(renaming)
        .help("if the code itself has changed: `cargo muro accept --prune`")
}
