//! Why an oracle gives no verdicts on a book, in words and as data for reports.

use crate::error::Error;
use crate::message::Message;
use crate::results::{ComparedStep, Disagreement, cannot_judge};

/// How many steps, up to the failing one, are kept for reports.
pub(super) const KEPT_STEPS: usize = 50;

/// What stands against the book.
#[derive(Clone, Copy)]
pub(super) enum Side {
    Model,
    Rust,
}

/// An oracle's failure on an unchanged book.
pub(super) enum Failure {
    /// The two cannot be compared.
    Unusable(Error),
    /// They were, and they differ.
    Differs { side: Side, place: Place, steps: Vec<ComparedStep>, detail: Error },
}

/// Where in its traces an oracle fails.
#[derive(Default)]
pub(super) struct Place {
    pub trace: Option<String>,
    pub step: Option<usize>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Unusable(error)
    }
}

impl Failure {
    /// A headline for the oracle and the book with these names, and then the cause.
    pub fn error(&self, oracle: &str, book: &str) -> Error {
        let (Self::Unusable(cause) | Self::Differs { detail: cause, .. }) = self;
        let headline = Message::error(self.headline(oracle, book));
        Error([headline].into_iter().chain(cause.0.iter().cloned()).collect())
    }

    pub fn disagreement(&self, oracle: &str, book: &str) -> Option<Disagreement> {
        let Self::Differs { side, place, steps, .. } = self else { return None };
        Some(Disagreement {
            oracle: oracle.into(),
            headline: self.headline(oracle, book),
            other: side.name().into(),
            trace: place.trace.clone(),
            step: place.step,
            steps: steps[steps.len().saturating_sub(KEPT_STEPS)..].to_vec(),
        })
    }

    fn headline(&self, oracle: &str, book: &str) -> String {
        match self {
            Self::Unusable(_) => cannot_judge(oracle, book),
            Self::Differs { side, .. } => {
                format!("{} and {book} disagree, in the oracle `{oracle}`", side.name())
            }
        }
    }
}

impl Side {
    fn name(self) -> &'static str {
        match self {
            Self::Model => "the model",
            Self::Rust => "the Rust code",
        }
    }
}
