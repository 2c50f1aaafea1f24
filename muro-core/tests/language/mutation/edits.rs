//! A mutant's edit, made to its file, parses to its body.

use std::fs;

use muro_core::Arena;
use muro_core::book::{Overlay, load};
use muro_core::mutate::{MutantId, Operators, Selection};

use super::{Subject, disk, every_book, random_book, selection};

fn assert_edits_parse_to_the_bodies(subject: &Subject) -> usize {
    let (book, disk) = (subject.checked.book(), disk());
    let mutants = subject.mutants(&selection(Operators::ALL, Selection::DEFAULT_CAP));
    for mutant in &mutants {
        let (file, arena) = (book.file_of(mutant.def), Arena::new());
        let text = mutant.edit(book).apply(file.text);
        let shown = String::from_utf8_lossy(&text);
        let edited = load(&arena, &Overlay::new(&disk, &file.path, &text), &book.files()[0].path)
            .unwrap_or_else(|error| panic!("{}: {error}\n{shown}", mutant.id));
        let body = edited.definition(mutant.def).unwrap().body;
        assert!(body == mutant.body(&arena), "{}:\n{shown}", mutant.id);
    }
    mutants.len()
}

#[test]
fn in_every_book_as_written_and_as_saved_on_windows() {
    for path in every_book() {
        let windows =
            format!("\u{FEFF}{}", fs::read_to_string(&path).unwrap().replace('\n', "\r\n"));
        let count = assert_edits_parse_to_the_bodies(&Subject::read(&path));
        assert_eq!(
            assert_edits_parse_to_the_bodies(&Subject::at(&path, windows.as_bytes())),
            count
        );
    }
}

#[test]
fn in_random_books() {
    let subjects = (0..40).map(|seed| Subject::written(&random_book(seed)));
    assert!(
        subjects.map(|subject| assert_edits_parse_to_the_bodies(&subject)).sum::<usize>() > 1000
    );
}

/// The text of the book after the edit of its mutant `id`.
fn edited(text: impl AsRef<[u8]>, id: &str) -> String {
    let subject = Subject::at("book.muro".as_ref(), text.as_ref());
    assert_edits_parse_to_the_bodies(&subject);
    let mutant = subject.mutator.find(subject.arena, MutantId::parse(id).unwrap()).unwrap();
    String::from_utf8_lossy(&mutant.edit(subject.checked.book()).apply(text.as_ref())).into_owned()
}

#[test]
fn comments_and_line_ends_between_the_changes_stay() {
    let book = |first, second| {
        format!(
            "def f : run Nat := match 5 motive (λ _ → Nat)\r\n  | 0 => {first} -- none\r\n  | suc p => {second}\r\n"
        )
    };
    assert_eq!(edited(book("7", "pred\r\n p"), "f#1"), book("pred\r\n p", "7"));
}

/// Such an arm is parsed alone, unless it comes to hold a match, which could take the next arm.
#[test]
fn in_an_arm_that_another_follows() {
    let inner = "match b motive (λ _ → Nat → Nat) | wtrue => pred | wfalse => plus 1";
    let terms = [
        "plus 2".into(),
        "λ (x : Nat) → suc x".into(),
        "let (x, y) = (1, 2) in plus x".into(),
        format!("({inner})"),
        format!("λ (x : Nat) → ({inner}) x"),
        format!("(let (x, y) = (1, 2) in {inner})"),
        format!("same ({inner})"),
        format!("same (same ({inner})) -- why\n"),
        "same (λ (x : Nat) → same pred x)".into(),
        "same (let (x, y) = (1, 2) in plus y)".into(),
    ];
    // The last arm needs no parentheses, so what moves out of it may.
    let last_terms = [
        inner.into(),
        format!("let (x, y) = (1, 2) in {inner}"),
        "λ (x : Nat) → match x motive (λ _ → Nat) | 0 => 1 | suc p => p".into(),
    ];
    for (first, second) in terms.iter().zip(terms.iter().cycle().skip(1)) {
        for last in &last_terms {
            assert_edits_parse_to_the_bodies(&Subject::written(&format!(
                "data Three : Type where\n  one : Three\n  two : Three\n  three : Three
def same : run (Nat → Nat) → Nat → Nat := λ (f : Nat → Nat) → f
def f : run Three → WBool → Nat → Nat := λ (t : Three) → λ (b : WBool) →
  match t motive (λ _ → Nat → Nat) | one => {first} | two => {second} | three => {last}"
            )));
        }
    }
}

#[test]
fn parentheses_move_with_an_argument() {
    assert_eq!(
        edited("def f : run Nat := plus (pred 3) 4", "f#1"),
        "def f : run Nat := plus 4 (pred 3)"
    );
}

#[test]
fn an_operation_keeps_its_parentheses_as_an_operand() {
    let book = |body| format!("def f : run U8 → WBool := λ (x : U8) → {body}");
    assert_eq!(edited(book("lti x (toU8 9)"), "f#x2"), book("lei (toU8 9) x"));
}

#[test]
fn a_name_does_not_run_into_the_comment_after_it() {
    let book =
        |body| format!("def f : run Nat → Nat → Nat := λ (m : Nat) → λ (n : Nat) → {body}--why");
    assert_eq!(edited(book("suc(m)"), "f#x1"), book("m "));
}

#[test]
fn bytes_that_are_not_utf_8_keep_their_value() {
    let text = edited(b"def f : run Bytes := bytesCat b\"\xff\" b\"a\"", "f#x1");
    assert_eq!(text, r#"def f : run Bytes := bytesCat b"a" b"\xff""#);
}
