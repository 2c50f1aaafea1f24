//! The bound on unfolding under stuck matches, where a recursive call can unfold for ever.
//!
//! Such a walk ends only if it uses up some concrete data, or if the arguments settle, which takes
//! at most one round for each variable. So a walk on which no match fires is given up after that
//! many rounds, and any other gets a budget of its own once it is deep.

use std::ptr;

use super::value::variable_count;
use super::{Env, Machine};
use crate::kernel::fuel::{Exhausted, Reduced};
use crate::kernel::term::Term;

/// Up to here only the budget of the whole entry applies.
const SHALLOW: usize = 12;

#[derive(Default)]
pub(super) struct StuckPath {
    /// How often a match has fired.
    pub fired: u64,
    /// How often a recursive definition has been unfolded.
    pub recursions: u64,
    inside: Vec<Visit>,
    /// The step count at which the present deep walk is given up.
    floor: i64,
    gave_up: bool,
}

struct Visit {
    matches: [usize; 2],
    fired: u64,
    recursions: u64,
}

impl<'a> Machine<'a> {
    /// Goes into the arms of two stuck matches, until [`Self::leave_stuck`].
    pub fn enter_stuck(&mut self, matches: [(&Term, Env); 2]) -> Reduced<()> {
        let path = &mut self.stuck;
        let visit = Visit {
            matches: matches.map(|(term, _)| ptr::from_ref(term).addr()),
            fired: path.fired,
            recursions: path.recursions,
        };
        let idle = path.inside.iter().rev().take_while(|earlier| earlier.fired == visit.fired);
        let rounds = idle
            .filter(|earlier| {
                earlier.matches == visit.matches && earlier.recursions < visit.recursions
            })
            .count();
        if path.inside.len() == SHALLOW {
            path.floor = self.steps - self.fuel.deep_steps();
        }
        path.gave_up = rounds > 1
            && matches.iter().all(|&(_, env)| rounds > variable_count(env) + 1)
            || path.inside.len() > SHALLOW && self.steps < path.floor
            || path.inside.len() > self.fuel.stuck_depth();
        path.inside.push(visit);
        if path.gave_up { Err(Exhausted) } else { Ok(()) }
    }

    pub fn stuck_depth(&self) -> usize {
        self.stuck.inside.len()
    }

    pub fn leave_stuck(&mut self, depth: usize) {
        self.stuck.inside.truncate(depth);
    }

    /// Whether fuel ran out on a walk that shows no sign of ending.
    pub fn found_endless(&self) -> bool {
        self.stuck.gave_up
    }
}
