//! A prover by induction: for a user's laws, and for the sameness of a mutant.
//!
//! It is not trusted. It writes Muro entries, and gives them out only once the kernel has checked
//! them. Its budgets count steps, so its answers are the same everywhere.
//!
//! ```
//! use muro_core::prove::{Budget, Outcome, Prover, Workspace};
//! use muro_core::{Arena, book::Embedded, kernel::Fuel, syntax::parse_term};
//!
//! let (arena, sources) = (Arena::new(), Embedded::new(&[("empty.muro", b"")]));
//! let book = muro_core::open(&arena, &sources, "empty.muro", Fuel::default()).unwrap();
//! let law = "Π (m : Nat) → Π (n : Nat) → {plus m n ≡ plus n m : Nat}";
//! let law = parse_term(&arena, law).unwrap();
//!
//! let workspace = Workspace::new(&arena, &book);
//! let mut prover = Prover::new(&workspace, []);
//! let outcome = prover.prove("plus-comm", &law, Budget::QUICK);
//! let Outcome::Proved(proof) = outcome else { panic!() };
//! assert_eq!(proof.lemmas[0].name, "plus-zero");
//! ```

#[cfg(feature = "laws")]
mod conjecture;
mod outcome;
mod same;
mod search;
mod theory;
mod write;

#[cfg(feature = "laws")]
pub(crate) use self::conjecture::{Candidate, Word};
pub use self::outcome::{Counterexample, Entry, OpenGoal, Outcome, Proof};
pub use self::same::{Effort, Prospect, SamenessProver};
use self::search::Search;
use self::theory::{Conjecture, Head, Statement, Term, Theory, subterms, variables};
use self::write::{Names, Writer};
use crate::kernel::{Checked, Quantity};
use crate::primitive::Prim;
use crate::syntax::{Expr, Kind, parse_entries};
use crate::{Arena, compatibility};

/// How many steps a search may take. A step makes or visits one term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget(pub u64);

impl Budget {
    /// For a law that the user has asked to have proved.
    pub const FULL: Self = Self(5_000_000);
    /// For one of many statements.
    pub const QUICK: Self = Self(500_000);
}

/// Holds the terms that a [`Prover`] makes.
pub struct Workspace<'a>(Theory<'a>);

impl<'a> Workspace<'a> {
    /// An empty one, for a book.
    pub fn new(arena: &'a Arena, checked: &'a Checked<'a>) -> Self {
        Self(Theory::new(arena, checked))
    }
}

/// Proves statements about one book. What it has proved serves as lemmas later on, under the same
/// names, so an answer may depend on the questions before it.
pub struct Prover<'a> {
    theory: &'a Theory<'a>,
    search: Search<'a>,
    names: Names<'a>,
}

impl<'a> Prover<'a> {
    /// A prover whose lemmas avoid the names of the book, and the `reserved` ones.
    pub fn new(workspace: &'a Workspace<'a>, reserved: impl IntoIterator<Item = &'a str>) -> Self {
        let theory = &workspace.0;
        Self {
            theory,
            search: Search::new(theory),
            names: Names::new(theory, reserved.into_iter().collect()),
        }
    }

    /// Proves or refutes a closed type. If the book has an axiom of that name, the proof is to replace it.
    pub fn prove(&mut self, name: &str, ty: &Expr<'a>, budget: Budget) -> Outcome {
        let theory = self.theory;
        let Some(statement) = theory.written_statement(ty) else {
            return Outcome::Unsupported(
                "its statement holds a stream, a `rewrite` or an indexed match".into(),
            );
        };
        if let Some(counterexample) = theory.within(budget.0 / 16, || self.refute(ty, &statement)) {
            return Outcome::False(counterexample);
        }
        let lemma = match theory.within(budget.0, || self.search.prove(statement)) {
            Ok(lemma) => lemma,
            Err(left) => return Outcome::Open(self.open_goal(&left)),
        };
        let stand_in = theory.checked.book().global(name).map(|_| self.names.fresh(name));
        let proof = self.write(lemma, stand_in.as_deref().unwrap_or(name), ty);
        match self.check(&proof.text()) {
            Ok(()) if stand_in.is_some() => Outcome::Proved(self.write(lemma, name, ty)),
            Ok(()) => Outcome::Proved(proof),
            Err(reason) => Outcome::Unsupported(format!("a proof was found, but {reason}")),
        }
    }

    fn writer(&self) -> Writer<'_, 'a> {
        Writer::new(self.theory, &self.names)
    }

    fn write(&mut self, lemma: Term<'a>, name: &str, ty: &Expr) -> Proof {
        self.names.set(index_of(lemma), name);
        write::proof(self.theory, &mut self.names, &self.search.theorems, (index_of(lemma), ty))
    }

    /// Has the kernel check some entries, as text, and tells why they cannot be given out.
    fn check(&self, text: &str) -> Result<(), String> {
        let (arena, checked) = (Arena::new(), self.theory.checked);
        let entries =
            parse_entries(&arena, text).map_err(|error| format!("it does not parse: {error}"))?;
        let extension = checked
            .extend(&arena, &entries)
            .map_err(|it| format!("it does not check: {}", it.message))?;
        if extension.rests_on_axiom() {
            return Err("it rests on an axiom".into());
        }
        compatibility::of_added(extension, &entries).map_or(Ok(()), |it| Err(it.to_string()))
    }

    fn refute(&mut self, ty: &Expr<'a>, statement: &Statement<'a>) -> Option<Counterexample> {
        const TESTS: usize = 400;
        let theory = self.theory;
        let values = theory.counterexample(statement, TESTS)?;
        let refutation = self.search.refute(theory.translate(ty)?, statement, &values)?;
        let negation = Kind::Pi(self.writer().binder("_", Quantity::Affine));
        let negation =
            Expr::node(theory.arena, negation, &[*ty, Expr::leaf(Kind::Prim(Prim::Empty))]);
        let proof = self.write(refutation, &self.names.fresh("refutation"), &negation);
        self.check(&proof.text()).ok()?;
        let shown = |term| format!("{:#}", self.writer().ty(term));
        let variables =
            statement.binders.iter().zip(&values).filter(|(binder, _)| !binder.is_premise);
        let named =
            variables.map(|(binder, &value)| (binder.name.to_owned(), shown(value))).collect();
        Some(Counterexample { values: named, claim: shown(theory.eval(statement.claim, &values)) })
    }

    fn open_goal(&mut self, left: &Conjecture<'a>) -> OpenGoal {
        let (mut writer, free) = (self.writer(), variables(left.parts()));
        free.iter().for_each(|&variable| _ = writer.bind(variable, &free));
        let mut shown = |&term| format!("{:#}", writer.ty(term));
        OpenGoal {
            facts: left.premises.iter().map(&mut shown).collect(),
            claim: shown(&left.claim),
            is_stuck_on_words: subterms(left.parts()).into_iter().any(is_stuck_operation),
        }
    }
}

fn is_stuck_operation(term: Term) -> bool {
    term.has_variables && matches!(term.head, Head::Prim(prim) if prim.is_operation())
}

fn index_of(lemma: Term) -> u32 {
    let Head::Lemma(index) = lemma.head else {
        unreachable!("the search gives only its own lemmas")
    };
    index
}
