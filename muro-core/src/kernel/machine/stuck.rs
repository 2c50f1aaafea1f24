//! The bound on unfolding under stuck matches, where a recursive call can unfold for ever.
//!
//! A walk is given up when it comes back to a state that it has been in, or when it goes round
//! with no match firing for longer than its arguments could take to settle: one round for each
//! variable. Any other walk may be using up concrete data, and gets a budget once it is deep.

use std::ptr;

use super::fingerprint::fingerprint;
use super::value::variable_count;
use super::{Env, Machine};
use crate::kernel::fuel::{Exhausted, Reduced};
use crate::kernel::term::Term;

/// Up to this depth only the budget of the whole entry applies.
const SHALLOW: usize = 16;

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
    state: Option<u64>,
}

impl<'a> Machine<'a> {
    /// Goes into the arms of two stuck matches, until [`Self::leave_stuck`].
    pub fn enter_stuck(&mut self, pair: [(&Term, Env<'a>); 2]) -> Reduced<()> {
        let path = &mut self.stuck;
        let (matches, envs) =
            (pair.map(|(term, _)| ptr::from_ref(term).addr()), pair.map(|(_, env)| env));
        let (fired, recursions) = (path.fired, path.recursions);
        let rounds = path
            .inside
            .iter()
            .filter(|earlier| earlier.matches == matches && earlier.recursions < recursions);
        let idle = rounds.clone().filter(|earlier| earlier.fired == fired).count();
        let busy = idle == 0 && rounds.clone().next().is_some();
        let state = busy.then(|| fingerprint(envs, self.mismatches.opened_count())).flatten();
        if path.inside.len() == SHALLOW {
            path.floor = self.steps - self.deep_steps;
        }
        path.gave_up = state.is_some() && rounds.clone().any(|earlier| earlier.state == state)
            || idle > 1 && envs.iter().all(|&env| idle > variable_count(env))
            || path.inside.len() > SHALLOW && self.steps < path.floor
            || path.inside.len() > self.fuel.stuck_depth();
        self.steps -= path.inside.len() as i64 / 64;
        path.inside.push(Visit { matches, fired, recursions, state });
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
