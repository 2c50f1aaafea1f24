//! Running instructions.

mod primitives;
mod recorded;

use std::mem;

use super::Examples;
use super::calls::{Calls, DefinitionSet};
use super::code::{Code, Instruction, Operation};
use super::values::{Kind, Store, Value};
use crate::Arena;
use crate::kernel::program::Program;
use crate::primitive::{Answer, Literal, Width};
use crate::stack::{LEVELS_PER_GUARD, deep};

pub(super) struct Evaluator<'e> {
    program: &'e Program<'e>,
    code: &'e mut Code,
    store: &'e mut Store,
    calls: &'e mut Calls,
    /// The slots of the functions under way.
    stack: &'e mut Vec<Value>,
    /// The recorded calls that those have made so far.
    callees: &'e mut Vec<u32>,
    /// What has run in the innermost recorded call itself, and in the calls that it made.
    ran_here: DefinitionSet,
    ran_below: DefinitionSet,
    steps: u64,
    most_steps: u64,
    depth: u32,
    /// For the text that an operation makes.
    arena: &'e Arena,
}

impl<'e> Evaluator<'e> {
    pub fn new(examples: &'e mut Examples, program: &'e Program<'e>, most_steps: u64) -> Self {
        let Examples { code, store, calls, stack, callees, text: arena, .. } = examples;
        callees.clear();
        arena.reset();
        let (ran_here, ran_below) = Default::default();
        let (steps, depth) = (0, 0);
        Self {
            program,
            code,
            store,
            calls,
            stack,
            callees,
            ran_here,
            ran_below,
            steps,
            most_steps,
            depth,
            arena,
        }
    }

