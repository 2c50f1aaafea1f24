//! Running instructions.

mod closures;
mod primitives;
mod recorded;

use std::mem;

use super::Examples;
use super::calls::Calls;
use super::code::{Code, Function};
use super::instruction::{Address, Instruction};
use super::reach::{Mark, Reach};
use super::values::{Kind, Store, Value};
use crate::Arena;
use crate::kernel::program::Program;
use crate::primitive::{Answer, Literal};
use crate::stack::{LEVELS_PER_GUARD, deep};

pub(super) struct Evaluator<'e> {
    program: &'e Program<'e>,
    code: &'e mut Code,
    store: &'e mut Store,
    calls: &'e mut Calls,
    /// The frames of the functions under way. Below each lies the way back.
    stack: &'e mut Vec<Value>,
    /// The recorded calls that those have made so far.
    callees: &'e mut Vec<u32>,
    /// What has run in the innermost recorded call itself, and in the calls that it made.
    ran_here: Reach,
    ran_below: Reach,
    steps: u64,
    most_steps: u64,
    depth: u32,
    /// For the text that an operation makes.
    arena: &'e Arena,
}

/// The next instruction, and where its frame begins on the stack.
#[derive(Clone, Copy)]
struct Position {
    next: usize,
    frame: usize,
}

impl Position {
    const BITS: u32 = 28;

    /// As a delayed argument, or as the way back from a call.
    #[inline]
    fn saved(self) -> Value {
        Value::small(Kind::Delayed as u8, (self.frame as u64) << Self::BITS | self.next as u64)
    }

    #[inline]
    fn of(saved: Value) -> Self {
        let bits = saved.bits();
        Self { next: (bits % (1 << Self::BITS)) as usize, frame: (bits >> Self::BITS) as usize }
    }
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

