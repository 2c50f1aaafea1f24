//! Checking any book ends without a panic, and so does judging the mutants of one that checks.

#![no_main]

use libfuzzer_sys::fuzz_target;
use muro_core::book::Embedded;
use muro_core::kernel::Fuel;
use muro_core::mutate::{Judge, Mutator, Selection};
use muro_core::{Arena, open};

/// Low, so that books that loop do not take all the time.
const FUEL: Fuel = Fuel(40);
const DEFINITIONS: usize = 6;
const MUTANTS: usize = 12;

fuzz_target!(|text: &[u8]| {
    let arena = Arena::new();
    let Ok(checked) = open(&arena, &Embedded::new(&[("book.muro", text)]), "book.muro", FUEL)
    else {
        return;
    };
    let operators = "all".parse().expect("`all` names the operators");
    let selection = Selection { cap: MUTANTS, operators, ..Selection::default() };
    let (mutator, mut judge) = (Mutator::new(&checked), Judge::new(&checked));
    for def in mutator.targets().into_iter().take(DEFINITIONS) {
        for mutant in mutator.mutants(&arena, def, &selection).list {
            // A judge keeps memory from one mutant to the next, which must not change a verdict.
            let fresh = Judge::new(&checked).classify(&mutant);
            assert_eq!(judge.classify(&mutant), fresh, "{}", mutant.id);
            assert!(text.get(mutant.edit(checked.book()).span.range()).is_some());
        }
    }
});
