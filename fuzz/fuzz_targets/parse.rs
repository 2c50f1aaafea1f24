//! Any bytes either load or give an error inside the file, and what loads prints and parses back.

#![no_main]

use libfuzzer_sys::fuzz_target;
use muro_core::Arena;
use muro_core::book::{Embedded, Origin, load};
use muro_core::syntax::{Kind, parse_term};

fuzz_target!(|text: &[u8]| {
    let arena = Arena::new();
    match load(&arena, &Embedded::new(&[("book.muro", text)]), "book.muro") {
        Ok(book) => {
            let own = book.ids().filter(|&id| book.file_of(id).origin == Origin::User);
            let terms = own.filter_map(|id| book.definition(id)).flat_map(|def| [def.ty, def.body]);
            for term in terms.filter(|term| !matches!(term.kind, Kind::Nu(_))) {
                assert!(term.descendants().all(|node| text.get(node.span.range()).is_some()));
                for printed in [format!("{term}"), format!("{term:#}")] {
                    assert_eq!(
                        parse_term(&arena, arena.alloc_str(&printed)),
                        Ok(term),
                        "{printed}"
                    );
                }
            }
        }
        Err(error) => {
            let place = error.place.expect("the root file was read");
            assert!(place.source.get(place.span.range()).is_some());
        }
    }
});
