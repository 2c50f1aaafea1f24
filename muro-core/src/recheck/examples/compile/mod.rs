//! From terms to instructions.

mod control;

use std::mem;

use super::code::{Code, Function};
use super::instruction::{Address, Instruction, Register};
use super::reach::Reach;
use super::values::{Kind, Store, Value};
use crate::kernel::program::Program;
use crate::kernel::term::{Form, Term};
use crate::primitive::{Literal, Prim, Rule, Width};
use crate::stack::deep;

pub(super) struct Compiler<'c> {
    code: &'c mut Code,
    program: &'c Program<'c>,
    store: &'c mut Store,
    /// The definition and the arms around the present term.
    place: Reach,
    /// The function that is being compiled, if it is a loop.
    looping: Option<u32>,
    /// Whether the arms in result position get marks of their own, so that they can be patched.
    marks_arms: bool,
    /// The register of each variable, outermost first.
    scope: Vec<Register>,
    /// The registers that may hold a delayed argument, one bit each.
    lazy: u64,
    frame_size: u32,
}

impl<'c> Compiler<'c> {
    pub fn new(
        code: &'c mut Code,
        program: &'c Program<'c>,
        store: &'c mut Store,
        (id, function): (u32, &Function),
    ) -> Self {
        let (scope, Function { place, lazy, is_loop, .. }) = (mem::take(&mut code.scope), *function);
        let looping = is_loop.then_some(id);
        Self { code, program, store, place, looping, marks_arms: false, scope, lazy, frame_size: 0 }
    }

    pub fn marking_arms(self) -> Self {
        Self { marks_arms: true, ..self }
    }

    /// Compiles a term in result position, where the variables fill the first registers. Gives its
    /// address, and the size of its frame.
    pub fn result(mut self, term: &Term, variables: u32) -> (Address, u32) {
        let entry = self.here();
        self.scope.clear();
        self.scope.extend(0..variables);
        self.tail(term, variables);
        self.code.scope = self.scope;
        (entry, self.frame_size)
    }

    fn here(&self) -> Address {
        self.code.instructions.len() as Address
    }

    fn emit(&mut self, instruction: Instruction) -> usize {
        self.code.instructions.push(instruction);
        self.code.instructions.len() - 1
    }

    fn reserve(&mut self, register: Register) {
        self.frame_size = self.frame_size.max(register + 1);
    }

    /// Returns the term's value. Here and below, `top` is the first free register.
    fn tail(&mut self, term: &Term, top: Register) {
        self.reserve(top);
        if matches!(term.form, Form::Match(_) | Form::Let) {
            deep(|| self.cases(term, top, true));
        } else if let Some(value) = self.constant(term) {
            self.emit(Instruction::ReturnConstant { value });
        } else {
            let from = self.operand(term, top);
            self.emit(Instruction::Return { from });
        }
    }

    /// Puts the term's value into `top`.
    fn push(&mut self, term: &Term, top: Register) {
        let from = self.operand(term, top);
        self.copy(top, from);
    }

    fn push_all(&mut self, terms: &[Term], top: Register) -> u32 {
        terms.iter().zip(top..).for_each(|(term, top)| self.push(term, top));
        terms.len() as u32
    }

    fn copy(&mut self, to: Register, from: Register) {
        self.reserve(to);
        if to != from {
            self.emit(Instruction::Copy { to, from });
        }
    }

    fn variable(&self, index: u32) -> Register {
        self.scope[self.scope.len() - 1 - index as usize]
    }

    /// Gives the register that holds the term's value: a variable's own, or else `top`.
    fn operand(&mut self, term: &Term, top: Register) -> Register {
        self.reserve(top);
        if let Form::Local(index) = term.form {
            let from = self.variable(index);
            if self.lazy.checked_shr(from).is_some_and(|lazy| lazy & 1 == 1) {
                self.emit(Instruction::Force { top, from });
                self.copy(from, top);
            }
            return from;
        }
        match self.constant(term) {
            Some(value) => drop(self.emit(Instruction::Load { to: top, value })),
            None => deep(|| self.compute(term, top)),
        }
        top
    }

    /// The value of a term that needs no evaluation.
    fn constant(&mut self, term: &Term) -> Option<Value> {
        Some(match term.form {
            Form::Literal => self.store.value_of(term.literal()),
            Form::Prim(prim) if prim.is_operation() => {
                self.store.value_of(written_word(prim, term.parts)?)
            }
            Form::Local(_) | Form::Definition(_) | Form::App | Form::Prim(Prim::Suc) => return None,
            Form::Lambda | Form::Let | Form::Match(_) => return None,
            form => match leaf(form) {
                Some(_) if !term.parts.is_empty() => return None,
                leaf => leaf.unwrap_or(Value::UNKNOWN),
            },
        })
    }

