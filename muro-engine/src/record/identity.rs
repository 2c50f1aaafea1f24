//! The stored name of a change. The ledger works it out, and finds the change by it.

use serde::{Deserialize, Serialize};

/// A change to a body. Ledgers hold these texts, so their spelling is part of the format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// The operator that makes it.
    pub operator: String,
    /// The arms and calls on the way down to it.
    pub at: String,
    /// The smallest term that holds all that changes.
    pub original: String,
    /// What that becomes.
    pub mutated: String,
    /// The term around it. Unless it is pinned, this matters only once a twin appears.
    pub within: Option<String>,
    /// How many levels up `within` is, if the change had a twin.
    pub pinned: Option<usize>,
}
