//! From terms to instructions.

mod calls;
mod control;

use super::code::{Code, Function};
use super::instruction::{Address, Instruction, Register};
use super::reach::Reach;
use super::strategy::Strategy;
use super::values::{Kind, Store, Value};
use crate::book::EntryId;
use crate::kernel::program::Program;
use crate::kernel::term::{Form, Term};
use crate::primitive::{Literal, Prim, Rule, Width};
use crate::stack::deep;

pub(super) struct Compiler<'c> {
    code: &'c mut Code,
    program: &'c Program<'c>,
    store: &'c mut Store,
    /// The definition that is being compiled, and how it is called.
    definition: Option<EntryId>,
    strategy: Strategy,
    /// The definition and the arms around the present term.
    place: Reach,
    /// Whether the arms in result position get marks of their own, so that they can be patched.
    marks_arms: bool,
    /// Whether small definitions are inlined.
    inlines: bool,
    /// The definitions that have been inlined, and how many of those hold the present term.
    inlined: Reach,
    inlined_depth: u32,
    /// Outermost first. The parameters of an inlined body follow the variables of its caller.
    scope: Vec<Variable<'c>>,
    frame_size: u32,
}

#[derive(Clone, Copy)]
enum Variable<'c> {
    Register(Register),
    /// A parameter that may hold a delayed argument.
    Lazy(Register),
    /// The argument of an inlined call, to be compiled where it is used, in this much of the scope.
    Argument(&'c Term<'c>, usize),
}

impl<'c> Compiler<'c> {
    pub fn new(code: &'c mut Code, program: &'c Program<'c>, store: &'c mut Store) -> Self {
        let (definition, strategy, place, inlined) = Default::default();
        Self {
            code,
            program,
            store,
            definition,
            strategy,
            place,
            marks_arms: false,
            inlines: false,
            inlined,
            inlined_depth: 0,
            scope: Vec::with_capacity(24),
            frame_size: 0,
        }
    }

    pub fn of_definition(
        code: &'c mut Code,
        program: &'c Program<'c>,
        store: &'c mut Store,
        id: EntryId,
    ) -> Self {
        let definition = code.definition(program, id);
        let (strategy, place) = (definition.strategy, definition.mark.into());
        Self { definition: Some(id), strategy, place, ..Self::new(code, program, store) }
    }

    /// For the code that a definition keeps. A body that is inlined runs without the marks of its
    /// arms, so it gets none.
    pub fn lasting(self) -> Self {
        Self { inlines: true, marks_arms: !self.strategy.is_inlined, ..self }
    }

    pub fn within(mut self, place: Reach) -> Self {
        self.place |= place;
        self
    }

    /// Compiles a term in result position, where the variables fill the first registers.
    pub fn function(mut self, term: &'c Term<'c>, arity: u32) -> Function {
        let (entry, Strategy { lazy, is_recorded, .. }) = (self.here(), self.strategy);
        self.scope.extend((0..arity).map(|at| match lazy.checked_shr(at).unwrap_or(0) & 1 {
            0 => Variable::Register(at),
            _ => Variable::Lazy(at),
        }));
        self.tail(term, arity);
        self.place |= self.inlined;
        Function { entry, frame_size: self.frame_size, arity, is_recorded, runs: self.place }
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
    fn tail(&mut self, term: &'c Term<'c>, top: Register) {
        self.put(term, top, true);
    }

    /// Gives the register that holds the term's value: a variable's own, or else `top`.
    fn operand(&mut self, term: &'c Term<'c>, top: Register) -> Register {
        self.put(term, top, false)
    }

    /// Puts the term's value into `top`.
    fn push(&mut self, term: &'c Term<'c>, top: Register) {
        let from = self.operand(term, top);
        self.copy(top, from);
    }

    fn push_all(&mut self, terms: &'c [Term<'c>], top: Register) -> u32 {
        terms.iter().zip(top..).for_each(|(term, top)| self.push(term, top));
        terms.len() as u32
    }

    fn copy(&mut self, to: Register, from: Register) {
        self.reserve(to);
        if to != from {
            self.emit(Instruction::Copy { to, from });
        }
    }

