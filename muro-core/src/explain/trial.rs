//! Playing one input of one entry, in the original book or under a mutant.

use std::ops::RangeInclusive;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Explainer;
use super::choices::Tape;
use super::compare::Outline;
use super::corpus::{Case, Corpus, Input, Original, Round, Start};
use super::doubt::Doubt;
use super::falsify::Claim;
use super::inputs::{Builder, Built, Constants, Stop};
use super::observe::Observation;
use crate::Arena;
use crate::book::EntryId;
use crate::kernel::machine::{Machine, Trace};
use crate::kernel::term::{Form, Term};
use crate::mutate::Mutant;
use crate::recheck::{Change, Variant};
use crate::syntax::NodeId;

/// The steps that the original may take on one made-up input.
const STEPS: i64 = 4000;
/// The further steps for each unit of the largest numeral, which unary code has to count through.
const STEPS_PER_UNIT: i64 = 16;
/// The steps for a variation of a call in the book.
const STEPS_NEAR_A_CALL: i64 = 160_000;

/// What is asked of an entry.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    /// What a call of it gives.
    Result,
    /// Whether an instance of its type is false.
    Statement,
}

/// Memory that is kept between searches, since most need so little time.
#[derive(Default)]
pub(super) struct Spares {
    arenas: Mutex<Vec<(Arena, Arena)>>,
    traces: Mutex<Vec<Trace>>,
}

fn lock<T>(spares: &Mutex<T>) -> MutexGuard<'_, T> {
    spares.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Explainer<'_> {
    /// Does some work with the mutated body of a mutant, and with memory for evaluation.
    pub(super) fn with_variant<T>(
        &self,
        mutant: &Mutant,
        work: impl FnOnce(&Variant, &mut Arena) -> T,
    ) -> T {
        let (mut change, mut scratch) = lock(&self.spares.arenas).pop().unwrap_or_default();
        let result = work(&self.variant(&change, mutant), &mut scratch);
        change.reset();
        lock(&self.spares.arenas).push((change, scratch));
        result
    }

    pub(super) fn variant<'s>(&'s self, arena: &'s Arena, mutant: &'s Mutant) -> Variant<'s> {
        let edit = (mutant.site, &mutant.replacement);
        Change::variant(self.checked, mutant.def, edit, arena)
    }

    /// A machine with all the fuel that checking an entry has.
    pub(super) fn machine<'s>(
        &'s self,
        arena: &'s Arena,
        variant: Option<&'s Variant>,
    ) -> Machine<'s> {
        let machine = self.checked.machine(arena);
        match variant {
            Some(variant) => machine.with_variant(variant),
            None => machine,
        }
    }

    /// Does some work with an empty trace, and gives the trace back as it is then.
    pub(super) fn with_trace<T>(&self, work: impl FnOnce(&mut Trace) -> T) -> T {
        let spare = lock(&self.spares.traces).pop();
        let mut trace = spare.unwrap_or_else(|| Trace::new(self.checked.book().node_count()));
        let result = work(&mut trace);
        trace.take();
        lock(&self.spares.traces).push(trace);
        result
    }
}

/// One entry, to be tried on inputs.
pub(super) struct Trial<'t, 'a> {
    pub explainer: &'t Explainer<'a>,
    entry: EntryId,
    question: Question,
    pub scratch: &'t mut Arena,
}

impl<'t, 'a> Trial<'t, 'a> {
    /// A trial of what calls of a definition give.
    pub fn of_calls(explainer: &'t Explainer<'a>, entry: EntryId, scratch: &'t mut Arena) -> Self {
        Self { explainer, entry, question: Question::Result, scratch }
    }

    /// A trial of whether the type of an entry is false.
    pub fn of_statement(
        explainer: &'t Explainer<'a>,
        entry: EntryId,
        scratch: &'t mut Arena,
    ) -> Self {
        Self { explainer, entry, question: Question::Statement, scratch }
    }

