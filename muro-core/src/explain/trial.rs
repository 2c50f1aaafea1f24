//! Running one input of one entry, in the original book or under a mutant.

use std::sync::{Arc, OnceLock};

use fastrand::Rng;

use super::corpus::{Case, Outcome};
use super::memory::with_arena;
use super::{Explainer, shown};
use crate::Arena;
use crate::book::EntryId;
use crate::generate::{
    Builder, Built, Choice, Claim, Comparison, Constants, Editor, Generator, Hint, Input, Plan,
    Style, Token, compare,
};
use crate::kernel::machine::{Log, Machine};
use crate::kernel::term::{Form, Term};
use crate::recheck::Variant;
use crate::syntax::NodeId;

/// The steps that the original may take on a made-up input at the first try. Unary code has to
/// count through numerals, and a text may be read many times over.
const STEPS: i64 = 4000;
const STEPS_PER_UNIT: i64 = 16;
const STEPS_PER_OCTET: i64 = 400;
/// The most of its own steps that an input passes on to its edits.
const INHERITED_STEPS: i64 = 100_000;

/// What is asked of an entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Question {
    /// What a call of it gives.
    Result,
    /// Whether an instance of its type is false.
    Statement,
}

/// One entry, to be tried on inputs.
#[derive(Clone, Copy)]
pub(super) struct Trial<'t, 'a> {
    pub explainer: &'t Explainer<'a>,
    pub entry: EntryId,
    pub question: Question,
}

/// A case, with all else that running it showed.
pub(super) struct Run {
    pub case: Case,
    pub choices: Vec<Choice>,
    /// The nodes that were looked at.
    pub reach: Vec<NodeId>,
    /// Whether it stands for inputs that are never tried.
    pub is_partial: bool,
}

/// The change that is on trial.
#[derive(Clone, Copy)]
pub(super) struct Changed<'v> {
    pub variant: &'v Variant<'v>,
    pub site: NodeId,
}

/// How a mutant is held against a case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pass {
    First,
    /// With all the fuel.
    Retry,
    /// Without putting a failure into words.
    Quiet,
}

/// What a mutant does on a case.
pub(super) enum Check {
    Agrees,
    Fails(Failure),
    Unknown,
    OutOfSteps,
}

/// A mutant's other result, or a false claim, as Muro text.
#[derive(Clone, Default)]
pub(super) struct Failure {
    pub value: String,
    /// For a claim, the proof with the arguments of the instance.
    pub instance: String,
}

impl<'t, 'a> Trial<'t, 'a> {
    pub fn generator(self) -> &'t Generator<'a> {
        self.explainer.generator()
    }

