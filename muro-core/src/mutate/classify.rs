//! Judging mutants.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::{Discard, Mutant, Verdict};
use crate::Arena;
use crate::kernel::{Change, Checked, Fault};

/// Judges the mutants of one book, one after another, in memory that it reuses.
pub struct Judge<'a> {
    checked: &'a Checked<'a>,
    /// Holds the changed body.
    change: Arena,
    /// Holds the values of one entry's check.
    scratch: Arena,
}

impl<'a> Judge<'a> {
    /// A judge for one thread.
    pub fn new(checked: &'a Checked<'a>) -> Self {
        Self { checked, change: Arena::new(), scratch: Arena::new() }
    }

    /// The verdict on a mutant.
    pub fn classify(&mut self, mutant: &Mutant) -> Verdict {
        let failures = match self.viable(mutant, |change, scratch| change.failures(scratch)) {
            Ok(failures) => failures,
            Err(verdict) => return verdict,
        };
        let entries = |out_of_fuel: bool| -> Vec<_> {
            let picked =
                failures.iter().filter(|(_, fault)| (*fault == Fault::OutOfFuel) == out_of_fuel);
            picked.map(|&(entry, _)| entry).collect()
        };
        match entries(false) {
            _ if failures.is_empty() => Verdict::Surviving,
            killers if killers.is_empty() => Verdict::OutOfFuel(entries(true)),
            killers => Verdict::Killed(killers),
        }
    }

    /// The verdict on a discarded or equivalent mutant, which needs no other entry checked.
    pub fn is_ignored(&mut self, mutant: &Mutant) -> Option<Verdict> {
        self.viable(mutant, |_, _| ())
            .err()
            .filter(|verdict| !matches!(verdict, Verdict::OutOfFuel(_)))
    }

    /// Goes on with a mutant that checks and is not equivalent, or gives the verdict on it.
    fn viable<T>(
        &mut self,
        mutant: &Mutant,
        then: impl FnOnce(&Change, &mut Arena) -> T,
    ) -> Result<T, Verdict> {
        self.change.reset();
        let edit = (mutant.site, &mutant.replacement);
        match Change::new(self.checked, mutant.def, edit, &self.change, &mut self.scratch) {
            Err(Fault::Type) => Err(Verdict::Discarded(Discard::Type)),
            Err(Fault::Termination) => Err(Verdict::Discarded(Discard::Termination)),
            Err(Fault::OutOfFuel) => Err(Verdict::OutOfFuel(vec![mutant.def])),
            Ok(change) if change.is_equivalent(&mut self.scratch) => Err(Verdict::Equivalent),
            Ok(change) => Ok(then(&change, &mut self.scratch)),
        }
    }
}

/// The verdict on each mutant, found in parallel on the current rayon pool.
pub fn classify_all(checked: &Checked, mutants: &[Mutant]) -> Vec<Verdict> {
    // Neighbours differ in cost a thousandfold, so each thread takes the next few when it is free.
    const BATCH: usize = 4;
    let mut verdicts = vec![Verdict::Surviving; mutants.len()];
    let batches = Mutex::new(mutants.chunks(BATCH).zip(verdicts.chunks_mut(BATCH)));
    let next = || batches.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || {
        let mut judge = Judge::new(checked);
        while let Some((mutants, verdicts)) = next() {
            for (mutant, verdict) in mutants.iter().zip(verdicts) {
                *verdict = judge.classify(mutant);
            }
        }
    };
    if mutants.len() <= BATCH {
        work();
    } else {
        (0..rayon::current_num_threads()).into_par_iter().for_each(|_| work());
    }
    verdicts
}
