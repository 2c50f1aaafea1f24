//! Proofs that a mutant is the same function.

use std::fmt::Write;

use expect_test::expect;
use fastrand::Rng;
use muro_core::Arena;
use muro_core::explain::{Explainer, Search};
use muro_core::mutate::{Judge, Operators, Verdict};
use muro_core::prove::{Effort, SamenessProver};

use super::SHOP;
use crate::mutation::random_book::random_book;
use crate::support::{accept, mutants};

/// A line for each mutant that is proved the same, once it is seen to have no witness and a proof that checks.
///
/// The prover is asked about every mutant, so no search for a witness shields it.
fn proved_same(book: &str, effort: Effort) -> String {
    let arena = Arena::new();
    let checked = accept(&arena, book);
    let (prover, explainer, mut judge) =
        (SamenessProver::new(&checked), Explainer::new(&checked), Judge::new(&checked));
    let mut lines = String::new();
    for mutant in mutants(&arena, &checked, Operators::ALL) {
        let Some(same) = prover.prove(&mutant, effort) else { continue };
        let (verdict, proof) = (judge.classify(&mutant), same.proof.unwrap());
        assert!(!matches!(verdict, Verdict::Discarded(_)), "{} in\n{book}", mutant.id);
        assert!(
            !matches!(explainer.witness(&mutant), Search::Found(_)),
            "{} in\n{book}",
            mutant.id
        );
        accept(&Arena::new(), &format!("{book}\n{proof}"));
        if verdict != Verdict::Equivalent {
            writeln!(lines, "{:#}: {}", mutant.replacement, same.reason).unwrap();
        }
    }
    lines
}

#[test]
fn by_a_lemma_that_is_found() {
    expect![[r#"
        plus (times k m) m: `plus` commutes
        plus (total rest) price: `plus` commutes
        plus price sum: `plus` commutes
        plus (worth left) (worth right): `plus` commutes
    "#]]
    .assert_eq(&proved_same(SHOP, Effort::Quick));
}

#[test]
fn by_the_facts_of_the_arms_above() {
    let book = "
        def pick : run Π (+m : Nat) → Π (+n : Nat) → Nat := λ (+m : Nat) → λ (+n : Nat) →
          match m motive (λ _ → Nat)
            | 0 => m
            | suc k => match m motive (λ _ → Nat) | 0 => n | suc j => j";
    expect![[r#"
        0: the matches above the change make both equal
        m: no input reaches the change
        k: no input reaches the change
        0: no input reaches the change
        k: the matches above the change make both equal
        suc(n): no input reaches the change
    "#]]
    .assert_eq(&proved_same(book, Effort::Quick));
}

#[test]
fn by_computing_a_call_through_a_long_chain() {
    let mut book = String::from(
        "data Two : Type where two : Nat → Nat → Two
         def link0 : run Π (+n : Nat) → Two := λ (+n : Nat) → two n 1\n",
    );
    for at in 1..16 {
        let before = at - 1;
        let body =
            format!("match n motive (λ _ → Two) | 0 => link{before} n | suc p => link{before} p");
        writeln!(book, "def link{at} : run Π (+n : Nat) → Two := λ (+n : Nat) → {body}").unwrap();
    }
    // Each link may call any earlier one on 0, and only the one before it on a predecessor.
    let proved = proved_same(&book, Effort::Brief);
    assert!(proved.contains("link13 n: the matches above"), "{proved}");
    assert!(!proved.contains(" p: "), "{proved}");
}

#[test]
fn a_mutant_that_loops_is_not_the_same_though_the_original_satisfies_its_equation() {
    // Only the mutant's own descent is tested here, since the type of `again` has no Π as written.
    let book = "
        def Count : spec Type := Nat → Nat
        def zero : run Nat → Nat := λ (n : Nat) → match n motive (λ _ → Nat) | 0 => 0 | suc k => zero k
        def again : run Count := λ (n : Nat) → zero (suc n)";
    let arena = Arena::new();
    let checked = accept(&arena, book);
    let all = mutants(&arena, &checked, Operators::ALL);
    let mut looping = *all.iter().find(|it| it.site.to_string() == "zero k").unwrap();
    for replacement in ["again k", "zero (suc k)"] {
        looping.replacement = muro_core::syntax::parse_term(&arena, replacement).unwrap();
        assert_eq!(SamenessProver::new(&checked).prove(&looping, Effort::Thorough), None);
    }
}

#[test]
fn no_answer_depends_on_the_order_of_mutants() {
    let arena = Arena::new();
    let checked = accept(&arena, SHOP);
    let all = mutants(&arena, &checked, Operators::ALL);
    let [first, second] = [(); 2].map(|()| SamenessProver::new(&checked));
    let forwards: Vec<_> = all.iter().map(|it| first.prove(it, Effort::Quick)).collect();
    let mut backwards: Vec<_> =
        all.iter().rev().map(|it| second.prove(it, Effort::Quick)).collect();
    backwards.reverse();
    assert_eq!(forwards, backwards);
}

#[test]
fn no_mutant_of_a_random_book_is_both_the_same_and_different() {
    let books = (0..4).map(random_book).chain((0..8).map(random_recursion));
    let proved: usize =
        books.map(|book| proved_same(&book, Effort::Thorough).lines().count()).sum();
    assert!(proved >= 20, "only {proved} were proved");
}

/// Two recursive functions, of which the second may call the first.
fn random_recursion(seed: u64) -> String {
    fn term(rng: &mut Rng, leaves: &[&str], depth: u32) -> String {
        const FORMS: &[&str] = &[
            "(plus # #)",
            "(max # #)",
            "(min # #)",
            "(minus # #)",
            "(suc #)",
            "(pred #)",
            "(match minus # # motive (λ _ → Nat) | 0 => # | suc j => #)",
        ];
        if depth == 0 || rng.u8(..4) == 0 {
            return rng.choice(leaves).unwrap().to_string();
        }
        let pieces = rng.choice(FORMS).unwrap().split('#').map(str::to_owned);
        pieces.reduce(|text, piece| text + &term(rng, leaves, depth - 1) + &piece).unwrap()
    }
    let (rng, mut book) = (&mut Rng::with_seed(seed), "import \"std:le.muro\"\n".to_owned());
    for (name, call) in [("f", "(f k k)"), ("g", "(f m n)")] {
        let (base, step) = (
            term(rng, &["0", "1", "m", "n"], 1),
            term(rng, &["1", "k", "m", "n", &format!("({name} k m)"), call], 2),
        );
        let head = format!(
            "def {name} : run Π (+n : Nat) → Π (+m : Nat) → Nat := λ (+n : Nat) → λ (+m : Nat) →"
        );
        writeln!(book, "{head} match n motive (λ _ → Nat) | 0 => {base} | suc k => {step}")
            .unwrap();
    }
    book
}
