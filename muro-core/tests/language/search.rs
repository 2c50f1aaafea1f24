//! What the search by inputs must find, must not claim, and should prefer.

use std::fmt::Write;

use muro_core::Arena;
use muro_core::explain::{AxiomTest, Decision, Explainer, Refutation, Search, Witness};
use muro_core::mutate::{Mutant, Operators, Verdict, classify_all};

use crate::support::{accept, mutants};

/// Asks about each mutant of a definition that puts this text for its node.
fn of_mutants<T>(
    text: &str,
    (definition, new): (&str, &str),
    ask: impl Fn(&Explainer, &Mutant, &Verdict) -> T,
) -> Vec<T> {
    let arena = Arena::new();
    let checked = accept(&arena, text);
    let (book, explainer) = (checked.book(), Explainer::new(&checked));
    let mut all = mutants(&arena, &checked, "all".parse::<Operators>().unwrap());
    all.retain(|it| book.entry(it.def).name == definition && it.edit(book).text == new);
    assert!(!all.is_empty(), "`{definition}` has no mutant with `{new}`");
    let verdicts = classify_all(&checked, &all);
    all.iter().zip(&verdicts).map(|(mutant, verdict)| ask(&explainer, mutant, verdict)).collect()
}

#[track_caller]
fn witness(text: &str, change: (&str, &str)) -> Witness {
    match of_mutants(text, change, |explainer, mutant, _| explainer.witness(mutant)).remove(0) {
        Search::Found(witness) => witness,
        other => panic!("{change:?} gives {other:?}"),
    }
}

#[test]
fn a_book_that_names_one_atom_has_more() {
    let text = "def first : run Atom → Atom → Atom := λ (a : Atom) → λ (b : Atom) → a
        def e : evidence {first :x :x ≡ :x : Atom} := refl";
    let Witness { original, mutant, .. } = witness(text, ("first", "b"));
    assert_ne!(original, mutant);
}

#[test]
fn a_hypothesis_is_not_met_by_a_definition_that_the_mutant_has_broken() {
    let text = "def one : run Nat := 1\ndef two : run Nat := 2\ndef k : run Nat := one
        def thm : evidence (Nat → {k ≡ 1 : Nat}) → {k ≡ 1 : Nat} :=
          λ (h : Nat → {k ≡ 1 : Nat}) → refl
        def helper : spec Nat → {k ≡ 1 : Nat} := λ (n : Nat) → thm (λ (m : Nat) → refl)";
    let found = of_mutants(text, ("k", "two"), |explainer, mutant, verdict| {
        let Verdict::Killed(killers) = verdict else { panic!("{verdict:?}") };
        explainer.refutation(mutant, killers)
    });
    assert_eq!(found, [None]);
}

#[test]
fn a_mutant_that_is_far_slower_than_the_original_has_a_witness() {
    let text = "import \"std:le.muro\"
        def room : run Nat → Nat := λ (used : Nat) → minus 65536 used";
    let found = witness(text, ("room", "plus 65536 used"));
    assert!(found.mutant.parse::<u32>().unwrap() > 65536, "{found:?}");
}

#[test]
fn every_row_of_a_table_is_tried() {
    let mut text = "def row : run Π (+key : U32) → Nat := λ (+key : U32) →".to_owned();
    for row in 1..=24 {
        let (key, value) = (1009 * row, 100 * row);
        write!(
            text,
            " match eqi key (toU32 {key}) motive (λ _ → Nat) | wtrue => {value} | wfalse =>"
        )
        .unwrap();
    }
    assert_eq!(witness(&(text + " 0"), ("row", "2401")).call, "row (toU32 24216)");
}

