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

/// Each form, with `§` for a part of type `U32` in which `x` is a reusable variable.
const FORMS: &[(&str, &str)] = &[
    ("U32 × Unit", "(§, tt)"),
    ("U32", "fst (§, tt)"),
    ("U32", "let (a, b) = (tt, tt) in §"),
    ("U32", "let (a, b) = (§, tt) in a"),
    ("Unit → U32", "λ (u : Unit) → §"),
    ("U32", "(λ (u : Unit) → §) tt"),
    ("U32", "(λ (y : U32) → y) (§)"),
    ("U32", "same (§)"),
    ("Box", "box (§)"),
    ("Opt U32", "wsome (§)"),
    ("Nat", "suc (toNat (§))"),
    ("U32", "match toNat (§) motive (λ _ → U32) | 0 => x | suc p => x"),
    ("U32", "match toNat x motive (λ _ → U32) | 0 => x | suc p => §"),
    ("U32", "match eqi x x motive (λ _ → U32) | wtrue => § | wfalse => x"),
    ("U32", "match addc x x motive (λ _ → U32) | wsome y => § | wnone => x"),
    ("U32", "match :a motive (λ _ → U32) | :a => §"),
    ("Box → U32", "λ (b : Box) → match b motive (λ _ → U32) | box y => §"),
    ("U32", "(λ (b : Box) → match b motive (λ _ → U32) | box y => y) (box (§))"),
    ("U32", "rewrite trivial motive (λ _ → U32) in §"),
    ("Empty → U32", "λ (e : Empty) → matchEmpty (absurd e (§)) motive (λ _ → U32)"),
    ("U32", "sliceFold U32 (§) (λ (c : U8) → λ (r : Slice) → λ (z : U32) → z) b\"a\""),
    ("U32", "sliceFold U32 x (λ (c : U8) → λ (r : Slice) → λ (z : U32) → §) b\"a\""),
    ("Stream U32", "unfold (§) (λ (+y : U32) → (y, y))"),
    ("Stream U32", "unfold x (λ (+y : U32) → (§, y))"),
    ("Stream U32", "unfold x (λ (+y : U32) → (y, §))"),
    ("U32", "head (tail (unfold x (λ (+y : U32) → (y, §))))"),
    ("Stream (Stream U32)", "unfold x (λ (+y : U32) → (unfold y (λ (+z : U32) → (§, z)), y))"),
];

#[test]
fn a_term_gets_the_same_mutants_in_every_form() {
    const PART: &str = "(match lti x (toU32 1000) motive (λ _ → U32) \
        | wtrue => subi (toU32 7) x | wfalse => addi x (toU32 1))";
    let changes = |ty: &str, form: &str| -> BTreeSet<_> {
        let text = format!(
            "data Box : Type where\n  box : U32 → Box
            def same : run U32 → U32 := λ (y : U32) → y
            def absurd : run Empty → U32 → Empty := λ (e : Empty) → λ (y : U32) → e
            def trivial : evidence {{0 ≡ 0 : Nat}} := refl
            def f : run Π (+x : U32) → {ty} := λ (+x : U32) → {}",
            form.replace('§', PART)
        );
        let start = text.find(PART).unwrap() + 1;
        let inside = start + "match".len()..start + PART.len() - 2;
        let mutants = Subject::written(&text).mutants(&selection(Operators::EXTRA, 1000));
        let inside = mutants.iter().filter(|it| inside.contains(&it.site.span.range().start));
        inside.map(|it| (it.site.span.range().start - start, it.replacement.to_string())).collect()
    };
    let plain = changes("U32", "§");
    assert!(plain.len() > 15, "{plain:?}");
    for (ty, form) in FORMS {
        assert_eq!(changes(ty, form), plain, "in `{form}`");
    }
}
