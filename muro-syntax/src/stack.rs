//! Recursion over users' terms, on whatever thread the caller has.

/// How many levels the kernel goes down between two calls of [`deep`].
pub const LEVELS_PER_GUARD: u32 = 16;

/// Room for that many levels, whose frames take up to 10 KiB in an unoptimised build.
const RED_ZONE: usize = 512 << 10;
const SEGMENT: usize = 8 << 20;

/// Runs one level of a recursion, on a new stack segment unless this one is known to have room.
#[inline]
pub fn deep<T>(level: impl FnOnce() -> T) -> T {
    if segments::has_room() { level() } else { on_new_segment(level) }
}

#[cold]
#[inline(never)]
fn on_new_segment<T>(level: impl FnOnce() -> T) -> T {
    let (mut level, mut result) = (Some(level), None);
    segments::switch(&mut || result = level.take().map(|level| level()));
    result.expect("it has run")
}

/// `stacker` needs a C compiler, adds seconds to a first build, and reads `/proc` at every start.
/// So it serves only where `corosensei` cannot.
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", unix)))]
mod segments {
    use std::cell::Cell;

    use corosensei::stack::{DefaultStack, Stack};

    use super::{RED_ZONE, SEGMENT};

    thread_local! {
        /// Where the red zone of the present segment ends. A thread's own stack is of unknown size,
        /// and has none.
        static FLOOR: Cell<usize> = const { Cell::new(0) };
        static SPARE: Cell<Option<DefaultStack>> = const { Cell::new(None) };
    }

    /// Puts the floor back, also after a panic.
    struct Outside(usize);

    impl Drop for Outside {
        fn drop(&mut self) {
            FLOOR.set(self.0);
        }
    }

    #[inline(always)]
    pub fn has_room() -> bool {
        let (here, floor) = (0u8, FLOOR.get());
        floor != 0 && (&raw const here).addr().wrapping_sub(floor) < SEGMENT
    }

    pub fn switch(work: &mut dyn FnMut()) {
        let spare = SPARE.try_with(Cell::take).ok().flatten();
        let mut segment =
            spare.unwrap_or_else(|| DefaultStack::new(SEGMENT).expect("out of memory"));
        let outside = Outside(FLOOR.replace(segment.limit().get() + RED_ZONE));
        corosensei::on_stack(&mut segment, work);
        drop(outside);
        let _ = SPARE.try_with(|spare| spare.set(Some(segment)));
    }
}

#[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", unix))))]
mod segments {
    pub fn has_room() -> bool {
        stacker::remaining_stack().is_some_and(|left| left >= super::RED_ZONE)
    }

    pub fn switch(work: &mut dyn FnMut()) {
        stacker::grow(super::SEGMENT, work);
    }
}
