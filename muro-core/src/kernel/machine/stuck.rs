//! The bound on unfolding under stuck matches, where a recursive call can unfold for ever.
//!
//! A walk is *endless* if it comes back to a state that it has been in, or goes round with nothing
//! computed for longer than its arguments could take to settle: one round for each variable. Any
//! other walk may be using up concrete data. It gets a budget once it is deep, and to exceed that
//! shows nothing.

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
    /// How often a match has fired, an operation has computed or an argument has been applied.
    pub progress: u64,
    /// How often a recursive definition has been unfolded.
    pub recursions: u64,
    inside: Vec<Visit>,
    /// The step count at which the present deep walk is given up.
    floor: i64,
    endless: bool,
    /// Whether the arms of two stuck matches on atoms are being compared.
    pub in_atom_match: bool,
}

struct Visit {
    matches: [usize; 2],
    progress: u64,
    recursions: u64,
    state: Option<u64>,
}

impl<'a> Machine<'a> {
    /// Goes into the arms of two stuck matches, until [`Self::leave_stuck`].
    pub fn enter_stuck(&mut self, pair: [(&Term, Env<'a>); 2]) -> Reduced<()> {
        let path = &mut self.stuck;
        let (matches, envs) =
            (pair.map(|(term, _)| ptr::from_ref(term).addr()), pair.map(|(_, env)| env));
        let (progress, recursions) = (path.progress, path.recursions);
        let is_round =
            |earlier: &&Visit| earlier.matches == matches && earlier.recursions < recursions;
        let first_round = path.inside.iter().position(|earlier| is_round(&earlier));
        let rounds =
            path.inside[first_round.unwrap_or(path.inside.len())..].iter().filter(is_round);
        let idle = rounds.clone().filter(|earlier| earlier.progress == progress).count();
        let busy = idle == 0 && first_round.is_some();
        let state = busy.then(|| fingerprint(envs, self.mismatches.opened_count())).flatten();
        if path.inside.len() == SHALLOW {
            path.floor = self.steps - self.deep_steps;
        }
        path.endless = state.is_some() && rounds.clone().any(|earlier| earlier.state == state)
            || idle > 1 && envs.iter().all(|&env| idle > variable_count(env));
        let past_bound = path.inside.len() > SHALLOW && self.steps < path.floor
            || path.inside.len() > self.fuel.stuck_depth();
        self.steps -= path.inside.len() as i64 / 64;
        path.inside.push(Visit { matches, progress, recursions, state });
        if path.endless || past_bound { Err(Exhausted) } else { Ok(()) }
    }

    pub fn stuck_depth(&self) -> usize {
        self.stuck.inside.len()
    }

    pub fn leave_stuck(&mut self, depth: usize) {
        self.stuck.inside.truncate(depth);
    }

    /// Whether evaluation stopped on a walk that no amount of fuel would end.
    pub fn found_endless(&self) -> bool {
        self.stuck.endless
    }
}
