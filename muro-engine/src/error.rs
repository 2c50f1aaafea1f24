//! Why something could not be done.

use std::fmt;

use muro_core::Diagnostic;

use crate::message::Message;
use crate::text;

/// How many errors of one book are drawn. Drawing one takes far longer than finding it.
const SHOWN: usize = 100;

/// A result whose error is ready to be shown to the user.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// One or more messages, each naming a place and a cause.
#[derive(Clone, Debug)]
pub struct Error(pub Vec<Message>);

impl Error {
    /// An error of one line.
    pub fn new(title: impl Into<String>) -> Self {
        Message::error(title).into()
    }

    /// Adds what to do about it.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        let last = self.0.pop();
        self.0.extend(last.map(|message| message.help(help)));
        self
    }

    /// The messages with their colours, for a stream that drops them where they are unwanted.
    pub fn styled(&self) -> String {
        self.0.iter().map(Message::styled).collect::<Vec<_>>().join("\n\n")
    }

    /// Prints the messages on standard error.
    pub fn eprint(&self) {
        self.0.iter().for_each(Message::eprint);
    }
}

impl From<Message> for Error {
    fn from(message: Message) -> Self {
        Self(vec![message])
    }
}

impl From<Vec<Diagnostic>> for Error {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        let more = diagnostics.len().saturating_sub(SHOWN);
        let rest = (more > 0).then(|| {
            Message::notice(format!("{} not shown", text::counted(more, "further error")))
                .help("`cargo muro check --json` lists them all")
        });
        Self(diagnostics.iter().take(SHOWN).map(Message::from).chain(rest).collect())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.iter().map(Message::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

impl std::error::Error for Error {}
