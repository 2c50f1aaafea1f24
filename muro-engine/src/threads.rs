//! Starting threads so that they help at once.
//!
//! Linux may queue a new thread behind the one that started it, until it next balances
//! its cores. That takes milliseconds, which is all that most books take.

use std::num::NonZeroUsize;
use std::{io, thread};

use rayon_core::{ThreadBuilder, ThreadPoolBuilder};

/// Starts the global pool, unless it runs already. Without a count there is a thread for each core.
pub fn start(count: Option<NonZeroUsize>) {
    let pool = ThreadPoolBuilder::new().num_threads(count.map_or(0, usize::from));
    let _ = pool.spawn_handler(spawn).build_global();
}

/// Starts a thread of a pool, on another core than the present thread's.
pub fn spawn(worker: ThreadBuilder) -> io::Result<()> {
    let move_away = leaving_this_core();
    thread::Builder::new().spawn(|| {
        move_away();
        worker.run();
    })?;
    // It cannot move before it has run.
    thread::yield_now();
    Ok(())
}

/// What moves its caller off the core that is in use now. The caller may then run anywhere again,
/// since the programs that it starts inherit its cores.
#[cfg(target_os = "linux")]
fn leaving_this_core() -> impl FnOnce() + Send {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
    let taken = sched_getcpu();
    move || {
        if let Ok(all) = sched_getaffinity(None)
            && taken < CpuSet::MAX_CPU
        {
            let mut others = all;
            others.unset(taken);
            // An empty set is refused, and the thread stays where it is.
            let _ = sched_setaffinity(None, &others).and_then(|()| sched_setaffinity(None, &all));
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn leaving_this_core() -> impl FnOnce() + Send {
    || ()
}
