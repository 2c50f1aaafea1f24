//! Compiling calls, and the bodies of small definitions in their place.

use std::mem;

use super::{Compiler, Variable};
use crate::book::EntryId;
use crate::kernel::term::{Form, Term};
use crate::recheck::examples::instruction::{Instruction, Register};
use crate::recheck::examples::strategy::Strategy;

/// How deep inlined bodies may lie in each other. Each level can multiply the code.
const MOST_INLINED_DEPTH: u32 = 3;

impl<'c> Compiler<'c> {
    pub(super) fn apply(&mut self, closure: Register, arguments: &'c [Term<'c>], top: Register) {
        if !arguments.is_empty() {
            let arguments = self.push_all(arguments, top + 1);
            self.emit(Instruction::Apply { top, closure, arguments });
        }
    }

    pub(super) fn call(&mut self, callee: EntryId, arguments: &'c [Term<'c>], top: Register) {
        let definition = self.code.definition(self.program, callee);
        let (function, Strategy { mut lazy, is_recorded, is_loop, .. }) =
            (definition.function, definition.strategy);
        for (argument, top) in arguments.iter().zip(top + 1..) {
            match self.in_register(argument) {
                _ if lazy & 1 == 0 => self.push(argument, top),
                Some(Variable::Register(from) | Variable::Lazy(from)) => self.copy(top, from),
                _ if self.constant(argument).is_some() => self.push(argument, top),
                _ => self.delay(argument, top),
            }
            lazy >>= 1;
        }
        self.emit(match is_recorded && !(is_loop && self.definition == Some(callee)) {
            true => Instruction::RecordedCall { top, function },
            false => Instruction::Call { top, function },
        });
    }

    /// The variable that a term is, if it has a register.
    fn in_register(&self, term: &Term) -> Option<Variable<'c>> {
        let Form::Local(index) = term.form else { return None };
        Some(self.variable(index)).filter(|it| !matches!(it, Variable::Argument(..)))
    }

    fn delay(&mut self, argument: &'c Term<'c>, top: Register) {
        let registers = self.scope.iter().map(|variable| match *variable {
            Variable::Register(register) | Variable::Lazy(register) => register + 1,
            Variable::Argument(..) => 0,
        });
        let Ok(live) = registers.max().unwrap_or(0).try_into() else {
            return self.push(argument, top);
        };
        self.reserve(top);
        let start = self.emit(Instruction::Halt);
        let frame_size = self.apart(argument, u32::from(live));
        self.code.instructions[start] =
            Instruction::Delay { live, top, end: self.here(), frame_size };
    }

    /// Compiles a call as the body of its definition, if that is small.
    pub(super) fn inline(
        &mut self,
        call: &'c Term<'c>,
        top: Register,
        is_result: bool,
    ) -> Option<Register> {
        let (&Term { form: Form::Definition(callee), .. }, arguments) = call.spine() else {
            return None;
        };
        let body = &self.program.bodies[callee.0 as usize];
        if !self.inlines
            || self.inlined_depth == MOST_INLINED_DEPTH
            || self.code.patched == Some(callee)
            || body.arity as usize != arguments.len()
        {
            return None;
        }
        let definition = self.code.definition(self.program, callee);
        let Strategy { is_inlined: true, repeated, .. } = definition.strategy else { return None };
        self.inlined.add(definition.mark);
        if let Some(caller) = self.definition
            && definition.inlined_in.last() != Some(&caller)
        {
            definition.inlined_in.push(caller);
        }

        let (outside, mut free) = (self.scope.len(), top);
        let mut parameters = Vec::with_capacity(arguments.len());
        for (at, argument) in arguments.iter().enumerate() {
            parameters.push(self.in_register(argument).unwrap_or_else(|| {
                if repeated >> at & 1 == 0 {
                    return Variable::Argument(argument, outside);
                }
                free += 1;
                Variable::Register(self.operand(argument, free - 1))
            }));
        }
        self.scope.extend(parameters);
        let marks_arms = mem::take(&mut self.marks_arms);
        self.inlined_depth += 1;
        let from = self.put(body.inner, free, is_result);
        (self.inlined_depth, self.marks_arms) = (self.inlined_depth - 1, marks_arms);
        self.scope.truncate(outside);
        if from > top && !is_result {
            self.copy(top, from);
        }
        Some(from.min(top))
    }

    /// Compiles the argument of an inlined call, in the scope of that call.
    pub(super) fn argument(
        &mut self,
        term: &'c Term<'c>,
        depth: usize,
        top: Register,
        is_result: bool,
    ) -> Register {
        let inner = self.scope.split_off(depth);
        self.inlined_depth -= 1;
        let from = self.put(term, top, is_result);
        self.inlined_depth += 1;
        self.scope.extend(inner);
        from
    }
}