    /// Past the bound every call is unknown at once, and nothing more is recorded.
    pub fn is_exhausted(&self) -> bool {
        self.steps > self.most_steps
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The value of a recorded function of no arguments, and what ran for it.
    pub fn closed(&mut self, function: u32) -> (Value, DefinitionSet) {
        let value = self.call(function, self.stack.len());
        (value, mem::take(&mut self.ran_below))
    }

    #[cfg_attr(optimised, inline(always))]
    fn operand(&mut self, at: u32, frame: usize) -> Value {
        match self.code.instructions[at as usize].operation {
            Operation::Constant(value) => return value,
            Operation::Slot(slot) => {
                let value = self.stack[frame + slot as usize];
                if !value.head.is(Kind::Delayed) {
                    return value;
                }
            }
            _ => {}
        }
        self.nested(|evaluator| evaluator.run(at, frame))
    }

    #[cfg_attr(optimised, inline(always))]
    fn nested<T>(&mut self, level: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let is_guarded = self.depth.is_multiple_of(4 * LEVELS_PER_GUARD);
        let result = if is_guarded { guarded(|| level(self)) } else { level(self) };
        self.depth -= 1;
        result
    }

    #[inline(never)]
    fn run(&mut self, mut at: u32, mut frame: usize) -> Value {
        let height = self.stack.len();
        let value = loop {
            let Instruction { operation, first, count, .. } = self.code.instructions[at as usize];
            self.steps += u64::from(count);
            break match operation {
                Operation::Constant(value) => value,
                Operation::Slot(slot) => {
                    let mut value = self.stack[frame + slot as usize];
                    if value.head.is(Kind::Delayed) {
                        value = self.operand(value.head.position(), value.bits as usize);
                        self.stack[frame + slot as usize] = value;
                    }
                    value
                }
                Operation::Match(kind, slot) => {
                    // Only one arm is run.
                    self.steps -= u64::from(count - 1);
                    let scrutinee = self.operand(first, frame);
                    let arms = first + 1..first + count;
                    let Some(arm) = self.select(kind, scrutinee, arms, frame + slot as usize)
                    else {
                        break Value::UNKNOWN;
                    };
                    at = arm;
                    continue;
                }
                Operation::Call(function) | Operation::Recur(function) => {
                    let (top, callee) = (self.stack.len(), &self.code.functions[function as usize]);
                    let mut lazy = callee.lazy;
                    let is_recorded = callee.is_recorded && matches!(operation, Operation::Call(_));
                    for operand in first..first + count {
                        let value = match lazy & 1 {
                            0 => self.operand(operand, frame),
                            _ => Value::leaf(Kind::Delayed, operand, frame as u64),
                        };
                        self.stack.push(value);
                        lazy >>= 1;
                    }
                    if is_recorded {
                        break self.recorded_call(function, top);
                    }
                    let Some(entry) = self.enter(function, top) else { break Value::UNKNOWN };
                    (at, frame) = (entry, top);
                    continue;
                }
                Operation::Primitive(prim) => {
                    let a = self.operand(first, frame);
                    let b = if count > 1 { self.operand(first + 1, frame) } else { a };
                    if let (2, Some(width), Some(other)) = (count, a.width(), b.width()) {
                        let words = [Literal::Word(width, a.bits), Literal::Word(other, b.bits)];
                        match prim.compute(&words, self.arena) {
                            Some(Answer::Literal(Literal::Word(width, bits))) => {
                                break Value::word(width, bits);
                            }
                            Some(Answer::Bool(holds)) => {
                                break Value::leaf(Kind::Bool, (!holds).into(), 0);
                            }
                            _ => {}
                        }
                    }
                    let c = if count > 2 { self.operand(first + 2, frame) } else { a };
                    self.primitive(prim, &[a, b, c][..count as usize])
                }
                Operation::Successor => {
                    let less = self.operand(first, frame);
                    let more = less.bits.checked_add(1).filter(|_| less.head.is(Kind::Nat));
                    more.map_or(Value::UNKNOWN, |bits| Value { bits, ..less })
                }
                Operation::Build(constructor) | Operation::Closure(constructor) => {
                    if matches!(operation, Operation::Closure(_)) {
                        self.ran_here |= DefinitionSet::CLOSURES;
                    }
                    let top = self.stack.len();
                    self.stack.push(constructor);
                    self.push_operands(first..first + count, frame);
                    self.build(top)
                }
                Operation::Apply => {
                    let (function, top) = (self.operand(first, frame), self.stack.len());
                    self.push_operands(first + 1..first + count, frame);
                    self.apply(function, top)
                }
                Operation::Fold => self.fold(first, frame),
            };
        };
        self.stack.truncate(height);
        value
    }

    fn push_operands(&mut self, operands: std::ops::Range<u32>, frame: usize) {
        for operand in operands {
            let value = self.operand(operand, frame);
            self.stack.push(value);
        }
    }

    /// Takes a constructor and its fields off the stack.
    fn build(&mut self, from: usize) -> Value {
        let value = self.store.node(&self.stack[from..]);
        self.stack.truncate(from);
        value
    }

    /// The arm that fires, with its fields put into the slots.
    #[cfg_attr(optimised, inline(always))]
    fn select(
        &mut self,
        kind: Kind,
        on: Value,
        arms: std::ops::Range<u32>,
        slot: usize,
    ) -> Option<u32> {
        if !on.head.is(kind) {
            return None;
        }
        let predecessor = [Value { bits: on.bits.wrapping_sub(1), ..on }];
        let (position, fields): (u32, &[Value]) = match kind {
            Kind::Nat if on.bits == 0 => (0, &[]),
            Kind::Nat => (1, &predecessor),
            Kind::Atom => {
                let mut labels =
                    self.code.instructions[arms.end as usize..].iter().take(arms.len());
                let is_it = |it: &Instruction| matches!(it.operation, Operation::Constant(label) if label == on);
                (labels.position(is_it)? as u32, &[])
            }
            _ => (on.head.position(), self.store.fields(on)),
        };
        let arm = arms.start + position;
        if arm >= arms.end || self.code.instructions[arm as usize].binds as usize != fields.len() {
            return None;
        }
        for (at, field) in fields.iter().enumerate() {
            self.stack[slot + at] = *field;
        }
        Some(arm)
    }

    /// Applies a value to the arguments on the stack from `from` on, and takes them off.
    fn apply(&mut self, mut function: Value, from: usize) -> Value {
        let (mut next, end) = (from, self.stack.len());
        while next < end && function.head.is(Kind::Closure) {
            let (id, held) = (function.head.position(), self.store.fields(function));
            let missing = self.code.functions[id as usize].arity as usize - held.len();
            let is_saturated = end - next >= missing;
            self.stack.extend((!is_saturated).then_some(Value::leaf(Kind::Closure, id, 0)));
            held.iter().for_each(|value| self.stack.push(*value));
            (next..end.min(next + missing)).for_each(|at| self.stack.push(self.stack[at]));
            next += missing;
            function = if is_saturated { self.call(id, end) } else { self.build(end) };
        }
        self.stack.truncate(from);
        if next < end { Value::UNKNOWN } else { function }
    }

    #[inline(never)]
    fn fold(&mut self, first: u32, frame: usize) -> Value {
        let [mut total, step, octets] = [0, 1, 2].map(|at| self.operand(first + at, frame));
        if !octets.head.is(Kind::Bytes) || !step.head.is(Kind::Closure) {
            return Value::UNKNOWN;
        }
        let function = &self.code.functions[step.head.position() as usize];
        let held = self.store.fields(step).len();
        let ignores_rest = function.ignores_rest && function.arity as usize == held + 3;
        for at in 0..self.store.text(octets).len() {
            let (octet, top) = (self.store.text(octets)[at], self.stack.len());
            let mut rest = Value::UNKNOWN;
            if !ignores_rest {
                let text = self.store.text(octets)[at + 1..].to_vec();
                self.steps += text.len() as u64 / 32;
                rest = self.store.intern(Kind::Bytes, &text);
            }
            self.steps += 3;
            self.stack.extend([Value::word(Width::U8, octet.into()), rest, total]);
            total = self.apply(step, top);
            if self.is_exhausted() {
                break;
            }
        }
        total
    }

    /// Calls a function on the arguments on the stack from `frame` on, and takes them off.
    #[cfg_attr(optimised, inline(always))]
    fn call(&mut self, function: u32, frame: usize) -> Value {
        let value = if self.code.functions[function as usize].is_recorded {
            self.recorded_call(function, frame)
        } else {
            self.run_body(function, frame)
        };
        self.stack.truncate(frame);
        value
    }

    fn run_body(&mut self, function: u32, frame: usize) -> Value {
        self.enter(function, frame).map_or(Value::UNKNOWN, |entry| self.operand(entry, frame))
    }

    /// Makes room for a function's slots after its arguments, and gives its first instruction.
    #[cfg_attr(optimised, inline(always))]
    fn enter(&mut self, id: u32, frame: usize) -> Option<u32> {
        self.steps += 1;
        if self.is_exhausted() {
            return None;
        }
        let function = &self.code.functions[id as usize];
        let entry = match function.entry {
            Ok(entry) => entry,
            Err(definition) => {
                let body = &self.program.bodies[definition.0 as usize];
                self.code.compile(self.program, self.store, definition, body)
            }
        };
        let function = &self.code.functions[id as usize];
        self.ran_here |= function.owner;
        while self.stack.len() < frame + function.slots as usize {
            self.stack.push(Value::UNKNOWN);
        }
        Some(entry)
    }
}

#[cold]
#[inline(never)]
fn guarded<T>(level: impl FnOnce() -> T) -> T {
    deep(level)
}
