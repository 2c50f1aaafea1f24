//! Which exchanges of arms some entries may name, so that the others need not be built.

use std::collections::{HashMap, HashSet};

use muro_core::mutate::Operator;

use super::Entry;

/// The labels in the entries' texts. A nested match adds labels, which does no harm.
#[derive(Default)]
pub(super) struct NamedArms<'e> {
    /// For each label, the positions of the entries that have it, in order.
    entries: HashMap<&'e str, Vec<usize>>,
    /// The labels of texts that may be cut short before their second arm.
    with_any_other: HashSet<&'e str>,
    /// Whether some text is cut short before its first.
    has_all: bool,
}

impl<'e> NamedArms<'e> {
    pub fn of(entries: &[&'e Entry]) -> Self {
        let mut arms = Self::default();
        let changes = entries.iter().map(|entry| &entry.change);
        for (at, change) in
            changes.filter(|it| it.operator == Operator::SwapArms.name()).enumerate()
        {
            let pieces = change.original.split(" | ").skip(1);
            let labels: Vec<_> = pieces.filter_map(|arm| Some(arm.split_once(" => ")?.0)).collect();
            labels.iter().for_each(|label| arms.entries.entry(label).or_default().push(at));
            if change.original.contains('…') {
                // The labels may all be those of a match in the scrutinee.
                let scrutinee = change.original.split(" | ").next().unwrap_or_default();
                arms.has_all |= labels.is_empty() || scrutinee.contains(" motive ");
                arms.with_any_other.extend(labels);
            }
        }
        arms
    }

    pub fn has(&self, labels: [&str; 2]) -> bool {
        let share_an_entry = match labels.map(|label| self.entries.get(label)) {
            [Some(first), Some(second)] => first.iter().any(|at| second.binary_search(at).is_ok()),
            _ => false,
        };
        share_an_entry || self.has_all || labels.iter().any(|it| self.with_any_other.contains(it))
    }
}
