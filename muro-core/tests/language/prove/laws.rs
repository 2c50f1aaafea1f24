//! Proving and refuting statements.

use expect_test::expect;
use muro_core::Arena;
use muro_core::prove::{Budget, Outcome, Proof, Prover, Workspace};
use muro_core::syntax::parse_term;

use super::SHOP;
use crate::support::accept;

fn outcome(book: &str, statement: &str) -> Outcome {
    let arena = Arena::new();
    let checked = accept(&arena, book);
    let workspace = Workspace::new(&arena, &checked);
    let statement = parse_term(&arena, statement).unwrap();
    Prover::new(&workspace, []).prove("law", &statement, Budget::QUICK)
}

/// Also asserts that the proof checks and that it calls each of its lemmas.
#[track_caller]
fn proof(book: &str, statement: &str) -> Proof {
    let proof = match outcome(book, statement) {
        Outcome::Proved(proof) => proof,
        other => panic!("{statement}\n{other:?}"),
    };
    accept(&Arena::new(), &format!("{book}\n{}", proof.text()));
    for (at, lemma) in proof.lemmas.iter().enumerate() {
        let mut later = proof.lemmas[at + 1..].iter().chain([&proof.theorem]);
        assert!(
            later.any(|entry| entry.text.contains(&format!("{} ", lemma.name))),
            "{}",
            proof.text()
        );
    }
    proof
}

#[track_caller]
fn all_are_proved(statements: &[&str]) {
    statements.iter().for_each(|statement| _ = proof(SHOP, statement));
}

