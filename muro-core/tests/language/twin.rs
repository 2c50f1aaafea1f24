//! The plain twin of classification: write each mutant out as one flat book, and check it afresh.

use std::collections::BTreeSet;

use muro_core::Arena;
use muro_core::book::{Book, EntryId, Origin};
use muro_core::kernel::{Checked, Fault, Fuel, check};
use muro_core::mutate::{Discard, Mutant, Mutator, Operators, Selection, Verdict, classify_all};
use muro_core::primitive::Prim;
use muro_core::syntax::{Expr, Kind};

use crate::generate;
use crate::rules::{AREAS, describe};
use crate::support::{accept, books_in, load_text, open_file};

/// The text of every entry, `std:` ones too, with the mutant's body in place of the original.
fn written_out(book: &Book, mutant: &Mutant) -> String {
    let mut text = Vec::new();
    for id in book.ids().filter(|&id| book.file_of(id).origin != Origin::Prelude) {
        let (source, entry) = (book.file_of(id).text, book.entry(id).span.range());
        if id == mutant.def {
            let body = book.definition(id).unwrap().body.span.range();
            text.extend(&source[entry.start..body.start]);
            text.extend(format!("({})", mutant.body(&Arena::new())).bytes());
            text.extend(&source[body.end..entry.end]);
        } else {
            text.extend(&source[entry]);
        }
        text.push(b'\n');
    }
    String::from_utf8_lossy(&text).into()
}

/// The verdict of a check from scratch, were the mutant not equivalent.
fn plain_verdict(text: &str, def: EntryId) -> Verdict {
    let arena = Arena::new();
    let book = load_text(&arena, text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let refusals = check(&arena, book, Fuel::default()).err().unwrap_or_default();
    let entries = |out_of_fuel: bool| -> Vec<_> {
        let chosen =
            refusals.iter().filter(|refusal| (refusal.kind == Fault::OutOfFuel) == out_of_fuel);
        chosen.map(|refusal| refusal.entry).collect::<BTreeSet<_>>().into_iter().collect()
    };
    match refusals.iter().find(|refusal| refusal.entry == def).map(|refusal| refusal.kind) {
        Some(Fault::Type) => Verdict::Discarded(Discard::Type),
        Some(Fault::Termination) => Verdict::Discarded(Discard::Termination),
        Some(Fault::OutOfFuel) => Verdict::OutOfFuel(vec![def]),
        None if !entries(false).is_empty() => Verdict::Killed(entries(false)),
        None if !refusals.is_empty() => Verdict::OutOfFuel(entries(true)),
        None => Verdict::Surviving,
    }
}

/// Whether two terms convert, or have one head and parts that are equivalent in turn. The
/// reference looks into these heads only.
fn is_equivalent<'a>(checked: &Checked, scope: &[&'a str], old: &Expr<'a>, new: &Expr<'a>) -> bool {
    use Kind::{App, Lambda, Match, Pair, Pi};
    let is_opened =
        matches!(old.kind, Lambda(_) | Pi(_) | Pair | Kind::Prim(Prim::Suc) | Match(_) | App);
    let by_parts = || {
        let mut parts = old.parts.iter().zip(new.parts).enumerate();
        parts.all(|(at, (left, right))| {
            is_equivalent(checked, &[scope, old.binders(at)].concat(), left, right)
        })
    };
    old == new
        || checked.converts(&Arena::new(), scope, old, new)
        || is_opened && old.kind == new.kind && old.parts.len() == new.parts.len() && by_parts()
}

/// Compares the two ways on every mutant of a book, and gives the verdicts.
fn compare<'a>(arena: &'a Arena, checked: &'a Checked<'a>) -> Vec<Verdict> {
    compare_with(arena, checked, Verdict::eq)
}

