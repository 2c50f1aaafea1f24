//! What the extra operators promise, beyond the list in `books/extra/expected.txt`.

use std::collections::{BTreeSet, HashMap};

use muro_core::mutate::{Operators, Verdict, classify_all};

use super::{Subject, books, selection, subjects};
use crate::generate;

#[test]
fn each_fires_on_its_books() {
    let extra = selection(Operators::EXTRA, 100);
    let mutants = books("extra").flat_map(|path| Subject::read(&path).mutants(&extra));
    let fired: BTreeSet<_> = mutants.map(|mutant| mutant.operator).collect();
    assert_eq!(fired, Operators::EXTRA.iter().collect());
}

#[test]
fn none_is_discarded() {
    let generated = (0..20).map(|seed| Subject::written(&generate::book(seed)));
    for subject in books("extra").map(|path| Subject::read(&path)).chain(generated) {
        let mutants = subject.mutants(&selection(Operators::EXTRA, 100));
        for (mutant, verdict) in mutants.iter().zip(classify_all(subject.checked, &mutants)) {
            let (id, old, new) = (mutant.id, mutant.site, mutant.replacement);
            assert!(!matches!(verdict, Verdict::Discarded(_)), "{id}: `{old}` became `{new}`");
        }
    }
}

#[test]
fn none_repeats_the_original_or_another_mutant() {
    for subject in subjects() {
        let (book, mut bodies) = (subject.checked.book(), HashMap::new());
        for mutant in subject.mutants(&selection(Operators::ALL, 1000)) {
            let body = mutant.body(subject.arena);
            assert_ne!(body, book.definition(mutant.def).unwrap().body, "{}", mutant.id);
            let earlier = bodies.insert((mutant.def, body.to_string()), mutant.id);
            assert!(earlier.is_none() || !mutant.id.extra, "{} repeats {earlier:?}", mutant.id);
        }
    }
}
