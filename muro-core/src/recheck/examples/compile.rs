//! From terms to instructions over numbered slots. Each λ becomes a function of what it captures.

use rustc_hash::FxHashMap;

use super::calls::DefinitionSet;
use super::values::{Kind, Store, Value};
use crate::book::EntryId;
use crate::kernel::program::{Body, Program};
use crate::kernel::term::{Form, Term};
use crate::primitive::{Literal, Prim, Rule, Width};
use crate::recheck::Variant;
use crate::stack::deep;
use crate::syntax::MatchSort;

/// A body of at most this many nodes costs less to run than to look up.
const TINY: usize = 12;
/// Unless its calls nest this deep.
const NESTED: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct Instruction {
    pub operation: Operation,
    /// Its operands are the `count` instructions from `first` on.
    pub first: u32,
    pub count: u32,
    /// For an arm, how many fields it binds.
    pub binds: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Operation {
    Constant(Value),
    Slot(u32),
    /// A function with all its arguments.
    Call(u32),
    /// The same, from a function that calls itself at most once: to record each round of a loop
    /// would cost more than it saves.
    Recur(u32),
    /// The first operand, applied to the others.
    Apply,
    /// A constructor, or the closure that is a fold's step, with the operands as its fields.
    Build(Value),
    /// The same for any other closure, which may become an argument.
    Closure(Value),
    Successor,
    Primitive(Prim),
    /// The first total, the step, and the octets.
    Fold,
    /// The scrutinee, then the arms, whose fields go into the slots from this one on. After the
    /// arms of a match on atoms come their labels.
    Match(Kind, u32),
}

#[derive(Clone, Copy)]
pub(super) struct Function {
    /// The first instruction, or the definition that is still to be compiled.
    pub entry: Result<u32, EntryId>,
    pub arity: u32,
    pub slots: u32,
    /// The definition that the code belongs to.
    pub owner: DefinitionSet,
    /// Whether its calls are recorded. If not, it runs as a part of its caller.
    pub is_recorded: bool,
    /// The parameters whose arguments wait until they are needed, one bit each.
    pub lazy: u64,
    /// Whether its last parameter but one is unused: for the step of a fold, the rest.
    pub ignores_rest: bool,
}

#[derive(Default)]
pub(super) struct Code {
    pub instructions: Vec<Instruction>,
    pub functions: Vec<Function>,
    by_definition: FxHashMap<EntryId, u32>,
}

/// A definition's function, replaced by a variant's.
pub(super) struct Patch {
    pub changed: DefinitionSet,
    function: u32,
    original: Function,
    added: std::ops::Range<usize>,
}

fn calls_nest(program: &Program, id: EntryId, depth: u32) -> bool {
    depth == 0 || program.graph.calls(id).iter().any(|&it| calls_nest(program, it, depth - 1))
}

impl Code {
    fn function_of(&mut self, program: &Program, id: EntryId) -> u32 {
        let count = self.by_definition.len() as u32;
        *self.by_definition.entry(id).or_insert_with(|| {
            let body = &program.bodies[id.0 as usize];
            let lazy = if body.recursive { 0 } else { chosen_parameters(body) };
            let (mut nodes, is_fold) =
                (0, |form| matches!(form, Form::Prim(it) if matches!(it.rule(), Rule::Fold(_))));
            let is_large = body.inner.any(&mut |node, _| {
                nodes += 1;
                nodes > TINY || is_fold(node.form)
            });
            let is_computed_constant = body.arity == 0
                && body.term.any(&mut |node, _| matches!(node.form, Form::Definition(_)));
            let is_recorded = lazy == 0
                && (body.recursive
                    || is_large
                    || is_computed_constant
                    || calls_nest(program, id, NESTED));
            let (entry, arity, owner) = (Err(id), body.arity, DefinitionSet::of(count));
            self.functions.push(Function {
                entry,
                arity,
                slots: 0,
                owner,
                is_recorded,
                lazy,
                ignores_rest: false,
            });
            self.functions.len() as u32 - 1
        })
    }

    /// Compiles a function that has only been named so far, or gives it another body.
    #[cold]
    pub fn compile(
        &mut self,
        program: &Program,
        store: &mut Store,
        id: EntryId,
        body: &Body,
    ) -> u32 {
        let function = self.function_of(program, id);
        let is_loop = body.recursive && calls_on_a_path(body.inner, Form::Definition(id)) == 1;
        let (owner, looping) =
            (self.functions[function as usize].owner, is_loop.then_some(function));
        let mut compiler = Compiler { code: self, program, store, owner, looping };
        let (entry, slots) = compiler.body(body.inner, (0..body.arity).collect(), body.arity);
        let function = &mut self.functions[function as usize];
        (function.entry, function.slots) = (Ok(entry), slots);
        entry
    }

    /// A recorded function of no arguments that gives a closed term.
    pub fn closed(&mut self, program: &Program, store: &mut Store, term: &Term) -> u32 {
        let owner = DefinitionSet::default();
        let (entry, slots) =
            Compiler { code: self, program, store, owner, looping: None }.body(term, Vec::new(), 0);
        let entry = Ok(entry);
        self.functions.push(Function {
            entry,
            arity: 0,
            slots,
            owner,
            is_recorded: true,
            lazy: 0,
            ignores_rest: false,
        });
        self.functions.len() as u32 - 1
    }

    pub fn patch(&mut self, program: &Program, store: &mut Store, variant: &Variant) -> Patch {
        let function = self.function_of(program, variant.definition);
        let (original, start) = (self.functions[function as usize], self.instructions.len());
        self.compile(program, store, variant.definition, &variant.body);
        Patch { changed: original.owner, function, original, added: start..self.instructions.len() }
    }

    pub fn restore(&mut self, patch: Patch) {
        self.functions[patch.function as usize] = patch.original;
        if self.instructions.len() == patch.added.end {
            self.instructions.truncate(patch.added.start);
        }
    }
}

/// The parameters that are a whole arm of the match that a body begins with, as the branches of
/// an `if` are. To evaluate their arguments at once would do work that the kernel never does.
fn chosen_parameters(body: &Body) -> u64 {
    let arms =
        if matches!(body.inner.form, Form::Match(_)) { body.inner.arm_bodies() } else { &[] };
    let parameter = |arm: &Term| match arm.form {
        Form::Local(index) => (body.arity + arm.binds).checked_sub(index + 1),
        _ => None,
    };
    let chosen = arms.iter().filter_map(parameter);
    let chosen = chosen.filter(|&it| it < body.arity.min(u64::BITS) && Some(it) != body.matched);
    chosen.fold(0, |set, parameter| set | 1 << parameter)
}

/// The most calls of a function along one path through a term.
fn calls_on_a_path(term: &Term, function: Form) -> usize {
    let mut counts = term.parts.iter().map(|part| deep(|| calls_on_a_path(part, function)));
    match term.form {
        Form::Match(_) => counts.by_ref().take(2).sum::<usize>() + counts.max().unwrap_or(0),
        form => usize::from(form == function) + counts.sum::<usize>(),
    }
}

struct Compiler<'c> {
    code: &'c mut Code,
    program: &'c Program<'c>,
    store: &'c mut Store,
    owner: DefinitionSet,
    /// The function that is being compiled, if it is a loop.
    looping: Option<u32>,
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
    fn body(&mut self, term: &Term, scope: Vec<u32>, arity: u32) -> (u32, u32) {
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
