//! The code that `specs/mailbox.muro` specifies.

use std::collections::VecDeque;

const ROOM: usize = 3;

/// Messages, oldest first.
#[derive(Default)]
pub struct Mailbox(VecDeque<u32>);

impl Mailbox {
    /// Adds a message, unless the mailbox is full.
    pub fn send(&mut self, message: u32) {
        if self.0.len() < ROOM {
            self.0.push_back(message);
        }
    }

    /// Takes the oldest message out.
    pub fn receive(&mut self) -> Option<u32> {
        self.0.pop_front()
    }
}
