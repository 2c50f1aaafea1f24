//! Every book of `books/` against its expected output. `books/README.md` says how to refresh it.

use std::fmt::Write;

use expect_test::expect_file;
use muro_core::book::{Book, Disk, EntryId, load};
use muro_core::mutate::{Operators, Verdict, classify_all};
use muro_core::{Arena, Diagnostic};

use crate::support::{books_in, folder, mutants, open_file};

macro_rules! areas {
    ($($area:ident)*) => {
        /// The folders of books that are checked.
        pub const AREAS: &[&str] = &[$(stringify!($area)),*];
        $(
            #[test]
            fn $area() {
                check_area(stringify!($area));
            }
        )*
    };
}

areas! {
    conversion data grades imports library loading messages ordinary primitives soundness streams
    syntax termination typing
}

fn check_area(area: &str) {
    let mut output = String::new();
    for name in books_in(area) {
        let errors = open_file(&Arena::new(), area, &name).err().unwrap_or_default();
        assert_names_hold(area, &name, &errors);
        writeln!(output, "== {name}: {}", if errors.is_empty() { "accepted" } else { "refused" })
            .unwrap();
        errors.iter().for_each(|error| writeln!(output, "{error}").unwrap());
    }
    expect_file![folder(area).join("expected.txt")].assert_eq(&output);
}

/// What is named `ok_…` is accepted, and what is named `bad_…` is refused.
fn assert_names_hold(area: &str, file: &str, errors: &[Diagnostic]) {
    let holds = |name: &str, is_refused| !name.starts_with(if is_refused { "ok_" } else { "bad_" });
    assert!(holds(file, !errors.is_empty()), "{file} gave {errors:#?}");
    let arena = Arena::new();
    let Ok(book) = load(&arena, &Disk::new(folder(area)), file) else { return };
    let in_root = |id: &EntryId| book.file_of(*id).shown == file;
    for name in book.ids().filter(in_root).map(|id| book.entry(id).name) {
        let is_blamed = |entry: &String| entry.trim_end_matches(" (param)") == name;
        let error = errors.iter().find(|error| error.entry.as_ref().is_some_and(is_blamed));
        assert!(holds(name, error.is_some()), "`{name}` of {file} gave {error:#?}");
    }
}

#[test]
fn mutate() {
    list_mutants("mutate", Operators::CLASSIC);
}

#[test]
fn extra() {
    list_mutants("extra", Operators::EXTRA);
}

fn list_mutants(area: &str, operators: Operators) {
    let mut output = String::new();
    for name in books_in(area) {
        let arena = Arena::new();
        let checked =
            open_file(&arena, area, &name).unwrap_or_else(|errors| panic!("{}", errors[0]));
        let (book, mutants) = (checked.book(), mutants(&arena, &checked, operators));
        writeln!(output, "== {name}").unwrap();
        for (mutant, verdict) in mutants.iter().zip(classify_all(&checked, &mutants)) {
            let (id, operator, new) = (mutant.id, mutant.operator, mutant.replacement);
            let (place, verdict) =
                (book.location(mutant.def, mutant.site.span), describe(book, &verdict));
            writeln!(output, "{id} {operator} {}:{} {verdict}: {new:#}", place.line, place.column)
                .unwrap();
        }
    }
    expect_file![folder(area).join("expected.txt")].assert_eq(&output);
}

/// A verdict, with entries by their names.
pub fn describe(book: &Book, verdict: &Verdict) -> String {
    let names = |entries: &[EntryId]| {
        entries.iter().map(|&id| book.entry(id).name).collect::<Vec<_>>().join(", ")
    };
    match verdict {
        Verdict::Killed(killers) => format!("killed by {}", names(killers)),
        Verdict::OutOfFuel(undecided) => format!("out of fuel in {}", names(undecided)),
        other => format!("{other:?}").to_lowercase(),
    }
}
