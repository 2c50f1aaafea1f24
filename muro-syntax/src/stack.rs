//! Recursion over users' terms, on whatever thread the caller has.

/// How many levels the kernel goes down between two calls of [`deep`].
pub const LEVELS_PER_GUARD: u32 = 16;
/// Room for that many levels, whose frames take up to 10 KiB in an unoptimised build.
const RED_ZONE: usize = 512 << 10;
const SEGMENT: usize = 8 << 20;

/// Runs one level of a recursion, on a new stack segment if this one is nearly full.
#[inline]
pub fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(RED_ZONE, SEGMENT, level)
}
