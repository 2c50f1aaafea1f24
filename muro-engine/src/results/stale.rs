//! A ledger entry that excuses nothing any more.

use serde::{Deserialize, Serialize};

use crate::message::Message;

/// An entry that must be taken out of the ledger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stale {
    /// The entry's key, such as `half@9f3a12c4`.
    pub key: String,
    /// `ledger:line`
    pub location: String,
    /// Why it is stale.
    pub cause: String,
    /// What the entry says, and what else is known.
    pub notes: Vec<String>,
    /// The command that removes it.
    pub command: String,
    /// The command that carries it over, if a renaming may be what lost its mutant.
    #[serde(default)]
    pub carry: Option<String>,
    /// The command that removes all stale entries, if its whole definition is missing.
    #[serde(default)]
    pub prune: Option<String>,
}

impl Stale {
    /// The name of its test.
    pub fn test_name(&self) -> String {
        Self::test_name_for(&self.key)
    }

    /// The name of the test of the entry with this key.
    pub fn test_name_for(key: &str) -> String {
        format!("ledger::{key}")
    }

    /// The place, the cause and the way to mend it.
    pub fn message(&self) -> Message {
        let title = format!("{}: stale ledger entry: {}", self.location, self.cause);
        let message = self.notes.iter().fold(Message::error(title), Message::note);
        self.with_carry(message).help(format!("to remove it: {}", self.command))
    }

    /// Whether one missing definition, or file, has made both stale.
    pub fn shares_cause_with(&self, other: &Self) -> bool {
        self.prune.is_some() && (&self.prune, &self.cause) == (&other.prune, &other.cause)
    }

    /// One message for `count` entries that share this one's cause.
    pub fn message_for(&self, count: usize) -> Message {
        let Some(prune) = self.prune.as_ref().filter(|_| count > 1) else { return self.message() };
        let title = format!("{}: {count} stale ledger entries: {}", self.location, self.cause);
        self.with_carry(Message::error(title)).help(format!("to remove all stale entries: {prune}"))
    }

    fn with_carry(&self, message: Message) -> Message {
        let carry = self.carry.iter().map(|it| format!("after a renaming or a move: {it}"));
        carry.fold(message, Message::help)
    }
}
