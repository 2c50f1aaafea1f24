//! Compiling the forms that bind variables: matches, folds and λs.

use std::mem;

use super::{Compiler, Variable};
use crate::kernel::term::{Form, Term};
use crate::primitive::Literal;
use crate::recheck::examples::code::Function;
use crate::recheck::examples::instruction::{Instruction, Register};
use crate::recheck::examples::reach::Mark;
use crate::recheck::examples::values::{Kind, Value};
use crate::syntax::{MatchSort, NodeId};

impl<'c> Compiler<'c> {
    /// A match or a let. In result position each arm returns; elsewhere it ends at `top`.
    pub(super) fn cases(&mut self, term: &'c Term<'c>, top: Register, is_result: bool) {
        let (kind, bodies) = match term.form {
            Form::Match(MatchSort::Nat) => (Kind::Nat, term.arm_bodies()),
            Form::Match(MatchSort::Atom) => (Kind::Atom, term.arm_bodies()),
            Form::Match(MatchSort::Bool) => (Kind::Bool, term.arm_bodies()),
            Form::Match(MatchSort::Opt) => (Kind::Opt, term.arm_bodies()),
            Form::Match(MatchSort::Data) => (Kind::Data, term.arm_bodies()),
            _ => (Kind::Pair, &term.parts[1..]),
        };
        let marks_arms = mem::take(&mut self.marks_arms);
        let is_marked = marks_arms && is_result && term.node != NodeId::BUILT;
        let on = self.operand(term.scrutinee(), top);
        if !is_marked && self.lookup((kind, on), bodies, top) {
            self.marks_arms = marks_arms;
            if is_result {
                self.emit(Instruction::Return { from: top });
            }
            return;
        }
        let first = self.emit(Instruction::Match { kind, top, on, arms: bodies.len() as u32 }) + 1;
        self.code.instructions.resize(first + bodies.len(), Instruction::Halt);
        if is_marked {
            self.code.first_arms.insert(term.node, first as u32);
        }
        let (outside, place, mut exits) = (self.scope.len(), self.place, Vec::new());
        for (at, body) in bodies.iter().enumerate() {
            // A mark says nothing without that of its definition, so any will do for the others.
            let mark = Mark::of_arm(if is_marked { self.code.marked_arms } else { 0 });
            let label = match kind {
                Kind::Atom => self.store.value_of(Literal::Atom(term.arms()[at].label)),
                _ => Value::UNKNOWN,
            };
            let (binds, target) = (body.binds.try_into().unwrap_or(u16::MAX), self.here());
            self.code.instructions[first + at] = Instruction::Arm { mark, binds, target, label };
            self.scope.extend((top..top + body.binds).map(Variable::Register));
            if is_result {
                self.code.marked_arms += usize::from(is_marked);
                (self.place, self.marks_arms) = (place.with(mark), is_marked);
                self.tail(body, top + body.binds);
            } else {
                let from = self.operand(body, top + body.binds);
                self.copy(top, from);
                exits.push(self.emit(Instruction::Halt));
            }
            self.scope.truncate(outside);
        }
        (self.place, self.marks_arms) = (place, marks_arms);
        let target = self.here();
        exits.into_iter().for_each(|at| self.code.instructions[at] = Instruction::Jump { target });
    }

    /// Compiles a match as a table, if its arms are all constants.
    fn lookup(&mut self, (kind, on): (Kind, Register), bodies: &[Term], top: Register) -> bool {
        let start = self.emit(Instruction::Lookup { kind, top, on, arms: bodies.len() as u32 });
        for body in bodies {
            let is_simple = body.binds == 0 && matches!(kind, Kind::Data | Kind::Bool);
            let Some(value) = is_simple.then(|| self.constant(body)).flatten() else {
                self.code.instructions.truncate(start);
                return false;
            };
            self.emit(Instruction::Load { to: top, value });
        }
        true
    }

    /// A loop, with a step that is written as λs in line.
    pub(super) fn fold(&mut self, [first_total, step, text]: [&'c Term<'c>; 3], top: Register) {
        let [total, octets, index, octet, rest, free] = [0, 1, 2, 3, 4, 5].map(|at| top + at);
        self.push(first_total, total);
        self.push(text, octets);
        self.emit(Instruction::Load { to: index, value: Value::small(Kind::Nat as u8, 0) });
        let body = step.leading(Form::Lambda).nth(2).map(Term::body);
        let closure = if body.is_none() { self.operand(step, free) } else { free };
        let start = self.emit(Instruction::Halt);
        let from = if let Some(body) = body {
            self.scope.extend([octet, rest, total].map(Variable::Register));
            let from = self.operand(body, free);
            self.scope.truncate(self.scope.len() - 3);
            from
        } else {
            let top = free + 1;
            (top + 1..).zip([octet, rest, total]).for_each(|(to, from)| self.copy(to, from));
            self.emit(Instruction::Apply { top, closure, arguments: 3 });
            top
        };
        self.copy(total, from);
        self.emit(Instruction::Jump { target: start as u32 });
        let with_rest = body.is_none_or(|body| body.has_local(1));
        self.code.instructions[start] =
            Instruction::NextOctet { with_rest, octets, end: self.here() };
    }

    /// A λ becomes a function whose frame holds its arguments, and then what it captures.
    pub(super) fn closure(&mut self, lambda: &'c Term<'c>, top: Register) -> Instruction {
        let mut captured = Vec::new();
        lambda.any(&mut |node, bound| {
            if let Form::Local(index) = node.form
                && let Some(free) = index.checked_sub(bound)
                && !captured.contains(&free)
            {
                captured.push(free);
            }
            false
        });
        let (arity, fields) = (lambda.leading(Form::Lambda).count() as u32, captured.len() as u32);
        let mut scope = vec![Variable::Register(0); self.scope.len()];
        for (at, &index) in (0..).zip(&captured) {
            scope[self.scope.len() - 1 - index as usize] = Variable::Register(arity + at);
            self.reserve(top + 1 + at);
            let from = self.read(self.variable(index), top + 1 + at);
            self.copy(top + 1 + at, from);
        }
        scope.extend((0..arity).map(Variable::Register));

        let (skip, entry) = (self.emit(Instruction::Halt), self.here());
        // A closure may outlive the code around it, which a patch can replace.
        let around = (mem::replace(&mut self.scope, scope), mem::take(&mut self.inlines));
        let frame_size = self.apart(lambda.inside(Form::Lambda), arity + fields);
        (self.scope, self.inlines) = around;
        self.code.instructions[skip] = Instruction::Jump { target: self.here() };

        let value = Value::leaf(Kind::Closure, 0, self.code.functions.len() as u32);
        self.code.functions.push(Function {
            entry,
            frame_size,
            arity,
            is_recorded: false,
            runs: self.place,
        });
        self.emit(Instruction::Load { to: top, value });
        Instruction::Close { top, fields }
    }

    /// Compiles code that runs in a frame of its own, and gives the size of that.
    pub(super) fn apart(&mut self, term: &'c Term<'c>, top: Register) -> u32 {
        let (frame_size, marks_arms) =
            (mem::take(&mut self.frame_size), mem::take(&mut self.marks_arms));
        self.tail(term, top);
        self.marks_arms = marks_arms;
        mem::replace(&mut self.frame_size, frame_size)
    }
}
