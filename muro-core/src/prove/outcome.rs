//! What comes of an attempt at a proof.

/// The answer for one statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The kernel has checked this proof.
    Proved(Proof),
    /// The kernel has checked that the statement is false.
    False(Counterexample),
    /// It was neither proved nor refuted, and this goal was left.
    Open(OpenGoal),
    /// It is beyond the prover, for this reason.
    Unsupported(String),
}

/// An `evidence` definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its name.
    pub name: String,
    /// All its lines, with no line end after the last.
    pub text: String,
}

/// A theorem, and the lemmas that it needs beyond the book's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    /// Each comes after those that it uses.
    pub lemmas: Vec<Entry>,
    /// The theorem as an entry of its own.
    pub theorem: Entry,
    /// The theorem's body alone, indented for the lines below its `:=`.
    pub body: String,
}

impl Proof {
    /// The lemmas and then the theorem, with blank lines between them.
    pub fn text(&self) -> String {
        let entries = self.lemmas.iter().chain([&self.theorem]);
        entries.map(|entry| entry.text.as_str()).collect::<Vec<_>>().join("\n\n")
    }
}

/// Small values of which a statement is false.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    /// Each variable's name and value.
    pub values: Vec<(String, String)>,
    /// What the claim computes to with them.
    pub claim: String,
}

/// The point at which a proof got stuck.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpenGoal {
    /// What is known there, besides the induction hypothesis.
    pub facts: Vec<String>,
    /// What is still to be shown.
    pub claim: String,
    /// Whether the claim or a fact waits on an operation on words or slices, which no proof can look into.
    pub is_stuck_on_words: bool,
}
