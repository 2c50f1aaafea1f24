//! A proof as the list of the conversions that it needs.
//!
//! Each entry is typed once more, with its conversions put aside. If that never looks at a node,
//! typing takes the same course under every change of it and asks for the same conversions. Of
//! those, only the ones that looked at the node can end differently.

use std::cell::RefCell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use bumpalo::collections::Vec as ArenaVec;

use super::Variant;
use crate::Arena;
use crate::book::EntryId;
use crate::kernel::Checked;
use crate::kernel::machine::{Machine, Thunk, Trace};
use crate::kernel::term::Term;
use crate::kernel::typing::{Observer, Type, Typer};
use crate::order::OrderBy;
use crate::syntax::NodeId;

/// What a survey builds is kept, so one that takes more steps than this is given up.
const MOST_STEPS: i64 = 50_000;

/// What is known of each entry that has been asked about. Threads share it.
pub(crate) struct Surveys<'s>(Vec<Slot<'s>>);

#[derive(Default)]
struct Slot<'s> {
    /// Whether some thread has set out to make it.
    is_claimed: AtomicBool,
    survey: OnceLock<Option<Survey<'s>>>,
}

struct Survey<'s> {
    /// The nodes that typing itself looked at, in order.
    reach: &'s [NodeId],
    obligations: &'s [Obligation<'s>],
}

/// Two terms under some variables.
#[derive(Clone, Copy)]
struct Obligation<'s> {
    variables: usize,
    sides: &'s [Term<'s>; 2],
    /// The nodes that their conversion looked at, in order.
    reach: &'s [NodeId],
}

/// One thread's way to the surveys.
pub(crate) struct Obligations<'s> {
    checked: &'s Checked<'s>,
    surveys: &'s Surveys<'s>,
    /// Holds the surveys that this thread makes.
    arena: &'s Arena,
    trace: Option<&'s mut Trace>,
}

impl Surveys<'_> {
    pub fn new(checked: &Checked) -> Self {
        Self(checked.book().ids().map(|_| Slot::default()).collect())
    }
}

impl<'s> Obligations<'s> {
    pub fn new(
        checked: &'s Checked<'s>,
        surveys: &'s Surveys<'s>,
        (arena, trace): &'s mut (Arena, Trace),
    ) -> Self {
        Self { checked, surveys, arena, trace: Some(trace) }
    }

    /// Surveys an entry unless another thread does, which would otherwise be waited for.
    pub(super) fn claim(&mut self, entry: EntryId, scratch: &mut Arena) {
        let Slot { is_claimed, survey } = &self.surveys.0[entry.0 as usize];
        if survey.get().is_none() && !is_claimed.swap(true, Ordering::Relaxed) {
            self.survey_of(entry, scratch);
        }
    }

    fn survey_of(&mut self, entry: EntryId, scratch: &mut Arena) -> Option<&'s Survey<'s>> {
        let slot = &self.surveys.0[entry.0 as usize];
        slot.survey.get_or_init(|| self.survey(entry, scratch)).as_ref()
    }

    /// Whether an entry that is alone in its block still checks, if its conversions tell.
    pub(super) fn hold(
        &mut self,
        entry: EntryId,
        variant: &Variant,
        scratch: &mut Arena,
    ) -> Option<bool> {
        let checked = self.checked;
        let has_site =
            |reach: &[NodeId]| reach.binary_search_by_key(&variant.site.0, |it| it.0).is_ok();
        let survey = self.survey_of(entry, scratch).filter(|survey| !has_site(survey.reach))?;
        scratch.reset();
        let machine = checked.machine(scratch).with_more_deep_steps(4 * checked.steps_of(entry));
        let mut machine = machine.with_variant(variant);
        // Near the end of the fuel, only the whole check can tell whether it lasts.
        machine.refuel(checked.fuel().steps() / 2 - checked.steps_of(entry));
        for obligation in survey.obligations.iter().filter(|it| has_site(it.reach)) {
            let [left, right] = obligation.opened(&machine);
            if !machine.convertible(left, right).ok()? {
                return (!Typer::new(machine).coerces(left, right).ok()?).then_some(false);
            }
        }
        Some(true)
    }

    fn survey(&mut self, entry: EntryId, scratch: &mut Arena) -> Option<Survey<'s>> {
        let (checked, arena) = (self.checked, self.arena);
        // An example is one conversion already.
        if checked.program.bodies[entry.0 as usize].term.parts.is_empty() {
            return None;
        }
        // A term that is written out does not show which arguments had been reduced.
        if checked.program.reads_arguments {
            return None;
        }
        let collector = &*arena.alloc(Collector(RefCell::new(ArenaVec::new_in(arena))));
        let mut machine = checked.first_check_machine(arena).with_trace(self.trace.take()?);
        machine.refuel(MOST_STEPS);
        let mut typer = Typer::new(machine).with_observer(collector);
        let typed = typer.entry(entry, checked.program.graph.block(entry));
        let trace = self.trace.insert(typer.machine.into_trace()?);
        let sorted = |mut nodes: Vec<NodeId>| {
            nodes.order_by(|node| node.0);
            &*arena.alloc_slice_copy(&nodes)
        };
        let reach = sorted(trace.take());
        if typed.into_error().is_some() || !typer.wrong_sorts.is_empty() {
            return None;
        }
        let obligations = collector.0.replace(ArenaVec::new_in(arena)).into_bump_slice_mut();
        for obligation in &mut *obligations {
            // Each gets a machine of its own, lest it find a value that another has computed.
            scratch.reset();
            let mut machine = checked.first_check_machine(scratch).with_trace(trace);
            let [left, right] = obligation.opened(&machine);
            let holds = machine.convertible(left, right);
            obligation.reach = sorted(trace.take());
            holds.ok().filter(|&holds| holds)?;
        }
        Some(Survey { reach, obligations })
    }
}

impl<'s> Obligation<'s> {
    fn opened(&self, machine: &Machine<'s>) -> [&'s Thunk<'s>; 2] {
        let env = machine.extend(None, machine.variables(0, self.variables));
        self.sides.each_ref().map(|side| machine.delay(side, env))
    }
}

struct Collector<'s>(RefCell<ArenaVec<'s, Obligation<'s>>>);

impl<'s> Observer<'s> for Collector<'s> {
    fn skips_conversion(&self, typer: &mut Typer<'s>, pair: [Type<'s>; 2]) -> bool {
        let variables = typer.scope().len();
        let machine = &mut typer.machine;
        let [left, right] = pair.map(|side| machine.peel(side));
        if left.term.parts.is_empty() && right.term.parts.is_empty() {
            return false;
        }
        if machine.identical(left, right) == Ok(true) {
            return true;
        }
        let [Ok(left), Ok(right)] = [left, right].map(|side| machine.reify(side, variables)) else {
            return false;
        };
        let sides = machine.arena.alloc([left, right]);
        self.0.borrow_mut().push(Obligation { variables, sides, reach: &[] });
        true
    }
}
