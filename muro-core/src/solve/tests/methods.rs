//! One mutant for each method, and one for each way in which it could go wrong.

use super::attack::attack;
use crate::book::Embedded;
use crate::explain::{AxiomTest, Decision, Explainer};
use crate::kernel::{Checked, Fuel};
use crate::mutate::{Mutant, Mutator, Operators, Selection};
use crate::recheck::Change;
use crate::sameness::SameBy::{self, Cases, Solver, Unreachable};
use crate::solve::{Effort, same};
use crate::{Arena, open};

const BOOK: &str = include_str!("methods.muro");

fn book(arena: &Arena) -> Checked<'_> {
    let files = [("book.muro", BOOK.as_bytes())];
    open(arena, &Embedded::new(&files), "book.muro", Fuel::default())
        .unwrap_or_else(|errors| panic!("{}", errors[0]))
}

/// The first mutant of a definition that checks and puts `new` for `old`.
fn mutant<'a>(arena: &'a Arena, book: &'a Checked<'a>, [name, old, new]: [&str; 3]) -> Mutant<'a> {
    let mutator = Mutator::new(book);
    let selection = Selection { operators: Operators::ALL, ..Selection::default() };
    let mutants = mutator.mutants(arena, mutator.target(name).unwrap(), &selection).list;
    let texts = |it: &Mutant| [it.site.to_string(), it.replacement.to_string()];
    let checks = |it: &Mutant| Change::terminates(book, it.def, (it.site, &it.replacement));
    let found = mutants.iter().find(|it| texts(it) == [old, new] && checks(it));
    *found.unwrap_or_else(|| panic!("{name}: {:?}", Vec::from_iter(mutants.iter().map(texts))))
}

#[test]
fn each_method_shows_sameness_and_no_more() {
    let cases: [([&str; 3], Option<SameBy>); _] = [
        (["roof", "0", "suc(0)"], Some(Unreachable)),
        (["dozens", "0", "1"], Some(Unreachable)),
        (["isZero", "eqi x (toU64 0)", "lei x (toU64 0)"], Some(Solver)),
        (["isSignedZero", "eqi x (toI64 0)", "lei x (toI64 0)"], None),
        (["rank", "eqi x (toU8 1)", "lei x (toU8 1)"], Some(Solver)),
        (["keep", "l", "off"], Some(Cases)),
        (["flagged", "0", "1"], Some(Solver)),
        (["highlyFlagged", "49", "50"], None),
        (["lastIsZero", "5", "6"], Some(Solver)),
        (["later", "n", "0"], Some(Solver)),
        (["many", "n", "0"], None),
        (["shine", "l", "on"], Some(Cases)),
        (["echo", "a", ":only"], None),
    ];
    let arena = Arena::new();
    let book = book(&arena);
    for (change, expected) in cases {
        let mutant = mutant(&arena, &book, change);
        let shown =
            [Effort::Quick, Effort::Thorough].into_iter().find_map(|it| same(&book, &mutant, it));
        assert_eq!(shown.map(|same| same.by), expected, "{change:?}");
    }
}

#[test]
fn a_reason_quotes_whole_terms_or_none() {
    let square = "eqi (andi (muli x x) (toU8 3)) (toU8 2)";
    let cases = [
        (
            ["isZero", "eqi x (toU64 0)", "lei x (toU64 0)"],
            "`eqi x (toU64 0)` equals `lei x (toU64 0)` here",
        ),
        (["keep", "l", "off"], "`l` is always `off` here"),
        (["isTwo", square, "wfalse"], &format!("`{square}` is always `wfalse` here")),
        (["isTwo", "2", "3"], "the change never alters the value of the term around it"),
        (["half", "2", "3"], "`shri (toU8 2) 1` equals `shri (toU8 3) 1` here"),
    ];
    let arena = Arena::new();
    let book = book(&arena);
    for (change, expected) in cases {
        let shown = same(&book, &mutant(&arena, &book, change), Effort::Thorough);
        assert_eq!(shown.map(|same| same.reason).as_deref(), Some(expected), "{change:?}");
    }
}

#[test]
fn the_other_mutants_of_that_book_fool_nothing() {
    let names = ["rank", "flag", "flagged", "lastIsZero", "glow", "later", "many", "shine"];
    assert!(attack(BOOK, &names) >= names.len());
}

#[test]
fn an_input_that_no_search_would_hit_is_found() {
    let arena = Arena::new();
    let book = book(&arena);
    let explainer = Explainer::new(&book);
    let decision = explainer.decide(&mutant(&arena, &book, ["magic", "211", "212"]));
    let Decision::Differs(witness) = decision else { panic!("{decision:?}") };
    let x = 456_190_227_u32;
    assert_eq!(x.wrapping_mul(40_503), 123_456_789);
    assert!(witness.call.starts_with(&format!("magic (toU32 {x}) b")), "{witness:?}");
    // The mutants of a node that no search reaches share one input.
    let calls = ["10", "8"].map(|new| {
        match explainer.decide(&mutant(&arena, &book, ["prize", "9", new])) {
            Decision::Differs(witness) => witness.call,
            other => panic!("{other:?}"),
        }
    });
    assert_eq!(calls, [(); 2].map(|()| format!("prize (toU32 {x})")));
    let test = explainer.test_axiom(explainer.axioms()[0]);
    assert!(matches!(test, AxiomTest::False(_)), "{test:?}");
}

#[test]
fn an_input_is_found_for_an_arm_that_needs_two_different_fields() {
    let arena = Arena::new();
    let book = book(&arena);
    let explainer = Explainer::new(&book);
    for change in [["balance", "5", "6"], ["balance", "n", "0"]] {
        let decision = explainer.decide(&mutant(&arena, &book, change));
        let Decision::Differs(witness) = decision else { panic!("{change:?}: {decision:?}") };
        assert!(witness.call.starts_with("balance (knot "), "{witness:?}");
    }
}
