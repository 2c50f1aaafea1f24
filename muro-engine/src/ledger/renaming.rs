//! Finding the mutants of entries whose definitions were renamed or moved.
//!
//! A new name is inferred only where one alone fits. Otherwise the user gives it.

use std::collections::{BTreeSet, HashSet};

use muro_core::book::{EntryId, Origin};
use muro_core::mutate::Mutant;
use muro_core::order::OrderBy;
use muro_core::primitive::Prim;
use muro_core::syntax::Kind;

use super::identity::Fingerprint;
use super::lookup::look_up;
use super::outline::Outline;
use super::spelling::{OldNames, Spelling};
use super::{Entry, Ledger, uses_importer};
use crate::book::OpenBook;

/// The words of an entry's texts that are no names.
const PROSE: [&str; 12] = [
    "argument",
    "of",
    "is",
    "the",
    "scrutinee",
    "value",
    "function",
    "part",
    "match",
    "motive",
    "let",
    "in",
];

/// A definition in one of the books that hold it.
#[derive(Clone, Copy)]
struct Home {
    book: &'static OpenBook,
    def: EntryId,
}

impl Ledger {
    /// The mutants of one definition's lost entries. Adds the renamed globals that it comes upon.
    pub(crate) fn find_again(
        &self,
        books: Vec<&'static OpenBook>,
        entries: &[&Entry],
        given: &OldNames,
        old_names: &mut OldNames,
    ) -> Vec<Option<(&'static OpenBook, Mutant<'static>)>> {
        let Some(home) = self.new_home(books, entries, given, old_names) else { return Vec::new() };
        let mut names = home.known_as(&entries[0].def, old_names);
        while let Some((new, old)) = home.next_renaming(entries, &names) {
            names.insert(new, old);
        }
        let sightings = look_up(home.book, home.def, entries, &names);
        names.retain(|new, _| home.book.flat().global(new).is_some());
        old_names.extend(names);

        let old_book = &entries[0].book;
        let is_own_book =
            *old_book == self.path_of_book(home.book) || !self.folder().join(old_book).exists();
        let body = home.body();
        let mutants = sightings.into_iter().map(|sighting| {
            sighting.found().filter(|it| is_own_book || !uses_importer(home.book, it, &body))
        });
        mutants.map(|mutant| Some((home.book, mutant?))).collect()
    }

    /// Where the entries' definition is now, if only one place fits.
    fn new_home(
        &self,
        mut books: Vec<&'static OpenBook>,
        entries: &[&Entry],
        given: &OldNames,
        names: &OldNames,
    ) -> Option<Home> {
        let Entry { file, def, book, .. } = entries[0];
        books.order_by(|it| self.path_of_book(it) != *book);
        let place = |home: &Home| (self.path_of(home.book.flat().file_of(home.def)), home.name());
        let mut seen = HashSet::new();
        let mut homes: Vec<_> = books
            .into_iter()
            .flat_map(|book| {
                book.mutator().targets().into_iter().map(move |def| Home { book, def })
            })
            .filter(|home| seen.insert(place(home)))
            .collect();

        let new_name = given.iter().find(|(_, old)| *old == def).map(|(new, _)| new);
        let expected = (file.clone(), new_name.unwrap_or(def).as_str());
        if let Some(home) = homes.iter().find(|home| place(home) == expected) {
            return Some(*home);
        }
        let has_entries: HashSet<_> =
            self.entries.iter().map(|it| (it.file.clone(), &*it.def)).collect();
        homes.retain(|home| match new_name {
            Some(name) => home.name() == name,
            None => !has_entries.contains(&place(home)),
        });
        let likeness = |home: &Home| {
            let names = home.known_as(def, names);
            let same_body = home.has_body_of(entries, &names);
            let same_name = home.name() == expected.1;
            // Without a fingerprint, the best sign is that every entry finds its mutant.
            let fits = same_body
                || same_name
                || home.has_body_but_for_a_name(entries, &names)
                || (entries.iter().all(|entry| entry.fingerprint.is_none())
                    && home.count_found(entries, &names) == entries.len());
            fits.then(|| (same_body, same_name, place(home).0 == *file))
        };
        sole_best(homes.into_iter().filter_map(|home| Some((likeness(&home)?, home))))
    }
}