#[test]
fn an_input_is_taken_from_the_evidence_about_a_sibling() {
    let text = "def parse : run Π (+t : Slice) → WBool := λ (+t : Slice) →
          match sliceEq (sliceUntil (sliceAfter t (toU8 59)) (toU8 61)) b\"sig\" motive (λ _ → WBool)
            | wtrue => sliceEq (sliceAfter (sliceAfter t (toU8 59)) (toU8 61)) b\"yes\"
            | wfalse => wfalse
        def verdict : run Π (+t : Slice) → WBool := λ (+t : Slice) → parse t
        def signed : run Nat → Π (+t : Slice) → WBool := λ (n : Nat) → λ (+t : Slice) → parse t
        def e : evidence {verdict b\"to=ann;sig=yes\" ≡ wtrue : WBool} := refl";
    assert!(witness(text, ("signed", "wfalse")).call.contains("sig=yes"));
}

const LOWER_CASE: &str = "def lower : run Π (+t : Slice) → WBool := λ (+t : Slice) →
      sliceFold WBool wtrue (λ (c : U8) → λ (r : Slice) → λ (ok : WBool) →
        match lti (subi c (toU8 97)) (toU8 26) motive (λ _ → WBool)
          | wtrue => ok | wfalse => wfalse) t\n";

#[test]
fn a_valid_text_is_stretched_to_a_limit_on_its_length() {
    let text = format!(
        "{LOWER_CASE} def label : run Π (+t : Slice) → WBool := λ (+t : Slice) →
          match lti (toU64 700) (sliceLen t) motive (λ _ → WBool)
            | wtrue => wfalse | wfalse => lower t"
    );
    assert_eq!(witness(&text, ("label", "701")).call.len(), "label b\"\"".len() + 701);
}

#[test]
fn constructors_of_indexed_data_are_nested() {
    let text = "data Ty : Type where\n  num : Ty\n  bit : Ty
        data Ex : Ty → Type where
          lit : Nat → Ex num
          neg : Ex bit → Ex bit
          isz : Ex num → Ex bit
          pick : Π (+t : Ty) → Ex bit → Ex t → Ex t → Ex t
        def inner : run Π (-t : Ty) → Ex t → Nat := λ (-t : Ty) → λ (e : Ex t) →
          match e motive (λ (u : Ty) → λ (_ : Ex u) → Nat)
            | lit n => 0 | neg a => 0 | isz a => 0
            | pick v c a b => (match c motive (λ (u : Ty) → λ (_ : Ex u) → Nat)
              | lit n => 0
              | neg x => (match x motive (λ (u : Ty) → λ (_ : Ex u) → Nat)
                | lit n => 0 | neg y => 0 | isz y => 0 | pick w p q r => 70)
              | isz x => 0 | pick w x y z => 0)";
    assert!(witness(text, ("inner", "71")).call.contains("(neg (pick bit"));
}

#[test]
fn a_witness_for_a_helper_calls_the_entry_point() {
    let text = "def twice : run internal Π (+n : Nat) → Nat := λ (+n : Nat) → plus n n
        def area : run Π (+n : Nat) → Nat := λ (+n : Nat) → suc (twice n)";
    assert!(witness(text, ("twice", "n")).call.starts_with("area "));
}

#[test]
fn a_witness_prefers_a_state_that_the_book_can_reach() {
    let text = "data Span : Type where\n  span : Π (+low : Nat) → Π (+high : Nat) → Span
        def start : run Span := span 7 9
        def shift : run Span → Span := λ (s : Span) →
          match s motive (λ _ → Span) | span a b => span (suc a) (suc b)
        def top : run Span → Nat := λ (s : Span) → match s motive (λ _ → Nat) | span a b => b";
    let Witness { original, mutant, .. } = witness(text, ("top", "a"));
    let [high, low] = [original, mutant].map(|number| number.parse::<u32>().unwrap());
    assert!(low >= 7 && high == low + 2, "span {low} {high}");
}

#[test]
fn a_name_spells_its_call() {
    let text = "def stop : run Π (t : Slice) → WBool := λ (t : Slice) → sliceEq t b\".\\r\\n\"
        def stop-dot-cr-lf : spec Type := Nat";
    let names = of_mutants(text, ("stop", "wfalse"), |explainer, mutant, _| {
        let Search::Found(witness) = explainer.witness(mutant) else { panic!("no witness") };
        explainer.suggestion(mutant, &witness).unwrap().name
    });
    assert_eq!(names, ["stop-dot-cr-lf-case-2"]);
}

const AXIOMS: &str = "def up : run U32 → U32 := λ (x : U32) → addi x (toU32 1)
    def down : run U32 → U32 := λ (x : U32) → subi x (toU32 1)
    axiom trip : evidence Π (+x : U32) → {down (up x) ≡ x : U32}
    axiom small : evidence Π (+x : U32) → {lti (up x) (toU32 1001) ≡ wtrue : WBool}
    axiom vacuous : evidence Π (+x : U32) → {up x ≡ x : U32} → Empty
    axiom octets : evidence Π (+x : U8) → {xori x x ≡ toU8 0 : U8}";

#[test]
fn an_axiom_is_tested_in_the_unchanged_book() {
    let arena = Arena::new();
    let checked = accept(&arena, AXIOMS);
    let explainer = Explainer::new(&checked);
    let tests: Vec<_> = explainer.axioms().iter().map(|&id| explainer.test_axiom(id)).collect();
    let [trip, AxiomTest::False(small), vacuous, octets] = tests[..] else { panic!("{tests:?}") };
    assert!(matches!(trip, AxiomTest::Tested { inputs: 100.., is_exhaustive: false }), "{trip:?}");
    assert_eq!(small.instance, "small (toU32 1000)");
    assert_eq!(*vacuous, AxiomTest::Untested);
    assert_eq!(*octets, AxiomTest::Tested { inputs: 256, is_exhaustive: true });
}

#[test]
fn an_axiom_that_holds_of_the_book_kills_a_mutant() {
    let found =
        of_mutants(AXIOMS, ("up", "2"), |explainer, mutant, _| explainer.refuted_axiom(mutant));
    let [Some(Refutation { instance, .. })] = &found[..] else { panic!("{found:?}") };
    assert_eq!(instance, "trip (toU32 0)");
}

#[test]
fn a_number_gets_through_a_long_chain_of_calls() {
    let mut text = "def f0 : run Π (+n : Nat) → Nat := λ (+n : Nat) → suc n".to_owned();
    for (below, at) in (0..60).zip(1..) {
        let arms = format!("| 0 => 1 | suc p => f{below} p");
        let body = format!("λ (+n : Nat) → match n motive (λ _ → Nat) {arms}");
        write!(text, "\ndef f{at} : run Π (+n : Nat) → Nat := {body}").unwrap();
    }
    assert_eq!(witness(&text, ("f60", "f58 p")).call, "f60 61");
}

#[test]
fn a_definition_that_blows_up_is_given_up_and_its_mutants_stay_undecided() {
    let mut text = "def r0 : run Π (+x : U32) → U32 := λ (+x : U32) → addi x (toU32 1)".to_owned();
    for (below, at) in (0..17).zip(1..) {
        let body = format!("λ (+x : U32) → addi (r{below} x) (r{below} (shri x 1))");
        write!(text, "\ndef r{at} : run Π (+x : U32) → U32 := {body}").unwrap();
    }
    let decide = |text: &str| {
        of_mutants(text, ("r17", "r0 x"), |explainer, mutant, _| explainer.decide(mutant)).remove(0)
    };
    assert!(matches!(decide(&text), Decision::Undecided(tried) if tried.inputs == 0));

    // What the book's own evidence can afford, the search can too.
    text += "\ndef e : evidence {r17 (toU32 0) ≡ toU32 131072 : U32} := refl";
    assert!(matches!(decide(&text), Decision::Differs(_)));
}
