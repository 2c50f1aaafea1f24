//! The built-in books. A book that imports them trusts them, so they are checked here.

use muro_core::Arena;
use muro_core::book::{Origin, bundled_definition};

use crate::support::{accept, load_text, refused_entries};

fn all_imports() -> String {
    let names = ["bool", "classical", "le", "list", "maybe", "ord", "suc_bin", "word"];
    names.map(|name| format!("import \"std:{name}.muro\"\n")).concat()
}

#[test]
fn each_checks_as_a_file_of_the_user() {
    let arena = Arena::new();
    let book = load_text(&arena, &all_imports()).unwrap();
    let built_in: Vec<_> = book.files().iter().filter(|file| file.origin.is_built_in()).collect();
    assert_eq!(built_in.len(), 9);
    for file in built_in {
        let checked = accept(&arena, str::from_utf8(file.text).unwrap());
        let own =
            checked.book().ids().filter(|&id| checked.book().file_of(id).origin == Origin::User);
        assert_eq!(
            own.count(),
            book.ids().filter(|&id| book.file_of(id).shown == file.shown).count()
        );
    }
}

#[test]
fn a_replaced_prelude_is_checked_against_its_users_in_std() {
    let replacing = |name| refused_entries(&format!("{}def {name} : run Nat := 0", all_imports()));
    assert_eq!(replacing("cong"), ["lift-compare", "sucBin-step"]);
    for unused in ["pred", "inj-suc", "plus_suc", "sym"] {
        assert_eq!(replacing(unused), [""; 0]);
    }
}

#[test]
fn bundled_definitions_are_those_that_imports_get() {
    let arena = Arena::new();
    let book = load_text(&arena, &all_imports()).unwrap();
    for name in ["plus", "minus", "times", "Le"] {
        let imported = book.definition(book.global(name).unwrap().entry()).unwrap();
        let bundled = bundled_definition(&arena, name).unwrap();
        assert_eq!(
            (bundled.mode, bundled.ty, bundled.body),
            (imported.mode, imported.ty, imported.body)
        );
    }
    assert!(bundled_definition(&arena, "max").is_none());
}
