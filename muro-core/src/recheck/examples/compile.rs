//! From terms to instructions over numbered slots. Each λ becomes a function of what it captures.

use super::calls::DefinitionSet;
use super::code::{Code, Function, Instruction, Operation};
use super::values::{Kind, Store, Value};
use crate::kernel::program::Program;
use crate::kernel::term::{Form, Term};
use crate::primitive::{Literal, Prim, Rule, Width};
use crate::stack::deep;
use crate::syntax::MatchSort;

pub(super) struct Compiler<'c> {
    pub code: &'c mut Code,
    pub program: &'c Program<'c>,
    pub store: &'c mut Store,
    pub owner: DefinitionSet,
    /// The function that is being compiled, if it is a loop.
    pub looping: Option<u32>,
}

struct Frame {
    /// The slot of each variable, outermost first.
    scope: Vec<u32>,
    /// The first free slot, and the most that were in use.
    next: u32,
    slots: u32,
}

impl Instruction {
    fn leaf(operation: Operation) -> Self {
        Self { operation, first: 0, count: 0, binds: 0 }
    }

    fn constant(value: Value) -> Self {
        Self::leaf(Operation::Constant(value))
    }
}

impl Compiler<'_> {
    pub fn body(&mut self, term: &Term, scope: Vec<u32>, arity: u32) -> (u32, u32) {
        let mut frame = Frame { scope, next: arity, slots: arity };
        let root = self.term(term, &mut frame);
        self.code.instructions.push(root);
        (self.code.instructions.len() as u32 - 1, frame.slots)
    }

    fn term(&mut self, term: &Term, frame: &mut Frame) -> Instruction {
        let (head, arguments) = term.spine();
        let leaf = |kind, position| Value::leaf(kind, position, 0);
        let constructor = match head.form {
            Form::Constructor(at, data) => Value::leaf(Kind::Data, at.into(), data.0.into()),
            Form::Definition(id) => {
                let function = self.code.function_of(self.program, id);
                if self.code.functions[function as usize].arity as usize == arguments.len() {
                    let call = if self.looping == Some(function) {
                        Operation::Recur
                    } else {
                        Operation::Call
                    };
                    return self.with_operands(call(function), &[arguments], frame);
                }
                if !arguments.is_empty() {
                    return self.with_operands(Operation::Apply, &[term.parts], frame);
                }
                leaf(Kind::Closure, function)
            }
            _ if !arguments.is_empty() => {
                return self.with_operands(Operation::Apply, &[term.parts], frame);
            }
            Form::Pair => leaf(Kind::Pair, 0),
            Form::Prim(Prim::Tt) => leaf(Kind::Unit, 0),
            Form::Prim(Prim::WTrue) => leaf(Kind::Bool, 0),
            Form::Prim(Prim::WFalse) => leaf(Kind::Bool, 1),
            Form::Prim(Prim::WSome) => leaf(Kind::Opt, 0),
            Form::Prim(Prim::WNone) => leaf(Kind::Opt, 1),
            _ => return self.other_form(term, frame),
        };
        let fields = if arguments.is_empty() { term.parts } else { arguments };
        if fields.is_empty() && !constructor.head.is(Kind::Closure) {
            return Instruction::constant(constructor);
        }
        let build =
            if constructor.head.is(Kind::Closure) { Operation::Closure } else { Operation::Build };
        self.with_operands(build(constructor), &[fields], frame)
    }

    fn other_form(&mut self, term: &Term, frame: &mut Frame) -> Instruction {
        let operation = match term.form {
            Form::Local(index) => {
                Operation::Slot(frame.scope[frame.scope.len() - 1 - index as usize])
            }
            Form::Literal => Operation::Constant(self.store.value_of(term.literal())),
            Form::Lambda => return self.closure(term, frame),
            Form::Let => Operation::Match(Kind::Pair, frame.next),
            Form::Match(sort) => return self.cases(term, sort, frame),
            Form::Prim(Prim::Suc) => Operation::Successor,
            Form::Prim(prim) if matches!(prim.rule(), Rule::Fold(_)) => {
                let fold = self.with_operands(Operation::Fold, &[&term.parts[1..]], frame);
                let step = &mut self.code.instructions[fold.first as usize + 1].operation;
                if let Operation::Closure(closure) = *step {
                    *step = Operation::Build(closure);
                }
                return fold;
            }
            Form::Prim(prim) if prim.is_operation() => match written_word(prim, term.parts) {
                Some(word) => return Instruction::constant(word),
                None => Operation::Primitive(prim),
            },
            _ => return Instruction::constant(Value::UNKNOWN),
        };
        self.with_operands(operation, &[term.parts], frame)
    }

    fn cases(&mut self, term: &Term, sort: MatchSort, frame: &mut Frame) -> Instruction {
        let kind = match sort {
            MatchSort::Nat => Kind::Nat,
            MatchSort::Atom => Kind::Atom,
            MatchSort::Bool => Kind::Bool,
            MatchSort::Opt => Kind::Opt,
            MatchSort::Data => Kind::Data,
        };
        let operands = [&term.parts[..1], term.arm_bodies()];
        let first = self.reserve(term.parts.len() - 1);
        for arm in term.arms().iter().filter(|_| sort == MatchSort::Atom) {
            let label = self.store.value_of(Literal::Atom(arm.label));
            self.code.instructions.push(Instruction::constant(label));
        }
        self.fill(Operation::Match(kind, frame.next), first, &operands, frame)
    }

    fn closure(&mut self, lambda: &Term, frame: &mut Frame) -> Instruction {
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
        let mut scope = vec![0; frame.scope.len()];
        let first = self.code.instructions.len() as u32;
        for (slot, &index) in (0..).zip(&captured) {
            let level = scope.len() - 1 - index as usize;
            scope[level] = slot;
            self.code.instructions.push(Instruction::leaf(Operation::Slot(frame.scope[level])));
        }
        let count = captured.len() as u32;
        let arity = count + lambda.leading(Form::Lambda).count() as u32;
        scope.extend(count..arity);
        let inner = lambda.inside(Form::Lambda);
        let (entry, slots) = deep(|| self.body(inner, scope, arity));
        let (entry, owner) = (Ok(entry), self.owner);
        self.code.functions.push(Function {
            entry,
            arity,
            slots,
            owner,
            is_recorded: false,
            lazy: 0,
            ignores_rest: !inner.has_local(1),
        });
        let closure = Value::leaf(Kind::Closure, self.code.functions.len() as u32 - 1, 0);
        Instruction { operation: Operation::Closure(closure), first, count, binds: 0 }
    }

    fn with_operands(
        &mut self,
        operation: Operation,
        runs: &[&[Term]],
        frame: &mut Frame,
    ) -> Instruction {
        let first = self.reserve(runs.iter().map(|run| run.len()).sum());
        self.fill(operation, first, runs, frame)
    }

    fn reserve(&mut self, count: usize) -> u32 {
        let first = self.code.instructions.len();
        self.code.instructions.resize(first + count, Instruction::constant(Value::UNKNOWN));
        first as u32
    }

    fn fill(
        &mut self,
        operation: Operation,
        first: u32,
        runs: &[&[Term]],
        frame: &mut Frame,
    ) -> Instruction {
        let mut count = 0;
        for operand in runs.iter().copied().flatten() {
            let (outside, next) = (frame.scope.len(), frame.next);
            frame.next += operand.binds;
            frame.scope.extend(next..frame.next);
            frame.slots = frame.slots.max(frame.next);
            let compiled = match operand.parts {
                [] => self.term(operand, frame),
                _ => deep(|| self.term(operand, frame)),
            };
            self.code.instructions[(first + count) as usize] =
                Instruction { binds: operand.binds, ..compiled };
            frame.scope.truncate(outside);
            (frame.next, count) = (next, count + 1);
        }
        Instruction { operation, first, count, binds: 0 }
    }
}

/// A word as it is written: `toU8 7`.
fn written_word(prim: Prim, operands: &[Term]) -> Option<Value> {
    let width = Width::ALL.into_iter().find(|width| width.from_nat() == prim)?;
    match (operands[0].form == Form::Literal).then(|| operands[0].literal())? {
        Literal::Nat(number) => Some(Value::word(width, width.wrap(number))),
        _ => None,
    }
}
