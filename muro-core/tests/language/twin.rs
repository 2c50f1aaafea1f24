//! The plain twin of classification: write each mutant out as one flat book, and check it afresh.

use std::collections::BTreeSet;
use std::fs;

use muro_core::Arena;
use muro_core::book::{Book, EntryId, Origin};
use muro_core::kernel::{Checked, Fault, Fuel, check};
use muro_core::mutate::{
    Discard, Judge, Mutant, MutantId, Mutator, Operators, Selection, Verdict, classify_all,
};
use muro_core::primitive::Prim;
use muro_core::syntax::{Expr, Kind};

use crate::generate;
use crate::rules::{AREAS, describe};
use crate::support::{accept, books_in, folder, load_text, open_file};

/// The text of every entry, `std:` ones too, with the mutant's body in place of the original.
///
/// A discard depends on no example, and each would run a mutant that loops to the end of its fuel.
/// So for one of those, the examples are left unproved.
fn written_out(book: &Book, mutant: &Mutant, is_discard: bool) -> String {
    let mut text = Vec::new();
    for id in book.ids().filter(|&id| book.file_of(id).origin != Origin::Prelude) {
        let (source, entry) = (book.file_of(id).text, book.entry(id).span.range());
        let is_example =
            book.definition(id).is_some_and(|it| it.body.kind == Kind::Prim(Prim::Refl));
        if id == mutant.def || is_example && is_discard {
            let body = book.definition(id).unwrap().body.span.range();
            let new =
                if is_example { "?".into() } else { format!("({})", mutant.body(&Arena::new())) };
            text.extend(&source[entry.start..body.start]);
            text.extend(new.bytes());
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
    // One judge takes them singly and in order, so what it remembers does not depend on threads.
    let mut judge = Judge::new(checked);
    for (mutant, verdict) in mutants.iter().zip(&verdicts) {
        let text = written_out(book, mutant, matches!(verdict, Verdict::Discarded(_)));
        let old = &book.definition(mutant.def).unwrap().body;
        let plain = match plain_verdict(&text, mutant.def) {
            refused @ Verdict::Discarded(_) => refused,
            _ if is_equivalent(checked, &[], old, &mutant.body(arena)) => Verdict::Equivalent,
            judged => judged,
        };
        for verdict in [verdict, &judge.classify(mutant)] {
            assert!(
                agree(verdict, &plain),
                "{} of {} is {}, but written out it is {}:\n{text}",
                mutant.id,
                book.files()[0].shown,
                describe(book, verdict),
                describe(book, &plain),
            );
        }
    }
    verdicts
}

/// The same for a folder of books, which must all check.
fn compare_all_in(area: &str) -> Vec<Verdict> {
    let of_book = |name: String| {
        let arena = Arena::new();
        let checked = open_file(&arena, area, &name);
        compare(&arena, &checked.unwrap_or_else(|errors| panic!("{}", errors[0])))
    };
    books_in(area).into_iter().flat_map(of_book).collect()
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
    let verdicts = compare_all_in("proofs");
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
    let verdicts = compare_all_in("examples");
    let kills = verdicts.iter().filter(|verdict| matches!(verdict, Verdict::Killed(_))).count();
    assert!(kills > 300 && verdicts.contains(&Verdict::Surviving), "{verdicts:?}");
}

/// An example that is evaluated wrongly in the unchanged book is left to the kernel, which hides
/// the fault. So here only a mutant of `way` takes the detour through each example's left side.
#[test]
fn examples_hold_when_a_mutant_is_first_to_run_them() {
    for name in books_in("examples") {
        let (arena, mut text) =
            (Arena::new(), fs::read_to_string(folder("examples").join(&name)).unwrap());
        let book = load_text(&arena, &text).unwrap();
        text += "def way : run Nat := 0
            def slowly : evidence Nat → Nat := λ (n : Nat) →
              match n motive (λ _ → Nat) | 0 => way | suc p => slowly p\n";
        for id in book.ids() {
            if let Some(example) = book.definition(id)
                && example.body.kind == Kind::Prim(Prim::Refl)
                && let (Kind::Equation, [ty, left, right]) = (example.ty.kind, example.ty.parts)
            {
                text += &format!(
                    "def detour{} : evidence {{(match slowly 200 motive (λ _ → {ty})
                       | 0 => ({right}) | suc _ => ({left})) ≡ {right} : {ty}}} := refl\n",
                    id.0
                );
            }
        }
        let checked = accept(&arena, &text);
        let mutant = Mutator::new(&checked).find(&arena, MutantId::parse("way#1").unwrap());
        let verdict = Judge::new(&checked).classify(&mutant.unwrap());
        assert!(verdict == Verdict::Surviving, "{name}: {}", describe(checked.book(), &verdict));
    }
}

/// With more definitions and arms than there are marks for them, several share each mark.
#[test]
fn a_book_with_a_long_table() {
    let row = |at: usize| {
        let (before, own) = (at - 1, ["low", "high"][at / 100]);
        format!(
            "def row{at} : evidence Nat → Nat := λ (n : Nat) → match n motive (λ _ → Nat)
               | 0 => {own} (pred (pred (pred {at}))) | suc p => row{before} (pred (suc p))\n"
        )
    };
    let rows: String = (1..140).map(row).collect();
    let text = format!(
        "def low : run Nat → Nat := λ (n : Nat) → match n motive (λ _ → Nat) | 0 => 7 | suc p => row0 p
         def high : run Nat → Nat := λ (n : Nat) → match n motive (λ _ → Nat)
           | 0 => 9 | suc p => match p motive (λ _ → Nat) | 0 => 8 | suc q => suc (suc (plus 2 q))
         def row0 : run Nat → Nat := λ (n : Nat) → suc n
         {rows}
         def last : evidence {{row139 139 ≡ 1 : Nat}} := refl
         def early : evidence {{row139 130 ≡ 6 : Nat}} := refl
         def late : evidence {{row139 20 ≡ 118 : Nat}} := refl"
    );
    let arena = Arena::new();
    let verdicts = compare(&arena, &accept(&arena, &text));
    assert!(verdicts.iter().any(|verdict| matches!(verdict, Verdict::Killed(_))));
}

/// The mutants of one definition are typed in one pass, each in the context of its place.
#[test]
fn books_of_contexts() {
    assert_varied(&compare_all_in("contexts"));
}
