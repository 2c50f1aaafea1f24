//! The types of the nodes of a body, for operators that want to make well-typed changes.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::Arena;
use crate::book::EntryId;
use crate::kernel::Checked;
use crate::kernel::machine::address;
use crate::kernel::term::{Quantity, Term};
use crate::kernel::typing::{Judgement, Observer, Typer};
use crate::syntax::{Expr, Kind, Mode, NodeId};

/// What the checker knew at one node.
#[derive(Clone, Copy, Debug)]
pub struct NodeType<'a> {
    /// The type that is expected of it, or else inferred for it, with aliases unfolded.
    pub ty: Expr<'a>,
    /// The mode in which it is checked.
    pub mode: Mode,
    /// Whether the position has no expected type, so that a term there must infer.
    pub inferred: bool,
    innermost: Option<&'a Local<'a>>,
}

impl<'a> NodeType<'a> {
    /// The variables in scope, innermost first.
    pub fn scope(&self) -> impl Iterator<Item = &'a Local<'a>> + use<'a> {
        std::iter::successors(self.innermost, |local| local.outer)
    }
}

/// A variable in scope.
#[derive(Clone, Copy, Debug)]
pub struct Local<'a> {
    /// Its name.
    pub name: &'a str,
    /// How often it may be used.
    pub quantity: Quantity,
    outer: Option<&'a Local<'a>>,
}

/// A type that takes more steps than this to write out is given as a hole.
const STEPS_PER_TYPE: i64 = 1000;

/// What the checker knows at each typed node of a run definition's body.
pub fn node_types<'a>(
    checked: &'a Checked<'a>,
    arena: &'a Arena,
    definition: EntryId,
) -> FxHashMap<NodeId, NodeType<'a>> {
    let recorder: &RefCell<Recorder> = arena.alloc(RefCell::default());
    let mut typer = Typer::new(checked.machine(arena)).with_observer(recorder);
    typer.body_after(None, definition, checked.program.graph.block(definition));
    recorder.take().nodes
}

#[derive(Default)]
struct Recorder<'a> {
    nodes: FxHashMap<NodeId, NodeType<'a>>,
    /// By the address of the environment.
    scopes: FxHashMap<usize, &'a Local<'a>>,
    names: Vec<&'a str>,
}

impl<'a> Observer<'a> for RefCell<Recorder<'a>> {
    fn typed(&self, typer: &mut Typer<'a>, term: &Term, judgement: Judgement<'a>) {
        if term.node != NodeId::BUILT {
            let (Judgement { ty, inferred, .. }, mode) = (judgement, judgement.mode());
            let recorder = &mut *self.borrow_mut();
            let (innermost, depth) = (recorder.scope(typer), typer.scope().len());
            let written =
                typer.machine.on_the_side(STEPS_PER_TYPE, |machine| machine.normal_form(ty, depth));
            let ty = written.map_or(Expr::leaf(Kind::Hole), |ty| recorder.named(typer, &ty));
            recorder.nodes.insert(term.node, NodeType { ty, mode, inferred, innermost });
        }
    }
}

impl<'a> Recorder<'a> {
    /// The innermost variable, linked to the others. Each is allocated once.
    fn scope(&mut self, typer: &Typer<'a>) -> Option<&'a Local<'a>> {
        let frames = std::iter::successors(typer.env(), |frame| frame.parent);
        let envs = frames.map(|frame| address(Some(frame)));
        let new: Vec<_> = envs.clone().take_while(|env| !self.scopes.contains_key(env)).collect();
        let mut innermost = envs.skip(new.len()).find_map(|env| self.scopes.get(&env).copied());
        let variables = typer.scope().skip(typer.scope().len() - new.len());
        for ((name, quantity), env) in variables.zip(new.into_iter().rev()) {
            let local = &*typer.machine.arena.alloc(Local { name, quantity, outer: innermost });
            self.scopes.insert(env, local);
            innermost = Some(local);
        }
        innermost
    }

    fn named(&mut self, typer: &Typer<'a>, ty: &Term<'a>) -> Expr<'a> {
        self.names.clear();
        if !typer.is_plainly_small(ty) {
            self.names.extend(typer.scope().map(|(name, _)| name));
        }
        typer.machine.named(ty, &mut self.names)
    }
}
