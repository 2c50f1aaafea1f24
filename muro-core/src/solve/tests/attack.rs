//! Every claim of sameness, attacked by the long search for a witness.

use super::random_book::random_book;
use crate::book::Embedded;
use crate::explain::{Explainer, Search};
use crate::kernel::Fuel;
use crate::mutate::{Mutator, Operators, Selection};
use crate::solve::{Effort, same};
use crate::{Arena, open};

/// Attacks each claim about some definitions of a book, and counts the claims.
pub fn attack(text: &str, names: &[&str]) -> usize {
    let (arena, files) = (Arena::new(), [("book.muro", text.as_bytes())]);
    let checked = open(&arena, &Embedded::new(&files), "book.muro", Fuel::default());
    let checked = checked.unwrap_or_else(|errors| panic!("{}\nin\n{text}", errors[0]));
    let (mutator, explainer) = (Mutator::new(&checked), Explainer::new(&checked));
    let selection = Selection { operators: Operators::ALL, cap: 25, ..Selection::default() };
    let mut claims = 0;
    for name in names {
        for mutant in mutator.mutants(&arena, mutator.target(name).unwrap(), &selection).list {
            let mut efforts = [Effort::Quick, Effort::Thorough].into_iter();
            let Some(claim) = efforts.find_map(|effort| same(&checked, &mutant, effort)) else {
                continue;
            };
            claims += 1;
            if let Search::Found(witness) = explainer.witness(&mutant) {
                panic!("{} is {claim:?}, but {witness:?} in\n{text}", mutant.id);
            }
        }
    }
    claims
}

const NAMES: &[&str] = &["f", "after", "later", "trace"];

/// Set `MURO_SEEDS` for a longer run.
#[test]
fn no_mutant_with_a_witness_is_called_the_same() {
    let seeds = std::env::var("MURO_SEEDS").map_or(6, |count| count.parse().unwrap());
    let claims: usize = (0..seeds).map(|seed| attack(&random_book(seed), NAMES)).sum();
    println!("{claims} claims");
    assert!(claims as u64 > 5 * seeds, "only {claims} claims were attacked");
}
