//! Judging mutants.

use std::sync::{Mutex, PoisonError};

use super::{Discard, Mutant, Verdict};
use crate::book::EntryId;
use crate::kernel::machine::Trace;
use crate::kernel::{Checked, Failure, Fault};
use crate::recheck::{Change, Obligations, Surveys, Workspace};
use crate::{Arena, parallel};

/// The most mutants that a thread takes at once. Those of one definition are typed in one pass.
const MOST_AT_ONCE: usize = 32;

/// Judges the mutants of one book, one after another, in memory that it reuses.
pub struct Judge<'a> {
    checked: &'a Checked<'a>,
    /// Holds the changed bodies.
    changes: Arena,
    workspace: Workspace,
}

/// What checking the book with a mutant comes to.
enum Checking {
    Refused(Failure),
    Equivalent,
    /// The other entries that fail.
    Viable(Vec<(EntryId, Failure)>),
}

impl<'a> Judge<'a> {
    /// A judge for one thread.
    pub fn new(checked: &'a Checked<'a>) -> Self {
        Self { checked, changes: Arena::new(), workspace: Workspace::default() }
    }

    /// The verdict on a mutant.
    pub fn classify(&mut self, mutant: &Mutant) -> Verdict {
        self.check(mutant).verdict(mutant)
    }

    /// The verdict on a discarded or equivalent mutant.
    pub fn is_ignored(&mut self, mutant: &Mutant) -> Option<Verdict> {
        Some(self.classify(mutant))
            .filter(|it| matches!(it, Verdict::Discarded(_) | Verdict::Equivalent))
    }

    /// Whether more fuel might decide a mutant that is out of fuel. It cannot if every entry that
    /// got no answer is in a comparison that never ends.
    pub fn more_fuel_may_help(&mut self, mutant: &Mutant) -> bool {
        match self.check(mutant) {
            Checking::Viable(failures) => failures.iter().any(|(_, failure)| failure.inconclusive),
            Checking::Refused(failure) => failure.inconclusive,
            Checking::Equivalent => false,
        }
    }

    fn check(&mut self, mutant: &Mutant) -> Checking {
        self.changes.reset();
        let (edit, workspace) = ((mutant.site, &mutant.replacement), &mut self.workspace);
        let change = Change::new(self.checked, mutant.def, edit, &self.changes, workspace);
        Checking::of(change, workspace, None)
    }

    /// Judges mutants of one definition.
    fn classify_siblings(
        &mut self,
        mutants: &[Mutant],
        proofs: &mut Obligations,
        verdicts: &mut [Verdict],
    ) {
        self.changes.reset();
        let (edits, workspace) =
            (&mut mutants.iter().map(|it| (it.site, &it.replacement)), &mut self.workspace);
        let changes = Change::all(self.checked, mutants[0].def, edits, &self.changes, workspace);
        for ((change, mutant), verdict) in changes.into_iter().zip(mutants).zip(verdicts) {
            *verdict = Checking::of(change, workspace, Some(proofs)).verdict(mutant);
        }
    }
}

impl Checking {
    fn of(
        change: Result<Change, Failure>,
        workspace: &mut Workspace,
        proofs: Option<&mut Obligations>,
    ) -> Self {
        match change {
            Ok(mut change) => {
                change.failures(workspace, proofs).map_or(Self::Equivalent, Self::Viable)
            }
            Err(failure) => Self::Refused(failure),
        }
    }

    fn verdict(self, mutant: &Mutant) -> Verdict {
        let is_kill = |(_, failure): &(_, Failure)| failure.fault != Fault::OutOfFuel;
        match self {
            Self::Equivalent => Verdict::Equivalent,
            Self::Refused(failure) => match failure.fault {
                Fault::Type => Verdict::Discarded(Discard::Type),
                Fault::Termination => Verdict::Discarded(Discard::Termination),
                Fault::OutOfFuel => Verdict::OutOfFuel(vec![mutant.def]),
            },
            Self::Viable(failures) if failures.is_empty() => Verdict::Surviving,
            Self::Viable(mut failures) if failures.iter().any(is_kill) => {
                failures.retain(is_kill);
                Verdict::Killed(failures.iter().map(|&(entry, _)| entry).collect())
            }
            Self::Viable(failures) => {
                Verdict::OutOfFuel(failures.iter().map(|&(entry, _)| entry).collect())
            }
        }
    }
}

/// The verdict on each mutant, found in parallel on the current rayon pool.
pub fn classify_all(checked: &Checked, mutants: &[Mutant]) -> Vec<Verdict> {
    let threads = parallel::threads_for(mutants.len().div_ceil(4));
    let mut verdicts = vec![Verdict::Surviving; mutants.len()];
    let queue = Mutex::new((mutants, &mut verdicts[..]));
    // Neighbours differ in cost a thousandfold, so the shares get smaller towards the end.
    let next = || {
        let (mutants, verdicts) = &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
        let (def, most) =
            (mutants.first()?.def, (mutants.len() / (4 * threads)).clamp(4, MOST_AT_ONCE));
        let count = mutants.iter().take(most).take_while(|it| it.def == def).count();
        Some((mutants.split_off(..count)?, verdicts.split_off_mut(..count)?))
    };
    let mut memories = Vec::new();
    memories.resize_with(threads, || (Arena::new(), Trace::new(checked.book().node_count())));
    let (memories, surveys) = (Mutex::new(memories.iter_mut()), Surveys::new(checked));
    parallel::on_threads(threads, &|| {
        let memory = memories.lock().unwrap_or_else(PoisonError::into_inner).next();
        let mut proofs = Obligations::new(checked, &surveys, memory.expect("each thread has one"));
        let mut judge = Judge::new(checked);
        while let Some((mutants, verdicts)) = next() {
            judge.classify_siblings(mutants, &mut proofs, verdicts);
        }
    });
    verdicts
}
