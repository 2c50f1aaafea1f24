//! The plain twin of `open`, which checks an import alone only when that could matter.

use fastrand::Rng;
use muro_core::book::{Embedded, Origin, load};
use muro_core::kernel::{Fuel, check};
use muro_core::{Arena, open};

const FILES: [&str; 4] = ["f0", "f1", "f2", "f3"];

/// A file that may import later ones, and that names what any file declares, seen or not.
fn random_file(rng: &mut Rng, position: usize) -> String {
    let later = FILES[position + 1..].iter().filter(|_| rng.u8(..3) > 0);
    let imports: String = later.map(|file| format!("import \"{file}\"\n")).collect();
    let other = FILES[rng.usize(..FILES.len())];
    let entry = match rng.u8(..10) {
        0 | 1 => format!("def uses-{position} : run Nat := {other}"),
        2 => format!("def binds-{position} : run Nat → Nat := λ ({other} : Nat) → {other}"),
        3 => format!("param {other} : run Nat def takes-{position} : run Nat := {other}"),
        4 => "def pred : run Nat → Nat := λ (n : Nat) → n".into(),
        5 | 6 => {
            format!("def law-{position} : evidence {{pred 1 ≡ {} : Nat}} := refl", rng.u8(..2))
        }
        _ => String::new(),
    };
    format!("{imports}def f{position} : run Nat := 0\n{entry}")
}

/// Whether the flat book of one file checks; nothing if it has an open param.
fn checks(sources: &Embedded, file: &str) -> Option<bool> {
    let arena = Arena::new();
    match load(&arena, sources, file) {
        Ok(book) => Some(check(&arena, book, Fuel::default()).is_ok()),
        Err(error) if error.message.starts_with("nothing supplies") => None,
        Err(_) => Some(false),
    }
}

#[test]
fn a_book_opens_exactly_when_it_and_each_closed_import_check() {
    let (mut accepted, mut refused_for_an_import) = (0, 0);
    for seed in 0..600 {
        let mut rng = Rng::with_seed(seed);
        let texts: Vec<_> = (0..FILES.len()).map(|at| random_file(&mut rng, at)).collect();
        let files: Vec<_> = FILES.into_iter().zip(texts.iter().map(String::as_bytes)).collect();
        let (arena, sources) = (Arena::new(), Embedded::new(&files));
        let root_checks = checks(&sources, FILES[0]) == Some(true);
        let all_check = root_checks && {
            let book = load(&arena, &sources, FILES[0]).unwrap();
            let mut imports = book.files()[1..].iter().filter(|file| file.origin == Origin::User);
            imports.all(|file| checks(&sources, &file.shown) != Some(false))
        };
        assert_eq!(
            open(&arena, &sources, FILES[0], Fuel::default()).is_ok(),
            all_check,
            "{texts:#?}"
        );
        accepted += usize::from(all_check);
        refused_for_an_import += usize::from(root_checks && !all_check);
    }
    assert!(accepted > 100 && refused_for_an_import > 30, "{accepted} and {refused_for_an_import}");
}
