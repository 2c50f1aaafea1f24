//! Which evidence comes near a mutant.

use std::iter;

use super::Explainer;
use crate::book::EntryId;
use crate::mutate::Mutant;
use crate::syntax::Mode;

/// The evidence whose check evaluates or compares the node that a mutant changes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// All of it, in book order.
    pub reached_by: Vec<EntryId>,
    /// The one that is most likely about the mutated definition. If none reaches the node, it is
    /// one that reaches the closest node around it.
    pub nearest: Option<EntryId>,
}

impl Explainer<'_> {
    /// The evidence that reaches a mutant.
    pub fn coverage(&self, mutant: &Mutant) -> Coverage {
        let program = &self.checked.program;
        let reaching = |node| {
            let entries = self.checked.reached_by(node).iter().copied();
            entries.filter(|&id| program.item(id).mode == Mode::Evidence)
        };
        let names = |id| program.graph.names(id).binary_search(&mutant.def).is_ok();
        let distance = |&id: &EntryId| {
            let named = program.graph.names(id);
            let calls = if names(id) { 0 } else { 2 - u8::from(named.iter().any(|&id| names(id))) };
            (calls, named.len(), id.0.abs_diff(mutant.def.0))
        };
        let mut outwards = iter::once(mutant.site).chain(mutant.ancestors().map(|(node, _)| node));
        let nearest = outwards.find_map(|node| reaching(node.id).min_by_key(distance));
        Coverage { reached_by: reaching(mutant.site.id).collect(), nearest }
    }
}