    pub fn constants(self) -> &'t Constants {
        self.generator().constants(self.entry)
    }

    pub fn editor(self) -> Editor<'t> {
        self.generator().editor(self.entry)
    }

    /// The steps for a short made-up input.
    pub fn steps(self) -> i64 {
        let constants = self.constants();
        STEPS * constants.scale() + STEPS_PER_UNIT * constants.largest_numeral as i64
    }

    fn fuel(self) -> i64 {
        self.explainer.checked.fuel().steps()
    }

    pub fn builder<'s, 'p>(
        self,
        mut machine: Machine<'s>,
        plan: Plan<'p>,
        steps: i64,
    ) -> Builder<'s, 'p>
    where
        't: 's,
    {
        machine.refuel(steps);
        Builder::new(machine, self.generator(), self.entry, plan)
    }

    /// Builds an input and runs the original on it, in at most so many steps.
    pub fn run(self, plan: Plan, steps: i64) -> Run {
        let (steps, constants) = (steps.min(self.fuel()), self.constants());
        with_arena(|arena| {
            self.explainer.with_trace(|trace| {
                let mut machine = self.explainer.machine(arena, None).with_trace(trace);
                machine.log = constants.has_operations.then(Log::default);
                let mut builder = self.builder(machine, plan, steps);
                let outcome = self.outcome(&mut builder);
                let (log, left) = (builder.machine().log.take(), builder.machine().steps_left());
                let case = Case {
                    input: Arc::new(std::mem::take(&mut builder.made)),
                    outcome: if left < 0 { Outcome::OutOfSteps } else { outcome },
                    steps: steps - left.max(0),
                    is_natural: false,
                    is_novel: false,
                    has_common_result: false,
                    hints: log.map_or(Vec::new(), |log| Hint::all(&log.operations, constants)),
                    example: OnceLock::new(),
                };
                let (choices, is_partial) =
                    (std::mem::take(&mut builder.tape.made), builder.partial);
                drop(builder);
                Run { case, choices, reach: trace.take(), is_partial }
            })
        })
    }

    fn outcome(self, builder: &mut Builder) -> Outcome {
        if self.question == Question::Result {
            let observed = builder.observe(self.entry);
            return observed.map_or_else(Outcome::Failed, |it| Outcome::Value(it.result));
        }
        builder.allows_unmet = true;
        match self.falsify(builder) {
            Ok(Some(_)) if !builder.has_unmet && self.trusts(&builder.named, None) => {
                Outcome::False
            }
            Ok(None) if !builder.has_unmet => Outcome::Holds,
            _ => Outcome::Unmet,
        }
    }

    /// A guide that is near a case, by one of its hints or by random edits.
    pub fn edit(self, case: &Case, donor: &Input, random: &mut Rng) -> Input {
        let hint = random.choice(&case.hints).filter(|it| !it.is_costly() && random.u8(..3) == 0);
        let hinted =
            hint.and_then(|hint| random.choice(hint.follow(&case.input, self.constants())));
        hinted.unwrap_or_else(|| self.editor().edit(&case.input, donor, random))
    }

    /// Runs a guide that was made from a case.
    pub fn run_near(self, parent: &Case, guide: &Input, random: &mut Rng) -> Run {
        let plan = Plan { guide: Some(guide), ..Plan::random(Style::Random(2), random.u64(..)) };
        let for_text = STEPS_PER_OCTET * guide.octets() as i64;
        self.run(plan, self.steps() + for_text + 4 * parent.steps.min(INHERITED_STEPS))
    }

    /// What a mutant does on a case, and in how many steps. It may be slower than the original.
    pub fn check(self, case: &Case, changed: Changed, pass: Pass) -> (Check, i64) {
        let steps =
            if pass == Pass::Retry { self.fuel() } else { self.steps().max(4 * case.steps) };
        match &case.outcome {
            Outcome::Value(expected) => with_arena(|arena| {
                let Some(call) = self.call(arena, case) else { return (Check::Unknown, 0) };
                let mut machine = self.explainer.machine(arena, Some(changed.variant));
                machine.refuel(steps.min(self.fuel()));
                let check = self.compare(&mut machine, arena.alloc(call), expected, pass);
                (check.0, steps.min(self.fuel()) - check.1.max(0))
            }),
            _ => self.refute(Plan::replay(&case.input), Some(changed), steps, pass),
        }
    }

    /// The call that a case stands for.
    fn call<'s>(self, arena: &'s Arena, case: &Case) -> Option<Term<'s>>
    where
        't: 's,
    {
        let Some(mut parts) = case.input.plain_terms(arena) else {
            let machine = self.explainer.machine(arena, None);
            let mut builder = self.builder(machine, Plan::replay(&case.input), self.fuel());
            return Some(builder.recall(self.entry, case.input.path.len()).ok()?.call);
        };
        parts.insert(0, Term::leaf(Form::Definition(self.entry)));
        Some(if parts.len() == 1 { parts[0] } else { Term::node(arena, Form::App, &parts) })
    }

    /// Holds a call against its result in the book, and gives the steps that were left.
    fn compare<'s>(
        self,
        machine: &mut Machine<'s>,
        call: &'s Term<'s>,
        expected: &[Token],
        pass: Pass,
    ) -> (Check, i64) {
        let value = machine.delay(call, None);
        let (comparison, left) = (compare(expected, machine, value), machine.steps_left());
        let check = match comparison {
            Ok(Comparison::Equal) => Check::Agrees,
            Ok(Comparison::Unknown) => Check::Unknown,
            Ok(Comparison::Different) if pass == Pass::Quiet => Check::Fails(Failure::default()),
            Ok(Comparison::Different) => {
                machine.normal_form(value, 0).map_or(Check::OutOfSteps, |value| {
                    Check::Fails(Failure { value: shown(machine, &value), instance: String::new() })
                })
            }
            Err(_) => Check::OutOfSteps,
        };
        (check, left.min(machine.steps_left()))
    }

    /// Whether an instance of the statement is false, and in how many steps that was computed.
    pub fn refute(
        self,
        plan: Plan,
        changed: Option<Changed>,
        steps: i64,
        pass: Pass,
    ) -> (Check, i64) {
        with_arena(|arena| {
            let machine = self.explainer.machine(arena, changed.map(|it| it.variant));
            let steps = steps.min(self.fuel());
            let mut builder = self.builder(machine, plan, steps);
            let (claim, left) = (self.falsify(&mut builder), builder.machine().steps_left());
            let check = match claim {
                Ok(Some(claim)) if self.trusts(&builder.named, changed) => {
                    let failure =
                        (pass != Pass::Quiet).then(|| self.describe(builder.machine(), claim));
                    Check::Fails(failure.unwrap_or_default())
                }
                Ok(None) if builder.made == Input::default() => Check::Agrees,
                _ if left < 0 => Check::OutOfSteps,
                _ => Check::Unknown,
            };
            (check, steps - left.max(0))
        })
    }

    fn falsify<'s>(self, builder: &mut Builder<'s, '_>) -> Built<Option<Claim<'s>>> {
        let program = builder.machine().program;
        let ty = builder.machine().delay(program.item(self.entry).ty, None);
        let is_proved = program.book.definition(self.entry).is_some();
        let proof = if is_proved { Form::Definition(self.entry) } else { Form::Axiom(self.entry) };
        builder.falsify(Claim::new(Term::leaf(proof), ty))
    }

    /// Whether definitions that were passed as arguments really have their types. One that rests
    /// on an axiom, or on a check that the change may have broken, could meet a false hypothesis.
    fn trusts(self, arguments: &[EntryId], changed: Option<Changed>) -> bool {
        let checked = self.explainer.checked;
        let is_at_risk = |id: &EntryId, Changed { variant, site }| {
            let mut rechecked =
                checked.reached_by(site).iter().filter(|&&it| it != variant.definition);
            rechecked.any(|it| it == id || checked.dependents(*it).binary_search(id).is_ok())
        };
        arguments.iter().all(|id| {
            checked.program.graph.axioms(*id).is_empty()
                && !changed.is_some_and(|changed| is_at_risk(id, changed))
        })
    }

    fn describe<'s>(self, machine: &mut Machine<'s>, claim: Claim<'s>) -> Failure {
        machine.refuel(self.fuel() / 64);
        let computed = machine.normal_form(claim.ty, 0).or_else(|_| {
            machine.refuel(self.fuel());
            machine.reify(claim.ty, 0)
        });
        let value = computed.map_or_else(|_| "Empty".into(), |claim| shown(machine, &claim));
        Failure { value, instance: shown(machine, &claim.instance) }
    }
}
