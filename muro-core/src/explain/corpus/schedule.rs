//! Which inputs make up each round, and in what order they are tried.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::{Case, OPENING_ROUNDS, Outcome};
use crate::explain::trial::{Question, Run};
use crate::generate::Token;
use crate::order::OrderBy;

/// The most cases in a round, and the most in one that is not among the first.
const LARGEST_ROUND: usize = 64;
pub(super) const ROUND: usize = 48;

/// Where inputs come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// All of them, in order of size.
    Smallest,
    /// Such as a person would write.
    Typical,
    /// The same, in states that the book's own programs reach.
    Reachable,
    /// The same again, unless there are no such states.
    MoreStates,
    /// The calls that the book's evidence makes.
    Calls,
    /// The arguments that it passes to the definitions that this one uses.
    Borrowed,
    /// Earlier inputs, changed so that a comparison just holds or just fails.
    Hints,
    /// Each other value in one place of an input that was the first to do something.
    Sweeps,
    /// Random edits of earlier inputs, above all of those that do what few others do.
    Edits,
    Random,
    /// Earlier inputs that ran out of steps, with many more.
    Slow,
}

/// The sources of a round. Each gives up to so many inputs, while the round has room.
pub(super) fn sources(number: usize, question: Question, is_partial: bool) -> Vec<(Source, usize)> {
    use Source::*;
    match (number, question) {
        (0, Question::Result) => vec![(Smallest, 1), (Reachable, 7), (Smallest, 3)],
        (1, Question::Result) => vec![(MoreStates, 16), (Smallest, 16), (Typical, 6)],
        (2, Question::Result) => vec![(Calls, 32)],
        (0, _) => vec![(Smallest, 7)],
        (1, _) => vec![(Smallest, 24)],
        (2, _) => vec![(Typical, 12)],
        _ if !is_partial && number.is_multiple_of(2) => vec![(Smallest, LARGEST_ROUND)],
        _ => {
            let main = match (number - OPENING_ROUNDS) % 8 {
                0 | 4 => [(Hints, ROUND), (Smallest, ROUND)],
                1 => [(Random, 8), (Edits, ROUND)],
                2 => [(Sweeps, ROUND), (Edits, ROUND)],
                3 => [(Slow, 2), (Smallest, ROUND)],
                5 => [(Hints, ROUND), (Sweeps, ROUND)],
                6 => [(Sweeps, ROUND), (Edits, ROUND)],
                _ => [(Hints, ROUND / 4), (Edits, ROUND)],
            };
            vec![(Calls, 32), (Borrowed, 12), main[0], main[1]]
        }
    }
}

/// Orders runs so that each reaches the most that those before it do not, with the most varied
/// values. Most mutants of a definition then differ on the same few inputs, and one line kills them.
pub(super) fn put_broadest_first(runs: &mut [(Run, Source)]) {
    let variety = |case: &Case| {
        let result = if let Outcome::Value(result) = &case.outcome { &result[..] } else { &[] };
        let literals = case.input.arguments.iter().chain(result).filter(|token| match token {
            Token::Number(_, number) => *number != 0,
            Token::Text(_, octets) => !octets.is_empty(),
            _ => false,
        });
        let literals = Vec::from_iter(literals);
        (0..literals.len().min(12)).filter(|&at| !literals[..at].contains(&literals[at])).count()
    };
    runs.order_by(|(run, source)| {
        (*source != Source::Reachable, Reverse(variety(&run.case).min(4)), run.case.input.size())
    });
    let mut reached = FxHashSet::default();
    for place in 0..runs.len() {
        let new = |run: &Run| run.reach.iter().filter(|node| !reached.contains(*node)).count();
        let gains = (place..runs.len()).map(|at| (new(&runs[at].0), Reverse(at)));
        let Some((1.., Reverse(best))) = gains.max() else { return };
        runs[place..=best].rotate_right(1);
        reached.extend(runs[place].0.reach.iter().copied());
    }
}
