//! Doing numbered jobs on all threads.
//!
//! Callers are often built unoptimised, and every user compiles this. So it takes only the pool from
//! rayon, and is not generic.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::stack::deep;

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
    on_threads(threads_for(count), &|| std::iter::from_fn(take).for_each(job));
}

/// How many threads can share this many jobs. A single job does not start the pool.
pub(crate) fn threads_for(jobs: usize) -> usize {
    if jobs < 2 { 1 } else { rayon_core::current_num_threads().min(jobs) }
}

/// Does the work this many times at once, one of them on the present thread.
pub(crate) fn on_threads(count: usize, work: &(dyn Fn() + Sync)) {
    // Inside one guard, those of the work need not change the stack.
    let work = || deep(work);
    if count < 2 {
        return work();
    }
    rayon_core::in_place_scope(|scope| {
        (1..count).for_each(|_| scope.spawn(|_| work()));
        work();
    });
}
