//! How many threads a run is worth. A tiny book is done before a second thread would be up.

use std::num::NonZeroU16;
use std::time::Duration;
use std::{mem, thread};

use muro_core::book::{Book, EntryId};
use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};

/// The work that repays the start of one more thread.
const WORTH_A_THREAD: Duration = Duration::from_micros(500);
/// About this much of a body's text gives one mutant.
const BYTES_PER_MUTANT: usize = 12;

/// Guesses the time for all mutants, as if each checked one average entry of the book again.
pub fn estimate(book: &Book, targets: &[EntryId], first_check: Duration) -> Duration {
    let text: usize = targets.iter().map(|&id| book.entry(id).span.range().len()).sum();
    first_check.mul_f64((text / BYTES_PER_MUTANT) as f64 / book.ids().len().max(1) as f64)
}

/// Makes this thread one of a pool: of `jobs` threads, or else of as many as suit the work.
pub fn start(jobs: Option<NonZeroU16>, work: Duration) -> Result<(), ThreadPoolBuildError> {
    let threads = match (jobs, work.div_duration_f64(WORTH_A_THREAD) as usize) {
        (Some(jobs), _) => jobs.get().into(),
        (None, 0 | 1) => 1,
        (None, useful) => useful.min(thread::available_parallelism().map_or(1, usize::from)),
    };
    // Unlike the global pool, this one does not wait for its threads to be up.
    ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build().map(mem::forget)
}
