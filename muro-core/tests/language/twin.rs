//! The plain twin of classification: write each mutant out as one flat book, and check it afresh.

use std::collections::BTreeSet;

use muro_core::Arena;
use muro_core::book::{Book, EntryId, Origin};
use muro_core::kernel::{Checked, Fault, Fuel, check};
use muro_core::mutate::{Discard, Mutant, Verdict, classify_all};
use muro_core::syntax::{Expr, Kind, MatchSort};

use crate::generate;
use crate::rules::{AREAS, describe};
use crate::support::{accept, books_in, load_text, mutants, open_file};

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

/// Whether the two whole bodies convert. Stuck matches on atoms never do, though their parts may,
/// so where a body has one, a verdict of equivalence is taken on trust.
fn is_equivalent<'a>(checked: &Checked<'a>, mutant: &Mutant<'a>, verdict: &Verdict) -> bool {
    let (arena, book) = (Arena::new(), checked.book());
    let old = book.definition(mutant.def).unwrap().body;
    let on_atoms =
        |node: &Expr| matches!(node.kind, Kind::Match(cases) if cases.sort == MatchSort::Atom);
    checked.converts(&arena, &[], &old, &mutant.body(&arena))
        || *verdict == Verdict::Equivalent && old.descendants().any(on_atoms)
}

/// Compares the two ways on about `most` of a book's mutants, and gives the verdicts.
fn compare<'a>(arena: &'a Arena, checked: &'a Checked<'a>, most: usize) -> Vec<Verdict> {
    let (book, all) = (checked.book(), mutants(arena, checked, "all".parse().unwrap()));
    let chosen: Vec<_> = all.iter().copied().step_by(all.len().div_ceil(most).max(1)).collect();
    let verdicts = classify_all(checked, &chosen);
    for (mutant, verdict) in chosen.iter().zip(&verdicts) {
        let text = written_out(book, mutant);
        let plain = match plain_verdict(&text, mutant.def) {
            refused @ Verdict::Discarded(_) => refused,
            _ if is_equivalent(checked, mutant, verdict) => Verdict::Equivalent,
            judged => judged,
        };
        assert_eq!(
            describe(book, verdict),
            describe(book, &plain),
            "{} of {}:\n{text}",
            mutant.id,
            book.files()[0].shown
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
        compare(&arena, &accept(&arena, &generate::book(seed)), 40)
    };
    assert_varied(&(0..12).flat_map(of_seed).collect::<Vec<_>>());
}

#[test]
fn books_of_the_rules() {
    let mut verdicts = Vec::new();
    for (area, most) in AREAS.iter().map(|&area| (area, 2)).chain([("mutate", 20), ("extra", 20)]) {
        for name in books_in(area) {
            let arena = Arena::new();
            if let Ok(checked) = open_file(&arena, area, &name) {
                verdicts.extend(compare(&arena, &checked, most));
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
        compare(&arena, &open_file(&arena, "proofs", &name).ok().unwrap(), 60)
    };
    let verdicts: Vec<_> = books_in("proofs").into_iter().flat_map(of_book).collect();
    let kills = verdicts.iter().filter(|verdict| matches!(verdict, Verdict::Killed(_))).count();
    assert!(kills > 40 && verdicts.contains(&Verdict::Surviving), "{verdicts:?}");
}
