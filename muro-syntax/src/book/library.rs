//! The prelude and the `std:` books, which are built in.
//!
//! A book that imports them does not check them again, so the tests check each as a user's file.

use crate::Arena;
use crate::syntax::{Definition, EntryKind, parse_file};

pub(super) const PRELUDE: &str = include_str!("library/prelude.muro");

/// The definitions that `wlink` relies on.
pub(super) const LINKED: [&str; 4] = ["plus", "minus", "times", "Le"];

/// The name that follows `std:`, and the text.
pub(super) const BOOKS: [(&str, &str); 8] = [
    ("bool.muro", include_str!("library/bool.muro")),
    ("classical.muro", include_str!("library/classical.muro")),
    ("le.muro", include_str!("library/le.muro")),
    ("list.muro", include_str!("library/list.muro")),
    ("maybe.muro", include_str!("library/maybe.muro")),
    ("ord.muro", include_str!("library/ord.muro")),
    ("suc_bin.muro", include_str!("library/suc_bin.muro")),
    ("word.muro", include_str!("library/word.muro")),
];

pub(super) fn text(name: &str) -> Option<&'static str> {
    BOOKS.iter().find(|&&(book, _)| book == name).map(|&(_, text)| text)
}

/// The standard book that declares a name.
pub fn standard_book_with(name: &str) -> Option<&'static str> {
    use std::collections::HashMap;
    use std::sync::LazyLock;

    static HOMES: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
        let (arena, mut homes) = (Arena::new(), HashMap::new());
        for (book, text) in BOOKS {
            let module = parse_file(&arena, text.as_bytes(), &mut 1).expect("it is built in");
            for entry in module.entries {
                homes.insert(entry.name.to_owned(), book);
                if let EntryKind::Data(data) = entry.kind {
                    homes.extend(data.constructors.iter().map(|it| (it.name.to_owned(), book)));
                }
            }
        }
        homes
    });
    HOMES.get(name).copied()
}

/// The function that a lemma of the prelude is about. Replacing the function removes the lemma.
pub(super) fn subject_of(lemma: &str) -> Option<&'static str> {
    match lemma {
        "inj-suc" => Some("pred"),
        "plus_suc" => Some("plus"),
        _ => None,
    }
}

/// The built-in `plus`, `minus`, `times` or `Le`, which `wlink` needs a book's own to equal.
///
/// Only that one definition is parsed. Its spans and ids belong to no book.
pub fn bundled_definition<'a>(arena: &'a Arena, name: &str) -> Option<&'a Definition<'a>> {
    let book = match name {
        "plus" => PRELUDE,
        "minus" | "Le" => text("le.muro")?,
        "times" => text("word.muro")?,
        _ => return None,
    };
    let declares = |entry: &&str| entry.split(' ').take(2).eq(["def", name]);
    let entry = book.split("\n\n").find(declares)?;
    match parse_file(arena, entry.as_bytes(), &mut 1).ok()?.entries.first()?.kind {
        EntryKind::Definition(definition) => Some(definition),
        _ => None,
    }
}
