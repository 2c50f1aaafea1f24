//! Large books work, and books past a limit are refused by name, on a test thread's small stack.

use muro_core::book::{Embedded, load};
use muro_core::limits::{BOOK_BYTES, FILE_BYTES, IMPORT_DEPTH, NESTING, NODES, NUMERAL_DIGITS};
use muro_core::syntax::parse_term;
use muro_core::{Arena, Diagnostic};

use crate::support::{load_text, refused_entries};

/// The book holds when `claim` stands for its `CLAIM`, and fails in `claim` for one more.
#[track_caller]
fn assert_decides(book: &str, claim: u128) {
    assert_eq!(refused_entries(&book.replace("CLAIM", &claim.to_string())), [""; 0]);
    assert_eq!(refused_entries(&book.replace("CLAIM", &(claim + 1).to_string())), ["claim"]);
}

#[test]
fn a_list_of_ten_thousand_cells() {
    let claim = "def claim : evidence {length Nat xs ≡ CLAIM : Nat} := refl";
    let nested = "cons 1 (".repeat(10_000) + "nil" + &")".repeat(10_000);
    for list in ["1 :: ".repeat(10_000) + "[]", nested] {
        assert_decides(
            &format!("import \"std:list.muro\" def xs : run List Nat := {list} {claim}"),
            10_000,
        );
    }
}

#[test]
fn a_numeral_of_thirty_digits() {
    let big = 10_u128.pow(30);
    assert_decides(&format!("def claim : evidence {{pred {big} ≡ CLAIM : Nat}} := refl"), big - 1);
}

#[test]
fn five_thousand_definitions_in_a_chain() {
    let chain: String =
        (0..5000).map(|n| format!("def n{} : run Nat := suc n{n}\n", n + 1)).collect();
    assert_decides(
        &format!(
            "def n0 : run Nat := 0 {chain} def claim : evidence {{n5000 ≡ CLAIM : Nat}} := refl"
        ),
        5000,
    );
}

#[test]
fn a_megabyte_of_bytes() {
    let blob = "x".repeat(1_000_000);
    assert_decides(
        &format!("def claim : evidence {{bytesLen b\"{blob}\" ≡ toU64 CLAIM : U64}} := refl"),
        1_000_000,
    );
}

#[test]
fn values_that_double_run_out_of_fuel() {
    let doubled: String =
        (0..60).map(|n| format!("def b{} : run Bytes := bytesCat b{n} b{n}\n", n + 1)).collect();
    let claim = "def claim : evidence {bytesLen b60 ≡ toU64 2305843009213693952 : U64} := refl";
    assert_eq!(
        refused_entries(&format!("def b0 : run Bytes := b\"xx\" {doubled} {claim}")),
        ["claim"]
    );
}

#[track_caller]
fn assert_names_limit(error: Option<Diagnostic>, limit: usize) {
    let message = error.expect("the book is past a limit").message;
    assert!(message.contains("limit") && message.contains(&format!(" {limit}")), "{message}");
}

#[track_caller]
fn assert_past(text: &str, limit: usize) {
    assert_names_limit(load_text(&Arena::new(), text).err(), limit);
}

/// What goes before and after a term to make it one deeper, or wider.
const WRAPPERS: [(&str, &str); 11] = [
    ("(", ")"),
    ("suc ", ""),
    ("fst ", ""),
    ("0 :: ", ""),
    ("Nat → ", ""),
    ("λ (x : Nat) → ", ""),
    ("{", " ≡ 0 : Nat}"),
    ("match 0 motive (λ _ → Nat) | 0 => 0 | suc k => ", ""),
    ("", " × Nat"),
    ("", " ~ s"),
    ("", " 0"),
];

fn wrapped((before, after): (&str, &str), times: usize) -> String {
    before.repeat(times) + "f" + &after.repeat(times)
}

#[test]
fn terms_just_within_the_nesting_limit_parse_print_and_compare() {
    for wrapper in WRAPPERS {
        let (arena, text) = (Arena::new(), wrapped(wrapper, NESTING - 2));
        let term = parse_term(&arena, &text).unwrap();
        assert!(term == parse_term(&arena, &text).unwrap(), "{wrapper:?}");
        assert!(format!("{term:#}").len() >= term.descendants().count(), "{wrapper:?}");
    }
}

#[test]
fn deeper_terms_are_refused_however_they_are_built() {
    for wrapper in WRAPPERS {
        assert_past(&format!("def n : run Nat := {}", wrapped(wrapper, NESTING + 20)), NESTING);
    }
    let chain = " × Nat".repeat(200) + ")";
    assert_past(&format!("def T : spec Type := {}", wrapped(("(", &chain), 200)), NESTING);
    assert_past(
        &format!("data D : Type where c : {}D", "(x : Nat) → ".repeat(NESTING + 20)),
        NESTING,
    );
    assert_past(
        &format!(
            "def n : run Nat := match d motive (λ _ → Nat) {}",
            "| c => 0 ".repeat(NESTING + 20)
        ),
        NESTING,
    );
    assert_past(&format!("session s := {}", "(".repeat(NESTING + 20)), NESTING);
}

#[test]
fn a_spine_in_many_parentheses_cannot_fill_the_memory() {
    assert_past(&format!("def n : run Nat := {}", wrapped(("(", " 0)"), 10_000)), NODES);
}

#[test]
fn parameters_count_once_for_each_constructor() {
    let (parameters, constructors) = ("(A : Type) ".repeat(2000), "c : D\n".repeat(2000));
    assert_past(&format!("data D {parameters}: Type where {constructors}"), NODES);
}

#[test]
fn long_numerals_and_large_files_are_refused() {
    let numeral = |digits| format!("def n : run Nat := {}", "9".repeat(digits));
    assert_eq!(refused_entries(&numeral(NUMERAL_DIGITS)), [""; 0]);
    assert_past(&numeral(NUMERAL_DIGITS + 1), NUMERAL_DIGITS);
    assert_past(&" ".repeat(FILE_BYTES + 1), FILE_BYTES >> 20);
}

fn load_files(files: &[(String, String)]) -> Option<Diagnostic> {
    let files: Vec<_> = files.iter().map(|(path, text)| (&**path, text.as_bytes())).collect();
    load(&Arena::new(), &Embedded::new(&files), files[0].0).err()
}

/// Files of which each imports the next twice, and then holds `rest`.
fn chain(imports: usize, rest: &str) -> Vec<(String, String)> {
    let file = |n: usize| {
        let import = format!("import \"{}\" ", n + 1).repeat(if n < imports { 2 } else { 0 });
        (n.to_string(), import + rest)
    };
    (0..=imports).map(file).collect()
}

#[test]
fn imports_have_a_greatest_depth_and_total_size() {
    assert_eq!(load_files(&chain(IMPORT_DEPTH, "")), None);
    assert_names_limit(load_files(&chain(IMPORT_DEPTH + 1, "")), IMPORT_DEPTH);
    assert_names_limit(load_files(&chain(2, &"-".repeat(BOOK_BYTES / 3 + 1))), BOOK_BYTES >> 20);
}

#[test]
fn thousands_of_binders_of_one_name_can_be_shown() {
    let text = format!("def many : spec {}Nat := tt", "Π (x : Nat) → ".repeat(3000));
    assert_eq!(crate::support::refused_entries(&text), ["many"]);
}
