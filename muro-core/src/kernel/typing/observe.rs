//! The types of the nodes of a body, for operators that want to make well-typed changes.

use rustc_hash::FxHashMap;

use super::{Place, Type, Typer};
use crate::kernel::machine::address;
use crate::kernel::term::{Quantity, Term};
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
    /// The variables in scope, outermost first.
    pub scope: &'a [Local<'a>],
}

/// A variable in scope.
#[derive(Clone, Copy, Debug)]
pub struct Local<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its type, with aliases unfolded.
    pub ty: Expr<'a>,
    /// How often it may be used.
    pub quantity: Quantity,
}

/// A type that takes more steps than this to write out is given as a hole.
const STEPS_PER_TYPE: i64 = 5000;

#[derive(Default)]
pub(super) struct Observer<'a> {
    nodes: FxHashMap<NodeId, NodeType<'a>>,
    /// By the address of the environment.
    scopes: FxHashMap<usize, &'a [Local<'a>]>,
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
        let scope = *observer.scopes.entry(address(self.env)).or_insert_with(|| {
            self.machine.arena.alloc_slice_fill_with(self.variables.len(), |level| {
                let variable = self.variables[level];
                Local {
                    name: variable.name,
                    ty: self.describe(variable.ty),
                    quantity: variable.quantity,
                }
            })
        });
        observer.nodes.insert(node, NodeType { ty: self.describe(ty), mode, inferred, scope });
        self.observer = Some(observer);
    }

    fn describe(&mut self, ty: Type<'a>) -> Expr<'a> {
        let term = self
            .machine
            .on_the_side(STEPS_PER_TYPE, |machine| machine.normal_form(ty, self.variables.len()));
        let mut scope = self.variables.iter().map(|variable| variable.name).collect();
        term.map_or(Expr::leaf(Kind::Hole), |term| self.machine.named(&term, &mut scope))
    }
}
