//! Choosing the cases: the book's own calls, small, extreme and random ones, and then a witness for
//! each mutant that those leave alike.

use rustc_hash::FxHashSet;

use super::sampler::{Sampler, Source};
use super::sequences::Sequences;
use super::subject::Subject;
use super::{Call, Case, Counts, Mismatch, Replay, Runner, shrink};
use crate::Arena;
use crate::book::EntryId;
use crate::call::{Caller, Evaluator, Value};
use crate::explain::{Decision, Explainer};
use crate::generate::{Input, Size};
use crate::mutate::{Mutant, Mutator, Operators, Selection};

/// The generated inputs of a function.
const SOURCES: [Source; 4] = [
    Source::Smallest(128),
    Source::Boundary(256),
    Source::Random(256, Size::Small),
    Source::Random(128, Size::Large),
];
/// The sequences of a state machine, and the further ones around the operation of a witness.
const SEQUENCES: usize = 96;
const SEQUENCES_PER_WITNESS: usize = 12;

/// A generated call may take these steps, or so many times those of the costliest call in the
/// evidence, whichever is more. Those of one source together may take as much as so many calls.
const STEPS_PER_CALL: u64 = 100_000;
const BEYOND_EVIDENCE: u64 = 8;
const CALLS_PER_SOURCE: u64 = 40;

/// The most mutants of one definition for which a witness is sought.
const MUTANTS_PER_DEFINITION: usize = 2000;

struct Collector<'c> {
    runner: Runner<'c>,
    /// For the function or `init`, and for the operations.
    first: &'c Sampler<'c>,
    operations: Option<&'c Sampler<'c>>,
    cases: Vec<Case>,
    seen: FxHashSet<Vec<Vec<Value>>>,
}

/// The cases on which the Rust code and the book agree, if they do on all.
pub(super) fn agreed<'c>(
    runner: Runner<'c>,
    explainer: &'c Explainer<'c>,
    arena: &'c Arena,
) -> Result<(Vec<Case>, Counts), Mismatch> {
    let (caller, subject) = (runner.caller, runner.subject);
    let generator = explainer.generator();
    let sampler = |formula, state| {
        Sampler::new(caller, generator, arena, formula, state).map_err(Mismatch::Incomparable)
    };
    let first = &sampler(&subject.first, None)?;
    let operations =
        subject.transition.as_ref().map(|it| sampler(&it.step, Some(it.state_argument)));
    let operations = operations.transpose()?;
    let (operations, cases, seen) = (operations.as_ref(), Vec::new(), FxHashSet::default());
    let mut collector = Collector { runner, first, operations, cases, seen };
    match operations {
        Some(operations) => collector.of_machine(operations, explainer)?,
        None => collector.of_function(explainer)?,
    }
    Ok((collector.cases, collector.runner.counts))
}

impl Collector<'_> {
    fn of_function(&mut self, explainer: &Explainer) -> Result<(), Mismatch> {
        let alone = |calls: Vec<Call>| calls.into_iter().map(|call| vec![call]).collect();
        self.add(alone(self.first.calls(Source::Smallest(1))), u64::MAX)?;
        self.add(alone(self.first.calls(Source::Evidence)), u64::MAX)?;
        let allowed = self.allowed();
        for source in SOURCES {
            self.add(alone(self.first.calls(source)), allowed)?;
        }
        self.add(alone(self.witnesses(self.first, explainer)), u64::MAX)?;
        self.require_cases()
    }

    fn of_machine(&mut self, operations: &Sampler, explainer: &Explainer) -> Result<(), Mismatch> {
        let mut sequences = Sequences::new(self.first, operations);
        self.add(sequences.shortest(), u64::MAX)?;
        let allowed = self.allowed();
        self.add((0..SEQUENCES).map(|_| sequences.random(operations, None)).collect(), allowed)?;
        self.require_cases()?;
        let mut batch = Vec::new();
        for witness in self.witnesses(operations, explainer) {
            batch.extend(
                (0..SEQUENCES_PER_WITNESS).map(|_| sequences.random(operations, Some(&witness))),
            );
        }
        for witness in self.witnesses(self.first, explainer) {
            batch.extend(
                (0..SEQUENCES_PER_WITNESS).map(|_| sequences.starting(operations, &witness)),
            );
        }
        batch.chunks(SEQUENCES_PER_WITNESS).try_for_each(|batch| self.add(batch.to_vec(), allowed))
    }

    fn allowed(&self) -> u64 {
        let costliest = self.cases.iter().map(Case::costliest_call).max().unwrap_or(0);
        STEPS_PER_CALL.max(BEYOND_EVIDENCE * costliest)
    }

    /// Runs the cases that are new, until they have had their share of steps.
    fn add(&mut self, cases: Vec<Vec<Call>>, allowed: u64) -> Result<(), Mismatch> {
        let end = self.runner.steps().saturating_add(allowed.saturating_mul(CALLS_PER_SOURCE));
        for calls in cases {
            if self.runner.steps() > end {
                break;
            }
            if !self.seen.insert(calls.iter().map(|call| call.arguments.clone()).collect()) {
                continue;
            }
            match self.runner.run(&calls, allowed) {
                Ok(case) => self.cases.extend(case.compares().then_some(case)),
                Err(failure) => {
                    let samplers = (self.first, self.operations);
                    return Err(shrink::smallest(&mut self.runner, samplers, *failure, allowed));
                }
            }
        }
        Ok(())
    }

    fn require_cases(&mut self) -> Result<(), Mismatch> {
        if !self.cases.is_empty() {
            return Ok(());
        }
        Err(Mismatch::Incomparable(match self.runner.first_skip.take() {
            Some(skip) => format!("the Rust code got no input: each was skipped, like {skip}"),
            None => "the Rust code got no input: none could be made for these types".into(),
        }))
    }

    /// A call for each mutant that the cases so far do not tell from the book, where one is found.
    fn witnesses(&self, sampler: &Sampler, explainer: &Explainer) -> Vec<Call> {
        let (caller, subject, cases) = (self.runner.caller, self.runner.subject, &self.cases[..]);
        let Some((head, _)) = sampler.head.filter(|_| sampler.takes_arguments()) else {
            return Vec::new();
        };
        let (arena, mutator) = (Arena::new(), Mutator::new(caller.checked));
        let selection = Selection {
            operators: Operators::ALL,
            cap: MUTANTS_PER_DEFINITION,
            ..Selection::default()
        };
        let used = subject
            .definitions
            .iter()
            .filter(|&&id| id == head || caller.checked.dependents(id).contains(&head));
        let mutants =
            Vec::from_iter(used.flat_map(|&id| mutator.mutants(&arena, id, &selection).list));
        let witness = |at| witness((caller, explainer), (subject, cases), head, &mutants[at]);
        crate::parallel::map(mutants.len(), &witness)
            .iter()
            .flatten()
            .filter_map(|input| sampler.of_head(input))
            .collect()
    }
}

/// An input of `head` on which a mutant differs, unless one of the cases is such already.
fn witness(
    (caller, explainer): (&Caller, &Explainer),
    (subject, cases): (&Subject, &[Case]),
    head: EntryId,
    mutant: &Mutant,
) -> Option<Input> {
    let arena = Arena::new();
    let armed = &mut Evaluator::armed(caller, mutant, &arena)?;
    let is_told_apart =
        Replay::of(subject, cases, armed, mutant.site.id, false).divergence.is_some();
    if is_told_apart || matches!(explainer.decide(mutant), Decision::Same(_)) {
        return None;
    }
    explainer.witness_input(head, mutant)
}
