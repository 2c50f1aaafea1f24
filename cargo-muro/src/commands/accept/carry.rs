//! `accept --carry`

use muro_engine::error::Error;
use muro_engine::ledger::OldNames;
use muro_engine::message::Message;
use muro_engine::pipeline::{Carried, Run};
use muro_engine::text::listed;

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
    let keys: Vec<_> = lost.iter().map(|entry| entry.key()).collect();
    Message::warning(format!("no mutant was found for {}", listed(keys)))
        .help("give each new name: `cargo muro accept --carry OLD=NEW`")
        .help("if the code itself has changed: `cargo muro accept --prune`")
        .eprint();
    (done, Exit::Findings)
}
