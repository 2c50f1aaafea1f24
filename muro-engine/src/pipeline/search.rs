//! What the searches find out about a change: a false statement, a difference, or that there is none.

use std::sync::{Arc, OnceLock};

use muro_core::book::EntryId;
use muro_core::explain::{Decision, Refutation};
use muro_core::mutate::{Judge, Mutant, Verdict};

use super::twins::Twin;
use crate::book::OpenBook;
use crate::results::Access;

/// In how many books a change is tried while it stays undecided. Each has its own lemmas and calls.
const MOST_DECIDING_BOOKS: usize = 4;

/// What one book makes of a mutant.
#[derive(Clone)]
pub(super) struct Checked {
    pub verdict: Verdict,
    pub kill: Option<Arc<Kill>>,
}

/// What a change breaks in one book.
pub(super) struct Kill {
    pub book: &'static OpenBook,
    mutant: Mutant<'static>,
    /// The entries that no longer check.
    pub broken: Vec<EntryId>,
    /// Whether a statement or an axiom was found false of it.
    pub is_refuted: bool,
    refutation: OnceLock<Option<Refutation>>,
}

/// When a counterexample is shrunk and put into words. No test that passes needs that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wording {
    /// While the mutant is judged, which is cheaper if it will be described.
    AtOnce,
    /// Only if the mutant is described.
    OnDemand,
}

/// Whether a change gives another function, as one book has decided.
pub(super) struct Decided {
    pub book: &'static OpenBook,
    pub mutant: Mutant<'static>,
    pub decision: Decision,
    suggestion: OnceLock<Option<Suggestion>>,
}

/// Evidence that checks in a book and kills a mutant.
pub(super) struct Suggestion {
    pub text: String,
    /// Why the reference would refuse it, if it would.
    pub warning: Option<String>,
}

/// What all the books that have a change make of it together.
#[derive(Clone, Default)]
pub(super) struct Shared {
    /// The first book's false statement, or else the first book's broken proof.
    pub kill: Option<Arc<Kill>>,
    /// It is left out if a statement is false.
    pub decided: Option<Arc<Decided>>,
}

impl Checked {
    /// Looks for a statement, or else an axiom, that is false of a mutant with this verdict.
    pub fn new(
        book: &'static OpenBook,
        mutant: &Mutant<'static>,
        verdict: Verdict,
        wording: Wording,
    ) -> Self {
        let broken =
            if let Verdict::Killed(broken) = &verdict { broken.clone() } else { Vec::new() };
        let mut kill =
            Kill { book, mutant: *mutant, broken, is_refuted: false, refutation: OnceLock::new() };
        kill.is_refuted = !kill.broken.is_empty()
            && match wording {
                Wording::AtOnce => kill.search().is_some(),
                Wording::OnDemand => book.explainer().is_refuted(mutant, &kill.broken),
            };
        if !kill.is_refuted
            && is_new_program(mutant, &verdict)
            && let found @ Some(_) = book.explainer().refuted_axiom(mutant)
        {
            (kill.is_refuted, kill.refutation) = (true, found.into());
        }
        let is_kill = kill.is_refuted || !kill.broken.is_empty();
        Self { verdict, kill: is_kill.then(|| Arc::new(kill)) }
    }

    /// Whether the mutant is viable, and no statement was found false of it.
    pub fn is_open(&self) -> bool {
        !matches!(self.verdict, Verdict::Equivalent | Verdict::Discarded(_))
            && self.kill.as_ref().is_none_or(|kill| !kill.is_refuted)
    }
}

impl Kill {
    /// The instance that is false of the mutant.
    pub fn refutation(&self) -> Option<&Refutation> {
        self.is_refuted.then(|| self.search())?
    }

    fn search(&self) -> Option<&Refutation> {
        let search = || self.book.explainer().refutation(&self.mutant, &self.broken);
        self.refutation.get_or_init(search).as_ref()
    }
}

/// Whether the mutated definition is known to check, and does not convert with the original.
fn is_new_program(mutant: &Mutant, verdict: &Verdict) -> bool {
    match verdict {
        Verdict::Killed(_) | Verdict::Surviving => true,
        Verdict::OutOfFuel(entries) => entries[..] != [mutant.def],
        Verdict::Equivalent | Verdict::Discarded(_) => false,
    }
}

impl Shared {
    /// `known` holds what is known of the twins that are cases.
    pub fn new(twins: &[Twin], known: &[Checked], wording: Wording) -> Self {
        let (mut broken, mut decidable) = (None, Vec::<&Twin>::new());
        for twin @ Twin { book, mutant, case, stands_in } in twins {
            let verdict = || Judge::new(book.checked()).classify(mutant);
            let check = || Checked::new(book, mutant, verdict(), wording);
            let Checked { verdict, kill } = case.map_or_else(check, |at| known[at].clone());
            if kill.as_ref().is_some_and(|kill| kill.is_refuted) {
                return Self { kill, decided: None };
            }
            broken = broken.or(kill);
            decidable.extend((*stands_in && is_new_program(mutant, &verdict)).then_some(twin));
        }
        // No command can append evidence to a book that is written in a Rust file.
        let (in_place, on_disk): (Vec<_>, Vec<_>) =
            decidable.into_iter().partition(|twin| twin.book.access == Access::InPlace);
        let decidable = [on_disk, in_place].concat();
        Self { kill: broken, decided: Decided::by_any(&decidable).map(Arc::new) }
    }
}

impl Decided {
    fn by_any(twins: &[&Twin]) -> Option<Self> {
        let mut decided =
            twins.iter().take(MOST_DECIDING_BOOKS).map(|&&Twin { book, mutant, .. }| {
                let decision = book.explainer().decide(&mutant);
                Self { book, mutant, decision, suggestion: OnceLock::new() }
            });
        let is_settled = |it: &Self| !matches!(it.decision, Decision::Undecided(_));
        let first = decided.next()?;
        Some(if is_settled(&first) { first } else { decided.find(is_settled).unwrap_or(first) })
    }

    /// Evidence that checks in its book and kills the mutant.
    pub fn suggestion(&self) -> Option<&Suggestion> {
        let Decision::Differs(witness) = &self.decision else { return None };
        let suggest = || {
            let text = self.book.explainer().suggestion(&self.mutant, witness)?.text;
            Some(Suggestion { warning: self.book.warning_about(&text), text })
        };
        self.suggestion.get_or_init(suggest).as_ref()
    }
}
