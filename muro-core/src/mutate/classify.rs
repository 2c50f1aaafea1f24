//! Judging mutants.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::{Discard, Mutant, Verdict};
use crate::Arena;
use crate::book::EntryId;
use crate::kernel::{Checked, Failure, Fault};
use crate::recheck::{Change, Workspace};

/// Judges the mutants of one book, one after another, in memory that it reuses.
pub struct Judge<'a> {
    checked: &'a Checked<'a>,
    /// Holds the changed body.
    change: Arena,
    workspace: Workspace,
}

/// Why the evidence is not checked against a mutant.
enum NotViable {
    Refused(Failure),
    Equivalent,
}

impl<'a> Judge<'a> {
    /// A judge for one thread.
    pub fn new(checked: &'a Checked<'a>) -> Self {
        Self { checked, change: Arena::new(), workspace: Workspace::default() }
    }

    /// The verdict on a mutant.
    pub fn classify(&mut self, mutant: &Mutant) -> Verdict {
        let failures = match self.failures(mutant) {
            Ok(failures) => failures,
            Err(reason) => return reason.verdict(mutant),
        };
        let entries = |out_of_fuel: bool| -> Vec<_> {
            let picked =
                failures.iter().filter(|(_, it)| (it.fault == Fault::OutOfFuel) == out_of_fuel);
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
        let verdict = self.viable(mutant, |change, workspace| (!change.is_equivalent(workspace)).then_some(())).err()?.verdict(mutant);
        Some(verdict).filter(|verdict| !matches!(verdict, Verdict::OutOfFuel(_)))
    }

    /// Whether more fuel might decide a mutant that is out of fuel. It cannot if every entry that
    /// got no answer is in a comparison that never ends.
    pub fn more_fuel_may_help(&mut self, mutant: &Mutant) -> bool {
        match self.failures(mutant) {
            Ok(failures) => failures.iter().any(|(_, failure)| failure.inconclusive),
            Err(NotViable::Refused(failure)) => failure.inconclusive,
            Err(NotViable::Equivalent) => false,
        }
    }

    fn failures(&mut self, mutant: &Mutant) -> Result<Vec<(EntryId, Failure)>, NotViable> {
        self.viable(mutant, |change, workspace| change.failures(workspace))
    }

    /// Goes on with a mutant that checks. `then` gives nothing if it is equivalent.
    fn viable<T>(
        &mut self,
        mutant: &Mutant,
        then: impl FnOnce(&mut Change, &mut Workspace) -> Option<T>,
    ) -> Result<T, NotViable> {
        self.change.reset();
        let (edit, workspace) = ((mutant.site, &mutant.replacement), &mut self.workspace);
        let mut change = Change::new(self.checked, mutant.def, edit, &self.change, workspace)
            .map_err(NotViable::Refused)?;
        then(&mut change, workspace).ok_or(NotViable::Equivalent)
    }
}

impl NotViable {
    fn verdict(self, mutant: &Mutant) -> Verdict {
        match self {
            Self::Equivalent => Verdict::Equivalent,
            Self::Refused(failure) => match failure.fault {
                Fault::Type => Verdict::Discarded(Discard::Type),
                Fault::Termination => Verdict::Discarded(Discard::Termination),
                Fault::OutOfFuel => Verdict::OutOfFuel(vec![mutant.def]),
            },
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
