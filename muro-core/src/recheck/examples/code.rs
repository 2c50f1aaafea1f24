//! The functions of a book as instructions, each compiled when it is first called.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::compile::Compiler;
use super::instruction::{Address, Instruction};
use super::reach::{Mark, Reach};
use super::values::Store;
use crate::book::EntryId;
use crate::kernel::program::{Body, Program};
use crate::kernel::term::{Form, Term};
use crate::primitive::Rule;
use crate::recheck::Variant;
use crate::stack::deep;
use crate::syntax::NodeId;

/// A body of at most this many nodes costs less to run than to look up.
const TINY: usize = 12;
/// Unless its calls nest this deep.
const NESTED: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct Function {
    pub entry: Address,
    /// No stack has room for that of a function that is still to be compiled.
    pub frame_size: u32,
    pub arity: u32,
    /// The definition that is still to be compiled.
    pub source: Option<EntryId>,
    /// The definition and the arms that the code lies in.
    pub place: Reach,
    /// Whether its calls are recorded. If not, it runs as a part of its caller.
    pub is_recorded: bool,
    /// Whether it calls itself at most once. To record each round would cost more than it saves.
    pub is_loop: bool,
    /// The parameters whose arguments wait until they are needed, one bit each.
    pub lazy: u64,
}

pub(super) struct Code {
    pub instructions: Vec<Instruction>,
    pub functions: Vec<Function>,
    by_definition: FxHashMap<EntryId, u32>,
    /// The first arm of each match or let in result position.
    pub first_arms: FxHashMap<NodeId, Address>,
    /// How many arms have been given a mark.
    pub marked_arms: usize,
    /// The compiler's list of variables, kept for its memory.
    pub scope: Vec<u32>,
}

/// An arm or a whole body, replaced by a variant's.
pub(super) struct Patch {
    pub changed: Reach,
    function: (u32, Function),
    arm: Option<(Address, Instruction)>,
    added: Range<usize>,
}

impl Default for Code {
    fn default() -> Self {
        let (functions, by_definition, first_arms, scope) = Default::default();
        let instructions = vec![Instruction::Halt];
        Self { instructions, functions, by_definition, first_arms, marked_arms: 0, scope }
    }
}

impl Code {
    pub fn function_of(&mut self, program: &Program, id: EntryId) -> u32 {
        let count = self.by_definition.len();
        *self.by_definition.entry(id).or_insert_with(|| {
            let body = &program.bodies[id.0 as usize];
            let lazy = if body.recursive { 0 } else { chosen_parameters(body) };
            self.functions.push(Function {
                entry: 0,
                frame_size: u32::MAX,
                arity: body.arity,
                source: Some(id),
                place: Mark::of_definition(count).into(),
                is_recorded: lazy == 0 && is_worth_recording(program, id),
                is_loop: body.recursive && calls_on_a_path(body.inner, Form::Definition(id)) == 1,
                lazy,
            });
            self.functions.len() as u32 - 1
        })
    }

    /// Compiles a function, if it has only been named so far.
    pub fn compile(&mut self, program: &Program, store: &mut Store, id: u32) {
        let Some(source) = self.functions[id as usize].source.take() else { return };
        let (body, function) = (&program.bodies[source.0 as usize], self.functions[id as usize]);
        let compiler = Compiler::new(self, program, store, (id, &function));
        let (entry, frame_size) = compiler.marking_arms().result(body.inner, function.arity);
        self.functions[id as usize] = Function { entry, frame_size, ..function };
    }

    /// A recorded function of no arguments that gives a closed term.
    pub fn closed(&mut self, program: &Program, store: &mut Store, term: &Term) -> u32 {
        let mut function = Function::of_closure(0, Reach::default());
        (function.entry, function.frame_size) =
            Compiler::new(self, program, store, (u32::MAX, &function)).result(term, 0);
        self.functions.push(Function { is_recorded: true, ..function });
        self.functions.len() as u32 - 1
    }

    /// Replaces the innermost arm in result position that holds the change.
    pub fn patch(&mut self, program: &Program, store: &mut Store, variant: &Variant) -> Patch {
        let id = self.function_of(program, variant.definition);
        self.compile(program, store, id);
        let original = self.functions[id as usize];
        let (mut function, mut term, mut arm) = (original, variant.body.inner, None);
        let mut variables = original.arity;
        for step in variant.path().skip(original.arity as usize) {
            let first_part = if step.old.form == Form::Let { 1 } else { 2 };
            let (Some(first), Some(position)) =
                (self.first_arms.get(&step.old.node), step.part.checked_sub(first_part))
            else {
                break;
            };
            let address = first + position as u32;
            let old @ Instruction::Arm { mark, .. } = self.instructions[address as usize] else {
                unreachable!("arms follow their match")
            };
            function.place.add(mark);
            (term, arm) = (&step.new.parts[step.part], Some((address, old)));
            variables += term.binds;
        }
        let start = self.instructions.len();
        let (entry, frame_size) =
            Compiler::new(self, program, store, (id, &function)).result(term, variables);
        let patched = &mut self.functions[id as usize];
        patched.frame_size = patched.frame_size.max(frame_size);
        match arm.map(|(address, _)| &mut self.instructions[address as usize]) {
            Some(Instruction::Arm { target, .. }) => *target = entry,
            _ => patched.entry = entry,
        }
        let added = start..self.instructions.len();
        Patch { changed: function.place, function: (id, original), arm, added }
    }

    pub fn restore(&mut self, Patch { function: (id, function), arm, added, .. }: Patch) {
        self.functions[id as usize] = function;
        if let Some((address, arm)) = arm {
            self.instructions[address as usize] = arm;
        }
        if self.instructions.len() == added.end {
            self.instructions.truncate(added.start);
        }
    }
}

impl Function {
    /// One that has no code yet.
    pub fn of_closure(arity: u32, place: Reach) -> Self {
        Self { entry: 0, frame_size: 0, arity, source: None, place, is_recorded: false, is_loop: false, lazy: 0 }
    }
}

fn is_worth_recording(program: &Program, id: EntryId) -> bool {
    let (body, mut nodes) = (&program.bodies[id.0 as usize], 0);
    let is_costly = body.inner.any(&mut |node, _| {
        nodes += 1;
        match node.form {
            Form::Prim(prim) if matches!(prim.rule(), Rule::Fold(_)) => true,
            Form::Definition(_) if body.arity == 0 => true,
            _ => nodes > TINY,
        }
    });
    body.recursive || is_costly || calls_nest(program, id, NESTED)
}

fn calls_nest(program: &Program, id: EntryId, depth: u32) -> bool {
    depth == 0 || program.graph.calls(id).iter().any(|&it| calls_nest(program, it, depth - 1))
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
