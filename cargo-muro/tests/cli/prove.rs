//! `cargo muro prove`

use expect_test::expect;

use crate::support::Sandbox;

const BOOK: &str = "\
def double : run Nat → Nat :=
  λ (n : Nat) → match n motive (λ _ → Nat) | 0 => 0 | suc k => suc (suc (double k))

-- The order of a sum
-- does not matter.
def swap : evidence Π (m : Nat) → Π (n : Nat) → {plus m n ≡ plus n m : Nat} := ? -- why not
";
const TWICE: &str = "def twice : evidence Π (n : Nat) → {double n ≡ plus n n : Nat} := ?\n";
const FALSE: &str = "def still : evidence Π (n : Nat) → {double n ≡ n : Nat} := ?\n";
const OPEN: &str =
    "def words : evidence Π (a : U8) → {eqi a (toU8 1) ≡ wtrue : WBool} → {a ≡ toU8 1 : U8} := ?\n";

/// The book after `prove --write`, which must then check.
fn written(book: &str) -> String {
    let sandbox = Sandbox::with(&[("a.muro", book)]);
    sandbox.run(&["prove", "a.muro", "--write"]).exits(0);
    sandbox.run(&["check", "a.muro"]).exits(0);
    sandbox.read("a.muro")
}

#[test]
fn write_fills_the_hole_and_puts_the_lemmas_above_its_comment() {
    expect![[r#"
        def double : run Nat → Nat :=
          λ (n : Nat) → match n motive (λ _ → Nat) | 0 => 0 | suc k => suc (suc (double k))

        def plus-zero : evidence Π (+n : Nat) → {plus n 0 ≡ n : Nat} :=
          λ (+n : Nat) →
            match n motive (λ n → {plus n 0 ≡ n : Nat})
              | 0 => refl
              | suc k => rewrite plus-zero k motive (λ z → {suc(z) ≡ suc(k) : Nat}) in refl

        -- The order of a sum
        -- does not matter.
        def swap : evidence Π (m : Nat) → Π (n : Nat) → {plus m n ≡ plus n m : Nat} :=
          λ (m : Nat) → λ (n : Nat) →
            match m motive (λ m → {plus m n ≡ plus n m : Nat})
              | 0 => sym Nat (plus n 0) n (plus-zero n)
              | suc k =>
                rewrite plus_suc n k motive (λ z → {suc(plus k n) ≡ z : Nat}) in
                rewrite swap k n motive (λ z → {suc(z) ≡ suc(plus n k) : Nat}) in refl -- why not
    "#]]
    .assert_eq(&written(BOOK));
}

#[test]
fn without_write_the_proof_is_printed() {
    let sandbox = Sandbox::with(&[("a.muro", BOOK)]);
    let ran = sandbox.run(&["prove", "a.muro"]).exits(0);
    assert_eq!(sandbox.read("a.muro"), BOOK);
    sandbox.write("printed.muro", ran.stdout);
    sandbox.run(&["check", "printed.muro"]).exits(0);
}

#[test]
fn line_ends_and_a_byte_order_mark_are_kept() {
    let law = BOOK.split_once("\n\n").unwrap().1;
    for book in [BOOK, law, law.split_once("matter.\n").unwrap().1] {
        let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(written(&windows(book)), windows(&written(book)));
    }
}

#[test]
fn a_hole_may_stand_anywhere_on_its_line() {
    let law = "def zero : evidence Π (n : Nat) → {plus (plus n 0) 0 ≡ plus 0 (plus n 0) : Nat} :=";
    for body in ["?", " (?)", "\n\t?", " -- soon\n  ? def last : run Nat := 0"] {
        written(&format!("def one : run Nat := 1 {law}{body}"));
    }
}

#[test]
fn what_can_be_proved_is_written_and_the_rest_is_explained() {
    let sandbox = Sandbox::with(&[("a.muro", &format!("{BOOK}{FALSE}{OPEN}{TWICE}"))]);
    let ran = sandbox.run(&["prove", "a.muro", "--write"]).exits(1);
    expect![[r#"
        error: `still` is false
         --> a.muro:7:65
          |
        6 | def swap : evidence Π (m : Nat) → Π (n : Nat) → {plus m n ≡ plus n m : Nat} := ? -- why not
        7 | def still : evidence Π (n : Nat) → {double n ≡ n : Nat} := ?
          |                                                            ^
          |
          = note: with n = 1, it claims {2 ≡ 1 : Nat}

        error: `words` was neither proved nor refuted
         --> a.muro:8:100
          |
        7 | def still : evidence Π (n : Nat) → {double n ≡ n : Nat} := ?
        8 | def words : evidence Π (a : U8) → {eqi a (toU8 1) ≡ wtrue : WBool} → {a ≡ toU8 1 : U8} := ?
          |                                                                                           ^
          |
          = note: the goal that was left: {a ≡ toU8 1 : U8}
          = note: given {eqi a (toU8 1) ≡ wtrue : WBool}
          = note: the law holds of every input
          = note: the goal is stuck on operations on words or slices, and Muro has no proofs about those
          = help: state it as `axiom words : evidence …`, which each run tests

        note: proved `swap`, `twice`, with 1 lemma, in a.muro
    "#]].assert_eq(&ran.stderr);
    let after = sandbox.read("a.muro");
    assert!(
        after.contains(&format!("{FALSE}{OPEN}")) && after.matches('?').count() == 2,
        "{after}"
    );
}

/// The titles, notes and advice for a book whose laws are all left.
fn advice(book: &str) -> String {
    let ran = Sandbox::with(&[("a.muro", book)]).run(&["prove", "a.muro"]).exits(1);
    let lines = ran.stderr.lines().map(str::trim);
    lines.filter(|it| it.starts_with(['e', '='])).flat_map(|it| [it, "\n"]).collect()
}

#[test]
fn a_law_that_the_prover_leaves_is_tested_as_an_axiom_is() {
    let book = "
        def byte : evidence Π (+x : U8) → {eqi (muli x (toU8 77)) (toU8 13) ≡ wfalse : WBool} := ?
        def word : evidence Π (+x : U32) → {eqi (addi x (toU32 1000)) (toU32 77777) ≡ wfalse : WBool} := ?";
    expect![[r#"
        error: `byte` is false
        = note: `byte (toU8 193)` claims {wtrue ≡ wfalse : WBool}
        error: `word` is false
        = note: `word (toU32 76777)` claims {wtrue ≡ wfalse : WBool}
    "#]]
    .assert_eq(&advice(book));
}

#[test]
fn an_axiom_is_advised_only_for_a_goal_that_is_stuck_on_words() {
    let book = "
        def cut : run Slice → Slice := λ (s : Slice) → sliceUntil s (toU8 59)
        def once : evidence Π (+s : Slice) → {cut (cut s) ≡ cut s : Slice} := ?
        def cap : run Π (+x : U8) → U8 := λ (+x : U8) →
          match lti x (toU8 16) motive (λ _ → U8) | wtrue => x | wfalse => toU8 15
        def capped : evidence Π (+x : U8) → {lti (cap x) (toU8 17) ≡ wtrue : WBool} := ?
        def first : run Nat × Nat → Nat := λ (p : Nat × Nat) → let (a, b) = p in a
        def same : run Nat × Nat → Nat × Nat := λ (p : Nat × Nat) → let (a, b) = p in (a, b)
        def kept : evidence Π (p : Nat × Nat) → {first (same p) ≡ first p : Nat} := ?";
    let advice = advice(book);
    let helps: Vec<_> = advice.lines().filter(|it| it.starts_with("= help")).collect();
    expect![[r#"
        = help: state it as `axiom once : evidence …`, which each run tests
        = help: state it as `axiom capped : evidence …`, which each run tests
        = help: state a lemma that would help as another `:= ?`, or raise `--effort`"#]]
    .assert_eq(&helps.join("\n"));
}

#[test]
fn a_law_that_is_not_proved_is_never_a_lemma() {
    let uses_it = "def so : evidence Π (n : Nat) → {double n ≡ n : Nat} := still\n";
    let follows = "def more : evidence Π (n : Nat) → {double (double n) ≡ n : Nat} := ?\n";
    let book = format!("{BOOK}{FALSE}{uses_it}{follows}");
    let sandbox = Sandbox::with(&[("a.muro", &book)]);
    sandbox.run(&["prove", "a.muro", "--write", "--only", "more"]).exits(1);
    assert_eq!(sandbox.read("a.muro"), book);
}

#[test]
fn only_names_the_holes_to_fill() {
    let sandbox = Sandbox::with(&[("a.muro", &format!("{BOOK}{TWICE}"))]);
    let ran = sandbox.run(&["prove", "a.muro", "--only", "twise"]).exits(2);
    assert!(ran.stderr.contains("did you mean `twice`?"), "{}", ran.stderr);
    sandbox.run(&["prove", "a.muro", "--only", "twice", "--write"]).exits(0);
    let after = sandbox.read("a.muro");
    assert!(after.starts_with(BOOK) && after.matches('?').count() == 1, "{after}");
}

#[test]
fn lemmas_avoid_the_names_of_importers() {
    let importer = "import \"a.muro\"\ndef plus-zero : run Nat := 0\n";
    let sandbox =
        Sandbox::with(&[("muro-mutants.toml", ""), ("a.muro", BOOK), ("b.muro", importer)]);
    sandbox.run(&["prove", "a.muro", "--write"]).exits(0);
    sandbox.run(&["check", "b.muro"]).exits(0);
}

#[test]
fn an_error_elsewhere_is_shown_at_its_own_place() {
    let sandbox = Sandbox::with(&[("a.muro", &format!("{BOOK}def bad : run Nat := tt\n"))]);
    let ran = sandbox.run(&["prove", "a.muro", "--write"]).exits(2);
    assert!(ran.stderr.contains("a.muro:7:22") && !ran.stderr.contains("hole"), "{}", ran.stderr);
}

#[test]
fn a_book_with_no_hole_says_so() {
    let ran =
        Sandbox::with(&[("a.muro", "def one : run Nat := 1")]).run(&["prove", "a.muro"]).exits(0);
    assert!(ran.stderr.contains("nothing to prove"), "{}", ran.stderr);
}
