//! Doing numbered jobs on all threads.
//!
//! Callers are often built unoptimised, where rayon's iterators are slow to compile and to run.
//! So the scheduling is here, and is not generic.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

/// The results of `job` for each number below `count`, in order.
pub fn map<T: Send + Sync>(count: usize, job: &(dyn Fn(usize) -> T + Sync)) -> Vec<T> {
    let mut slots = Vec::new();
    slots.resize_with(count, OnceLock::new);
    for_each(count, &|at| drop(slots[at].set(job(at))));
    slots.into_iter().map(|slot| slot.into_inner().expect("every job was done")).collect()
}

/// Jobs can differ in cost a thousandfold, so each thread takes the next when it is free.
fn for_each(count: usize, job: &(dyn Fn(usize) + Sync)) {
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&at| at < count);
    let work = || std::iter::from_fn(take).for_each(job);
    if count < 2 {
        work();
    } else {
        (0..rayon::current_num_threads().min(count)).into_par_iter().for_each(|_| work());
    }
}

/// Sets the number of threads, unless they have been started.
pub fn set_threads(count: usize) {
    let _ = rayon::ThreadPoolBuilder::new().num_threads(count).build_global();
}
