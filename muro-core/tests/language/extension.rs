//! Checking more definitions and open terms against a checked book.

use muro_core::Arena;
use muro_core::compatibility::{self, Leaning};
use muro_core::kernel::Fault;
use muro_core::syntax::{parse_entries, parse_term};

use crate::support::{accept, refused_entries};

const BOOK: &str = "
    axiom wish : evidence {0 ≡ 1 : Nat}
    def colour : run Atom := :red
    def twice : run Π (+n : Nat) → Nat := λ (+n : Nat) → plus n n
";

fn extend(text: &str) -> Result<bool, Fault> {
    let arena = Arena::new();
    let (checked, entries) = (accept(&arena, BOOK), parse_entries(&arena, text).unwrap());
    let extension = checked.extend(&arena, &entries);
    extension.map(|extension| extension.rests_on_axiom()).map_err(|refusal| refusal.kind)
}

#[test]
fn an_extension_checks_as_it_would_at_the_end_of_the_book() {
    let cases = [
        ("def a : evidence {twice 2 ≡ 4 : Nat} := refl", Ok(false)),
        ("def a : evidence {twice 2 ≡ 5 : Nat} := refl", Err(Fault::Type)),
        ("def a : evidence {0 ≡ 1 : Nat} := b  def b : evidence {0 ≡ 1 : Nat} := wish", Ok(true)),
        ("def a : evidence Empty := a", Err(Fault::Termination)),
        ("def a : evidence Empty := b  def b : evidence Empty := a", Err(Fault::Termination)),
        ("def a : run Nat := rewrite wish motive (λ _ → Nat) in 0", Err(Fault::Type)),
        (
            "def even : spec Nat → WBool := λ (n : Nat) →
               match n motive (λ _ → WBool) | 0 => wtrue | suc p => odd p
             def odd : spec Nat → WBool := λ (n : Nat) →
               match n motive (λ _ → WBool) | 0 => wfalse | suc p => even p
             def a : evidence {even (twice 3) ≡ wtrue : WBool} := refl",
            Ok(false),
        ),
        (
            "def s : evidence Stream Nat := unfold tt (λ (u : Unit) → (7, u))
             def a : evidence {head (tail s) ≡ 7 : Nat} := refl",
            Ok(false),
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(extend(text), expected, "{text}");
        assert_eq!(
            refused_entries(&format!("{BOOK}{text}")).is_empty(),
            expected.is_ok(),
            "{text}"
        );
    }
}

#[test]
fn an_extension_cannot_change_what_the_book_means() {
    for text in [
        "def twice : run Nat := 0",
        "def a : run Nat := 0  def a : run Nat := 1",
        "def a : run Atom := :blue",
        "axiom a : evidence Empty",
    ] {
        assert_eq!(extend(text), Err(Fault::Type), "{text}");
    }
    assert_eq!(extend("def a : run Atom := :red"), Ok(false));
}

#[test]
fn a_check_knows_what_it_leans_on() {
    let down = "def down : spec Nat → Nat := λ (n : Nat) →
        match n motive (λ _ → Nat) | 0 => 0 | suc p => down p";
    let cases = [
        ("{toU8 (suc 1) ≡ toU8 2 : U8}", None),
        ("{toU8 (pred 3) ≡ toU8 2 : U8}", None),
        ("{toU8 (plus 1 1) ≡ toU8 2 : U8}", Some(Leaning::ComputedOperand)),
        ("{shli (toU8 1) (plus 1 1) ≡ toU8 4 : U8}", Some(Leaning::ComputedOperand)),
        ("{addi (toU8 (plus 1 1)) (toU8 0) ≡ addi (toU8 (plus 1 1)) (toU8 0) : U8}", None),
        ("{down 990 ≡ 0 : Nat}", None),
        ("{down 999 ≡ 0 : Nat}", Some(Leaning::Depth)),
        ("{plus 1980 1 ≡ 1981 : Nat}", None),
        ("{plus 1996 1 ≡ 1997 : Nat}", Some(Leaning::Depth)),
    ];
    for (statement, expected) in cases {
        let (arena, law) = (Arena::new(), format!("def law : evidence {statement} := refl"));
        let checked = accept(&arena, &format!("{down}\n{law}"));
        let entry = checked.book().global("law").unwrap().entry();
        assert_eq!(compatibility::of_entry(&checked, entry), expected, "{statement}");
        let added = parse_entries(&arena, &law).unwrap();
        assert_eq!(compatibility::of_extension(&accept(&arena, down), &added), expected, "{law}");
    }
}

#[test]
fn a_context_answers_a_prover_s_questions() {
    let arena = Arena::new();
    let (checked, term) = (accept(&arena, BOOK), |text| parse_term(&arena, text).unwrap());
    let mut context = checked.context(&arena);
    assert_eq!(context.assume("n", term("3")), Err(Fault::Type));
    context.assume("n", term("Nat")).unwrap();
    context.assume("h", term("{n ≡ 2 : Nat}")).unwrap();

    let goal = term("{twice n ≡ 4 : Nat}");
    assert_eq!(context.check(term("refl"), goal), Err(Fault::Type));
    assert_eq!(
        context.check(term("rewrite h motive (λ k → {twice k ≡ 4 : Nat}) in refl"), goal),
        Ok(())
    );

    let normal = context.normalise(term("λ (m : Nat) → plus 1 (plus m (twice 2))"));
    assert_eq!(normal, Ok(term("λ (m : Nat) → suc (plus m 4)")));
    let substituted = context.substitute(term("λ (n : Nat) → plus n x"), "x", term("suc n"));
    assert_eq!(substituted, Ok(term("λ (n' : Nat) → plus n' (suc n)")));

    let mut matches = |pattern, text| context.matches(term(pattern), &["x"], term(text)).unwrap();
    assert_eq!(matches("plus x x", "plus (suc n) (suc n)"), Some(vec![term("suc n")]));
    assert_eq!(matches("plus x x", "plus n 1"), None);
    assert_eq!(matches("plus x n", "plus n 1"), None);
    assert_eq!(matches("λ (a : Nat) → plus a x", "λ (b : Nat) → plus b n"), Some(vec![term("n")]));
    assert_eq!(matches("λ (a : Nat) → plus a x", "λ (b : Nat) → plus b b"), None);
}
