//! The functions of a book as instructions, each compiled when it is first called.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::compile::Compiler;
use super::instruction::{Address, Instruction, Register};
use super::reach::{Mark, Reach};
use super::strategy::Strategy;
use super::values::Store;
use crate::book::EntryId;
use crate::kernel::program::Program;
use crate::kernel::term::{Form, Term};
use crate::recheck::Variant;
use crate::syntax::NodeId;

/// What a call needs to know.
#[derive(Clone, Copy)]
pub(super) struct Function {
    pub entry: Address,
    /// No stack has room for that of a function that is still to be compiled.
    pub frame_size: u32,
    pub arity: u32,
    pub is_recorded: bool,
    /// What has run once it is entered: the definition and the arms around it, and what it inlines.
    pub runs: Reach,
}

/// A definition that some code names.
pub(super) struct Definition {
    pub function: u32,
    pub mark: Mark,
    pub strategy: Strategy,
    /// Those that have it inlined.
    pub inlined_in: Vec<EntryId>,
    /// Its code with nothing inlined, for a change of something that was.
    plain: Option<Function>,
}

pub(super) struct Code {
    pub instructions: Vec<Instruction>,
    pub functions: Vec<Function>,
    definitions: FxHashMap<EntryId, Definition>,
    /// The definitions that are still to be compiled, by their function.
    pending: FxHashMap<u32, EntryId>,
    /// The first arm of each match or let in result position.
    pub first_arms: FxHashMap<NodeId, Address>,
    /// How many arms have been given a mark.
    pub marked_arms: usize,
    /// The marks of what may leave code unrun: a value that holds some, or a call that skips an
    /// argument.
    pub leaves_code: Reach,
    /// The definition that is patched, and so must not be inlined.
    pub patched: Option<EntryId>,
    /// The functions as they were before the patch.
    originals: Vec<(u32, Function)>,
}

/// An arm or a whole body, replaced by a variant's.
pub(super) struct Patch {
    pub changed: Reach,
    arm: Option<(Address, Instruction)>,
    added: Range<usize>,
}

impl Function {
    pub const PENDING: u32 = u32::MAX;
}

impl Default for Code {
    fn default() -> Self {
        let (functions, definitions, pending, first_arms, originals) = Default::default();
        let instructions = vec![Instruction::Halt];
        Self {
            instructions,
            functions,
            definitions,
            pending,
            first_arms,
            marked_arms: 0,
            leaves_code: Mark::HOLDS_CODE.into(),
            patched: None,
            originals,
        }
    }
}

impl Code {
    pub fn definition(&mut self, program: &Program, id: EntryId) -> &mut Definition {
        let mark = Mark::of_definition(self.definitions.len());
        self.definitions.entry(id).or_insert_with(|| {
            let (strategy, function) = (Strategy::of(program, id), self.functions.len() as u32);
            self.pending.insert(function, id);
            if strategy.skips_arguments {
                self.leaves_code.add(mark);
            }
            self.functions.push(Function {
                entry: 0,
                frame_size: Function::PENDING,
                arity: program.bodies[id.0 as usize].arity,
                is_recorded: strategy.is_recorded,
                runs: mark.into(),
            });
            Definition { function, mark, strategy, inlined_in: Vec::new(), plain: None }
        })
    }

    /// Compiles a function, if it has only been named so far.
    #[cold]
    pub fn compile(&mut self, program: &Program, store: &mut Store, function: u32) {
        let Some(id) = self.pending.remove(&function) else { return };
        let body = &program.bodies[id.0 as usize];
        let compiler = Compiler::of_definition(self, program, store, id);
        self.functions[function as usize] = compiler.lasting().function(body.inner, body.arity);
    }

    /// A recorded function of no arguments that gives a closed term.
    pub fn closed(&mut self, program: &Program, store: &mut Store, term: &Term) -> u32 {
        let function = Compiler::new(self, program, store).function(term, 0);
        self.functions.push(Function { is_recorded: true, ..function });
        self.functions.len() as u32 - 1
    }

    /// Replaces the innermost arm in result position that holds the change.
    pub fn patch(&mut self, program: &Program, store: &mut Store, variant: &Variant) -> Patch {
        let id = variant.definition;
        let &mut Definition { function, mark, .. } = self.definition(program, id);
        self.compile(program, store, function);
        self.patched = Some(id);
        for at in 0..self.definitions[&id].inlined_in.len() {
            self.stop_inlining(program, store, self.definitions[&id].inlined_in[at]);
        }
        let (mut changed, mut term, mut arm) = (Reach::from(mark), variant.body.inner, None);
        let mut variables: Register = variant.body.arity;
        for step in variant.path().skip(variables as usize) {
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
            changed.add(mark);
            (term, arm) = (&step.new.parts[step.part], Some((address, old)));
            variables += term.binds;
        }
        let start = self.instructions.len();
        let compiler = Compiler::of_definition(self, program, store, id);
        let new = compiler.within(changed).function(term, variables);
        let patched = &mut self.functions[function as usize];
        self.originals.push((function, *patched));
        patched.frame_size = patched.frame_size.max(new.frame_size);
        match arm.map(|(address, _)| &mut self.instructions[address as usize]) {
            Some(Instruction::Arm { target, .. }) => *target = new.entry,
            _ => patched.entry = new.entry,
        }
        Patch { changed, arm, added: start..self.instructions.len() }
    }

    /// Gives a definition its plain code until the patch is taken back.
    fn stop_inlining(&mut self, program: &Program, store: &mut Store, id: EntryId) {
        let Definition { function, plain, .. } = self.definitions[&id];
        let plain = plain.unwrap_or_else(|| {
            let body = &program.bodies[id.0 as usize];
            let compiler = Compiler::of_definition(self, program, store, id);
            // Its arms have no marks of their own, so it counts as having run them all.
            let plain = compiler.within(Reach::ALL_ARMS).function(body.inner, body.arity);
            *self.definition(program, id).plain.insert(plain)
        });
        self.originals.push((function, self.functions[function as usize]));
        self.functions[function as usize] = plain;
    }

    pub fn restore(&mut self, Patch { arm, added, .. }: Patch) {
        self.patched = None;
        for (function, original) in self.originals.drain(..) {
            self.functions[function as usize] = original;
        }
        if let Some((address, arm)) = arm {
            self.instructions[address as usize] = arm;
        }
        if self.instructions.len() == added.end {
            self.instructions.truncate(added.start);
        }
    }
}
