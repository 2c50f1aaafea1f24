//! Starting only the threads that a run is worth. A tiny book is done before a second one is up.

use std::num::NonZeroU16;
use std::path::Path;
use std::time::Duration;
use std::{fs, mem};

use rayon_core::{ThreadBuilder, ThreadPoolBuildError, ThreadPoolBuilder};

/// The work that repays the start of one more thread.
const WORTH_A_THREAD: Duration = Duration::from_micros(400);
/// About the least that a whole run takes for each byte of the book.
const LEAST_PER_BYTE: Duration = Duration::from_nanos(200);
/// About the least that judging and printing one mutant takes.
const LEAST_PER_MUTANT: Duration = Duration::from_micros(3);
/// More than this only get in each other's way.
const MOST_THREADS: u16 = 256;

/// A rayon pool around the current thread, which does the work of those not yet started.
pub struct Threads {
    waiting: Vec<ThreadBuilder>,
    running: usize,
}

impl Threads {
    /// A pool of `jobs` threads, all started; or else with one waiting for each other core.
    pub fn new(jobs: Option<NonZeroU16>) -> Result<Self, ThreadPoolBuildError> {
        let mut threads = Self { waiting: Vec::new(), running: 1 };
        let pool = ThreadPoolBuilder::new()
            .num_threads(jobs.map_or(0, NonZeroU16::get).min(MOST_THREADS).into())
            .use_current_thread()
            .spawn_handler(|thread| {
                threads.waiting.push(thread);
                Ok(())
            })
            .build()?;
        mem::forget(pool);
        if jobs.is_some() {
            threads.start_all();
        }
        Ok(threads)
    }

    pub fn start_all(&mut self) {
        self.start_for(Duration::MAX);
    }

    /// Starts those that the size of the root file is sure to repay.
    pub fn start_for_file(&mut self, path: &Path) {
        let size = fs::metadata(path).map_or(0, |file| file.len());
        self.start_for(LEAST_PER_BYTE * size.try_into().unwrap_or(u32::MAX));
    }

    /// Starts more, as if each mutant took as long as an average entry did in the first check.
    pub fn start_for_mutants(&mut self, mutants: usize, per_entry: Duration) {
        self.start_for(per_entry.max(LEAST_PER_MUTANT).mul_f64(mutants as f64));
    }

    fn start_for(&mut self, work: Duration) {
        let worth = work.div_duration_f64(WORTH_A_THREAD) as usize;
        while self.running < worth.min(MOST_THREADS.into())
            && let Some(worker) = self.waiting.pop()
            // If the system refuses a thread, the others do its share.
            && muro_engine::threads::spawn(worker).is_ok()
        {
            self.running += 1;
        }
    }
}
