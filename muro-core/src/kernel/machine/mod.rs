//! Lazy evaluation and conversion. Untyped and total: any term gets stuck or runs out of fuel.

mod builtins;
mod constants;
mod convert;
mod equivalent;
mod eval;
mod fingerprint;
mod identical;
mod mismatches;
mod quote;
mod stuck;
mod trace;
mod value;

use std::cell::Cell;
use std::slice;

pub(crate) use trace::Trace;
pub(crate) use value::{Env, Thunk, Thunks, Value, address, lookup};

use super::fuel::{Exhausted, Fuel, Reduced};
use super::program::{Body, Program, Variant};
use super::term::{COMPUTED, Form, Term};
use crate::Arena;
use crate::book::EntryId;
use crate::primitive::{Literal, Prim};
use crate::stack::{LEVELS_PER_GUARD, deep};

/// The state of one check. Nothing is shared between two, so no check can sway another.
pub(crate) struct Machine<'a> {
    pub arena: &'a Arena,
    pub program: &'a Program<'a>,
    /// The replaced definition, or an id that no entry has.
    replaced: (EntryId, &'a Body<'a>),
    trace: Option<&'a mut Trace>,
    fuel: Fuel,
    steps: i64,
    /// Steps that a comparison may take once it is deep inside stuck matches.
    deep_steps: i64,
    depth: u32,
    /// How often conversion needed the value of a term that does not show it.
    computations: u64,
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
            trace: None,
            fuel,
            steps: fuel.steps(),
            deep_steps: fuel.deep_steps(),
            depth: 0,
            computations: 0,
            constants: Default::default(),
            mismatches: Default::default(),
            stuck: Default::default(),
        }
    }

    pub fn with_variant(self, variant: &'a Variant<'a>) -> Self {
        Self { replaced: (variant.definition, &variant.body), ..self }
    }

    pub fn with_trace(self, trace: &'a mut Trace) -> Self {
        Self { trace: Some(trace), ..self }
    }

    /// Lets comparisons go on for longer deep inside stuck matches.
    pub fn with_more_deep_steps(self, more: i64) -> Self {
        Self { deep_steps: self.deep_steps + more, ..self }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn computations(&self) -> u64 {
        self.computations
    }

    /// Makes the machine usable again, also after it ran out, with this many steps.
    pub fn refuel(&mut self, steps: i64) {
        self.steps = steps;
        (self.mismatches, self.stuck) = Default::default();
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
        if id == self.replaced.0 { self.replaced.1 } else { &self.program.bodies[id.0 as usize] }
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

    #[cfg_attr(optimised, inline(always))]
    pub fn value(&self, value: Value<'a>) -> &'a Value<'a> {
        self.arena.alloc(value)
    }

    /// A term, not yet evaluated.
    #[cfg_attr(optimised, inline(always))]
    pub fn delay(&self, term: &'a Term<'a>, env: Env<'a>) -> &'a Thunk<'a> {
        self.delay_if::<true>(term, env)
    }

    #[cfg_attr(optimised, inline(always))]
    fn delay_if<const TRACED: bool>(&self, term: &'a Term<'a>, env: Env<'a>) -> &'a Thunk<'a> {
        // Until a traced variable has been used it keeps its node, so that its use is seen.
        let unseen = || self.trace.as_ref().is_some_and(|trace| !trace.has(term.node));
        match term.form {
            Form::Local(index) if !(TRACED && unseen()) => lookup(env, index),
            _ => self.arena.alloc(Thunk { term, env, value: Cell::new(None) }),
        }
    }

    #[inline(never)]
    pub fn delay_all(&self, terms: &'a [Term<'a>], env: Env<'a>) -> Thunks<'a> {
        self.delay_all_if::<true>(terms, env)
    }

    #[cfg_attr(optimised, inline(always))]
    fn delay_all_if<const TRACED: bool>(&self, terms: &'a [Term<'a>], env: Env<'a>) -> Thunks<'a> {
        match terms {
            [] => &[],
            [a] => self.arena.alloc([self.delay_if::<TRACED>(a, env)]),
            [a, b] => {
                self.arena.alloc([self.delay_if::<TRACED>(a, env), self.delay_if::<TRACED>(b, env)])
            }
            [first, rest @ ..] => {
                let thunks = self
                    .arena
                    .alloc_slice_fill_copy(terms.len(), self.delay_if::<TRACED>(first, env));
                for (thunk, term) in thunks[1..].iter_mut().zip(rest) {
                    *thunk = self.delay_if::<TRACED>(term, env);
                }
                thunks
            }
        }
    }

    /// A value in the place of a term.
    #[cfg_attr(optimised, inline(always))]
    pub fn computed(&self, value: &'a Value<'a>) -> &'a Thunk<'a> {
        self.arena.alloc(Thunk { term: &COMPUTED, env: None, value: Cell::new(Some(value)) })
    }

    pub fn literal(&self, literal: Literal<'a>) -> &'a Thunk<'a> {
        self.computed(self.value(Value::Literal(literal)))
    }

    pub fn keyword(&self, prim: Prim) -> &'a Thunk<'a> {
        self.delay(Term::keyword(prim), None)
    }

    /// The unreduced term that has this head, which binds nothing, and these operands.
    pub fn build(&self, form: Form, operands: &[&'a Thunk<'a>]) -> &'a Thunk<'a> {
        if let (Form::Constructor(..) | Form::Data(_) | Form::Axiom(_), [_, ..]) = (form, operands)
        {
            return self.applied(self.build(form, &[]), operands);
        }
        let term = Term { parts: Term::locals(self.arena, operands.len()), ..Term::leaf(form) };
        self.delay(self.arena.alloc(term), self.extend(None, self.arena.alloc_slice_copy(operands)))
    }

    /// An application, unreduced.
    pub fn applied(&self, function: &'a Thunk<'a>, arguments: &[&'a Thunk<'a>]) -> &'a Thunk<'a> {
        if arguments.is_empty() {
            return function;
        }
        let term =
            Term { parts: Term::locals(self.arena, arguments.len() + 1), ..Term::leaf(Form::App) };
        self.delay(self.arena.alloc(term), self.extend(None, self.join(&[function], arguments)))
    }

    pub fn join(&self, front: &[&'a Thunk<'a>], back: &[&'a Thunk<'a>]) -> Thunks<'a> {
        self.arena.alloc_slice_fill_with(front.len() + back.len(), |at| {
            *front.get(at).unwrap_or_else(|| &back[at - front.len()])
        })
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn extend(&self, parent: Env<'a>, slots: Thunks<'a>) -> Env<'a> {
        if slots.is_empty() {
            parent
        } else {
            Some(self.arena.alloc(value::Frame { parent, slots }))
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn bind(&self, parent: Env<'a>, thunk: &'a Thunk<'a>) -> Env<'a> {
        self.extend(parent, slice::from_ref(self.arena.alloc(thunk)))
    }

    pub fn variable(&self, level: usize) -> &'a Thunk<'a> {
        self.computed(self.value(Value::Variable(level as u32)))
    }

    /// New variables, with the places from `first` on.
    pub fn variables(&self, first: usize, count: usize) -> Thunks<'a> {
        self.arena.alloc_slice_fill_with(count, |at| self.variable(first + at))
    }

    /// Two environments with the same new variables. Equal ones stay equal by address.
    fn open_both(&self, left: Env<'a>, right: Env<'a>, count: u32) -> (Env<'a>, Env<'a>) {
        if count == 0 {
            return (left, right);
        }
        let variables = self.variables(0, count as usize);
        let opened = self.extend(left, variables);
        (
            opened,
            if address(left) == address(right) { opened } else { self.extend(right, variables) },
        )
    }

    /// The term that was passed for a variable, however many calls ago.
    #[cfg_attr(optimised, inline(always))]
    pub fn peel(&mut self, mut thunk: &'a Thunk<'a>) -> &'a Thunk<'a> {
        loop {
            self.look(thunk.term);
            let Form::Local(index) = thunk.term.form else { return thunk };
            thunk = lookup(thunk.env, index);
        }
    }

    /// A part of a term, as it would stand there after substitution.
    pub fn part(&mut self, of: &'a Thunk<'a>, at: usize) -> &'a Thunk<'a> {
        self.peel(self.delay(&of.term.parts[at], of.env))
    }

    /// The head of an application as it would stand after substitution.
    pub fn head(&mut self, mut thunk: &'a Thunk<'a>) -> Form {
        loop {
            thunk = self.peel(thunk);
            let head = thunk.term.spine().0;
            self.look(head);
            match head.form {
                Form::Local(index) => thunk = lookup(thunk.env, index),
                form => return form,
            }
        }
    }

    /// The arguments that go with [`Self::head`].
    pub fn arguments(&mut self, mut thunk: &'a Thunk<'a>) -> Thunks<'a> {
        let mut later: Thunks = &[];
        loop {
            thunk = self.peel(thunk);
            let (head, arguments) = thunk.term.spine();
            let arguments = self.delay_all(arguments, thunk.env);
            later = if later.is_empty() { arguments } else { self.join(arguments, later) };
            let Form::Local(index) = head.form else { return later };
            thunk = lookup(thunk.env, index);
        }
    }
}

impl<'a> AsMut<Self> for Machine<'a> {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}
