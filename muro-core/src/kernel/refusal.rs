//! Why an entry does not check.

use super::fuel::Exhausted;
use crate::book::EntryId;
use crate::syntax::Span;

/// The kind of a checking error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Scope, types, modes, uses or grades.
    Type,
    /// Descent, guardedness or positivity.
    Termination,
    /// No answer was reached.
    OutOfFuel,
}

impl From<Exhausted> for Fault {
    fn from(_: Exhausted) -> Self {
        Self::OutOfFuel
    }
}

/// The first error of one entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The entry that is blamed.
    pub entry: EntryId,
    /// What was being checked: `type`, `body`, `grade`, `productivity`, or `cons type`.
    pub stage: String,
    /// The place, in the entry's file.
    pub span: Span,
    /// The kind of error.
    pub kind: Fault,
    /// One line that gives the cause.
    pub message: String,
    /// Further lines, such as the expected and the found type.
    pub notes: Vec<String>,
}

/// The words of an error, which are only made when someone will read them.
#[derive(Clone, Debug, Default)]
pub(crate) struct ErrorText {
    pub stage: String,
    pub span: Span,
    pub message: String,
    pub notes: Vec<String>,
}

/// An error of one stage of an entry.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub fault: Fault,
    /// A bound was reached, so more fuel might give an answer. Out of fuel without this flag
    /// means a comparison that is known never to end.
    pub inconclusive: bool,
    pub error_text: Option<Box<ErrorText>>,
}

impl Failure {
    pub fn into_refusal(self, entry: EntryId, entry_span: Span) -> Refusal {
        let ErrorText { stage, span, message, notes } = *self.error_text.unwrap_or_default();
        // Unfolding can lead to a term of another entry, or of none.
        let inside = entry_span.start <= span.start && span.end <= entry_span.end;
        let span = if inside && span.start < span.end { span } else { entry_span };
        Refusal { entry, stage, span, kind: self.fault, message, notes }
    }
}
