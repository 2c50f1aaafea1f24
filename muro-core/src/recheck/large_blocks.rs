//! Sparing a change the other members of its recursive block.

use rustc_hash::FxHashMap;

use crate::Arena;
use crate::book::EntryId;
use crate::kernel::Checked;
use crate::kernel::typing::{Typer, candidates};

/// For each block that has been asked about, by its first member, the answer of [`Self::of`].
#[derive(Default)]
pub(super) struct DescentPositions(FxHashMap<EntryId, Option<u32>>);

impl DescentPositions {
    /// A position on which every member of a block descends, if there is one and none has an unfold.
    ///
    /// A new body that calls no other block's members back, and descends on that position too,
    /// leaves the block well-founded, and so every block that it may split into.
    pub fn of(&mut self, checked: &Checked, block: &[EntryId]) -> Option<u32> {
        *self.0.entry(block[0]).or_insert_with(|| {
            let (mut arena, entries) = (Arena::new(), checked.program.entries());
            let mut positions: Vec<_> = candidates(entries, block[0]).collect();
            for &member in block {
                if checked.program.bodies[member.0 as usize].unfolds {
                    return None;
                }
                arena.reset();
                let machine = checked.first_check_machine(&arena);
                let typed = Typer::new(machine).body_after(None, member, block);
                positions.retain(|&at| {
                    typed.descends_at(at) && candidates(entries, member).any(|it| it == at)
                });
            }
            positions.first().copied()
        })
    }
}
