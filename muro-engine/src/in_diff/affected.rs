//! Which definitions of a book the difference from another version bears on.

use std::collections::HashSet;

use muro_core::book::{Book, EntryId};
use muro_core::syntax::{EntryKind, Expr, Kind, Mode};

use super::patch::with_line_feeds;

/// The text of every entry of some books.
pub struct Texts(HashSet<Vec<u8>>);

impl Texts {
    pub fn of<'b, 'a: 'b>(books: impl IntoIterator<Item = &'b Book<'a>>) -> Self {
        Self(books.into_iter().flat_map(|book| book.ids().map(|id| text(book, id))).collect())
    }
}

fn text(book: &Book, id: EntryId) -> Vec<u8> {
    with_line_feeds(&book.file_of(id).text[book.entry(id).span.range()])
}

/// The run definitions that `other` lacks, and all that those or the evidence that it lacks use.
pub fn definitions(book: &Book, other: &Texts) -> impl Iterator<Item = EntryId> {
    let mode = |id| book.entry(id).mode();
    let changed: Vec<_> = book.ids().filter(|&id| !other.0.contains(&text(book, id))).collect();

    let mentions: Vec<_> = book.ids().map(|id| mentioned(book, id)).collect();
    // A statement means something else once a specification or a type in it does.
    let mut reworded = vec![Vec::new(); mentions.len()];
    for (user, used) in book.ids().zip(&mentions).filter(|&(user, _)| mode(user) != Mode::Run) {
        let specifications = used.iter().filter(|&&used| mode(used) == Mode::Spec);
        specifications.for_each(|used| reworded[used.0 as usize].push(user));
    }
    let subjects = closure(closure(changed, &reworded), &mentions);
    subjects.into_iter().filter(move |&id| mode(id) == Mode::Run)
}

/// The entries that one names. A local of the same name counts, which can only keep more.
fn mentioned(book: &Book, id: EntryId) -> Vec<EntryId> {
    let terms: Vec<&Expr> = match book.entry(id).kind {
        EntryKind::Definition(definition) => vec![&definition.ty, &definition.body],
        EntryKind::Axiom(_, ty) | EntryKind::Param(_, ty) => vec![ty],
        EntryKind::Data(data) => {
            let binders = data.parameters.iter().chain(data.indices).map(|(_, ty)| ty);
            binders.chain(data.constructors.iter().map(|constructor| &constructor.ty)).collect()
        }
        EntryKind::Protocol(_) => Vec::new(),
    };
    let named = terms.into_iter().flat_map(Expr::descendants).filter_map(|term| match term.kind {
        Kind::Name(name) => book.global(name),
        _ => None,
    });
    named.map(|global| global.entry()).collect()
}

/// The entries in `pending`, and all that `edges` lead to from them.
fn closure(mut pending: Vec<EntryId>, edges: &[Vec<EntryId>]) -> Vec<EntryId> {
    let mut seen = HashSet::new();
    while let Some(id) = pending.pop() {
        if seen.insert(id) {
            pending.extend(&edges[id.0 as usize]);
        }
    }
    seen.into_iter().collect()
}