fn compare_with<'a>(
    arena: &'a Arena,
    checked: &'a Checked<'a>,
    agree: fn(&Verdict, &Verdict) -> bool,
) -> Vec<Verdict> {
    let selection =
        Selection { operators: Operators::ALL, cap: usize::MAX, ..Selection::default() };
    let (book, mutator) = (checked.book(), Mutator::new(checked));
    let of_target = |def| mutator.mutants(arena, def, &selection).list;
    let mutants: Vec<_> = mutator.targets().into_iter().flat_map(of_target).collect();
    let verdicts = classify_all(checked, &mutants);
    for (mutant, verdict) in mutants.iter().zip(&verdicts) {
        let (text, old) = (written_out(book, mutant), &book.definition(mutant.def).unwrap().body);
        let plain = match plain_verdict(&text, mutant.def) {
            refused @ Verdict::Discarded(_) => refused,
            _ if is_equivalent(checked, &[], old, &mutant.body(arena)) => Verdict::Equivalent,
            judged => judged,
        };
        assert!(
            agree(verdict, &plain),
            "{} of {} is {}, but written out it is {}:\n{text}",
            mutant.id,
            book.files()[0].shown,
            describe(book, verdict),
            describe(book, &plain),
        );
    }
    verdicts
}

/// A comparison that met only a few kinds of verdict would show little.
fn assert_varied(verdicts: &[Verdict]) {
    assert!(
        verdicts
            .iter()
            .any(|verdict| matches!(verdict, Verdict::Killed(killers) if killers.len() > 1))
    );
    let discards = [Discard::Type, Discard::Termination].map(Verdict::Discarded);
    for wanted in discards.iter().chain(&[Verdict::Surviving, Verdict::Equivalent]) {
        assert!(verdicts.contains(wanted), "no verdict is {wanted:?}");
    }
}

#[test]
fn generated_books() {
    let of_seed = |seed| {
        let arena = Arena::new();
        compare(&arena, &accept(&arena, &generate::book(seed)))
    };
    assert_varied(&(0..12).flat_map(of_seed).collect::<Vec<_>>());
}

#[test]
fn books_of_the_rules() {
    let mut verdicts = Vec::new();
    for area in AREAS.iter().copied().chain(["mutate", "extra"]) {
        for name in books_in(area) {
            let arena = Arena::new();
            if let Ok(checked) = open_file(&arena, area, &name) {
                verdicts.extend(compare(&arena, &checked));
            }
        }
    }
    assert_varied(&verdicts);
}

/// A re-check passes over most of a proof by induction, which the other books have few of.
#[test]
fn books_of_proofs() {
    let of_book = |name: String| {
        let arena = Arena::new();
        compare(&arena, &open_file(&arena, "proofs", &name).ok().unwrap())
    };
    let verdicts: Vec<_> = books_in("proofs").into_iter().flat_map(of_book).collect();
    let kills = verdicts.iter().filter(|verdict| matches!(verdict, Verdict::Killed(_))).count();
    assert!(kills > 40 && verdicts.contains(&Verdict::Surviving), "{verdicts:?}");
}

/// A mutant's comparisons get less room than a first check's, so it may be out of fuel where the
/// written-out book has an answer. It may never have another answer.
#[test]
fn books_with_deep_comparisons() {
    let mut undecided = 0;
    for name in books_in("deep") {
        let arena = Arena::new();
        let checked = open_file(&arena, "deep", &name).ok().unwrap();
        let verdicts = compare_with(&arena, &checked, |ours, plain| {
            ours == plain || matches!(ours, Verdict::OutOfFuel(_))
        });
        undecided += verdicts.iter().filter(|it| matches!(it, Verdict::OutOfFuel(_))).count();
    }
    assert!(undecided > 0, "no comparison reached a bound");
}

/// These are evaluated incrementally, with calls shared from one mutant to the next.
#[test]
fn books_of_closed_examples() {
    let of_book = |name: String| {
        let arena = Arena::new();
        let checked = open_file(&arena, "examples", &name);
        compare(&arena, &checked.unwrap_or_else(|errors| panic!("{}", errors[0])))
    };
    let verdicts: Vec<_> = books_in("examples").into_iter().flat_map(of_book).collect();
    let kills = verdicts.iter().filter(|verdict| matches!(verdict, Verdict::Killed(_))).count();
    assert!(kills > 300 && verdicts.contains(&Verdict::Surviving), "{verdicts:?}");
}
