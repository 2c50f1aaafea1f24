//! The types of the nodes of a body, for operators that want to make well-typed changes.

use rustc_hash::FxHashMap;

use super::{Place, Type, Typer, Variable};
use crate::kernel::machine::address;
use crate::kernel::term::{Quantity, Term};
use crate::syntax::{Expr, Kind, Mode, NodeId};

/// What the checker knew at one node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NodeType<'a> {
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
pub(crate) struct Local<'a> {
    /// Its name.
    pub name: &'a str,
    /// How often it may be used.
    pub quantity: Quantity,
    outer: Option<&'a Local<'a>>,
}

/// A type that takes more steps than this to write out is given as a hole.
const STEPS_PER_TYPE: i64 = 1000;

#[derive(Default)]
pub(super) struct Observer<'a> {
    nodes: FxHashMap<NodeId, NodeType<'a>>,
    /// By the address of the environment.
    scopes: FxHashMap<usize, &'a Local<'a>>,
    names: Vec<&'a str>,
}

impl<'a> Typer<'a> {
    /// Runs a check and gives what it learnt of the nodes that can be mutated.
    pub fn observing(mut self, check: impl FnOnce(&mut Self)) -> FxHashMap<NodeId, NodeType<'a>> {
        self.observer = Some(Observer::default());
        check(&mut self);
        self.observer.unwrap_or_default().nodes
    }

    #[inline]
    pub(super) fn observe(&mut self, term: &Term, ty: Type<'a>, place: Place, inferred: bool) {
        if self.observer.is_some() && term.node != NodeId::BUILT {
            self.record(term.node, ty, place.mode, inferred);
        }
    }

    #[cold]
    fn record(&mut self, node: NodeId, ty: Type<'a>, mode: Mode, inferred: bool) {
        let Some(mut observer) = self.observer.take() else { return };
        let envs =
            std::iter::successors(self.env, |frame| frame.parent).map(|frame| address(Some(frame)));
        let new: Vec<_> =
            envs.clone().take_while(|env| !observer.scopes.contains_key(env)).collect();
        let mut innermost = envs.skip(new.len()).find_map(|env| observer.scopes.get(&env).copied());
        let variables = &self.variables[self.variables.len() - new.len()..];
        for (&Variable { name, quantity, .. }, env) in variables.iter().zip(new.into_iter().rev()) {
            let local = &*self.machine.arena.alloc(Local { name, quantity, outer: innermost });
            observer.scopes.insert(env, local);
            innermost = Some(local);
        }
        let depth = self.variables.len();
        let ty = match self
            .machine
            .on_the_side(STEPS_PER_TYPE, |machine| machine.normal_form(ty, depth))
        {
            Ok(term) => {
                observer.names.clear();
                if !self.is_plainly_small(&term) {
                    observer.names.extend(self.variables.iter().map(|variable| variable.name));
                }
                self.machine.named(&term, &mut observer.names)
            }
            Err(_) => Expr::leaf(Kind::Hole),
        };
        observer.nodes.insert(node, NodeType { ty, mode, inferred, innermost });
        self.observer = Some(observer);
    }
}
