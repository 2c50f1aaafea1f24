//! Which bytes each node covers. Mutants are located, and edits made, by these.

use muro_core::Arena;
use muro_core::syntax::parse_term;

/// The text of each node, parents first.
fn covered(text: &str) -> Vec<&str> {
    let arena = Arena::new();
    parse_term(&arena, text).unwrap().descendants().map(|node| &text[node.span.range()]).collect()
}

#[test]
fn parentheses_count_only_around_a_part() {
    assert_eq!(covered(" ((x)) -- note"), ["x"]);
    assert_eq!(covered("((f a) (b))"), ["(f a) (b)", "f", "a", "b"]);
    assert_eq!(covered("(A) × (B) → C"), ["(A) × (B) → C", "(A) × (B)", "A", "B", "C"]);
    assert_eq!(covered("suc(n)"), ["suc(n)", "n"]);
    assert_eq!(covered("(a, b\"\\x00\")"), ["(a, b\"\\x00\")", "a", "b\"\\x00\""]);
}

#[test]
fn sugar_lies_at_its_operator_or_keyword() {
    assert_eq!(covered("(f x) :: []"), ["(f x) :: []", "::", "f x", "f", "x", "[]"]);
    assert_eq!(covered("(A ⊎ B) c"), ["(A ⊎ B) c", "⊎", "A", "B", "c"]);
    assert_eq!(covered("tail (s)"), ["tail (s)", "tail (s)", "s", "tail"]);
}

#[test]
fn the_type_of_an_equation_comes_first() {
    assert_eq!(covered("{a ≡ b : T}"), ["{a ≡ b : T}", "T", "a", "b"]);
}

#[test]
fn the_type_of_a_motives_binder_is_no_node() {
    let text = "match n motive (λ (k : Nat) → P) | 0 => a | suc p => (b)";
    assert_eq!(covered(text), [text, "n", "P", "a", "b"]);
}
