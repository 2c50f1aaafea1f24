//! The functions of a book as instructions, each compiled when it is first called.

use rustc_hash::FxHashMap;

use super::calls::DefinitionSet;
use super::compile::Compiler;
use super::values::{Kind, Store, Value};
use crate::book::EntryId;
use crate::kernel::program::{Body, Program};
use crate::kernel::term::{Form, Term};
use crate::primitive::{Prim, Rule};
use crate::recheck::Variant;
use crate::stack::deep;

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
    pub fn function_of(&mut self, program: &Program, id: EntryId) -> u32 {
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
