//! General laws that hold of a book and are false of its mutants.
//!
//! The prover conjectures them, the kernel tries each on the mutants, and the best are proved.

mod choice;
mod words;

use self::choice::{Contender, MOST_FAILURES, MOST_PROVED};
use crate::Arena;
use crate::explain::Explainer;
use crate::kernel::Checked;
use crate::mutate::Mutant;
use crate::prove::{Budget, Outcome, Proof, Prover, Workspace};
use crate::syntax::{Expr, Kind};

/// The most laws that are only tested.
const MOST_TESTED: usize = 5;
/// Their reader has to judge them, so they may cost only this much, and one more for each kill.
const DEAREST_TESTED: u32 = 8;

/// A general statement that kills mutants.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Law {
    /// A free name that says what it means.
    pub name: String,
    /// Its closed type.
    pub statement: String,
    /// That without its binders and types, as in `sort (sort xs) ≡ sort xs`.
    pub gist: String,
    /// The proof that the kernel checked. Without one, the law has only passed its tests.
    pub proof: Option<Proof>,
    /// The positions of the mutants that it is false of, and no earlier law is.
    pub kills: Vec<usize>,
}

/// What to find laws for.
pub struct Request<'r, 'a> {
    /// The book.
    pub checked: &'a Checked<'a>,
    /// Its explainer.
    pub explainer: &'r Explainer<'a>,
    /// The mutants to kill.
    pub mutants: &'r [Mutant<'a>],
    /// The names to avoid besides the book's own.
    pub reserved: &'r [&'r str],
    /// Whether an axiom with this name and statement would pass its test in the book.
    pub passes_as_axiom: &'r dyn Fn(&str, &str) -> bool,
    /// Is called [`Self::TICKS`] times at most, as the work goes on.
    pub tick: &'r dyn Fn(),
}

impl Request<'_, '_> {
    /// A tick for the conjectures, and one for each attempt at a proof.
    pub const TICKS: usize = 1 + MOST_PROVED + MOST_FAILURES;

    /// The proved laws, the best first, and then the tested ones.
    pub fn laws(&self) -> Vec<Law> {
        if self.mutants.is_empty() {
            return Vec::new();
        }
        let arena = Arena::new();
        let workspace = Workspace::new(&arena, self.checked);
        let mut prover = Prover::new(&workspace, self.reserved.iter().copied());
        let mut all = Vec::new();
        for candidate in
            prover.candidates(&words::around(self.checked, self.explainer, self.mutants))
        {
            let text = candidate.statement.to_string();
            if let Some(instances) = self.explainer.instances(&arena, &text, candidate.about) {
                let kills =
                    (0..self.mutants.len()).filter(|&at| instances.reach(&self.mutants[at]));
                all.push(Contender {
                    candidate,
                    kills: kills.collect(),
                    instances,
                    is_tried: false,
                });
            }
        }
        (self.tick)();
        let (proved, unproved) = self.choose(&mut prover, &mut all);

        let (mut laws, mut is_killed) = (Vec::new(), vec![false; self.mutants.len()]);
        // All are named before any is written, since one may be a lemma of another.
        let names = Vec::from_iter(proved.iter().map(|&at| prover.name(&all[at].candidate)));
        for (contender, name) in proved.iter().map(|&at| &all[at]).zip(names) {
            if let Outcome::Proved(proof) =
                prover.prove(&name, &contender.candidate.statement, Budget::QUICK)
            {
                laws.push(Law::new(name, contender, Some(proof), &mut is_killed));
            }
        }
        let most = laws.len() + MOST_TESTED;
        for contender in unproved.iter().map(|&at| &all[at]) {
            let (candidate, kills) = (&contender.candidate, contender.new_kills(&is_killed));
            if laws.len() < most && kills > 0 && candidate.cost <= DEAREST_TESTED + kills {
                let name = prover.name(candidate);
                if (self.passes_as_axiom)(&name, &candidate.statement.to_string()) {
                    laws.push(Law::new(name, contender, None, &mut is_killed));
                }
            }
        }
        laws
    }
}

impl Law {
    /// Takes the contender's kills that no earlier law has.
    fn new(
        name: String,
        contender: &Contender,
        proof: Option<Proof>,
        is_killed: &mut [bool],
    ) -> Self {
        let (statement, mut kills) = (&contender.candidate.statement, contender.kills.clone());
        kills.retain(|&at| !std::mem::replace(&mut is_killed[at], true));
        Self { name, statement: format!("{statement:#}"), gist: gist(statement), proof, kills }
    }
}

fn gist(statement: &Expr) -> String {
    match (statement.kind, statement.parts) {
        (Kind::Pi(binder), [premise, rest]) if binder.name == "_" => {
            format!("{} → {}", gist(premise), gist(rest))
        }
        (Kind::Pi(_), [_, rest]) => gist(rest),
        (Kind::Equation, [_, left, right]) => format!("{left:#} ≡ {right:#}"),
        _ => format!("{statement:#}"),
    }
}
