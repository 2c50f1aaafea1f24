//! Witnesses, counterexamples and suggestions, held against books that are checked from scratch.

use std::fmt::Write;
use std::fs;

use expect_test::expect_file;
use muro_core::Arena;
use muro_core::book::EntryId;
use muro_core::explain::{Explainer, Search};
use muro_core::kernel::Checked;
use muro_core::mutate::{Mutant, Operators, Verdict, classify_all};
use muro_core::syntax::{Mode, parse_term};
use rayon::prelude::*;

use crate::evaluate::evaluate;
use crate::generate;
use crate::support::{accept, books_in, folder, load_text, mutants, refused_entries};

const AREA: &str = "explain";

fn text_of(name: &str) -> String {
    fs::read_to_string(folder(AREA).join(name)).unwrap()
}

fn on_file() -> impl Iterator<Item = String> {
    books_in(AREA).into_iter().map(|name| text_of(&name))
}

fn generated() -> impl Iterator<Item = String> {
    (0..6).map(generate::book)
}

/// A mutant that checks and is not equivalent, with its killers.
type Judged<'a> = (Mutant<'a>, Vec<EntryId>);

/// The mutants of the book's own file that survive or are killed.
fn judged<'a>(arena: &'a Arena, checked: &'a Checked<'a>, operators: &str) -> Vec<Judged<'a>> {
    let all = mutants(arena, checked, operators.parse::<Operators>().unwrap());
    let verdicts = classify_all(checked, &all);
    let viable = |(mutant, verdict)| match verdict {
        Verdict::Killed(killers) => Some((mutant, killers)),
        Verdict::Surviving => Some((mutant, Vec::new())),
        _ => None,
    };
    all.into_iter().zip(verdicts).filter_map(viable).collect()
}

fn mutated(text: &str, checked: &Checked, mutant: &Mutant) -> String {
    let (edit, mut text) = (mutant.edit(checked.book()), text.to_owned());
    text.replace_range(edit.span.range(), &edit.text);
    text
}

fn explanation(explainer: &Explainer, (mutant, killers): &Judged) -> String {
    let id = mutant.id;
    if let Some(found) = explainer.refutation(mutant, killers) {
        return format!("{id} refuted: {} gives {}", found.instance, found.claim);
    }
    let outcome = if killers.is_empty() { "survives" } else { "breaks a proof" };
    match explainer.witness(mutant) {
        Search::Found(it) => {
            let name = explainer.suggestion(mutant, &it).map_or("none".into(), |it| it.name);
            format!("{id} {outcome}: {} is {}, not {} [{name}]", it.call, it.original, it.mutant)
        }
        Search::Same { inputs } => format!("{id} {outcome}: the same on all {inputs} inputs"),
        Search::NotFound { .. } => format!("{id} {outcome}: no difference found"),
    }
}

#[test]
fn the_books_on_file_are_explained_as_expected() {
    let mut report = String::new();
    for name in books_in(AREA) {
        let arena = Arena::new();
        let checked = accept(&arena, &text_of(&name));
        let explainer = Explainer::new(&checked);
        writeln!(report, "== {name}").unwrap();
        for judged in judged(&arena, &checked, "all") {
            writeln!(report, "{}", explanation(&explainer, &judged)).unwrap();
        }
    }
    expect_file![folder(AREA).join("expected.txt")].assert_eq(&report);
}

#[test]
fn an_explanation_does_not_depend_on_the_order_or_the_threads() {
    for text in ["headers.muro", "trees.muro", "vectors.muro"].map(text_of) {
        let arena = Arena::new();
        let checked = accept(&arena, &text);
        let all = judged(&arena, &checked, "classic");
        let (backward, shared) = (Explainer::new(&checked), Explainer::new(&checked));
        let mut expected: Vec<_> = all.iter().rev().map(|it| explanation(&backward, it)).collect();
        expected.reverse();
        let threads = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
        let found: Vec<_> =
            threads.install(|| all.par_iter().map(|it| explanation(&shared, it)).collect());
        assert_eq!(found, expected);
    }
}

#[test]
fn every_suggestion_checks_in_the_book_and_fails_in_the_mutated_one() {
    let mut suggested = 0;
    for text in on_file().chain(generated()) {
        let arena = Arena::new();
        let checked = accept(&arena, &text);
        let explainer = Explainer::new(&checked);
        for (mutant, _) in judged(&arena, &checked, "classic").iter().step_by(3) {
            let Search::Found(witness) = explainer.witness(mutant) else { continue };
            let suggestion = explainer.suggestion(mutant, &witness).expect(&witness.call);
            let extended = format!("{text}\n{}\n", suggestion.text);
            accept(&Arena::new(), &extended);
            let refused = refused_entries(&mutated(&extended, &checked, mutant));
            assert!(refused.contains(&suggestion.name), "{} survives in\n{extended}", mutant.id);
            suggested += 1;
        }
    }
    assert!(suggested > 50, "only {suggested} suggestions were tested");
}

