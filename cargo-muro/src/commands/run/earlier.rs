//! The records of an earlier run, and whether their ids still name the same changes.

use std::collections::HashMap;
use std::path::Path;

use muro_core::Arena;
use muro_core::syntax::parse_term;
use muro_engine::error::Result;
use muro_engine::ledger::Outline;
use muro_engine::message::Message;
use muro_engine::pipeline::{Case, Run};
use muro_engine::record::{Record, split_name};
use muro_engine::store::read_records;
use muro_engine::text::abbreviate;

/// A file of records.
pub struct Earlier {
    records: Vec<Record>,
    /// The positions of the records, by their ids within their books.
    by_local_id: HashMap<String, Vec<usize>>,
}

impl Earlier {
    pub fn read(path: &Path) -> Result<Self> {
        read_records(path).map(Self::new)
    }

    pub fn new(records: Vec<Record>) -> Self {
        let mut by_local_id: HashMap<_, Vec<_>> = HashMap::new();
        for (position, record) in records.iter().enumerate() {
            by_local_id.entry(record.local_id().to_owned()).or_default().push(position);
        }
        Self { records, by_local_id }
    }

    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// The record with this id, though only one of the two may have its book's stem.
    pub fn record(&self, id: &str) -> Option<&Record> {
        let (stem, local) = split_name(id);
        let alike = self.by_local_id.get(local)?.iter().map(|&at| &self.records[at]);
        let is_in_book = |record: &&Record| {
            stem.is_none_or(|stem| Path::new(&record.book).with_extension("").ends_with(stem))
        };
        let mut fitting = alike.clone().filter(is_in_book);
        let sole = fitting.next().filter(|_| fitting.next().is_none());
        alike.clone().find(|record| record.id == id).or(sole)
    }

    /// The book of the earlier run, if it had only one, and had all of these ids.
    pub fn sole_book(&self, ids: &[String]) -> Option<&str> {
        let book = &self.records.first()?.book;
        let is_alone = |record: &Record| record.book == *book && record.id == record.local_id();
        let has_all = ids.iter().all(|id| self.record(id).is_some());
        (self.records.iter().all(is_alone) && has_all).then_some(book)
    }
}

/// Where the change of an earlier record is now.
pub enum Lookup {
    /// It has the same id.
    InPlace(Case),
    /// Its id names another change, or none. It may still be there, under another.
    Moved(Option<Case>),
}

pub fn look_up(run: &Run, record: &Record) -> Lookup {
    // The record's id may lack a stem that this run needs.
    let own = run.books().find(|book| book.path == record.book);
    let id = own.map_or(record.id.clone(), |book| format!("{}::{}", book.stem, record.local_id()));
    let has_identity = |case: &Case| {
        let body = Outline::of(case.book.flat(), case.mutant.def);
        record.identity.as_ref().is_none_or(|identity| identity.names(&case.mutant, &body))
    };
    let namesake = run.find(&id).ok();
    if let Some(case) =
        namesake.clone().filter(|case| reads_alike(case, record) && has_identity(case))
    {
        return Lookup::InPlace(case);
    }
    let renumbered = || {
        let (identity, book) = (record.identity.as_ref()?, own.or(namesake.map(|case| case.book))?);
        let def = book.mutator().target(&record.def)?;
        let (cases, body) = (
            run.every_case(book, def, record.operator.parse().ok()?),
            Outline::of(book.flat(), def),
        );
        cases.into_iter().find(|case| identity.names(&case.mutant, &body))
    };
    Lookup::Moved(renumbered())
}

/// Whether the operator and the two texts are the record's, apart from layout and comments.
fn reads_alike(Case { book, mutant, .. }: &Case, record: &Record) -> bool {
    let (arena, edit) = (Arena::new(), mutant.edit(book.flat()));
    let is_same_term = |now: &str, then: &str| {
        now.split_whitespace().eq(then.split_whitespace())
            || parse_term(&arena, now).is_ok_and(|now| parse_term(&arena, then) == Ok(now))
    };
    mutant.operator.name() == record.operator
        && is_same_term(&book.text_of(mutant.def)[edit.span.range()], &record.original)
        && is_same_term(&edit.text, &record.mutated)
}

/// Why a mutant is not judged.
pub fn moved(record: &Record, now: Option<&Case>) -> Message {
    let [original, mutated] = [&record.original, &record.mutated].map(|text| abbreviate(text, 80));
    let title = format!(
        "`{}` no longer names the change in the earlier record, and is not judged",
        record.id
    );
    let message = Message::error(title).note(format!("there, `{original}` became `{mutated}`"));
    match now {
        Some(case) => {
            message.help(format!("that change is now `{}`; `--follow` judges it", case.name))
        }
        None => message.help("`cargo muro report` gives the ids of the book as it is now"),
    }
}
