//! What is known of a mutant that is the same function as the original.

/// Why no input can tell a mutant from the original.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Same {
    /// How that was shown.
    pub by: SameBy,
    /// The reason in a few words, such as "`plus` commutes".
    pub reason: String,
    /// For [`SameBy::Proof`], Muro text that checks in a file that imports the book.
    pub proof: Option<String>,
}

/// A way to show that two definitions are the same function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SameBy {
    /// The kernel checked a proof.
    Proof,
    /// The two agree in each of finitely many cases.
    Cases,
    /// The solver showed that no words or bytes tell them apart.
    Solver,
    /// No input reaches the change.
    Unreachable,
}
