//! Ways to open books that the tests share.

use std::fs;
use std::path::{Path, PathBuf};

use muro_core::book::{Book, Disk, Embedded, Overlay, load};
use muro_core::kernel::{Checked, Fuel};
use muro_core::mutate::{Mutant, Mutator, Operators, Selection};
use muro_core::{Arena, Diagnostic, open};

const NAME: &str = "book.muro";

/// A folder of `books/`.
pub fn folder(area: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/language/books").join(area)
}

/// The names of the books in such a folder, in order.
pub fn books_in(area: &str) -> Vec<String> {
    let names = fs::read_dir(folder(area)).unwrap().map(|file| file.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    names.retain(|name| name.ends_with(".muro"));
    names.sort();
    assert!(!names.is_empty(), "{area} has no books");
    names
}

pub fn open_file<'a>(
    arena: &'a Arena,
    area: &str,
    name: &str,
) -> Result<Checked<'a>, Vec<Diagnostic>> {
    open(arena, &Disk::new(folder(area)), name, Fuel::default())
}

pub fn load_text<'a>(arena: &'a Arena, text: &str) -> Result<Book<'a>, Diagnostic> {
    load(arena, &Overlay::new(&Embedded::default(), NAME, text.as_bytes()), NAME)
}

pub fn open_text<'a>(arena: &'a Arena, text: &str) -> Result<Checked<'a>, Vec<Diagnostic>> {
    open(arena, &Embedded::new(&[(NAME, text.as_bytes())]), NAME, Fuel::default())
}

/// Opens a book that must check.
#[track_caller]
pub fn accept<'a>(arena: &'a Arena, text: &str) -> Checked<'a> {
    open_text(arena, text)
        .unwrap_or_else(|errors| panic!("{}\nin the book\n{text:.8000}", errors[0]))
}

/// The names of the entries that are refused, in a book that must load.
#[track_caller]
pub fn refused_entries(text: &str) -> Vec<String> {
    let errors = open_text(&Arena::new(), text).err().unwrap_or_default();
    errors.iter().map(|error| error.entry.clone().unwrap_or_else(|| panic!("{error}"))).collect()
}

/// The mutants of a whole book, in order.
pub fn mutants<'a>(
    arena: &'a Arena,
    checked: &'a Checked<'a>,
    operators: Operators,
) -> Vec<Mutant<'a>> {
    let (mutator, selection) =
        (Mutator::new(checked), Selection { operators, ..Selection::default() });
    mutator
        .targets()
        .into_iter()
        .flat_map(|def| mutator.mutants(arena, def, &selection).list)
        .collect()
}
