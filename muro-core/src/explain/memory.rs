//! Machines, and the memory that is kept between searches, since most need so little time.

use std::cell::RefCell;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Explainer;
use crate::Arena;
use crate::kernel::machine::{Machine, Trace};
use crate::mutate::Mutant;
use crate::recheck::Change;
use crate::recheck::Variant;
use crate::stack::deep;

/// An arena that has grown past so many bytes is freed.
const LARGEST_KEPT: usize = 16 << 20;

pub(super) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does some work with an empty arena.
pub(super) fn with_arena<T>(work: impl FnOnce(&mut Arena) -> T) -> T {
    thread_local! {
        static SPARE: RefCell<Vec<Arena>> = const { RefCell::new(Vec::new()) };
    }
    let mut arena = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
    let result = work(&mut arena);
    if arena.allocated_bytes() <= LARGEST_KEPT {
        arena.reset();
        SPARE.with_borrow_mut(|spare| spare.push(arena));
    }
    result
}

impl Explainer<'_> {
    /// Does some work with the mutated body of a mutant.
    pub(super) fn with_variant<T>(&self, mutant: &Mutant, work: impl FnOnce(&Variant) -> T) -> T {
        let edit = (mutant.site, &mutant.replacement);
        // One switch to a stack of known size spares one for each recursion within.
        deep(|| with_arena(|arena| work(&Change::variant(self.checked, mutant.def, edit, arena))))
    }

    /// A machine with all the fuel that checking an entry has.
    pub(super) fn machine<'s>(
        &'s self,
        arena: &'s Arena,
        variant: Option<&'s Variant>,
    ) -> Machine<'s> {
        let machine = self.checked.machine(arena);
        match variant {
            Some(variant) => machine.with_variant(variant),
            None => machine,
        }
    }

    /// Does some work with an empty trace, which it must leave empty.
    pub(super) fn with_trace<T>(&self, work: impl FnOnce(&mut Trace) -> T) -> T {
        let spare = lock(&self.spare_traces).pop();
        let mut trace = spare.unwrap_or_else(|| Trace::new(self.checked.book().node_count()));
        let result = work(&mut trace);
        lock(&self.spare_traces).push(trace);
        result
    }
}