    fn variable(&self, index: u32) -> Variable<'c> {
        self.scope[self.scope.len() - 1 - index as usize]
    }

    /// [`Self::tail`] or [`Self::operand`].
    fn put(&mut self, term: &'c Term<'c>, top: Register, is_result: bool) -> Register {
        self.reserve(top);
        let from = match term.form {
            Form::Local(index) => match self.variable(index) {
                Variable::Argument(term, depth) => {
                    return self.argument(term, depth, top, is_result);
                }
                variable => self.read(variable, top),
            },
            Form::Match(_) | Form::Let => {
                deep(|| self.cases(term, top, is_result));
                return top;
            }
            _ => {
                if let Some(value) = self.constant(term) {
                    self.emit(match is_result {
                        true => Instruction::ReturnConstant { value },
                        false => Instruction::Load { to: top, value },
                    });
                    return top;
                }
                if let Some(from) = deep(|| self.inline(term, top, is_result)) {
                    return from;
                }
                deep(|| self.compute(term, top));
                top
            }
        };
        if is_result {
            self.emit(Instruction::Return { from });
        }
        from
    }

    /// The register of a variable that has one, with its value in it.
    fn read(&mut self, variable: Variable, top: Register) -> Register {
        match variable {
            Variable::Register(from) => from,
            Variable::Lazy(from) => {
                self.emit(Instruction::Force { top, from });
                self.copy(from, top);
                from
            }
            Variable::Argument(..) => unreachable!("an inlined body has no λ to capture one"),
        }
    }

    /// The value of a term that needs no evaluation.
    fn constant(&mut self, term: &Term) -> Option<Value> {
        Some(match term.form {
            Form::Literal => self.store.value_of(term.literal()),
            Form::Prim(prim) if prim.is_operation() => {
                self.store.value_of(written_word(prim, term.parts)?)
            }
            Form::Local(_) | Form::Definition(_) | Form::App | Form::Prim(Prim::Suc) => {
                return None;
            }
            Form::Lambda | Form::Let | Form::Match(_) => return None,
            _ if !term.parts.is_empty() => return None,
            form => leaf(form).unwrap_or(Value::UNKNOWN),
        })
    }

    fn compute(&mut self, term: &'c Term<'c>, top: Register) {
        let (head, arguments) = term.spine();
        let last = match (head.form, term.parts) {
            (Form::Definition(id), _) => {
                if self.program.bodies[id.0 as usize].arity as usize == arguments.len() {
                    return self.call(id, arguments, top);
                }
                let function = self.code.definition(self.program, id).function;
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
            (Form::Prim(Prim::Suc), [less]) => {
                Instruction::Successor { top, from: self.operand(less, top) }
            }
            (Form::Prim(prim), [_, total, step, octets])
                if matches!(prim.rule(), Rule::Fold(_)) =>
            {
                return self.fold([total, step, octets], top);
            }
            (Form::Prim(prim), [only]) if prim.is_operation() => {
                Instruction::Operation { prim, top, first: self.operand(only, top), count: 1 }
            }
            (Form::Prim(prim), [left, right]) if prim.is_operation() => {
                let (left, right) = (self.operand(left, top), self.operand(right, top + 1));
                Instruction::Binary { prim, top, left, right }
            }
            (Form::Prim(prim), operands) if prim.is_operation() => Instruction::Operation {
                prim,
                top,
                first: top,
                count: self.push_all(operands, top),
            },
            (form, _) if leaf(form).is_none() => {
                self.emit(Instruction::Load { to: top, value: Value::UNKNOWN });
                Instruction::Close { top, fields: 0 }
            }
            (form, fields) => self.build(form, fields, top),
        };
        self.emit(last);
    }

    fn build(&mut self, constructor: Form, fields: &'c [Term<'c>], top: Register) -> Instruction {
        self.emit(Instruction::Load {
            to: top,
            value: leaf(constructor).unwrap_or(Value::UNKNOWN),
        });
        Instruction::Build { top, fields: self.push_all(fields, top + 1) }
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