#[test]
fn a_witness_has_the_values_that_a_plain_interpreter_gives() {
    let mut compared = 0;
    for text in generated() {
        let arena = Arena::new();
        let checked = accept(&arena, &text);
        let explainer = Explainer::new(&checked);
        for (mutant, _) in judged(&arena, &checked, "classic").iter().step_by(2) {
            let Search::Found(witness) = explainer.witness(mutant) else { continue };
            let changed = load_text(&arena, &mutated(&text, &checked, mutant)).unwrap();
            let value =
                |book, term| evaluate(book, &parse_term(&arena, arena.alloc_str(term)).unwrap());
            for (book, shown) in [(checked.book(), &witness.original), (&changed, &witness.mutant)]
            {
                if let (Some(computed), Some(shown)) =
                    (value(book, &witness.call), value(book, shown))
                {
                    assert_eq!(computed, shown, "{} under {} in\n{text}", witness.call, mutant.id);
                    compared += 1;
                }
            }
            assert_ne!(witness.original, witness.mutant);
        }
    }
    assert!(compared > 50, "only {compared} values were compared");
}

#[test]
fn a_statement_that_is_still_proved_is_never_refuted() {
    let mut survivors = 0;
    for text in on_file().chain(generated()) {
        let arena = Arena::new();
        let checked = accept(&arena, &text);
        let (book, explainer) = (checked.book(), Explainer::new(&checked));
        let all: Vec<_> = book.ids().filter(|&id| book.entry(id).mode() != Mode::Spec).collect();
        for (mutant, killers) in judged(&arena, &checked, "classic") {
            if killers.is_empty() {
                assert_eq!(explainer.refutation(&mutant, &all), None, "{} in\n{text}", mutant.id);
                survivors += 1;
            }
        }
    }
    assert!(survivors > 50, "only {survivors} survivors were tested");
}

#[test]
fn a_mutant_is_refuted_just_when_it_has_a_refutation() {
    let proofs = ["arith.muro", "lists.muro", "conversions.muro"]
        .map(|name| fs::read_to_string(folder("proofs").join(name)).unwrap());
    let mut counts = [0, 0];
    for text in on_file().chain(proofs) {
        let arena = Arena::new();
        let checked = accept(&arena, &text);
        // Apart, so that neither can lean on what the other has found.
        let (quick, full) = (Explainer::new(&checked), Explainer::new(&checked));
        for (mutant, killers) in judged(&arena, &checked, "all") {
            if !killers.is_empty() {
                let is_refuted = quick.is_refuted(&mutant, &killers);
                let refutation = full.refutation(&mutant, &killers);
                assert_eq!(is_refuted, refutation.is_some(), "{} in\n{text}", mutant.id);
                counts[usize::from(is_refuted)] += 1;
            }
        }
    }
    assert!(counts[0] > 0 && counts[1] > 50, "{counts:?} were not, and were, refuted");
}

#[test]
fn after_the_cover_is_added_every_mutant_with_a_witness_is_refuted() {
    for text in on_file().chain(generated().take(2)) {
        let arena = Arena::new();
        let checked = accept(&arena, &text);
        let explainer = Explainer::new(&checked);
        let mut open = judged(&arena, &checked, "classic");
        open.retain(|(mutant, killers)| !explainer.is_refuted(mutant, killers));
        let open: Vec<_> = open.into_iter().map(|(mutant, _)| mutant).collect();
        let cover = explainer.cover(&open);
        for (at, (suggestion, kills)) in cover.iter().enumerate() {
            let others = || cover.iter().enumerate().filter(|(other, _)| *other != at);
            let is_alone = |kill| others().all(|(_, (_, kills))| !kills.contains(kill));
            assert!(kills.iter().any(is_alone), "{} is not needed", suggestion.name);
        }

        let extended = cover.iter().fold(text, |text, (it, _)| format!("{text}\n{}\n", it.text));
        let rechecked = accept(&arena, &extended);
        let after = Explainer::new(&rechecked);
        for (mutant, killers) in judged(&arena, &rechecked, "classic") {
            let had_witness = open
                .iter()
                .find(|before| before.id == mutant.id)
                .is_some_and(|before| matches!(explainer.witness(before), Search::Found(_)));
            assert!(
                !had_witness || after.is_refuted(&mutant, &killers),
                "{} in\n{extended}",
                mutant.id
            );
        }
    }
}

#[test]
fn a_suggested_name_is_not_one_that_the_book_has() {
    let text = "def same : run Nat → Nat := λ (n : Nat) → n\ndef same-1 : spec Type := Nat\n";
    let arena = Arena::new();
    let checked = accept(&arena, text);
    let explainer = Explainer::new(&checked);
    let (mutant, _) = judged(&arena, &checked, "classic")[0];
    let Search::Found(witness) = explainer.witness(&mutant) else { panic!("no witness") };
    let suggestion = explainer.suggestion(&mutant, &witness).unwrap();
    assert_eq!(witness.call, "same 1");
    accept(&arena, &format!("{text}{}", suggestion.text));
}
