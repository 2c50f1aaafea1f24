//! The bounds on evaluation. They count steps, never time, so a verdict is the same everywhere.

/// Scales every bound on evaluation. The default decides all that the reference decides at its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fuel(pub u32);

impl Default for Fuel {
    fn default() -> Self {
        Self(2000)
    }
}

impl Fuel {
    /// Steps for one entry. A step allocates about 32 bytes at most, so this bounds memory too.
    pub(crate) fn steps(self) -> i64 {
        i64::from(self.0) * 2000
    }

    /// Levels of pending work, which live on the stack.
    pub(crate) fn depth(self) -> u32 {
        self.0.saturating_mul(50)
    }

    /// Stuck matches that one comparison may be inside at once.
    pub(crate) fn stuck_depth(self) -> usize {
        self.0 as usize
    }

    /// Steps that a comparison may take deep inside stuck matches, unless it is given more.
    pub(crate) fn deep_steps(self) -> i64 {
        i64::from(self.0) * 64
    }
}

/// Evaluation stopped at a bound. It says nothing about the terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Exhausted;

/// The result of anything that evaluates.
pub(crate) type Reduced<T> = Result<T, Exhausted>;
