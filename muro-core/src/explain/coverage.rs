//! Which evidence comes near a mutant.

use super::Explainer;
use crate::book::EntryId;
use crate::mutate::Mutant;
use crate::syntax::Mode;

/// The evidence whose check evaluates or compares the node that a mutant changes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// All of it, in book order.
    pub reached_by: Vec<EntryId>,
    /// The one that is most likely about the mutated definition.
    pub nearest: Option<EntryId>,
}

impl Explainer<'_> {
    /// The evidence that reaches a mutant.
    pub fn coverage(&self, mutant: &Mutant) -> Coverage {
        let program = &self.checked.program;
        let mut reached_by = self.checked.reached_by(mutant.site.id).to_vec();
        reached_by.retain(|&id| program.item(id).mode == Mode::Evidence);
        let names = |id| program.graph.names(id).binary_search(&mutant.def).is_ok();
        let distance = |&id: &EntryId| {
            let named = program.graph.names(id);
            let calls = if names(id) { 0 } else { 2 - u8::from(named.iter().any(|&id| names(id))) };
            (calls, named.len(), id.0.abs_diff(mutant.def.0))
        };
        Coverage { nearest: reached_by.iter().copied().min_by_key(distance), reached_by }
    }
}