    /// Sets an input up on a fresh machine that has so many steps.
    pub fn player<'s>(
        &'s mut self,
        input: &'s Input,
        (variant, trace): (Option<&'s Variant>, Option<&'s mut Trace>),
        steps: i64,
    ) -> Player<'s> {
        self.scratch.reset();
        let (explainer, hopeful) = (self.explainer, trace.is_some());
        let mut machine = explainer.machine(self.scratch, variant);
        if let Some(trace) = trace {
            machine = machine.with_trace(trace);
        }
        machine.refuel(steps);
        let study = explainer.study(self.entry);
        let mut builder = Builder::new(machine, study, Tape::new(&input.choices));
        builder.borrows = input.start == Start::Borrowing;
        builder.hopeful = hopeful && self.question == Question::Statement;
        let models = match input.start {
            Start::Call(call) => study.constants().calls[call],
            _ => &[],
        };
        Player { builder, entry: self.entry, models, steps }
    }

    /// The steps for the original. An input that is not made up gets all that checking has.
    fn steps_for(&self, input: &Input) -> i64 {
        let all = self.explainer.checked.fuel().steps();
        let own = match input.start {
            _ if input.choices.is_empty() => all,
            Start::Call(_) => STEPS_NEAR_A_CALL,
            _ => STEPS + STEPS_PER_UNIT * self.constants().largest_numeral(),
        };
        all.min(own + 4 * self.corpus().base_cost())
    }

    /// The steps for a mutant, which may be slower than the original but need not end.
    pub fn steps_against(&self, case: &Case) -> i64 {
        self.steps_for(&case.input).max(4 * case.steps)
    }

    fn constants(&self) -> &'t Constants<'t> {
        self.explainer.study(self.entry).constants()
    }

    pub fn doubt(&self) -> Doubt {
        Doubt::new(self.constants().is_sharp)
    }

    pub fn corpus(&self) -> &'t Corpus {
        let subject = self.explainer.subject(self.entry);
        match self.question {
            Question::Result => &subject.calls,
            Question::Statement => &subject.instances,
        }
    }

    /// A round of the entry's inputs. All earlier ones must have been asked for.
    pub fn round(&mut self, number: usize) -> Option<&'t Round> {
        self.corpus().round(number, self)
    }

    /// What a call gives under a mutant, and in how many steps.
    pub fn result(&mut self, case: &Case, variant: &Variant) -> (Built<Outline>, i64) {
        let steps = self.steps_against(case);
        let mut player = self.player(&case.input, (Some(variant), None), steps);
        (player.observe().map(|observation| observation.outline), player.steps_taken())
    }
}

/// An input that is about to be played.
pub(super) struct Player<'s> {
    pub builder: Builder<'s>,
    entry: EntryId,
    models: &'s [Term<'s>],
    steps: i64,
}

impl<'s> Player<'s> {
    pub fn steps_taken(&mut self) -> i64 {
        self.steps - self.builder.machine().steps_left()
    }

    /// Whether an instance is one to try on mutants. One that is false already, as an axiom can
    /// make it, is not, nor is a made-up one that takes too long.
    fn vet_instance(&mut self) -> Built<Outline> {
        let claim = self.falsify();
        let is_made_up = !self.builder.tape.made.is_empty();
        match claim {
            Ok(Some(_)) if !self.builder.unmet => Err(Stop::Impossible),
            _ if is_made_up && self.builder.machine().steps_left() < 0 => Err(Stop::Unknown),
            _ => Ok(Outline::default()),
        }
    }

    pub fn observe(&mut self) -> Built<Observation<'s>> {
        self.builder.observe(self.entry, self.models)
    }

    pub fn falsify(&mut self) -> Built<Option<Claim<'s>>> {
        let machine = self.builder.machine();
        let ty = machine.delay(machine.program.item(self.entry).ty, None);
        self.builder.falsify(Claim::new(Term::leaf(Form::Definition(self.entry)), ty))
    }
}

impl Original for Trial<'_, '_> {
    fn calls(&self) -> usize {
        self.constants().calls.len()
    }

    fn sites(&self) -> RangeInclusive<NodeId> {
        let own = self
            .explainer
            .checked
            .book()
            .definition(self.entry)
            .filter(|_| self.question == Question::Result);
        let ids = || own.iter().flat_map(|own| own.body.descendants()).map(|node| node.id);
        ids().min().unwrap_or(NodeId::BUILT)..=ids().max().unwrap_or(NodeId(u32::MAX))
    }

    fn run(&mut self, input: &Input) -> Case {
        let (question, steps) = (self.question, self.steps_for(input));
        self.explainer.with_trace(|trace| {
            let mut player = self.player(input, (None, Some(&mut *trace)), steps);
            let outcome = match question {
                Question::Result => player.observe().map(|observation| observation.outline),
                Question::Statement => player.vet_instance(),
            };
            let (steps, partial) = (player.steps_taken(), player.builder.partial);
            let input = Input { choices: std::mem::take(&mut player.builder.tape.made), ..*input };
            drop(player);
            Case { input, outcome, steps, reach: trace.take(), partial, is_telling: false }
        })
    }
}