#[test]
fn a_proof_is_indented_and_has_named_lemmas_and_the_users_names() {
    let law = "Π (-A : Type) → Π (goods : List A) → {flip A (flip A goods) ≡ goods : List A}";
    expect![[r#"
        def flip-join-cons : evidence
          Π (-A : Type) → Π (rest : List A) → Π (x : A) →
            {flip A (join A rest (x :: [])) ≡ x :: flip A rest : List A} :=
          λ (-A : Type) → λ (rest : List A) → λ (x : A) →
            match rest motive (λ rest → {flip A (join A rest (x :: [])) ≡ x :: flip A rest : List A})
              | nil => refl
              | cons x1 rest =>
                rewrite flip-join-cons A rest x
                  motive (λ z → {join A z (x1 :: []) ≡ x :: join A (flip A rest) (x1 :: []) : List A}) in refl

        def law : evidence Π (-A : Type) → Π (goods : List A) → {flip A (flip A goods) ≡ goods : List A} :=
          λ (-A : Type) → λ (goods : List A) →
            match goods motive (λ goods → {flip A (flip A goods) ≡ goods : List A})
              | nil => refl
              | cons x rest =>
                rewrite sym (List A) (flip A (flip A rest)) rest (law A rest)
                  motive (λ z → {flip A (join A (flip A rest) (x :: [])) ≡ x :: z : List A}) in
                flip-join-cons A (flip A rest) x"#]].assert_eq(&proof(SHOP, law).text());
}

#[test]
fn equations_that_need_lemmas_or_a_more_general_statement() {
    all_are_proved(&[
        "Π (m : Nat) → Π (n : Nat) → {times m n ≡ times n m : Nat}",
        "Π (n : Nat) → {plus n (suc (suc n)) ≡ suc (suc (plus n n)) : Nat}",
        "Π (xs : List Nat) → {tally xs 0 ≡ total xs : Nat}",
        "Π (xs : List Nat) → {total (flip Nat xs) ≡ total xs : Nat}",
        "Π (c : Crate) → {total (unpack c) ≡ worth c : Nat}",
        "Π (a : Nat) → Π (b : Nat) → Π (c : Nat) → {max a (max b c) ≡ max (max c a) b : Nat}",
    ]);
}

#[test]
fn splits_on_stuck_calls_and_functions_as_variables() {
    all_are_proved(&[
        "Π (p : Nat → WBool) → Π (xs : List Nat) → {keep p (keep p xs) ≡ keep p xs : List Nat}",
        "Π (xs : List Nat) → {keep (λ (n : Nat) → wfalse) xs ≡ [] : List Nat}",
        "Π (a : Nat) → Π (b : Nat) → {or (fits a b) (fits b a) ≡ true : Bool}",
    ]);
}

#[test]
fn hypotheses_and_contradictions() {
    all_are_proved(&[
        "Π (a : Nat) → Π (b : Nat) → {fits a b ≡ true : Bool} → {fits b a ≡ true : Bool} → {a ≡ b : Nat}",
        "Π (a : Nat) → Π (b : Nat) → Π (c : Nat) → {plus a c ≡ plus b c : Nat} → {a ≡ b : Nat}",
        "Π (n : Nat) → {suc n ≡ n : Nat} → Empty",
        "Π (c : Crate) → {unpack c ≡ [] : List Nat} → Empty",
        "Π (a : Nat) → Π (b : Nat) → {(a, 0) ≡ (b, b) : Nat × Nat} → {a ≡ 0 : Nat}",
    ]);
}

#[test]
fn predicates_products_and_disjunctions() {
    all_are_proved(&[
        "Π (a : Nat) → Π (b : Nat) → Le a b → {fits a b ≡ true : Bool}",
        "Π (a : Nat) → Π (b : Nat) → Le (minus a b) a × Le b (plus a b)",
        "Π (a : Nat) → Π (b : Nat) → Or (Le a b) (Le b a)",
        "Π (a : Nat) → Π (b : Nat) → (Le a b → Empty) → Le b a",
        "Π (cap : Nat) → Π (xs : List Nat) → Below cap xs → Below cap (flip Nat xs)",
        "Π (-A : Type) → Π (x : A) → Π (xs : List A) → Elem A x xs → Elem A x (flip A xs)",
    ]);
}

#[test]
fn an_affine_hypothesis_can_be_used_twice() {
    let proof = proof(SHOP, "Π (a : Nat) → Π (b : Nat) → Le a b → Le a b × Le a b");
    assert!(proof.body.ends_with("(h, the (Le a b) h)"), "{}", proof.body);
    let again = self::proof(
        &format!("{SHOP}\n{}", proof.lemmas[0].text),
        "Π (a : Nat) → Le 1 a → Le 1 a × Le 1 a",
    );
    assert_eq!(again.lemmas, []);
}

#[test]
fn the_books_evidence_is_used_unless_it_rests_on_an_axiom() {
    let law = "Π (m : Nat) → Π (n : Nat) → {plus m n ≡ plus n m : Nat}";
    let goal = "Π (+n : Nat) → {plus n (times n n) ≡ plus (times n n) n : Nat}";
    let proved = format!("{SHOP}\n{}", proof(SHOP, law).text().replace("law", "swap"));
    let short = proof(&proved, goal);
    assert!(short.lemmas.is_empty() && short.body.contains("swap "), "{}", short.text());

    let assumed =
        format!("{SHOP}\naxiom given : evidence {law}\ndef swap : evidence {law} := given");
    let long = proof(&assumed, goal).text();
    assert!(!long.contains("swap") && !long.contains("given"), "{long}");
}

#[test]
fn an_erased_variable_is_passed_only_where_it_may_be() {
    all_are_proved(&["Π (-m : Nat) → Π (n : Nat) → {plus n (suc m) ≡ suc (plus n m) : Nat}"]);
}

#[test]
fn a_book_may_replace_the_prelude() {
    let book = "def sym : run Nat := 0\ndef the : run Nat := 0\ndef plus-zero : run Nat := 0";
    proof(book, "Π (m : Nat) → Π (n : Nat) → {plus m n ≡ plus n m : Nat}");
}

#[test]
fn a_false_law_has_a_small_counterexample() {
    let shown = |statement| match outcome(SHOP, statement) {
        Outcome::False(it) => format!("{:?}: {}\n", it.values, it.claim),
        other => panic!("{statement}\n{other:?}"),
    };
    let laws = [
        "Π (xs : List Nat) → {flip Nat xs ≡ xs : List Nat}",
        "Π (a : Nat) → Π (b : Nat) → Le 2 a → Le (times a b) (plus a b)",
        "Π (p : Nat → WBool) → {keep p (1 :: []) ≡ 1 :: [] : List Nat}",
        "Π (n : Nat) → Le n 100",
        "Π (w : U8) → {addi w w ≡ w : U8}",
        "{times 3 3 ≡ 10 : Nat}",
    ];
    expect![[r#"
        [("xs", "0 :: 1 :: []")]: {1 :: 0 :: [] ≡ 0 :: 1 :: [] : List Nat}
        [("a", "2"), ("b", "3")]: Empty
        [("p", "λ (x : Nat) → wfalse")]: {[] ≡ 1 :: [] : List Nat}
        [("n", "101")]: Empty
        [("w", "toU8 3")]: {toU8 6 ≡ toU8 3 : U8}
        []: {9 ≡ 10 : Nat}
    "#]]
    .assert_eq(&laws.map(shown).concat());
}

#[test]
fn a_true_law_about_words_is_left_open() {
    let Outcome::Open(goal) = outcome(SHOP, "Π (a : U8) → Π (b : U8) → {addi a b ≡ addi b a : U8}")
    else {
        panic!()
    };
    assert_eq!(goal.claim, "{addi a b ≡ addi b a : U8}");
}

#[test]
fn a_law_that_no_test_refutes_is_not_proved_for_that() {
    // It fails first at 81, a number that neither the samples nor the statement have.
    let law = "Π (n : Nat) → {fits n (times 8 10) ≡ true : Bool}";
    assert!(matches!(outcome(SHOP, law), Outcome::Open(_)));
}

#[test]
fn long_computations_and_deep_terms_end() {
    let huge = "Π (n : Nat) → {times 100000 (times 100000 n) ≡ times n 10000000000 : Nat}";
    assert!(matches!(outcome(SHOP, huge), Outcome::Open(_)));
    let deep =
        format!("Π (n : Nat) → {{{}n{} ≡ plus 500 n : Nat}}", "suc (".repeat(500), ")".repeat(500));
    proof(SHOP, &deep);
}
