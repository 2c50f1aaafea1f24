//! What a count of mutants leaves unsaid.

use std::collections::{BTreeMap, HashSet};

use crate::message::Message;
use crate::record::Record;
use crate::results::BookInfo;
use crate::text::listed;

/// Notices of the definitions that were cut short by the cap, or have no viable mutant.
pub fn blind_spots(books: &[BookInfo], records: &[Record]) -> Vec<Message> {
    let viable = records.iter().filter(|record| record.status.is_viable());
    let tested: HashSet<_> = viable.map(|record| (&record.book, &record.def)).collect();
    let mut notices = Vec::new();
    for book in books {
        if book.partial {
            let title = format!("{}: the run left some of its mutants out", book.path);
            notices.push(Message::warning(title));
            continue;
        }
        let names = |wanted: &dyn Fn(&String, bool) -> bool| -> Vec<_> {
            let found = book.definitions.iter().filter(|def| wanted(&def.name, def.capped));
            found.map(|def| &def.name).collect()
        };
        let capped = names(&|_, capped| capped);
        if !capped.is_empty() {
            let title = format!("{}: the cap left out mutants of {}", book.path, listed(capped));
            notices.push(Message::notice(title).help("raise `max-mutants-per-def` to judge them"));
        }
        let untested = names(&|name, _| !tested.contains(&(&book.path, name)));
        if !untested.is_empty() {
            let names = untested.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>();
            let title = format!(
                "{}: no viable mutant tests the evidence for {}",
                book.path,
                names.join(", ")
            );
            notices.push(Message::notice(title));
        }
    }
    notices
}

/// Notices of the mutants that pass because another book kills the same change.
pub fn kills_elsewhere(records: &[Record]) -> Vec<Message> {
    let mut by_book: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for record in records {
        if let Some(other) = &record.killed_elsewhere {
            by_book.entry(&other.book).or_default().push(&record.id);
        }
    }
    let notice =
        |(book, ids)| Message::notice(format!("{book} kills the same change as {}", listed(ids)));
    by_book.into_iter().map(notice).collect()
}