impl Home {
    fn name(self) -> &'static str {
        self.book.name(self.def)
    }

    fn body(self) -> Outline<'static> {
        Outline::of(self.book.flat(), self.def)
    }

    /// The old names, with this definition's.
    fn known_as(self, old: &str, names: &OldNames) -> OldNames {
        let mut names = names.clone();
        names.extend((self.name() != old).then(|| (self.name().to_owned(), old.to_owned())));
        names
    }

    fn count_found(self, entries: &[&Entry], names: &OldNames) -> usize {
        let sightings = look_up(self.book, self.def, entries, names);
        sightings.into_iter().filter_map(|sighting| sighting.found()).count()
    }

    /// A name of the body, with the vanished name that finds more entries when put in its place.
    fn next_renaming(self, entries: &[&Entry], names: &OldNames) -> Option<(String, String)> {
        let found = self.count_found(entries, names);
        if found == entries.len() {
            return None;
        }
        let (vanished, appeared) = self.changed_names(entries, names);
        vanished.iter().find_map(|&old| {
            let gains = appeared.iter().filter_map(|&new| {
                let count = self.count_found(entries, &with_renaming(names, new, old));
                (count > found).then_some((count, new))
            });
            Some((sole_best(gains)?.to_owned(), old.to_owned()))
        })
    }

    /// Whether its body, under these old names, is the one in which an entry was accepted.
    fn has_body_of(self, entries: &[&Entry], old_names: &OldNames) -> bool {
        let body = Fingerprint::of_body(&self.body(), Spelling { old_names, nameless: true });
        entries.iter().any(|it| it.fingerprint.is_some_and(|it| it.body == body))
    }

    /// Whether it has that body once one global that it uses gets a vanished name back.
    fn has_body_but_for_a_name(self, entries: &[&Entry], names: &OldNames) -> bool {
        let (vanished, appeared) = self.changed_names(entries, names);
        appeared.iter().filter(|new| self.book.flat().global(new).is_some()).any(|new| {
            vanished.iter().any(|old| self.has_body_of(entries, &with_renaming(names, new, old)))
        })
    }

    /// The names that only the entries have, and those that only the body has.
    fn changed_names<'e>(
        self,
        entries: &[&'e Entry],
        names: &OldNames,
    ) -> (Vec<&'e str>, Vec<&'static str>) {
        // `mutated` is left out: where a name stands only there, any of its rivals would fit.
        let texts = entries
            .iter()
            .map(|&it| &it.change)
            .flat_map(|change| [&change.at, &change.original].into_iter().chain(&change.within));
        let then: BTreeSet<_> = texts.flat_map(|text| names_in(text)).collect();
        let now = self.names_in_body();
        let vanished = then.iter().copied().filter(|&old| {
            !now.contains(old)
                && self.book.flat().global(old).is_none()
                && !names.values().any(|it| it == old)
        });
        let appeared =
            now.iter().copied().filter(|&new| !then.contains(new) && !names.contains_key(new));
        (vanished.collect(), appeared.collect())
    }

    /// Its variables, and the user's own globals that it uses.
    fn names_in_body(self) -> BTreeSet<&'static str> {
        let (book, mut names) = (self.book.flat(), BTreeSet::new());
        for term in self.body().root().into_iter().flat_map(|root| root.descendants()) {
            names.extend((0..term.parts.len()).flat_map(|part| term.binders(part)).copied());
            let used = match term.kind {
                Kind::Name(name) => vec![name],
                Kind::Match(cases) => cases.arms.iter().map(|arm| arm.label).collect(),
                _ => continue,
            };
            names.extend(used.into_iter().filter(|name| {
                book.global(name).is_some_and(|it| book.file_of(it.entry()).origin == Origin::User)
            }));
        }
        names
    }
}

fn with_renaming(names: &OldNames, new: &str, old: &str) -> OldNames {
    let mut names = names.clone();
    names.insert(new.to_owned(), old.to_owned());
    names
}

fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '(', ')', ',']).filter(|word| {
        word.starts_with(|first: char| first.is_ascii_alphabetic())
            && !PROSE.contains(word)
            && Prim::from_keyword(word).is_none()
    })
}

/// The one with the highest score, unless another has it too.
fn sole_best<S: Ord, T>(scored: impl Iterator<Item = (S, T)>) -> Option<T> {
    let mut scored: Vec<_> = scored.collect();
    scored.sort_by(|a, b| a.0.cmp(&b.0));
    let (score, best) = scored.pop()?;
    scored.last().is_none_or(|(second, _)| *second < score).then_some(best)
}
