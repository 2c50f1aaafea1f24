//! Which definitions a comparison has opened, and which arguments it already found to differ.
//!
//! When two calls differ in an argument they are unfolded, and the argument turns up again.
//! Comparing it a second time would double the work at each level.

use std::ptr;

use rustc_hash::FxHashMap;

use super::{Thunk, address};
use crate::book::EntryId;

type Key = [usize; 4];

/// A state of the opened definitions: how many, and the stamp of the last.
type Opened = (u32, u32);

#[derive(Default)]
pub(super) struct Mismatches {
    /// The definitions unfolded after their arguments differed, each with a stamp of its own.
    opened: Vec<(EntryId, u32)>,
    stamps: u32,
    /// How many comparisons of arguments are under way.
    attempts: u32,
    /// The unfinished comparisons within those; a mismatch fails them all.
    trail: Vec<(Key, Opened)>,
    known: FxHashMap<Key, Opened>,
}

/// A point to return to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    opened: usize,
    trail: usize,
}

impl Mismatches {
    pub fn opened_count(&self) -> usize {
        self.opened.len()
    }

    pub fn mark(&self) -> Mark {
        Mark { opened: self.opened.len(), trail: self.trail.len() }
    }

    pub fn leave(&mut self, mark: Mark, equal: bool) {
        self.opened.truncate(mark.opened);
        if equal {
            self.trail.truncate(mark.trail);
        }
    }

    /// Opens a definition, and tells whether it was open already.
    pub fn reopen(&mut self, id: EntryId) -> bool {
        let again = self.opened.iter().any(|&(open, _)| open == id);
        if !again {
            self.stamps += 1;
            self.opened.push((id, self.stamps));
        }
        again
    }

    pub fn begin_attempt(&mut self) -> Mark {
        self.attempts += 1;
        self.mark()
    }

    pub fn end_attempt(&mut self, mark: Mark) {
        self.attempts -= 1;
        self.known.extend(self.trail.drain(mark.trail..));
    }

    /// Starts a comparison, unless it is known to fail. Opening more can only make it fail sooner.
    #[inline]
    pub fn begin(&mut self, left: &Thunk, right: &Thunk) -> bool {
        if self.attempts == 0 && self.known.is_empty() {
            return true;
        }
        let identify = |thunk: &Thunk| match thunk.term.parts {
            [] => None,
            _ => Some([ptr::from_ref(thunk.term).addr(), address(thunk.env)]),
        };
        let (Some([a, b]), Some([c, d])) = (identify(left), identify(right)) else { return true };
        let key = [a, b, c, d];
        let state = |count: usize| -> Option<Opened> {
            let last = count.checked_sub(1).map_or(Some(0), |at| Some(self.opened.get(at)?.1));
            Some((count as u32, last?))
        };
        if self.known.get(&key).is_some_and(|&then| state(then.0 as usize) == Some(then)) {
            return false;
        }
        if self.attempts > 0 {
            self.trail.extend(state(self.opened.len()).map(|now| (key, now)));
        }
        true
    }
}
