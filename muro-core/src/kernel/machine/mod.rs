//! Lazy evaluation and conversion. Untyped and total: any term gets stuck or runs out of fuel.

mod builtins;
mod constants;
mod convert;
mod eval;
mod fingerprint;
mod identical;
mod log;
mod mismatches;
mod quote;
mod reference;
mod sharing;
mod stuck;
mod thunks;
mod trace;
mod value;

pub(crate) use log::Log;
pub(crate) use trace::Trace;
pub(crate) use value::{Env, Thunk, Thunks, Value, address, lookup};

use super::fuel::{Exhausted, Fuel, Reduced};
use super::program::{Body, Entries, FlippedUnfolds, Item, Program};
use super::term::{COMPUTED, Form, Term};
use crate::Arena;
use crate::book::EntryId;
use crate::stack::{LEVELS_PER_GUARD, deep};

/// The state of one check. Nothing is shared between two, so no check can sway another.
pub(crate) struct Machine<'a> {
    pub arena: &'a Arena,
    pub program: &'a Program<'a>,
    /// The replaced definition, or an id that no entry has.
    replaced: (EntryId, &'a Body<'a>),
    added: &'a [(Item<'a>, Body<'a>)],
    flipped: &'a FlippedUnfolds,
    trace: Option<&'a mut Trace>,
    /// Is written only by a machine that has a trace.
    pub log: Option<Log<'a>>,
    /// Whether evaluation takes its slower path, which keeps the trace and the reference's depth.
    instrumented: bool,
    /// How deep the reference would be here, if the machine is held to the reference's limits.
    reference_depth: Option<u32>,
    /// Whether the arguments of reusable binders are marked; see `sharing.rs`.
    marks_arguments: bool,
    fuel: Fuel,
    steps: i64,
    /// Steps that a comparison may take once it is deep inside stuck matches.
    deep_steps: i64,
    depth: u32,
    /// How often an operation was left stuck.
    pub stuck_operations: u64,
    constants: constants::Constants<'a>,
    mismatches: mismatches::Mismatches,
    stuck: stuck::StuckPath,
}

impl<'a> Machine<'a> {
    pub fn new(arena: &'a Arena, program: &'a Program<'a>, fuel: Fuel) -> Self {
        static NO_BODY: Body = Body {
            term: &COMPUTED,
            inner: &COMPUTED,
            arity: 0,
            matched: None,
            recursive: false,
            grades: false,
            unfolds: false,
        };
        Self {
            arena,
            program,
            replaced: (EntryId(u32::MAX), &NO_BODY),
            added: &[],
            flipped: &program.flipped,
            trace: None,
            log: None,
            instrumented: false,
            reference_depth: None,
            marks_arguments: program.reads_arguments,
            fuel,
            steps: fuel.steps(),
            deep_steps: fuel.deep_steps(),
            depth: 0,
            stuck_operations: 0,
            constants: Default::default(),
            mismatches: Default::default(),
            stuck: Default::default(),
        }
    }

    /// Gives one definition another body.
    pub fn with_body(self, definition: EntryId, body: &'a Body<'a>) -> Self {
        Self { replaced: (definition, body), ..self }
    }

    pub fn with_flipped(self, flipped: &'a FlippedUnfolds) -> Self {
        Self { flipped, ..self }
    }

    pub(super) fn with_added(self, added: &'a [(Item<'a>, Body<'a>)]) -> Self {
        Self { added, marks_arguments: true, ..self }
    }

    pub fn with_trace(self, trace: &'a mut Trace) -> Self {
        Self { trace: Some(trace), instrumented: true, ..self }
    }

    pub fn into_trace(self) -> Option<&'a mut Trace> {
        self.trace
    }

    /// Lets comparisons go on for longer deep inside stuck matches.
    pub fn with_more_deep_steps(self, more: i64) -> Self {
        Self { deep_steps: self.deep_steps + more, ..self }
    }

    /// Whether a recursive definition has ever been unfolded.
    pub fn has_recursed(&self) -> bool {
        self.stuck.recursions > 0
    }

    /// Makes the machine usable again, also after it ran out, with this many steps.
    pub fn refuel(&mut self, steps: i64) {
        self.steps = steps;
        let recursions = self.stuck.recursions;
        (self.mismatches, self.stuck) = Default::default();
        self.stuck.recursions = recursions;
    }

    /// Does work between two comparisons, on a budget of its own.
    pub fn on_the_side<T>(&mut self, steps: i64, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.steps, steps);
        let result = work(self);
        self.refuel(before);
        result
    }

    /// How many nodes the trace holds.
    pub fn traced(&self) -> usize {
        self.trace.as_ref().map_or(0, |trace| trace.count())
    }

    pub fn steps_left(&self) -> i64 {
        self.steps
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn body(&self, id: EntryId) -> &'a Body<'a> {
        let (bodies, at) = (&self.program.bodies, id.0 as usize);
        if id == self.replaced.0 {
            return self.replaced.1;
        }
        bodies.get(at).unwrap_or_else(|| &self.added[at - bodies.len()].1)
    }

    pub fn entries(&self) -> Entries<'a> {
        Entries { program: self.program, added: self.added }
    }

    #[inline]
    pub fn item(&self, id: EntryId) -> &'a Item<'a> {
        self.entries().item(id)
    }

    /// Whether an unfold is that of a family, not of a stream.
    pub fn is_family(&self, unfold: &Term) -> bool {
        (unfold.form == Form::Unfold { family: true }) != self.flipped.contains(unfold)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn spend(&mut self, steps: usize) -> Reduced<()> {
        self.steps -= steps as i64;
        if self.steps < 0 { Err(Exhausted) } else { Ok(()) }
    }

    /// Notes that the check depends on this node. Whatever reads a node's form must call it.
    #[cfg_attr(optimised, inline(always))]
    pub fn look(&mut self, term: &Term) {
        if let Some(trace) = &mut self.trace {
            trace.add(term.node);
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn look_if<const TRACED: bool>(&mut self, term: &Term) {
        if TRACED {
            self.look(term);
        }
    }

    /// Runs one level of a recursion that is bounded by fuel.
    #[cfg_attr(optimised, inline(always))]
    pub fn nested<S: AsMut<Self>, T, E: From<Exhausted>>(
        state: &mut S,
        level: impl FnOnce(&mut S) -> Result<T, E>,
    ) -> Result<T, E> {
        #[cold]
        #[inline(never)]
        fn guarded<'a, S: AsMut<Machine<'a>>, T, E: From<Exhausted>>(
            state: &mut S,
            level: impl FnOnce(&mut S) -> Result<T, E>,
        ) -> Result<T, E> {
            let machine = state.as_mut();
            machine.spend(0)?;
            if machine.depth < machine.fuel.depth() {
                deep(|| level(state))
            } else {
                Err(Exhausted.into())
            }
        }
        let machine = state.as_mut();
        machine.depth += 1;
        let result = if machine.depth.is_multiple_of(LEVELS_PER_GUARD) {
            guarded(state, level)
        } else {
            level(state)
        };
        state.as_mut().depth -= 1;
        result
    }
}

impl<'a> AsMut<Self> for Machine<'a> {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}
