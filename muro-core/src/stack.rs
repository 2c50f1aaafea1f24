//! Recursion over users' terms, on whatever thread the caller has.

/// Room for the unoptimised frames between two calls of [`deep`].
const RED_ZONE: usize = 256 << 10;
const SEGMENT: usize = 8 << 20;

/// Runs one level of a recursion, on a new stack segment if this one is nearly full.
#[inline]
pub(crate) fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(RED_ZONE, SEGMENT, level)
}
