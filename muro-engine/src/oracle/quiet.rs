//! Catching a panic without the usual report on standard error.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    /// Whether this thread is inside [`catch`].
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    /// Where it last panicked there.
    static PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// Runs `work`, and gives the place and the message of its panic if it has one.
pub(super) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if CATCHING.get() {
                PLACE.set(panic.location().map(ToString::to_string))
            } else {
                usual(panic)
            }
        }));
    });
    let outer = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(outer);
    let place = PLACE.take().map(|place| format!(" at {place}")).unwrap_or_default();
    result.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        format!(
            "panicked{place}: {}",
            text.or(payload.downcast_ref().copied()).unwrap_or("no message")
        )
    })
}