    fn compute(&mut self, term: &Term, top: Register) {
        let (head, arguments) = term.spine();
        let last = match (head.form, term.parts) {
            (Form::Definition(id), _) => {
                let function = self.code.function_of(self.program, id);
                if self.code.functions[function as usize].arity as usize == arguments.len() {
                    return self.call(function, arguments, top);
                }
                let value = Value::leaf(Kind::Closure, 0, function);
                self.emit(Instruction::Load { to: top, value });
                self.emit(Instruction::Close { top, fields: 0 });
                return self.apply(top, arguments, top);
            }
            (Form::Constructor(..), _) => self.build(head.form, arguments, top),
            _ if !arguments.is_empty() => {
                let closure = self.operand(head, top);
                return self.apply(closure, arguments, top);
            }
            (Form::Lambda, _) => self.closure(term, top),
            (Form::Let | Form::Match(_), _) => return self.cases(term, top, false),
            (Form::Prim(Prim::Suc), [less]) => {
                Instruction::Successor { top, from: self.operand(less, top) }
            }
            (Form::Prim(prim), [_, total, step, octets]) if matches!(prim.rule(), Rule::Fold(_)) => {
                return self.fold([total, step, octets], top);
            }
            (Form::Prim(prim), [only]) if prim.is_operation() => {
                Instruction::Operation { prim, top, first: self.operand(only, top), count: 1 }
            }
            (Form::Prim(prim), [left, right]) if prim.is_operation() => {
                let (left, right) = (self.operand(left, top), self.operand(right, top + 1));
                Instruction::Binary { prim, top, left, right }
            }
            (Form::Prim(prim), operands) if prim.is_operation() => {
                Instruction::Operation { prim, top, first: top, count: self.push_all(operands, top) }
            }
            (form, fields) => self.build(form, fields, top),
        };
        self.emit(last);
    }

    fn build(&mut self, constructor: Form, fields: &[Term], top: Register) -> Instruction {
        self.emit(Instruction::Load { to: top, value: leaf(constructor).unwrap_or(Value::UNKNOWN) });
        Instruction::Build { top, fields: self.push_all(fields, top + 1) }
    }

    fn apply(&mut self, closure: Register, arguments: &[Term], top: Register) {
        if !arguments.is_empty() {
            let arguments = self.push_all(arguments, top + 1);
            self.emit(Instruction::Apply { top, closure, arguments });
        }
    }

    fn call(&mut self, function: u32, arguments: &[Term], top: Register) {
        let Function { mut lazy, is_recorded, .. } = self.code.functions[function as usize];
        for (argument, top) in arguments.iter().zip(top + 1..) {
            match argument.form {
                _ if lazy & 1 == 0 => self.push(argument, top),
                Form::Local(index) => self.copy(top, self.variable(index)),
                _ if self.constant(argument).is_some() => self.push(argument, top),
                _ => self.delay(argument, top),
            }
            lazy >>= 1;
        }
        self.emit(match is_recorded && self.looping != Some(function) {
            true => Instruction::RecordedCall { top, function },
            false => Instruction::Call { top, function },
        });
    }
}

/// A constructor, without its fields.
fn leaf(form: Form) -> Option<Value> {
    Some(match form {
        Form::Constructor(position, data) => Value::leaf(Kind::Data, position, data.0),
        Form::Pair => Value::leaf(Kind::Pair, 0, 0),
        Form::Prim(Prim::Tt) => Value::UNIT,
        Form::Prim(Prim::WTrue) => Value::truth(true),
        Form::Prim(Prim::WFalse) => Value::truth(false),
        Form::Prim(Prim::WSome) => Value::leaf(Kind::Opt, 0, 0),
        Form::Prim(Prim::WNone) => Value::leaf(Kind::Opt, 1, 0),
        _ => return None,
    })
}

/// A word as it is written: `toU8 7`.
fn written_word<'a>(prim: Prim, operands: &[Term]) -> Option<Literal<'a>> {
    let [operand @ Term { form: Form::Literal, .. }] = operands else { return None };
    let Literal::Nat(number) = operand.literal() else { return None };
    let width = Width::ALL.into_iter().find(|width| width.from_nat() == prim)?;
    Some(Literal::Word(width, width.wrap(number)))
}