    fn give_up(&mut self) -> Value {
        self.steps = self.steps.max(self.most_steps + 1);
        Value::UNKNOWN
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    #[cfg_attr(optimised, inline(always))]
    fn nested<T>(&mut self, level: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let is_guarded = self.depth.is_multiple_of(2 * LEVELS_PER_GUARD);
        let result = if is_guarded { guarded(|| level(self)) } else { level(self) };
        self.depth -= 1;
        result
    }

    #[inline]
    fn make_room(&mut self, height: usize) {
        if self.stack.len() < height {
            self.stack.resize(height + 256, Value::UNKNOWN);
            if (height + self.code.instructions.len()) >> (Position::BITS - 4) != 0 {
                self.give_up();
            }
        }
    }

    /// Readies a function to run on a frame.
    #[inline]
    fn prepare(&mut self, function: u32, frame: usize) {
        if self.code.functions[function as usize].frame_size == Function::PENDING {
            self.code.compile(self.program, self.store, function);
        }
        self.make_room(frame + self.code.functions[function as usize].frame_size as usize);
    }

    /// Runs a function on the arguments that a frame begins with.
    #[inline]
    fn run(&mut self, function: u32, frame: usize) -> Value {
        if self.is_exhausted() {
            return Value::UNKNOWN;
        }
        self.prepare(function, frame);
        let function = &self.code.functions[function as usize];
        self.ran_here |= function.runs;
        self.stack[frame - 1] = Position { next: 0, frame }.saved();
        let start = Position { next: function.entry as usize, frame };
        self.nested(|evaluator| evaluator.execute(start))
    }

    #[inline(never)]
    fn execute(&mut self, mut at: Position) -> Value {
        loop {
            let Some(stopped) = self.simple_instructions(at) else { return self.give_up() };
            at = stopped;
            let register = |register: u32| at.frame + register as usize;
            let (top, value) = match self.code.instructions[at.next - 1] {
                Instruction::Halt => return self.stack[at.frame - 1],
                Instruction::RecordedCall { top, function } => {
                    (top, self.recorded_call(function, register(top) + 1))
                }
                Instruction::Apply { top, closure, arguments } => {
                    let closure = self.stack[register(closure)];
                    (top, self.apply(closure, register(top) + 1, arguments as usize))
                }
                Instruction::Binary { prim, top, left, right } => {
                    let operands = [left, right].map(|it| self.stack[register(it)]);
                    (top, self.operation(prim, operands))
                }
                Instruction::Operation { prim, top, first, count } => {
                    let value = match self.stack[register(first)..register(first + count)] {
                        [a] => self.operation(prim, [a]),
                        [a, b, c] => self.operation(prim, [a, b, c]),
                        _ => Value::UNKNOWN,
                    };
                    (top, value)
                }
                Instruction::NextOctet { octets, .. } => (octets + 3, self.rest(register(octets))),
                // These two found no room, and are run again.
                Instruction::Call { top, function } => {
                    self.prepare(function, register(top) + 1);
                    (at.next, self.steps) = (at.next - 1, self.steps - 1);
                    continue;
                }
                _ => {
                    self.make_room(2 * self.stack.len());
                    (at.next, self.steps) = (at.next - 1, self.steps - 1);
                    continue;
                }
            };
            if self.is_exhausted() {
                return Value::UNKNOWN;
            }
            self.stack[register(top)] = value;
        }
    }

    /// Runs up to and including an instruction that needs more than the code and the stack as they
    /// are. Gives nothing if a match is stuck, or the steps are used up.
    #[cfg_attr(optimised, inline(always))]
    fn simple_instructions(&mut self, at: Position) -> Option<Position> {
        let (code, functions) = (&self.code.instructions[..], &self.code.functions[..]);
        let (stack, Position { mut next, mut frame }) = (&mut self.stack[..], at);
        let mut steps = self.steps;
        macro_rules! register {
            ($register:expr) => {
                stack[frame + $register as usize]
            };
        }
        macro_rules! return_with {
            ($value:expr) => {{
                let value = $value;
                Position { next, frame } = Position::of(mem::replace(&mut stack[frame - 1], value));
            }};
        }
        loop {
            (next, steps) = (next + 1, steps + 1);
            match code[next - 1] {
                Instruction::Load { to, value } => register![to] = value,
                Instruction::Copy { to, from } => register![to] = register![from],
                Instruction::Jump { target } => next = target as usize,
                Instruction::Return { from } => return_with!(register![from]),
                Instruction::ReturnConstant { value } => return_with!(value),
                Instruction::Call { top, function } => {
                    let (function, inner) =
                        (&functions[function as usize], frame + top as usize + 1);
                    if steps > self.most_steps {
                        return None;
                    }
                    if inner + function.frame_size as usize > stack.len() {
                        break;
                    }
                    register![top] = Position { next, frame }.saved();
                    self.ran_here |= function.runs;
                    (next, frame) = (function.entry as usize, inner);
                }
                Instruction::Match { kind, top, on, arms } => {
                    let (on, arms) = (register![on], &code[next..next + arms as usize]);
                    let fields = &mut stack[frame + top as usize..];
                    let (mark, target) = select(self.store, (on, kind), arms, fields)?;
                    self.ran_here.add(mark);
                    next = target as usize;
                }
                Instruction::Lookup { kind, top, on, arms } => {
                    let (on, table) = (register![on], &code[next..next + arms as usize]);
                    match table.get(usize::from(on.position())) {
                        Some(&Instruction::Load { value, .. }) if on.is(kind) => {
                            register![top] = value
                        }
                        _ => return None,
                    }
                    next += table.len();
                }
                Instruction::Binary { prim, top, left, right } => {
                    let (a, b) = (register![left], register![right]);
                    let (Some(width), Some(other)) = (a.width(), b.width()) else { break };
                    let words = [Literal::Word(width, a.bits()), Literal::Word(other, b.bits())];
                    register![top] = match prim.compute(&words, self.arena) {
                        Some(Answer::Bool(holds)) => Value::truth(holds),
                        Some(Answer::Literal(Literal::Word(width, bits))) => {
                            self.store.number(width as u8, bits)
                        }
                        _ => break,
                    };
                }
                Instruction::Successor { top, from } => {
                    let less = register![from];
                    register![top] = match less.is(Kind::Nat) && less.bits() < Value::MOST_SMALL {
                        true => Value::small(Kind::Nat as u8, less.bits() + 1),
                        false => Value::UNKNOWN,
                    };
                }
                Instruction::Build { top, fields } => {
                    let parts = &stack[frame + top as usize..][..=fields as usize];
                    register![top] = self.store.node(parts);
                }
                Instruction::Close { top, fields } => {
                    self.ran_here.add(Mark::HOLDS_CODE);
                    let parts = &stack[frame + top as usize..][..=fields as usize];
                    register![top] = self.store.closure(parts);
                }
                Instruction::Delay { top, end, .. } => {
                    register![top] = Position { next, frame }.saved();
                    next = end as usize;
                }
                Instruction::Force { from, .. } if !register![from].is(Kind::Delayed) => next += 1,
                Instruction::Force { top, from } => {
                    let (origin, inner) = (Position::of(register![from]), frame + top as usize + 1);
                    let Instruction::Delay { live, frame_size, .. } = code[origin.next - 1] else {
                        unreachable!("a delayed argument's code follows its instruction")
                    };
                    if inner + frame_size as usize > stack.len() {
                        break;
                    }
                    register![top] = Position { next, frame }.saved();
                    (0..usize::from(live))
                        .for_each(|at| stack[inner + at] = stack[origin.frame + at]);
                    (next, frame) = (origin.next, inner);
                }
                Instruction::NextOctet { with_rest, octets, end } => {
                    let (text, index) = (register![octets], register![octets + 1].bits());
                    if !text.is(Kind::Bytes) || steps > self.most_steps {
                        return None;
                    }
                    let Some(&octet) = self.store.text(text).get(index as usize) else {
                        next = end as usize;
                        continue;
                    };
                    register![octets + 1] = Value::small(Kind::Nat as u8, index + 1);
                    register![octets + 2] = Value::octet(octet);
                    if with_rest {
                        break;
                    }
                }
                _ => break,
            }
        }
        self.steps = steps;
        Some(Position { next, frame })
    }
}

/// The arm that fires, with its fields put into the registers.
#[cfg_attr(optimised, inline(always))]
fn select(
    store: &Store,
    (on, kind): (Value, Kind),
    arms: &[Instruction],
    registers: &mut [Value],
) -> Option<(Mark, Address)> {
    let (position, count) = match kind {
        _ if !on.is(kind) => return None,
        Kind::Nat if on.bits() == 0 => (0, 0),
        Kind::Nat => {
            registers[0] = Value::small(Kind::Nat as u8, on.bits() - 1);
            (1, 1)
        }
        Kind::Atom => {
            let is_it = |arm: &_| matches!(*arm, Instruction::Arm { label, .. } if label == on);
            (arms.iter().position(is_it)?, 0)
        }
        _ => (usize::from(on.position()), on.field_count()),
    };
    let &Instruction::Arm { mark, binds, target, .. } = arms.get(position)? else { return None };
    if usize::from(binds) != count {
        return None;
    }
    if count > 0 && kind != Kind::Nat {
        // A loop of unknown length would become a call of memcpy, which costs more for so few.
        for (at, field) in store.fields(on).iter().enumerate() {
            *registers.get_mut(at)? = *field;
        }
    }
    Some((mark, target))
}

#[cold]
#[inline(never)]
fn guarded<T>(level: impl FnOnce() -> T) -> T {
    deep(level)
}
